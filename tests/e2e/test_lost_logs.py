"""A game's log vanishes from the store, as after a damaged disk or an operator's slip."""

import pytest

from inktable.bots.entrants import find_table
from inktable.bots.party import gather_party
from inktable.client import Refusal, pictomania
from inktable.infra.runtime.ports import free_port
from inktable.infra.store.store import open_store
from inktable.v1.room_pb2 import ROOM_STATUS_OPEN
from inktable.v1.table_pb2 import OUTCOME_ABANDONED
from tests.support.organizing import organize
from tests.support.process import Process
from tests.support.servers import nats_server
from tests.support.tables import pictomania_room, start_drawing

pytestmark = pytest.mark.xdist_group("lost-logs")


@pytest.fixture(scope="module")
async def damaged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("damaged")
    async with nats_server(folder) as url, Process(folder, "serve", nats_url=url, metrics_port=free_port()) as server:
        yield server


async def lose(server, game_id):
    async with open_store(server.store_settings) as store:
        await store.games.delete(game_id)


def errors_about(server, game_id):
    return [line["event"] for line in server.log_lines() if line["level"] == "error" and line.get("game") == game_id]


async def assert_plays_again(party):
    for live in party.lives:
        await live.wait_for(lambda live=live: not live.view.game_id)
        assert (live.room.status, live.room.game_id, live.players) == (ROOM_STATUS_OPEN, "", [])
    await start_drawing(party)


async def test_a_move_finds_the_loss_and_the_room_plays_another_game(damaged, held):
    party = await held(gather_party(damaged.urls(3), pictomania_room()))
    game_id = await start_drawing(party)
    await lose(damaged, game_id)

    with pytest.raises(Refusal, match="GAME_"):
        await party.lives[0].play(pictomania.finish())
    await assert_plays_again(party)
    assert errors_about(damaged, game_id) == ["a running game's log is gone from the store, so the game is abandoned"]
    assert await damaged.metric("inktable_games_lost_total") >= 1
    lines = [(line["event"], line.get("outcome")) for line in damaged.log_lines() if line.get("game_id") == game_id]
    assert lines == [("game started", None), ("game ended", "ABANDONED")]


async def test_a_deadline_finds_the_loss_though_nobody_moves(damaged, held):
    party = await held(gather_party(damaged.urls(3), pictomania_room(study_ms=1_000, draw_ms=2_000, reveal_ms=1_000)))
    game_id, live = await party.start(), party.lives[0]
    # Only the timer can have ended the study, so it has read the log before that vanishes.
    await live.wait_for(lambda: live.view.public.pictomania.phase == pictomania.DRAW)
    await lose(damaged, game_id)
    await party.lives[0].wait_for(lambda: party.lives[0].room.status == ROOM_STATUS_OPEN)
    assert party.lives[0].room.game_id == ""


@pytest.mark.parametrize("has_ended", [False, True])
async def test_a_room_can_be_followed_after_a_restart_without_its_games_log(damaged, held, has_ended):
    party = await held(gather_party(damaged.urls(3), pictomania_room()))
    game_id = await start_drawing(party)
    if has_ended:
        await party.play(game_id)
        await party.lives[0].wait_for(lambda: party.lives[0].room.status == ROOM_STATUS_OPEN)
    await damaged.kill()
    await lose(damaged, game_id)
    await damaged.start()

    await assert_plays_again(party)
    assert len(errors_about(damaged, game_id)) >= 1


async def test_a_tournament_gets_an_abandoned_result_for_a_lost_game(damaged, held):
    event = await organize(held, damaged.url, "ABC", pictomania_room(), table_size=3)
    await event.desk.manage(start_round=1)
    for entrant in event.entrants.values():
        await entrant.attend()
    mine = await find_table(entrant)
    live = await held(entrant.client.live(mine.room_id))
    await live.wait_for(lambda: live.view.game_id)
    await lose(damaged, mine.game_id)

    with pytest.raises(Refusal, match="GAME_"):
        await live.play(pictomania.ready())
    tournament = await event.desk.wait_for(lambda now: now.rounds[0].tables[0].games[0].outcome)
    assert tournament.rounds[0].tables[0].games[0].outcome == OUTCOME_ABANDONED
