import pytest

from tests.support.game import refused
from tests.support.pictomania import Pictomania


@pytest.mark.parametrize(
    ("field", "default", "low", "high"),
    [
        ("away_after_ms", 10_000, 2_000, 600_000),
        ("unary_away_after_ms", 30_000, 2_000, 600_000),
        ("no_show_ms", 300_000, 1_000, 3_600_000),
        ("pause_limit_ms", 600_000, 1_000, 3_600_000),
        ("total_pause_limit_ms", 1_800_000, 1_000, 10_800_000),
        ("idle_round_limit", 3, 1, 10),
    ],
)
def test_a_table_setting_has_a_default_and_a_range(field, default, low, high):
    assert getattr(Pictomania().table.settings, field) == default
    for value in (low, high):
        assert getattr(Pictomania(table={field: value}).table.settings, field) == value
    for value in (0, low - 1, high + 1):
        with refused("INVALID_FIELD") as caught:
            Pictomania(table={field: value})
        assert caught.value.metadata == {"field": field, "min": str(low), "max": str(high)}


def test_the_waits_are_as_long_as_the_room_chose():
    game = Pictomania(fixed_seats=True, table={"no_show_ms": 1_000, "pause_limit_ms": 2_000})
    assert game.view("ana").clock.wait_left_ms == 1_000
    game.wait_for_deadline()
    assert game.view("ana").clock.wait_left_ms == 2_000
