"""Teams, the board and the settings."""

import pytest

from inktable.games.no_limite.definition import NO_LIMITE
from inktable.games.no_limite.rules import V1
from inktable.protocol import limits
from inktable.v1.game_pb2 import GameSettings
from tests.support.game import refused
from tests.support.no_limite import no_limite


def with_defaults(**settings):
    game = GameSettings(no_limite=settings)
    V1.apply_defaults(game)
    return game


@pytest.mark.parametrize("sizes", [(2, 2), (3, 2), (2, 3, 3), (2, 2, 2, 2), (32, 32)])
def test_two_to_four_teams_of_at_least_two_can_play(sizes):
    table = no_limite(sizes)
    assert (table.phase, len(table.drawers)) == ("roll", len(sizes))
    assert NO_LIMITE.tables.team_count(with_defaults(teams=len(sizes))) == len(sizes)


@pytest.mark.parametrize(("sizes", "low"), [((2, 1), "4"), ((2, 2, 1), "6"), ((33, 32), "4")])
def test_too_few_or_too_many_players_are_told_the_range(sizes, low):
    with refused("WRONG_PLAYER_COUNT") as caught:
        no_limite(sizes)
    assert caught.value.metadata == {"min": low, "max": "64"}


@pytest.mark.parametrize("sizes", [(3, 1), (4, 0), (4,), (2, 2, 2)])
def test_each_of_the_agreed_teams_needs_two_players(sizes):
    with refused("UNEVEN_TEAMS"):
        V1.check_sides(with_defaults(teams=2, uneven_teams=True), sizes)


def test_sizes_differ_by_at_most_one_unless_the_host_allows_more():
    with refused("UNEVEN_TEAMS"):
        no_limite((4, 2))
    assert no_limite((4, 2), uneven_teams=True).phase == "roll"


def test_the_board_has_all_play_on_zero_every_sixth_space_and_the_last():
    assert no_limite().public.all_play_spaces == [0, 6, 12, 18, 24, 30, 36]
    assert no_limite(last_space=10, all_play_every=4).public.all_play_spaces == [0, 4, 8, 10]


def test_pawns_start_on_zero_and_may_share_a_space():
    table = no_limite()
    assert table.spaces == [0, 0]
    assert table.play_round(red=[0, 1], blue=[2]).spaces == [3, 3]


def test_unset_settings_take_their_defaults():
    assert with_defaults() == GameSettings(
        no_limite={
            "teams": 2,
            "precision": {"synonyms": True, "short_names": True, "typos": True},
            "choice_ms": 15_000,
            "falls_ms": [20_000, 40_000, 60_000],
            "review_ms": 8_000,
            "challenge_ms": 180_000,
            "guess_interval_ms": 1_000,
            "guess_burst": 3,
            "last_space": 36,
            "all_play_every": 6,
            "rounds_per_team": 50,
        }
    )


def test_applying_defaults_twice_changes_nothing_and_keeps_a_switch_that_is_off():
    game = with_defaults(precision={"typos": False}, falls_ms=[50, 51, 52], guess_interval_ms=10)
    once = game.SerializeToString()
    V1.apply_defaults(game)
    assert game.SerializeToString() == once
    assert (game.no_limite.precision.typos, game.no_limite.precision.synonyms) == (False, True)


OUT_OF_RANGE = {
    "teams": [1, 5],
    "choice_ms": [49, 900_001],
    "review_ms": [0, 900_001],
    "challenge_ms": [49, 900_001],
    "falls_ms": [
        [100, 200],
        [100, 200, 300, 400],
        [49, 100, 200],
        [100, 200, 900_001],
        [100, 100, 200],
        [300, 200, 100],
    ],
    "guess_interval_ms": [9, 60_001],
    "guess_burst": [0, 21],
    "last_space": [0, 121],
    "all_play_every": [0, 121],
    "rounds_per_team": [0, 101],
    "time_limit_ms": [86_400_001],
}


@pytest.mark.parametrize(("field", "value"), [(field, bad) for field in OUT_OF_RANGE for bad in OUT_OF_RANGE[field]])
def test_a_setting_out_of_range_is_refused_by_name(field, value):
    with refused("INVALID_FIELD") as caught:
        with_defaults(**{field: value})
    assert caught.value.metadata["field"] == field


def test_the_longest_game_that_the_settings_allow_fits_the_game_clock():
    longest = limits.LONGEST_PHASE_MS
    times = {"choice_ms": longest, "falls_ms": [50, 51, longest], "review_ms": longest, "challenge_ms": longest}
    table = no_limite((2, 2, 2, 2), rounds_per_team=100, **times)
    while not table.table.HasField("ending"):
        while table.phase != "review":
            table.wait_for_deadline()
        table.wait(longest - 1)
        table.challenge("rita")
        table.wait_for_deadline()
    assert table.table.round == 400
    assert 400 * 5 * (longest - 1) < table.view(None).clock.now_ms <= 400 * 6 * longest < 2**32
