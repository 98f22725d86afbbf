"""Makes a report: gathers its evidence, stores that, and then files it."""

import asyncio
import hmac
import itertools

from inktable.domain.engine.chance import Chance
from inktable.infra.runtime.clock import now_ms
from inktable.infra.store.quota import Level
from inktable.infra.store.store import Store
from inktable.internal.v1.reports_pb2 import FileReportRequest, FileReportResponse, ReportRecord
from inktable.protocol import limits
from inktable.protocol.refusal import invalid
from inktable.v1.content_pb2 import Content
from inktable.v1.player_pb2 import Actor, Player
from inktable.v1.report_pb2 import REPORT_STATUS_OPEN, REPORT_STATUS_UPHELD, Report
from inktable_scoring.reports.admission import check_room, ink_allowance
from inktable_scoring.reports.gathering import Found, gather
from inktable_scoring.reports.index import ReportIndex

_GATHERED_AT_ONCE = 8
# Hundreds of IPv4 addresses share each hash, so it names nobody, and two reporters hardly ever meet in one.
_ADDRESS_HASH_BYTES = 3


class Intake:
    def __init__(self, store: Store, index: ReportIndex, key: bytes) -> None:
        self._store, self._index, self._key = store, index, key
        self._gathering, self._filing = asyncio.Semaphore(_GATHERED_AT_ONCE), asyncio.Lock()

    async def file_report(self, caller: Actor, asked: FileReportRequest) -> FileReportResponse:
        content, reporter_id = asked.request.content, caller.player_id
        address_hash = self._hash("address", asked.address)[:_ADDRESS_HASH_BYTES] if asked.address else b""
        # The name is part of the id, so that a new name is a new thing to report.
        named = await self._store.players.find(content.name.player_id) if content.HasField("name") else None
        thing = f"{named.id} {named.name}" if named else _key_of(content)
        report_id, earlier = await self._find_earlier(reporter_id, thing)
        if earlier and not _may_be_reported_anew(earlier.report):
            return FileReportResponse(report_id=earlier.report.id)
        await self._check_room(reporter_id, address_hash)
        ink_bytes = ink_allowance(self._index, address_hash)
        async with self._gathering:
            began_at_ms = now_ms()
            found = await gather(self._store, reporter_id, asked, ink_bytes)
        if found.author_id == reporter_id:
            raise invalid("content", "be another player's")
        if earlier and content.HasField("drawing") and found.chunk_count <= earlier.chunk_count:
            return FileReportResponse(report_id=earlier.report.id)
        record = _record(report_id, reporter_id, asked, found)
        record.address_hash = address_hash
        async with self._filing:
            if await self._store.reports.get(report_id) is None:
                await self._check_room(reporter_id, address_hash, record.places)
                await self._file(record, found, began_at_ms)
        return FileReportResponse(report_id=report_id)

    async def _find_earlier(self, reporter_id: str, thing: str) -> tuple[str, ReportRecord | None]:
        """Returns the id for the reporter's next report of this thing, and their latest one."""
        latest = None
        for number in itertools.count():
            report_id = Chance(self._hash("report", f"{reporter_id} {number} {thing}"), "report").new_id()
            if (record := await self._store.reports.get(report_id)) is None:
                break
            latest = record
        return report_id, latest

    async def _check_room(self, reporter_id: str, address_hash: bytes, places: int = 1) -> None:
        self._store.quota.check(Level.NO_NEW_GAMES)
        await self._index.catch_up()
        check_room(self._index, reporter_id, address_hash, places)

    async def _file(self, record: ReportRecord, found: Found, began_at_ms: int) -> None:
        """The evidence goes first, so no report lacks it. If the report does not follow, the sweeper wipes it."""
        reports = self._store.reports
        if found.evidence is not None:
            found.evidence.report_id = record.report.id
            record.evidence_position = await reports.add_evidence(found.author_id, found.evidence, began_at_ms)
        record.report.created_at_ms = now_ms()
        await reports.add(record)

    def _hash(self, purpose: str, text: str) -> bytes:
        return hmac.digest(self._key, f"{purpose} {text}".encode(), "sha256")


def _key_of(content: Content) -> str:
    match content.WhichOneof("kind"):
        case "message":
            return f"message {content.message.room_id} {content.message.message_id}"
        case "drawing":
            return f"drawing {content.drawing.game_id} {content.drawing.canvas_id}"
        case "guess":
            return f"guess {content.guess.game_id} {content.guess.guess_id}"
    return f"name {content.name.player_id}"


def _may_be_reported_anew(report: Report) -> bool:
    """A drawing can have grown since its report was closed, and a name that was upheld can have come back."""
    if report.content.HasField("drawing"):
        return report.status != REPORT_STATUS_OPEN
    return report.content.HasField("name") and report.status == REPORT_STATUS_UPHELD


def _record(report_id: str, reporter_id: str, asked: FileReportRequest, found: Found) -> ReportRecord:
    report = Report(
        id=report_id,
        reporter=Player(id=reporter_id),
        author=Player(id=found.author_id),
        content=asked.request.content,
        cause=asked.request.cause,
        room_id=found.room_id,
        game_id=found.game_id,
        elapsed_ms=found.elapsed_ms,
        status=REPORT_STATUS_OPEN,
    )
    report.DiscardUnknownFields()  # They would be the client's own bytes, of any size.
    size = found.evidence.ByteSize() if found.evidence else 0
    return ReportRecord(
        report=report, places=1 + size // limits.EVIDENCE_BYTES_PER_PLACE, chunk_count=found.chunk_count
    )
