"""Deletes old closed reports, and evidence that should not be there. Every step is safe to repeat, on any replica."""

from inktable.infra.runtime.clock import days_in_ms, now_ms
from inktable.infra.store.store import Store
from inktable.protocol import limits
from inktable_scoring.reports.index import ReportIndex

# Far longer than a call can take to file the report whose evidence it has stored.
FILED_WITHIN_MS = 60_000
_CHECKED_RECORD = "checked-evidence"


class Sweeper:
    def __init__(self, store: Store, index: ReportIndex, keep_days: float) -> None:
        self._store, self._index, self._keep_ms = store, index, days_in_ms(keep_days)
        self._erasures_position = 0

    async def sweep(self) -> None:
        await self._index.catch_up()
        await self._expire()
        await self._discard_unfiled_evidence()
        await self._finish_old_erasures()

    async def _expire(self) -> None:
        """The closing goes last, since a report without one would be open again."""
        index = self._index
        while oldest := next(iter(index.closed.values()), None):
            if index.closed_places <= limits.CLOSED_REPORT_PLACES and oldest.closed_at_ms > now_ms() - self._keep_ms:
                return
            await self._store.reports.delete(oldest.evidence_position, oldest.filed_position, oldest.closed_position)
            if index.closed.get(oldest.id) is oldest:
                index.forget(oldest.id)

    async def _discard_unfiled_evidence(self) -> None:
        """Such evidence is left by a replica that died before it filed the report, or that another one beat to it."""
        reports, records = self._store.reports, self._store.records("server")
        stored = await records.get(_CHECKED_RECORD)
        checked = start = int(stored.data) if stored else 0
        while (found := await reports.next_evidence(checked)) and found[1].at_ms < now_ms() - FILED_WITHIN_MS:
            checked, evidence = found
            if evidence.report_id:
                record = await reports.get(evidence.report_id)
                if record is None or record.evidence_position != checked:
                    await reports.discard_evidence(checked)
        if checked != start:
            await records.put(_CHECKED_RECORD, b"%d" % checked)

    async def _finish_old_erasures(self) -> None:
        """During an upgrade, an erasure may be made by a lobby of release 0.1.0, which knows nothing of evidence."""
        changed = [each async for each in self._store.erasures.read(self._erasures_position)]
        if erased_at_ms := {erasure.player_id: erasure.touched_at_ms for _, erasure in changed if erasure.done}:
            await self._index.catch_up()
            for entry in list(self._index.all.values()):
                if entry.evidence_position and entry.created_at_ms <= erased_at_ms.get(entry.author_id, 0):
                    await self._store.reports.discard_evidence(entry.evidence_position)
        if changed:
            self._erasures_position = changed[-1][0]
