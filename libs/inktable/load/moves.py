"""Tracks one game's moves until each is acknowledged and seen by the whole table."""

import time

from inktable.load.ink import SEATS
from inktable.load.meter import Due, Meter, record_done


class MoveTracker:
    """Matches answers to updates by version. A move's answer may come before or after the seats' updates."""

    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        self._versions = [0] * SEATS
        self._seen_by_all = 0
        self._seen_at: dict[int, float] = {}
        self._answered: dict[int, Due] = {}

    def note_update(self, seat: int, version: int) -> None:
        self._versions[seat] = max(self._versions[seat], version)
        while self._seen_by_all < min(self._versions):
            self._seen_by_all += 1
            if due := self._answered.pop(self._seen_by_all, None):
                record_done(due, time.monotonic(), self._meter.moves)
            else:
                self._seen_at[self._seen_by_all] = time.monotonic()

    def note_answer(self, version: int, due: Due) -> None:
        if version in self._seen_at:
            record_done(due, self._seen_at.pop(version), self._meter.moves)
        else:
            self._answered[version] = due
