import random
from dataclasses import replace

import pytest

from inktable.organizing.tournaments.seating import Seating, knockout, repeats, swiss
from tests.support.seating import assert_legal, assert_tight, clubmates, field


@pytest.mark.parametrize(("fewest", "most"), [(2, 2), (2, 3), (2, 4), (3, 3), (3, 4), (3, 5), (3, 6)])
def test_every_count_gets_the_fewest_legal_tables(fewest, most):
    for count in range(fewest, 30):
        entered = field([7 * each for each in range(count, 0, -1)], most, fewest=fewest, clubs=[[7, 14]])
        first = swiss(entered)
        assert_tight(first, entered)
        assert_tight(swiss(replace(entered, history=[Seating([[7, 21, 1000]], [])])), entered)
        (assert_legal if most == 2 else assert_tight)(knockout(entered), entered)


def test_the_first_swiss_round_spreads_the_seeds():
    assert swiss(field(12, 4)).tables == [[1, 6, 7, 12], [2, 5, 8, 11], [3, 4, 9, 10]]


def test_neighbours_in_the_standings_meet():
    entered = field([9, 1, 5, 3, 7, 2, 4, 8, 6], 3, history=[[[1, 2, 8], [3, 4, 9], [5, 6, 7]]])
    assert swiss(entered).tables == [[9, 1, 5], [3, 7, 2], [4, 8, 6]]


def test_a_rematch_is_avoided_by_the_smallest_move():
    entered = field(10, 2, history=[[[1, 2], [9, 10]]])
    assert swiss(entered).tables == [[1, 3], [2, 4], [5, 6], [7, 9], [8, 10]]


def test_clubmates_are_parted_by_the_smallest_move():
    entered = field(9, 3, clubs=[[1, 3]], history=[[[1, 5, 9]]])
    assert swiss(entered).tables == [[1, 2, 4], [3, 5, 6], [7, 8, 9]]


def test_a_leader_is_not_sent_down_the_hall_to_avoid_a_clubmate():
    entered = field(40, 2, clubs=[range(1, 21)], history=[[[1, 40]]])
    assert swiss(entered).tables[0] == [1, 2]


def test_the_swiss_bye_goes_to_the_lowest_who_has_had_none():
    assert swiss(field(5, 2, history=[Seating([[1, 2], [3, 4]], [5])])).byes == [4]


def can_pair(players, met):
    if not players:
        return True
    first, *others = players
    return any({first, one} not in met and can_pair([each for each in others if each != one], met) for one in others)


@pytest.mark.parametrize("teams", [6, 9, 10, 14])
def test_two_teams_meet_again_only_if_no_pairing_avoids_it(teams):
    luck, history = random.Random(teams), []
    for _ in range(teams - 1):
        entered = field(luck.sample(range(1, teams + 1), teams), 2, clubs=[[1, 2, 3]], history=history)
        seating = swiss(entered)
        met = [set(table) for earlier in history for table in earlier.tables]
        playing = [each for each in entered.competitors if each not in seating.byes]
        assert all(set(table) not in met for table in seating.tables) == can_pair(playing, met)
        history.append(seating)


def test_a_large_field_whose_standings_never_change_has_no_repeat():
    history = []
    for _ in range(6):
        history.append(swiss(field(1024, 6, history=history)))
    assert repeats(history) == 0


def test_a_knockout_seats_the_best_with_the_worst():
    assert knockout(field(8, 2)) == Seating([[1, 8], [2, 7], [3, 6], [4, 5]], [])
    assert knockout(field(11, 4)) == Seating([[1, 6, 7], [2, 5, 8, 11], [3, 4, 9, 10]], [])


def test_top_seeds_wait_until_a_power_of_two_remains():
    assert knockout(field(11, 2)) == Seating([[6, 11], [7, 10], [8, 9]], [1, 2, 3, 4, 5])


def test_a_knockouts_other_byes_go_to_the_best_who_has_had_none():
    assert knockout(field(7, 3, history=[Seating([], [1])])).byes == [2]


@pytest.mark.parametrize("seed", range(20))
def test_a_knockout_parts_clubmates_and_keeps_like_seeds_apart(seed):
    luck = random.Random(seed)
    tables, most = luck.choice([2, 4, 8]), luck.randint(2, 6)
    drawn = luck.sample(range(1, tables * most + 1), tables * most)
    entered = field(tables * most, most, clubs=[drawn[club::most] for club in range(most)])
    seating = knockout(entered)
    assert clubmates(entered, seating) == 0
    assert [[(each - 1) // tables for each in table] for table in seating.tables] == [list(range(most))] * tables
