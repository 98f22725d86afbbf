from collections import Counter

import pytest

from inktable.protocol import limits
from inktable.v1.player_pb2 import Actor
from tests.support.game import refused
from tests.support.tournament import KNOCKOUT, NO_LIMITE, Event, arbiter, teams


@pytest.mark.parametrize(
    ("settings", "reason", "named"),
    [
        ({"table_size": 7}, "WRONG_PLAYER_COUNT", "table size of 7"),
        ({"table_size": 2}, "WRONG_PLAYER_COUNT", "3 to 6 players"),
        ({"table_size": 5, "room": NO_LIMITE}, "WRONG_PLAYER_COUNT", "2 to 4 teams"),
        ({"title": " "}, "INVALID_FIELD", "title"),
        ({"cut": 2}, "INVALID_FIELD", "cut"),
        ({"rounds": 33}, "INVALID_FIELD", "rounds"),
        ({"format": KNOCKOUT, "rounds": 2}, "INVALID_FIELD", "rounds"),
        ({"format": 9}, "INVALID_FIELD", "format"),
        ({"team_size": 1, "room": NO_LIMITE}, "INVALID_FIELD", "team_size"),
        ({"placement_points": [1, 2]}, "INVALID_FIELD", "placement_points"),
    ],
)
def test_impossible_settings_are_named(settings, reason, named):
    with pytest.raises(Exception, match=f"{reason}.*{named}"):
        Event("abcd", **settings)


def test_a_duplicate_name_is_named_and_nobody_on_that_roster_is_added():
    event = Event(["Ana", "Bia"])
    with pytest.raises(Exception, match=r'DUPLICATE_NAME: "ANA" is already on the roster'):
        event.enter(["Caio", "ANA"])
    assert len(event.view.entrants) == 2


def test_too_few_entrants_are_counted_and_with_check_in_only_those_who_came():
    event = Event("abcd", check_in=True)
    event.attend("a")
    event.set_attendance("b", "CHECKED_IN")
    with pytest.raises(Exception, match="Too few entrants: a round needs at least 3, and 2 can be seated"):
        event.manage(start_round=1)
    event.attend("d")
    event.start()
    assert event.tables() == ["abd"]


def test_the_roster_has_a_limit():
    with refused("TOO_LARGE"):
        Event([str(number) for number in range(limits.ENTRANTS_PER_TOURNAMENT + 1)])


def test_a_withdrawn_entrant_keeps_their_results_and_only_an_arbiter_brings_them_back():
    event = Event("abcd")
    event.play()
    event.set_attendance("a", "WITHDRAWN")
    with refused("NOT_ENTRANT"):
        event.attend("a")
    event.play()
    assert (event.tables(), event.points["a"]) == (["bcd"], 1)
    event.set_attendance("a", "CHECKED_IN")
    event.start()
    assert event.tables() == ["abcd"]


def test_a_substitute_takes_over_the_place_and_its_points():
    event = Event("abc")
    event.play()
    event.manage(substitute={"player_id": "a"}, new="z")
    event.start()
    assert (event.tables(), event.points["z"], event.table_of("z").opening) == (["bcz"], 1, True)
    assert not event.table_of("a").table
    with refused("NOT_ENTRANT"):
        event.set_attendance("a", "CHECKED_IN")


def test_entrants_without_a_team_are_formed_into_even_teams_and_a_latecomer_joins_the_smallest():
    event = Event([*teams("Team 1", size=3), *"abcdefgh"], room=NO_LIMITE)
    event.play()
    assert [team.name for team in event.view.competitors] == ["Team 1", "Team 2", "Team 3", "Team 4"]
    assert sorted(Counter(entrant.competitor for entrant in event.view.entrants).values()) == [2, 3, 3, 3]
    event.enter("i")
    event.start()
    assert list(Counter(entrant.competitor for entrant in event.view.entrants).values()) == [3, 3, 3, 3]


def test_a_team_of_one_is_named_and_can_be_fixed():
    event = Event([*teams("a", size=3), {"name": "solo", "team": "b"}], room=NO_LIMITE)
    with pytest.raises(Exception, match='UNEVEN_TEAMS: The team "b" has one player'):
        event.manage(start_round=1)
    event.manage(set_team={"player_id": "a2", "competitor": 2})
    event.start()
    assert [list(side.player_ids) for side in event.view.rounds[0].tables[0].games[0].lineups] == [
        *(["a0", "a1"], ["a2", "solo"])
    ]


def test_only_its_own_arbiters_run_a_tournament_and_only_the_organizer_names_them():
    event = Event("abc")
    for stranger in (Actor(player_id="a", tournament_id="cup"), arbiter("olga", "another")):
        with refused("NOT_ARBITER"):
            event.command(stranger, manage={"action": {"seat_round": 1}})
    event.manage(add_arbiter_name="", new="rita")
    event.manage("rita", seat_round=1)
    with refused("NOT_ARBITER"):
        event.manage("rita", add_arbiter_name="", new="sam")
    with refused("INVALID_FIELD"):
        event.manage(revoke_arbiter_player_id="olga")
    event.manage(revoke_arbiter_player_id="rita")
    with refused("NOT_ARBITER"):
        event.manage("rita", seat_round=1)


def test_a_late_entrant_does_not_take_the_place_of_someone_who_can_be_brought_back():
    event = Event(teams("a", "b", size=limits.TEAM_SIZE), room=NO_LIMITE)
    event.set_attendance("a0", "WITHDRAWN")
    event.enter(["late"])
    event.manage(seat_round=1)
    event.set_attendance("a0", "CHECKED_IN")
    event.start()
    assert [len(side.player_ids) for side in event.view.rounds[0].tables[0].games[0].lineups] == [limits.TEAM_SIZE] * 2
