from datetime import UTC, datetime, timedelta

import pytest

from inktable_cli.games.dates import period_of

NOW = datetime(2026, 3, 31, 15, 30)


@pytest.mark.parametrize(
    ("spellings", "start", "end"),
    [
        ("2026-03-05|2026-3-5|2026/03/05|20260305|5 Mar 2026|march 5, 2026", (2026, 3, 5), (2026, 3, 6)),
        ("2025-12|Dec 2025", (2025, 12, 1), (2026, 1, 1)),
        ("2026-02", (2026, 2, 1), (2026, 3, 1)),
        ("2025", (2025, 1, 1), (2026, 1, 1)),
        ("today| Today ", (2026, 3, 31), (2026, 4, 1)),
        ("yesterday", (2026, 3, 30), (2026, 3, 31)),
    ],
)
def test_a_day_a_month_or_a_year_counts_whole(spellings, start, end):
    assert {period_of(typed, NOW) for typed in spellings.split("|")} == {(datetime(*start), datetime(*end))}


@pytest.mark.parametrize(
    ("spellings", "instant"),
    [
        ("now|15:30|2026-03-31 15:30|2026-03-31T15:30:00|31 Mar 2026 15:30", NOW),
        ("7d|7 days ago|1w|168h", NOW.astimezone() - timedelta(days=7)),
        (
            "2026-01-01T00:00Z|2026-01-01 00:00 UTC|2025-12-31T21:00:00-03:00|1767225600|1767225600000",
            datetime(2026, 1, 1, tzinfo=UTC),
        ),
    ],
)
def test_an_instant(spellings, instant):
    assert {each.timestamp() for typed in spellings.split("|") for each in period_of(typed, NOW)} == {
        instant.timestamp()
    }


@pytest.mark.parametrize("typed", ["", "01/02/2026", "2026-02-30", "soon", "7", "3 moons", "0000", f"{'9' * 30}d"])
def test_anything_else_is_refused(typed):
    with pytest.raises((ValueError, OverflowError)):
        period_of(typed, NOW)
