"""The benchmark's arithmetic, and its search for a core's capacity."""

import pytest

from bench.figures import figure, ratio
from bench.report import against, ratio_to
from bench.rows.capacity import Step, most_games, next_games, step_of


def test_a_figure_is_the_median_with_its_spread():
    found = figure([{"a": {"us": us}} for us in (30, 10, 11)], "a", "us")
    assert against("Cost", found, 11, "µs") == "Cost: 11.0 µs (10.0 to 30.0); target at most 11 µs: met"
    assert against("Cost", found, 10.9, "µs").endswith("MISSED")


def test_a_ratio_compares_each_run_with_its_own_peer():
    assert ratio([10, 40, 30], [10, 20, 60]) == (1, 0.5, 2)
    runs = [{"inktable": {"us": 3}, "boardgame.io": {"us": 2}}]
    assert ratio_to("boardgame.io", runs, "us").median == 1.5
    assert ratio_to("baseline", runs, "us") is None


def test_games_hold_if_most_windows_met_the_target_and_had_something_to_time():
    def window(move_p99_ms=100, missed=0, due=9):
        return locals() | {"window": {"moves": {"due": due}}, "server_cpu_share": 0.5, "load_was_bottleneck": False}

    assert step_of(9, [window(), window(move_p99_ms=101), window()]).holds
    for miss in ({"move_p99_ms": 101}, {"missed": 1}, {"due": 0}):
        assert not step_of(9, [window(), window(**miss), window(**miss)]).holds
    assert not step_of(9, []).holds


def search(limit, load_limit=10**6):
    steps, games = [], 150
    while games:
        holds = games <= min(limit, load_limit)
        steps.append(Step(games, holds, min(1, 0.9 * (games / limit) ** 0.8), games > load_limit))
        games = next_games(steps)
    return steps


@pytest.mark.parametrize("limit", [40, 149, 150, 260, 700, 1500])
def test_the_search_ends_just_below_the_servers_limit_in_few_steps(limit):
    games, is_lower_bound = most_games(steps := search(limit))
    assert limit / 1.15 <= games <= limit
    assert not is_lower_bound
    assert len(steps) <= 6


def test_a_search_that_the_load_generator_ended_gives_a_lower_bound():
    games, is_lower_bound = most_games(search(limit=1500, load_limit=800))
    assert games <= 800
    assert is_lower_bound
