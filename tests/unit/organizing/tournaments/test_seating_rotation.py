from collections import Counter
from dataclasses import replace

import pytest

from inktable.organizing.tournaments.seating import Seating, repeats, rotation
from tests.support.seating import assert_tight, clubmates, field


def planned(entered, rounds):
    plan = rotation(entered, rounds)
    assert len(plan) == rounds
    for seating in plan:
        assert_tight(seating, entered)
    return plan


def test_repeats_are_the_meetings_beyond_each_pairs_first():
    rounds = [[[1, 2, 3], [4, 5, 6]], [[2, 1, 4], [3, 5, 6]], [[1, 2, 5], [3, 4, 6]]]
    # 1 and 2 meet three times; 5 and 6, 4 and 6, and 3 and 6 twice.
    assert repeats([Seating(tables, []) for tables in rounds]) == 5


@pytest.mark.parametrize(
    ("players", "most", "rounds"),
    [
        (9, 3, 4), (15, 3, 7), (16, 4, 5), (20, 4, 5), (23, 4, 3), (24, 4, 5), (25, 5, 6), (27, 3, 13), (32, 4, 9),
        (36, 6, 3), (40, 4, 5), (40, 5, 5), (64, 4, 21), (600, 6, 5), (1024, 6, 32),
    ],
)  # fmt: skip
def test_nobody_meets_twice(players, most, rounds):
    assert repeats(planned(field(players, most), rounds)) == 0


def test_repeats_that_cannot_be_avoided_are_the_fewest():
    # Each of the second round's three tables of four holds two from one table of the first.
    assert repeats(planned(field(12, 4), 2)) == 3


@pytest.mark.parametrize("teams", [2, 3, 6, 7, 12, 31, 32])
def test_tables_of_two_make_a_round_robin(teams):
    plan = planned(field(teams, 2), teams - 1 + teams % 2)
    assert repeats(plan) == 0
    assert sorted(each for seating in plan for each in seating.byes) == (list(range(1, teams + 1)) if teams % 2 else [])


def test_a_second_lap_of_a_round_robin_has_every_pair_meet_twice():
    meetings = Counter(tuple(table) for seating in planned(field(6, 2), 10) for table in seating.tables)
    assert list(meetings.values()) == [2] * 15


def test_byes_go_round_before_anyone_has_a_second():
    earlier = Seating([[3, 4, 5], [6, 7, 8]], [1, 2])
    plan = planned(field(8, 3, history=[earlier]), 3)
    assert sorted(each for seating in plan for each in seating.byes) == [3, 4, 5, 6, 7, 8]


@pytest.mark.parametrize(
    ("players", "most", "rounds", "clubs"),
    [
        (16, 4, 4, [[1, 6, 7, 16], [2, 3, 9], [4, 12]]),
        (36, 6, 3, [[1, 2, 9, 30], [3, 4, 5, 6], [7, 20, 21], [8, 35], [10, 11, 12, 13]]),
        (200, 5, 5, [range(first, 201, 10) for first in range(1, 11)]),
    ],
)
def test_clubmates_stay_apart_at_no_cost_in_repeats(players, most, rounds, clubs):
    entered = field(players, most, clubs=clubs)
    plan = planned(entered, rounds)
    assert (repeats(plan), clubmates(entered, *plan)) == (0, 0)


def test_clubmates_meet_rather_than_anyone_twice():
    entered = field(16, 4, clubs=[[1, 2, 3], [4, 9]])
    plan = planned(entered, 5)
    assert (repeats(plan), clubmates(entered, *plan)) == (0, 4)


def test_the_plan_does_not_depend_on_the_standings():
    assert rotation(field([30, 7, 12, 5, 99, 41, 8], 2), 3) == rotation(field([5, 7, 8, 12, 30, 41, 99], 2), 3)


@pytest.mark.parametrize(
    ("players", "most", "rounds", "after"),
    [
        pytest.param(25, 5, 6, range(1, 26), id="nobody changes"),
        pytest.param(25, 5, 6, range(2, 26), id="one withdraws"),
        pytest.param(25, 5, 6, range(2, 27), id="one is replaced"),
        pytest.param(24, 4, 4, range(1, 28), id="three enter late"),
        pytest.param(13, 2, 13, range(1, 15), id="a team joins a round robin"),
        pytest.param(14, 2, 13, range(2, 15), id="a team leaves a round robin"),
    ],
)
def test_the_rest_of_an_event_avoids_earlier_opponents(players, most, rounds, after):
    played = planned(field(players, most), rounds)[:2]
    rest = planned(replace(field(after, most), history=played), rounds - 2)
    assert repeats(played + rest) == 0


@pytest.mark.parametrize(("fewest", "most"), [(2, 2), (2, 3), (2, 4), (3, 3), (3, 4), (3, 5), (3, 6)])
def test_every_count_gets_the_fewest_legal_tables(fewest, most):
    for count in range(fewest, 40):
        planned(field([7 * each for each in range(count, 0, -1)], most, fewest=fewest), 1)
