import csv
import io
import json

import pytest

from inktable_tournament.reports import standings_csv, standings_json
from tests.support.tournament import KNOCKOUT, NO_LIMITE, Event, teams


def test_points_run_from_one_to_nothing_whatever_the_tables_size():
    event = Event("abcdefg")
    event.play()
    for table in event.view.rounds[0].tables:
        points = sorted(round(result.points, 3) for result in table.results)
        assert points == {3: [0, 0.5, 1], 4: [0, 0.333, 0.667, 1]}[len(points)]


def test_those_who_tie_share_their_places_points():
    event = Event("abcde", table_size=5)
    event.play(a=9, b=4, c=4, d=4, e=1)
    assert event.points == {"a": 1, "b": 0.5, "c": 0.5, "d": 0.5, "e": 0}


def test_a_tournament_may_set_its_own_points_and_a_bye_is_a_win():
    event = Event("abcde", placement_points=[5, 3, 2])
    event.play(a=9, b=4, c=1, d=1)
    assert event.points == {"a": 5, "e": 5, "b": 3, "c": 1, "d": 1}


def test_the_margin_over_the_tables_mean_breaks_a_tie_even_when_every_score_is_negative():
    event = Event("abcdef", table_size=3)
    event.start()
    assert event.tables() == ["ade", "bcf"]
    event.finish({"a": 20, "d": 19, "e": 18, "b": -9, "c": -1, "f": -8}.get)
    assert event.order == "cadfeb"
    assert [line.margin for line in event.view.standings] == [5, 1, 0, -2, -1, -3]


def test_the_next_tie_breaks_are_the_opponents_strength_and_then_the_seed():
    event = Event(teams("a", "b", "c", "d", "e", "f"), room=NO_LIMITE, rounds=2)
    event.play(a=1, f=0, b=1, e=0, c=1, d=0)
    assert (event.tables(), event.order) == (["af", "be", "cd"], "abcdef")
    event.play(a=0, b=1, c=0, e=1, d=1, f=0)
    assert event.tables() == ["ab", "ce", "df"]
    # Each of these won once and lost once, by a point.
    assert [(line.name, line.opponents_strength) for line in event.view.standings[1:5]] == [
        *(("e", 1.5), ("a", 1), ("c", 1), ("d", 0.5))
    ]


def test_the_rosters_seeds_come_before_its_order():
    event = Event(["a", {"name": "b", "seed": 7}, "c", {"name": "d", "seed": 2}])
    assert event.order == "dbac"


def test_the_final_decides_the_top_places_and_leaves_the_points_alone():
    event = Event("abcdefgh", rounds=1, cut=4)
    event.play()
    before = event.points
    event.play(a=1, b=2, c=3, d=3)
    assert sorted(event.order[:2]) == ["c", "d"]
    assert (event.order[2:4], event.points) == ("ba", before)


def test_in_a_knockout_whoever_got_further_ranks_higher():
    event = Event(teams("a", "b", "c", "d", "e"), room=NO_LIMITE, format=KNOCKOUT)
    while event.view.next_round:
        event.start()
        event.finish(ord)
    assert [(line.name, line.knockout_round) for line in event.view.standings] == [
        *(("e", 3), ("c", 3), ("b", 2), ("a", 2), ("d", 1))
    ]


def test_names_stay_text_in_a_spreadsheet_and_whole_in_json():
    names = ["=1+1", "+Ana", "-Bia", "@Caio", 'x;=2,"y"', "Zoë"]
    event = Event([{"name": name, "club": "=A1"} for name in names], table_size=6)
    event.start()
    event.finish(lambda name: -names.index(name))
    text = standings_csv(event.view)
    rows = list(csv.DictReader(io.StringIO(text.encode().decode("utf-8-sig"))))
    assert [row["name"] for row in rows] == ["'=1+1", "'+Ana", "'-Bia", "'@Caio", 'x;\'=2,"y"', "Zoë"]
    assert (rows[5]["rank"], rows[5]["margin"], rows[5]["clubs"]) == ("6", "-2.5", "'=A1")
    assert [line["name"] for line in json.loads(standings_json(event.view))["standings"]] == names


def test_missing_a_round_is_no_better_than_coming_last():
    event = Event("abcd")
    event.start(absent="a")
    event.finish({"b": 9, "c": 6, "d": 0}.get)
    event.enter("e")
    assert (event.order, [line.margin for line in event.view.standings]) == ("bcdae", [4, 1, -5, -5, -5])


def test_whoever_forfeits_while_ahead_has_the_tables_lowest_margin():
    event = Event("abc")
    event.play(a=9, b=6, c=0)
    event.rule(forfeit=event.at("a"))
    assert {line.name: line.margin for line in event.view.standings} == {"b": 1, "c": -5, "a": -5}


def test_a_finalist_who_withdraws_does_not_win():
    event = Event(teams("a", "b", "c", "d"), room=NO_LIMITE, format=KNOCKOUT)
    event.play()
    event.set_attendance("a0", "WITHDRAWN")
    assert (event.order[:2], event.view.next_round) == ("ba", 0)


@pytest.mark.parametrize("margin", [-0.0, -1e-9])
def test_the_csv_has_no_minus_zero(margin):
    view = Event("abc").view
    view.standings[0].margin = margin
    assert next(csv.DictReader(io.StringIO(standings_csv(view))))["margin"] == "0.0"
