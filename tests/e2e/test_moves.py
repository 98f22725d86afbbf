"""Moves over the network: all at once, refused, lost on the way, and among ink."""

import asyncio

import pytest

from chaos.cluster.nats_client import jetstream_of
from inktable.bots.party import gather_party
from inktable.client import Client, pictomania, table
from inktable.formats.decks.catalog import shipped_deck
from inktable.games.machine import GAME_MACHINE
from inktable.infra.store.store import open_store
from inktable.v1.game_log_pb2 import GameCommand
from tests.support.game import refused
from tests.support.proxy import Proxy
from tests.support.tables import (
    append_unannounced,
    end_pictomania_round,
    in_step,
    logged_commits,
    pictomania_room,
    start_drawing,
)
from tests.support.waiting import eventually
from tests.support.wire import open_socket


async def test_six_guesses_at_once_are_all_accepted_in_one_order_that_everyone_sees(party_of):
    party = await party_of(6, pictomania_room())
    await start_drawing(party)
    answers = await asyncio.gather(
        *(live.play(pictomania.guess((seat + 1) % 6, 1)) for seat, live in enumerate(party.lives))
    )
    await in_step(party.lives)

    in_log_order = sorted(range(6), key=lambda seat: answers[seat].version)
    assert len({answer.version for answer in answers}) == 6
    for live in party.lives:
        assert [card.seat for card in live.view.public.pictomania.placed] == in_log_order


@pytest.mark.parametrize("seat", [0, 1], ids=["websocket", "grpc"])
async def test_the_sender_of_a_refused_move_is_told_why_and_nothing_changes(party_of, seat):
    party = await party_of(3, pictomania_room())
    game_id = await start_drawing(party)
    version = party.lives[seat].view.version
    with refused("OWN_PILE") as caught:
        await party.lives[seat].play(pictomania.guess(seat, 1))
    assert "own drawing" in caught.value.message
    assert (await party.clients[seat].view(game_id)).version == version


async def test_a_guess_in_a_burst_of_strokes_does_not_wait_for_the_ink_to_be_stored(server, party_of, held):
    party = await party_of(3, pictomania_room())
    game_id, live = await start_drawing(party), party.lives[0]
    socket = await held(open_socket(server.url, party.clients[0].token, live.room.id))
    await socket.first("game")
    store = await held(open_store(server.store_settings))
    jetstream = await held(jetstream_of(store.bus))
    stroke = {"x": [1] * 100, "y": [1] * 100, "tMs": [0] * 100, "width": 4}

    # Without its stream no ink can be stored, so a move that waited for it would never be answered.
    await jetstream.update_stream(name="INKTABLE_INK", subjects=["elsewhere"], discard="new")
    try:
        for number in range(200):
            chunk = {"canvasId": live.my_canvas, "sequence": number, "stroke": stroke}
            await socket.raw.send_json({"ink": {"gameId": game_id, "chunks": [chunk]}})
        answer = await socket.ask(
            "play", gameId=game_id, move={"round": 1, "pictomania": {"guess": {"pile": 1, "number": 2}}}
        )
        assert "play" in answer
        assert socket.all("inkStored") == []
    finally:
        await jetstream.update_stream(name="INKTABLE_INK", subjects=["ink.>"], discard="new")
    await socket.first("inkStored", lambda stored: stored["keys"][-1]["sequence"] == 199)


async def test_the_sdk_sends_a_move_again_when_its_answer_is_lost_and_it_lands_once(server, held):
    proxy = await held(Proxy(server.port))
    party = await held(gather_party([proxy.url, server.url, server.url], pictomania_room()))
    game_id, (mover, other, _) = await start_drawing(party), party.lives

    proxy.loses_answers = True
    moving = asyncio.create_task(mover.play(pictomania.guess(1, 5)))
    await other.wait_for(lambda: other.view.public.pictomania.placed)
    assert not moving.done()
    proxy.cut()

    answer = await moving
    commits = await logged_commits(server.store_settings, game_id)
    assert [c.version for c in commits if c.command.move.pictomania.HasField("guess")] == [answer.version]


async def test_the_sdk_reconnects_after_silence_and_fetches_the_events_that_it_missed(server, held):
    proxy = await held(Proxy(server.port))
    party = await held(gather_party([server.url] * 3, pictomania_room()))
    spectator = await held(Client(proxy.url))
    await spectator.sign_in("Spectator")
    events = []
    watching = await held(
        spectator.live((await spectator.join_room(party.lives[0].room.code, spectator=True)).id, on_event=events.append)
    )
    game_id = await start_drawing(party)
    await watching.wait_for(lambda: watching.view.version == party.lives[0].view.version)

    proxy.loses_answers, connections = True, proxy.connections
    await end_pictomania_round(party.lives)
    await eventually(lambda: proxy.connections > connections)
    proxy.cut()
    await party.lives[0].play(pictomania.guess(1, 1))

    await watching.wait_for(lambda: watching.view.version == party.lives[0].view.version)
    assert events == await spectator.events(game_id)
    assert watching.view.public == party.lives[0].view.public


async def test_the_sdk_gives_a_games_last_events_even_if_a_rematch_began_while_it_was_cut_off(server, party_of, held):
    proxy, party, events = await held(Proxy(server.port)), await party_of(3, pictomania_room()), []
    first = await party.start()
    client = await held(Client(proxy.url, party.clients[1].token))
    watching = await held(client.live(party.lives[1].room.id, on_event=events.append))

    proxy.loses_answers = True
    await party.lives[0].play(table.abandon())
    second = await party.start()
    proxy.cut()

    await watching.wait_for(lambda: watching.view.game_id == second)
    assert events == await client.events(first) + await client.events(second)


async def test_a_change_whose_notification_was_lost_still_reaches_the_players(server, party_of, held):
    """The log is written here as by a rules replica that died between its append and its publish."""
    party = await party_of(3, pictomania_room())
    game_id, live = await party.start(), party.lives[0]
    store = await held(open_store(server.store_settings))
    command = GameCommand(move={"round": 1, "pictomania": {"ready": {}}})
    deck = shipped_deck("pictomania-en")
    state = await append_unannounced(store.games, GAME_MACHINE, game_id, live.player_id, command, deck)

    await live.wait_for(lambda: live.view.version == state.version)
    assert list(live.view.public.pictomania.ready_seats) == [0]
