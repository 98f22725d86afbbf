import random
from itertools import product

import pytest

from inktable.organizing.tournaments.seating import Seating, repair, swiss
from tests.support.seating import assert_legal, field


@pytest.mark.parametrize(
    ("seating", "most"),
    [
        (Seating([[6, 1, 3], [2, 5, 4]], []), 6),
        (Seating([[3, 6], [4, 5]], [1, 2]), 2),
        (Seating([[1, 2, 3], [4, 5, 6]], [7]), 3),
    ],
)
def test_a_legal_seating_comes_back_unchanged(seating, most):
    assert repair(seating, field(6 + seating.byes.count(7), most)) == seating


def test_a_table_that_is_too_small_borrows_a_player():
    seating = Seating([[1, 2, 3, 4], [5, 6, 7]], [])
    assert repair(seating, field(6, 4)) == Seating([[1, 2, 3], [5, 6, 4]], [])


def test_a_table_that_cannot_be_filled_closes():
    seating = Seating([[1, 2, 3], [4, 8, 9], [5, 6, 7]], [])
    assert repair(seating, field(7, 4)) == Seating([[1, 2, 3, 4], [5, 6, 7]], [])


def test_late_entrants_avoid_their_clubmates_and_earlier_opponents():
    seating = Seating([[1, 2, 3], [4, 5, 6], [7, 8, 9]], [])
    entered = field(12, 4, clubs=[[1, 10], [4, 11]], history=[[[10, 5], [11, 7]]])
    assert repair(seating, entered).tables == [[1, 2, 3, 11], [4, 5, 6, 12], [7, 8, 9, 10]]


def test_a_team_whose_opponent_leaves_gets_the_bye():
    assert repair(Seating([[1, 6], [2, 3], [4, 5]], []), field(5, 2)) == Seating([[2, 3], [4, 5]], [1])


def test_a_bye_ends_when_the_count_needs_none():
    assert repair(Seating([[1, 5], [2, 3]], [4]), field(4, 2)) == Seating([[1, 4], [2, 3]], [])


def test_of_two_byes_one_fills_the_seat_that_is_left():
    seating = Seating([[1, 2, 8], [3, 4, 5]], [6, 7])
    assert repair(seating, field(7, 3)) == Seating([[1, 2, 7], [3, 4, 5]], [6])


def test_top_seeds_keep_their_byes():
    assert repair(Seating([[3, 6], [4, 5]], [1, 2]), field(5, 2)) == Seating([[4, 5]], [1, 2, 3])


@pytest.mark.parametrize("left", [[], [2], [2, 3]])
def test_too_few_for_a_table_all_get_byes(left):
    repaired = repair(Seating([[1, 2, 3]], []), field(left, 4))
    assert (repaired.tables, sorted(repaired.byes)) == ([], left)


@pytest.mark.parametrize("seed", range(40))
def test_the_fewest_people_move(seed):
    luck = random.Random(seed)
    most = luck.randint(4, 6)
    before = swiss(field(luck.randint(6, 14), most))
    entered = field(luck.sample(range(1, 17), luck.randint(6, 14)), most, clubs=[[1, 2, 15, 16]])
    after = repair(before, entered)
    assert_legal(after, entered)
    present = [len(set(table) & set(entered.competitors)) for table in before.tables]
    most_staying = max(
        sum(map(min, present, sizes))
        for size in range(3, most + 1)
        for sizes in product({0, size, min(most, size + 1)}, repeat=5)
        if sum(sizes) == len(entered.competitors)
    )
    staying = max(
        sum(len(set(old) & set(after.tables[new])) for old, new in zip(before.tables, order, strict=True) if new >= 0)
        for order in product(range(-1, len(after.tables)), repeat=len(before.tables))
        if (kept := [new for new in order if new >= 0]) == sorted(set(kept))
    )
    assert staying == most_staying


def test_any_seating_is_repaired_to_a_legal_one_that_then_stays():
    luck = random.Random(1)
    for _ in range(1000):
        fewest, most = luck.choice([(2, 2), (2, 3), (2, 4), (3, 3), (3, 4), (3, 5), (3, 6)])
        groups = [[] for _ in range(luck.randint(2, 8))]
        for each in range(1, luck.randint(1, 20)):
            luck.choice(groups).append(each)
        entered = field(luck.sample(range(1, 22), luck.randint(fewest, 21)), most, fewest=fewest, clubs=[[1, 2, 20]])
        repaired = repair(Seating(groups[1:], groups[0][:2]), entered)
        assert_legal(repaired, entered)
        assert repair(repaired, entered) == repaired
