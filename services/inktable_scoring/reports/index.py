"""A replica's index of the reports, folded from their stream. It orders the lists and counts for the limits."""

import asyncio
import math
from collections import Counter
from dataclasses import dataclass

from prometheus_client import Gauge

from inktable.infra.store.moderation.reports import Reports
from inktable.internal.v1.reports_pb2 import ReportRecord
from inktable.v1.report_pb2 import REPORT_STATUS_OPEN

OPEN_REPORTS = Gauge("inktable_open_reports", "Reports that wait for a moderator, or NaN until they have been read.")


@dataclass(slots=True)
class Entry:
    id: str
    author_id: str
    # The reporter's id and the hash of their address.
    holders: tuple[str, bytes]
    places: int
    created_at_ms: int
    # Positions in the stream, or 0 for a message that is not there.
    evidence_position: int
    filed_position: int = 0
    closed_position: int = 0
    closed_at_ms: int = 0


class ReportIndex:
    def __init__(self, reports: Reports) -> None:
        self._reports = reports
        # By id. `all` and `open` are in the order of filing, and `closed` in the order of closing.
        self.all: dict[str, Entry] = {}
        self.open: dict[str, Entry] = {}
        self.closed: dict[str, Entry] = {}
        # The queue's places that each reporter's id and each address's hash hold.
        self.held: Counter[str | bytes] = Counter()
        self.open_places = self.closed_places = 0
        self.last_filed_position = 0
        self.is_loaded = False
        self._position = 0
        self._reading = asyncio.Lock()

    async def catch_up(self) -> None:
        """Returns once the index has all that was stored before the call."""
        last = await self._reports.last_position()
        async with self._reading:
            if self._position < last:
                async for position, record in self._reports.read(self._position):
                    self._apply(position, record)
                    self._position = position
                self._position = max(self._position, last)
        self.is_loaded = True

    def forget(self, report_id: str) -> None:
        """Drops a report that has expired.

        It can still be open here, if another replica deleted its closing before this one had read that.
        """
        self.all.pop(report_id, None)
        self._leave_queue(report_id)
        if entry := self.closed.pop(report_id, None):
            self.closed_places -= entry.places

    def _apply(self, position: int, record: ReportRecord) -> None:
        report, holders = record.report, (record.report.reporter.id, record.address_hash)
        entry = Entry(
            report.id, report.author.id, holders, record.places, report.created_at_ms, record.evidence_position
        )
        if report.status == REPORT_STATUS_OPEN:
            self.forget(report.id)  # One with this id may have expired at another replica.
            entry.filed_position = self.last_filed_position = position
            self.all[report.id] = self.open[report.id] = entry
            self._hold(entry, entry.places)
        else:
            self._leave_queue(report.id)
            entry = self.closed[report.id] = self.all.setdefault(report.id, entry)
            entry.closed_position, entry.closed_at_ms = position, report.closed_at_ms
            self.closed_places += entry.places

    def _leave_queue(self, report_id: str) -> None:
        if entry := self.open.pop(report_id, None):
            self._hold(entry, -entry.places)

    def _hold(self, entry: Entry, places: int) -> None:
        self.open_places += places
        for holder in entry.holders:
            self.held[holder] += places
            if not self.held[holder]:
                del self.held[holder]


def export_queue(index: ReportIndex) -> None:
    OPEN_REPORTS.set_function(lambda: len(index.open) if index.is_loaded else math.nan)
