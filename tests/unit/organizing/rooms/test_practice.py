"""Practice rooms: who sits where, what is refused, and when one closes."""

import pytest

from inktable.internal.v1.rooms_pb2 import RoomCommand
from inktable.organizing.rooms import practice
from inktable.protocol import limits
from inktable.v1.room_pb2 import ROOM_STATUS_CLOSED, ROOM_STATUS_PLAYING, CreatePracticeRoomRequest
from tests.support.game import refused
from tests.support.room import practice_room

PICTOMANIA, NO_LIMITE = {"pictomania": {}}, {"no_limite": {}}


@pytest.mark.parametrize(
    ("request_", "sizes"),
    [
        ({"game": PICTOMANIA}, [1, 1, 1, 1]),
        ({"game": PICTOMANIA, "opponents": 2}, [1, 1, 1]),
        ({"game": NO_LIMITE}, [3, 3]),
        ({"game": NO_LIMITE, "opponents": 4}, [3, 2]),
        ({"game": {"no_limite": {"teams": 4}}}, [3, 3, 3, 3]),
    ],
)
def test_the_seats_are_shared_out_evenly(request_, sizes):
    assert practice.side_sizes(CreatePracticeRoomRequest(**request_)) == sizes


@pytest.mark.parametrize(
    ("request_", "reason"),
    [
        ({}, "INVALID_FIELD"),
        ({"game": PICTOMANIA, "opponents": 6}, "WRONG_PLAYER_COUNT"),
        ({"game": PICTOMANIA, "seat": 4}, "INVALID_FIELD"),
        ({"game": PICTOMANIA, "language": "de"}, "INVALID_FIELD"),
        ({"game": {"pictomania": {"draw_ms": 1}}}, "INVALID_FIELD"),
        ({"game": NO_LIMITE, "opponents": 2}, "WRONG_PLAYER_COUNT"),
        ({"game": NO_LIMITE, "opponents": limits.PRACTICE_OPPONENTS + 1}, "INVALID_FIELD"),
        ({"game": {"no_limite": {"spoken": True}}}, "BOTS_CANNOT_PLAY"),
    ],
)
def test_a_game_that_cannot_be_played_is_refused(request_, reason):
    with refused(reason):
        practice.side_sizes(CreatePracticeRoomRequest(**request_))


def test_a_chosen_clock_replaces_only_its_own_default():
    request = CreatePracticeRoomRequest(game={"no_limite": {"falls_ms": [100, 200, 300]}}, language="pt")
    settings = practice.settings_for(request)
    assert (settings.game.no_limite.falls_ms, settings.game.no_limite.choice_ms) == ([100, 200, 300], 20_000)
    assert settings.deck == "no-limite-sketchbook-pt-BR"


def test_the_create_command_has_no_seed_that_the_first_release_could_take_for_a_fair_one():
    room, create = practice_room(game=NO_LIMITE, seat=4, seed=0)
    assert room.teams == [["0", "1", "2"], ["3", "Ana", "4"]]
    assert (create.seed, create.HasField("practice_seed"), create.host_player_id) == (b"", True, "")


def test_it_closes_soon_after_its_player_is_away_and_abandons_the_game():
    room, _ = practice_room(game=PICTOMANIA)
    room.away("0", "1", "2")
    room.wait(limits.IDLE_PRACTICE_MS - 1)
    room.away("Ana")
    room.wait(limits.DESERTED_PRACTICE_MS - 1)
    assert room.public.status == ROOM_STATUS_PLAYING
    room.wait(1)
    assert room.public.status == ROOM_STATUS_CLOSED
    assert [entry.command.move.table.HasField("abandon") for entry in room.drain_outbox()] == [True]


def test_it_closes_soon_after_its_game_has_ended():
    room, _ = practice_room(game=PICTOMANIA)
    room.command(None, ended_game_id="game")
    with refused("NOT_HOST"):
        room.command("Ana", start=RoomCommand.Start())
    room.wait(limits.FINISHED_PRACTICE_MS)
    assert (room.public.status, list(room.state.errands)) == (ROOM_STATUS_CLOSED, [])


def test_a_spectator_can_neither_end_a_bots_practice_nor_keep_it_open():
    room, _ = practice_room(game=PICTOMANIA, is_bot=True)
    room.join("Bia", "Caio")
    with refused("NOT_HOST"):
        room.command("Bia", remove_player_id="Ana")
    room.leave("Bia")
    room.leave("Caio")
    assert (room.public.status, len(room.public.members)) == (ROOM_STATUS_PLAYING, 4)
    room.join("Bia")
    room.leave("Ana")
    assert room.public.status == ROOM_STATUS_CLOSED
