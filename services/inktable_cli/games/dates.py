"""Reads the dates that people type. One without an offset is in the machine's own time zone."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from typing import NamedTuple

_DAY = timedelta(days=1)
_UNITS = {
    "seconds": ("s", "sec", "secs", "second"),
    "minutes": ("m", "min", "mins", "minute"),
    "hours": ("h", "hour"),
    "days": ("d", "day"),
    "weeks": ("w", "week"),
}
# There is no 01/02/2026, which is a different day in different countries.
_DAYS = ("%Y-%m-%d", "%Y/%m/%d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_MONTHS = ("%Y-%m", "%Y/%m", "%b %Y", "%B %Y")
_TIMES = ("%H:%M", "%H:%M:%S")


class Period(NamedTuple):
    """A day, a month or a year runs from `start` until just before `end`. For an instant the two are equal."""

    start: datetime
    end: datetime


def period_of(typed: str, now: datetime) -> Period:
    """Raises ValueError or OverflowError if the text is no date. `now` is in local time, and has no time zone."""
    text = " ".join(typed.replace(",", " ").split())
    today = now.replace(hour=0, minute=0, second=0, microsecond=0)
    if (days_ago := {"today": 0, "yesterday": 1}.get(text.lower())) is not None:
        return Period(today - days_ago * _DAY, today - (days_ago - 1) * _DAY)
    if re.fullmatch("[0-9]{4}", text):
        return Period(datetime(int(text), 1, 1), datetime(int(text) + 1, 1, 1))
    if month := _parsed(text, *_MONTHS):
        return Period(month, (month + 31 * _DAY).replace(day=1))
    if day := _parsed(text, *_DAYS) or (len(text) == len("20260131") and _parsed(text, "%Y%m%d")):
        return Period(day, day + _DAY)
    instant = _instant(text, now)
    return Period(instant, instant)


def _instant(text: str, now: datetime) -> datetime:
    if text.lower() == "now":
        return now
    if ago := re.fullmatch("([0-9]+) ?([a-z]+)(?: ago)?", text.lower()):
        for unit, spellings in _UNITS.items():
            if ago[2] in (unit, *spellings):
                return now.astimezone() - timedelta(**{unit: int(ago[1])})
    if time := _parsed(text, *_TIMES):
        return datetime.combine(now.date(), time.time())
    if re.fullmatch("[0-9]{10}|[0-9]{13}", text):  # Unix seconds or milliseconds.
        return datetime.fromtimestamp(int(text.ljust(13, "0")) / 1000).astimezone()
    typed = _parsed(text, *(f"{day} {time}" for day in _DAYS for time in _TIMES))
    return typed or datetime.fromisoformat(text.upper().replace(" UTC", "Z"))


def _parsed(text: str, *formats: str) -> datetime | None:
    for each in formats:
        with suppress(ValueError):
            return datetime.strptime(text, each)
    return None
