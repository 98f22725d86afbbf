"""Practice and quick match have Spanish words in every game, and the bots can draw them."""

import pytest

from inktable.games.registry import GAMES
from inktable.v1.game_pb2 import GameSettings

pytestmark = pytest.mark.parametrize("game", GAMES)


async def test_a_practice_opponent_draws_a_spanish_word(guest, held, game):
    client = await guest()
    quick = {"pictomania": {"study_ms": 50}} if game == "pictomania" else {"no_limite": {"choice_ms": 50}}
    room = await client.practice(GameSettings(**quick), 7, seat=1, language="es-AR")
    assert (room.settings.deck, room.deck_languages) == (f"{game}-sketchbook-es", ["es"])
    live = await held(client.live(room.id))
    await live.wait_for(lambda: live.ink)
    await client.leave_room(room.id)


async def test_quick_match_fills_a_spanish_table_with_bots(guest, held, game):
    client = await guest()
    await client.join_queue(game, "es")
    await client.accept_bots()
    live = await held(client.live((await client.wait_for_table()).room_id))
    assert live.room.settings.deck == f"{game}-sketchbook-es"
    await client.leave_room(live.room.id)
