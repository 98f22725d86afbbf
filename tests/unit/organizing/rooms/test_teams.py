import pytest

from inktable.v1.table_pb2 import PAWN_BLUE, PAWN_GREEN, PAWN_RED
from tests.support.game import refused
from tests.support.room import PICTOMANIA, Room, no_limite


@pytest.fixture
def room():
    return Room(no_limite(), "ana", "bia", "caio", "duda")


def test_a_new_player_joins_the_smallest_team(room):
    assert room.teams == [["ana", "caio"], ["bia", "duda"]]
    room.leave("bia")
    room.join("edu")
    assert room.teams == [["ana", "caio"], ["duda", "edu"]]


def test_a_spectator_is_in_no_team(room):
    room.command("caio", update_member={"spectator": True})
    assert room.teams == [["ana"], ["bia", "duda"]]
    with refused("INVALID_FIELD"):
        room.command("caio", update_member={"team": 0})


def test_teams_survive_new_settings_unless_their_number_changes(room):
    room.command("bia", update_member={"team": 0})
    room.command("ana", update_settings=no_limite(spoken=True))
    assert room.teams == [["ana", "caio", "bia"], ["duda"]]
    room.command("ana", update_settings=no_limite(teams=3))
    assert room.teams == [["ana", "duda"], ["bia"], ["caio"]]
    room.command("ana", update_settings=PICTOMANIA)
    assert room.teams == []


def test_a_team_picks_its_own_pawn_and_drawing_order(room):
    room.command("bia", update_team={"team": 1, "pawn": PAWN_GREEN, "drawing_order": ["duda", "bia"]})
    with refused("NOT_HOST"):
        room.command("bia", update_team={"team": 0, "pawn": PAWN_BLUE})
    assert [(list(side.seats), side.pawn) for side in room.start().sides] == [([0, 2], PAWN_RED), ([3, 1], PAWN_GREEN)]


def test_only_the_host_swaps_two_teams_pawns(room):
    with refused("PAWN_TAKEN"):
        room.command("bia", update_team={"team": 1, "pawn": PAWN_RED})
    room.command("ana", update_team={"team": 1, "pawn": PAWN_RED})
    assert [team.pawn for team in room.public.teams] == [PAWN_BLUE, PAWN_RED]


@pytest.mark.parametrize(
    "change",
    [
        {"team": 2},
        {"pawn": 9},
        {"drawing_order": ["ana"]},
        {"drawing_order": ["ana", "ana"]},
        {"drawing_order": ["ana", "bia"]},
    ],
)
def test_a_change_that_does_not_fit_the_team_is_refused(room, change):
    with refused("INVALID_FIELD"):
        room.command("ana", update_team=change)
