"""Players' reports and their evidence.

A report is two messages, one from its filing and one from its closing. Its evidence is a third, on a subject that holds
all the evidence about its author, which is how an erasure finds it.
"""

from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

from inktable.infra.nats.stream import Conflict, Stream
from inktable.infra.runtime.clock import now_ms
from inktable.infra.store.people.erasures import Erasures
from inktable.infra.store.wiping import EVIDENCE_BLOCK_MB, WipeBudget
from inktable.internal.v1.reports_pb2 import Evidence, ReportRecord
from inktable.protocol.refusal import Refusal

# More than replicas' corrected clocks differ by.
_CLOCK_MARGIN_MS = 250


class Reports:
    def __init__(self, stream: Stream, erasures: Erasures) -> None:
        self._stream, self._erasures = stream, erasures

    async def add(self, record: ReportRecord) -> bool:
        """Stores a new report. Returns False if there is one with its id."""
        return await self._add_once(record, "filed")

    async def close(self, record: ReportRecord) -> bool:
        """Stores a report's closed form. Returns False if it has one."""
        return await self._add_once(record, "closed")

    async def get(self, report_id: str) -> ReportRecord | None:
        stored = await self._stream.last(_entry(report_id, "closed"))
        stored = stored or await self._stream.last(_entry(report_id, "filed"))
        return None if stored is None else ReportRecord.FromString(stored.data)

    async def last_position(self) -> int:
        return await self._stream.last_position()

    async def read(self, after: int) -> AsyncGenerator[tuple[int, ReportRecord]]:
        """Yields each filing and closing after a position."""
        async with aclosing(self._stream.read("report.entry.>", after)) as messages:
            async for stored in messages:
                yield stored.position, ReportRecord.FromString(stored.data)

    async def delete(self, *positions: int) -> None:
        """Deletes filings, closings or evidence, in the order given. A position of 0 stands for none."""
        for position in filter(None, positions):
            await self._stream.delete(position)

    async def add_evidence(self, author_id: str, evidence: Evidence, gathered_from_ms: int) -> int:
        """Stores evidence and returns its position, unless its author's erasure may have overlapped its gathering.

        An erasure that is asked for after the check here puts a fence on the subject. Either the append comes before
        the fence and is erased, or it conflicts with the fence and the check is made again.
        """
        subject = _evidence(author_id)
        while True:
            last = await self._stream.last(subject)
            erasure = await self._erasures.get(author_id)
            if erasure and (not erasure.done or erasure.touched_at_ms > gathered_from_ms - _CLOCK_MARGIN_MS):
                raise Refusal("UNAVAILABLE", "Its author is being erased. Send the same request again.")
            evidence.at_ms = now_ms()
            with suppress(Conflict):
                after = last.position if last else 0
                return await self._stream.append(subject, evidence.SerializeToString(), after=after)

    async def evidence(self, record: ReportRecord) -> Evidence:
        """Returns a report's evidence, which is empty once it is erased."""
        position = record.evidence_position
        stored = await self._stream.next(_evidence(record.report.author.id), position - 1) if position else None
        return Evidence.FromString(stored.data) if stored and stored.position == position else Evidence()

    async def next_evidence(self, after: int) -> tuple[int, Evidence] | None:
        """Returns the first evidence about anyone after a position. An erasure's fence reads as empty evidence."""
        stored = await self._stream.next(_evidence("*"), after)
        return None if stored is None else (stored.position, Evidence.FromString(stored.data))

    async def discard_evidence(self, position: int) -> None:
        """Wipes evidence that no report uses. Once it is deleted, no erasure could find its bytes."""
        await self._stream.wipe(position)

    async def erase(self, author_id: str, budget: WipeBudget) -> AsyncGenerator[None]:
        """Deletes all the evidence about a player whose erasure is recorded, and yields after each message."""
        subject, position = _evidence(author_id), 0
        fence = await self._stream.append(subject, b"")
        while (stored := await self._stream.next(subject, position)) and (position := stored.position) < fence:
            await self._stream.delete(position, overwrite=bool(stored.data) and budget.spend(1, EVIDENCE_BLOCK_MB))
            yield

    async def _add_once(self, record: ReportRecord, step: str) -> bool:
        try:
            await self._stream.append(_entry(record.report.id, step), record.SerializeToString(), after=0)
        except Conflict:
            return False
        return True


def _entry(report_id: str, step: str) -> str:
    return f"report.entry.{report_id}.{step}"


def _evidence(author_id: str) -> str:
    return f"report.evidence.{author_id}"
