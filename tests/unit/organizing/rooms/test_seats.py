"""Who plays in a room's next game: a full game, players who are away, and uneven teams."""

import pytest

from inktable.organizing.rooms.seats import next_game
from inktable.protocol import limits
from inktable.v1.room_pb2 import NextGame
from tests.support.game import refused
from tests.support.room import PICTOMANIA, Room, no_limite


@pytest.fixture
def room():
    return Room(PICTOMANIA, *"abcdefgh")


def waiting(room):
    return "".join(member.player_id for member in room.public.members if member.waiting)


def dealt_in(room, **options):
    return "".join(entrant.player_id for entrant in room.start(**options).entrants)


def test_a_seventh_who_joins_during_a_game_of_six_waits_and_the_rematch_starts():
    room = Room(PICTOMANIA, *"abcdef")
    room.start()
    room.join("g")
    assert waiting(room) == "g"
    room.command(None, ended_game_id=room.public.game_id)
    assert dealt_in(room) == "abcdef"


def test_a_free_seat_goes_to_the_first_who_waits_and_is_present(room):
    room.away("g")
    room.command("b", update_member={"spectator": True})
    assert waiting(room) == "g"
    room.command("b", update_member={"spectator": False})
    assert waiting(room) == "bg"
    room.leave("c")
    assert dealt_in(room) == "abdefh"


def test_the_host_swaps_anyone_and_a_player_gives_only_their_own_seat(room):
    room.command("a", update_member={"player_id": "b", "give_seat_to_player_id": "h"})
    room.command("c", update_member={"give_seat_to_player_id": "g"})
    with refused("NOT_HOST"):
        room.command("b", update_member={"player_id": "d", "give_seat_to_player_id": "b"})
    for giver, taker in ("bc", "de", "dd"):
        with refused("INVALID_FIELD"):
            room.command(giver, update_member={"give_seat_to_player_id": taker})
    assert (waiting(room), dealt_in(room)) == ("bc", "adefgh")


def test_a_spectator_who_takes_a_seat_in_the_running_game_displaces_nobody_from_the_next():
    room = Room(PICTOMANIA, "a")
    room.join("s", spectator=True)
    room.join(*"bcdef")
    room.start()
    room.command("s", take_seat={"game_id": room.public.game_id, "seat": 1})
    assert waiting(room) == "s"


def test_the_seats_follow_the_settings(room):
    room.command("a", update_settings=no_limite(teams=3))
    assert (waiting(room), next_game(room.public)) == ("", NextGame(min_players=6, max_players=limits.PLAYERS_PER_ROOM))
    room.command("a", update_settings={"game": {"pictomania": {"tokens": [3, 2, 1]}}})
    assert (waiting(room), next_game(room.public)) == ("efgh", NextGame(min_players=4, max_players=4))


@pytest.mark.parametrize(("without_away", "players"), [(False, "abcdef"), (True, "adefgh")])
def test_players_who_are_away_are_left_out_on_request_and_keep_their_seats(room, without_away, players):
    room.away("b", "c")
    assert (dealt_in(room, without_away=without_away), waiting(room)) == (players, "gh")


def test_too_few_present_cannot_start_without_those_away():
    room = Room(PICTOMANIA, *"abc")
    room.away("c")
    with refused("WRONG_PLAYER_COUNT"):
        room.start(without_away=True)


def test_teams_that_those_away_leave_uneven_are_evened_out_on_request():
    room = Room(no_limite(), *"abcdef")
    assert not next_game(room.public).uneven_teams
    room.away("b", "d")
    assert next_game(room.public).uneven_teams
    with refused("UNEVEN_TEAMS"):
        room.start(without_away=True)
    create = room.start(without_away=True, even_teams=True)
    assert [[create.entrants[seat].player_id for seat in side.seats] for side in create.sides] == [
        ["a", "c"],
        ["f", "e"],
    ]


def test_teams_that_the_house_rule_allows_are_left_as_they_are():
    room = Room(no_limite(uneven_teams=True), *"abcdef")
    room.command("b", update_member={"team": 0})
    assert [len(side.seats) for side in room.start(even_teams=True).sides] == [4, 2]
