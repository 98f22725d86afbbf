import random
from types import SimpleNamespace

import pytest

from inktable.organizing.tournaments.events import RosterIndex
from inktable.organizing.tournaments.machine import TOURNAMENTS
from inktable.organizing.tournaments.views import people_in
from inktable.protocol import limits
from inktable.v1.tournament_state_pb2 import Entrant
from tests.support.game import refused
from tests.support.tournament import KNOCKOUT, NO_LIMITE, ROTATION, Event, teams


def test_a_renamed_team_keeps_its_points_and_a_later_roster_finds_it():
    event = Event(teams("a", "b"), room=NO_LIMITE)
    event.play()
    with refused("DUPLICATE_NAME"):
        event.manage(rename_team={"competitor": 1, "name": "B"})
    event.manage(rename_team={"competitor": 1, "name": "Águias"})
    event.enter([{"name": "late", "team": "águias"}])
    assert (event.points, event.view.entrants[-1].competitor) == ({"Águias": 1, "b": 0}, 1)


def test_a_club_that_takes_anothers_name_joins_it():
    event = Event([{"name": name, "club": club} for name, club in zip("abcd", ["Roi", "roi", "rio", ""], strict=True)])
    event.manage(rename_club={"club": "ROI", "name": "Rio"})
    event.manage(set_club={"player_id": "a", "club": "Sé"})
    assert [entrant.club for entrant in event.view.entrants] == ["Sé", "Rio", "Rio", ""]
    for club in ("Roi", ""):
        with refused("INVALID_FIELD"):
            event.manage(rename_club={"club": club, "name": "Rio"})


def test_a_no_show_can_be_removed_and_someone_who_played_only_withdrawn():
    event = Event("abcde", table_size=5)
    event.start(absent="c")
    event.finish()
    with refused("WRONG_STAGE"):
        event.manage(remove_player_id="a")
    points = event.points
    event.manage(remove_player_id="c")
    event.set_attendance("a", "WITHDRAWN")
    view = event.view
    assert (event.order, [line.rank for line in view.standings]) == ("abde", [1, 2, 3, 4])
    assert event.points == {name: each for name, each in points.items() if name != "c"}
    assert (list(view.rounds[0].no_shows), [each.name for each in view.competitors if each.withdrawn]) == ([], ["a"])
    assert [(each.player_id, each.generation) for each in event.outbox_entries("revoke")] == [("c", 1)]
    with refused("NOT_ENTRANT"):
        event.attend("c")
    with refused("INVALID_FIELD"):
        event.rule(disqualify_competitor=3)


@pytest.mark.parametrize("step", ["seat_round", "start_round"])
@pytest.mark.parametrize("settings", [{}, {"format": ROTATION}, {"format": KNOCKOUT}])
def test_whoever_is_removed_leaves_a_round_that_has_not_begun(step, settings):
    event = Event("abcde", table_size=5, **settings)
    event.manage(**{step: 1})
    event.manage(remove_player_id="b")
    assert event.tables() == ["acde"]


def test_a_team_goes_with_its_players_or_with_its_last_one_and_frees_its_name():
    event = Event([*teams("a", "b", "c"), *teams("d", size=1)], room=NO_LIMITE)
    event.manage(remove_competitor=3)
    event.manage(remove_player_id="d0")
    assert (event.order, len(event.view.entrants)) == ("ab", 4)
    with refused("INVALID_FIELD"):
        event.manage(set_team={"player_id": "a0", "competitor": 3})
    event.play()
    with refused("WRONG_STAGE"):
        event.manage(remove_competitor=1)
    event.enter([{"name": "x", "team": "c"}])
    assert event.view.entrants[-1].competitor == 5


def test_removing_a_substitute_gives_the_place_back():
    event = Event("abc")
    event.play()
    event.manage(substitute={"player_id": "a"}, new="z")
    event.manage(remove_player_id="z")
    event.set_attendance("a", "CHECKED_IN")
    event.start()
    assert (event.tables(), event.points["a"]) == (["abc"], 1)


def test_a_bye_in_a_knockout_counts_as_playing():
    event = Event(teams("a", "b", "c"), room=NO_LIMITE, format=KNOCKOUT)
    event.play()
    with refused("WRONG_STAGE"):
        event.manage(remove_competitor=event.view.rounds[0].byes[0])


def test_removals_have_a_limit(monkeypatch):
    monkeypatch.setattr(limits, "REMOVALS_PER_TOURNAMENT", 1)
    event = Event("abc")
    event.manage(remove_player_id="a")
    with refused("TOO_LARGE"):
        event.manage(remove_player_id="b")


def test_a_platforms_user_who_is_removed_keeps_their_tokens_and_can_be_entered_again():
    event = Event([user := {"name": "u", "platform_user": True}])
    event.manage(remove_player_id="u")
    event.enter([user])
    assert (event.order, event.outbox_entries("revoke")) == ("u", [])


def test_changing_every_entrant_reads_the_roster_once():
    class Counted(list):
        reads = 0

        def __getitem__(self, index):
            self.reads += 1
            return super().__getitem__(index)

    entrants, roster = Counted(Entrant(player_id=str(number)) for number in range(200)), RosterIndex()
    for each in random.Random(1).sample(list(entrants), 200):
        assert roster.find(SimpleNamespace(entrants=entrants), each.player_id) is each
    assert entrants.reads <= 2 * len(entrants)


def test_an_entrant_is_found_after_one_above_them_is_removed():
    event = Event("abcd", check_in=True)
    event.manage(check_in_all={})
    event.manage(remove_player_id="a")
    event.set_attendance("c", "WITHDRAWN")
    assert TOURNAMENTS.fold(event.commits) == event.state


def test_only_a_ruling_keeps_a_removed_entrants_name():
    event = Event("abcde")
    event.rule(disqualify_competitor=5)
    event.manage(remove_player_id="d")
    event.manage(remove_player_id="e")
    assert ([each.name for each in event.view.competitors[3:]], event.order) == (["", "e"], "abc")
    assert people_in(event.state.public) == ["olga", "a", "b", "c", "e"]
