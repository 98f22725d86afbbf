"""The moderators' calls, which list, read and close reports."""

import asyncio
from collections.abc import Iterator
from itertools import islice

from google.protobuf.message import Message

from inktable.infra.rpc.handlers import Handler
from inktable.infra.rpc.paging import number_in, page_size
from inktable.infra.runtime.clock import now_ms
from inktable.infra.store.store import Store
from inktable.internal.v1.reports_pb2 import ReportRecord
from inktable.protocol import limits
from inktable.protocol.fields import is_id
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1 import report_pb2 as api
from inktable.v1.player_pb2 import Actor
from inktable_scoring.reports import ink
from inktable_scoring.reports.gathering import is_taken_down
from inktable_scoring.reports.index import ReportIndex


class Queue:
    def __init__(self, store: Store, index: ReportIndex) -> None:
        self._store, self._index = store, index

    def handlers(self) -> dict[type[Message], Handler]:
        return {
            api.ListReportsRequest: self.list_reports,
            api.GetReportRequest: self.get_report,
            api.CloseReportRequest: self.close_report,
        }

    async def list_reports(self, caller: Actor, request: api.ListReportsRequest) -> api.ListReportsResponse:
        size, seen = page_size(request.page_size, limits.REPORT_PAGE_SIZE), number_in(request.page_token)
        await self._index.catch_up()
        listed = list(islice(self._listed(request, seen), size + 1))
        reports = await asyncio.gather(*(find_report(self._store, report_id) for _, report_id in listed[:size]))
        for (_, report_id), report in zip(listed, reports, strict=False):
            if report is None and report_id in self._index.open:
                self._index.forget(report_id)
        return api.ListReportsResponse(
            reports=filter(None, reports),
            next_page_token=str(listed[size - 1][0]) if len(listed) > size else "",
            open_count=len(self._index.open),
        )

    async def get_report(self, caller: Actor, request: api.GetReportRequest) -> api.GetReportResponse:
        record = await self._get(request.report_id)
        evidence = await self._store.reports.evidence(record)
        return api.GetReportResponse(
            report=await _shown(self._store, record),
            ink=ink.decompress(evidence.compressed_ink),
            messages=evidence.messages,
            taken_down=await is_taken_down(self._store, record.report.content),
        )

    async def close_report(self, caller: Actor, request: api.CloseReportRequest) -> api.CloseReportResponse:
        if request.status not in (api.REPORT_STATUS_UPHELD, api.REPORT_STATUS_DISMISSED):
            raise invalid("status", "be UPHELD or DISMISSED")
        record = await self._get(request.report_id)
        if (report := record.report).status == api.REPORT_STATUS_OPEN:
            report.status, report.closed_at_ms = request.status, now_ms()
            report.closed_by_key_id, report.closing_reason = caller.player_id, request.reason.strip()
            if not await self._store.reports.close(record):
                record = await self._get(request.report_id)
        if record.report.status != request.status:
            raise Refusal("ALREADY_DONE", "This report has been closed the other way.")
        return api.CloseReportResponse(report=await _shown(self._store, record))

    def _listed(self, request: api.ListReportsRequest, seen: int) -> Iterator[tuple[int, str]]:
        """The ids that follow the position `seen` in the list, each with its own position."""
        index = self._index
        if author_id := request.author_player_id:
            newest = (
                (each.filed_position, each.id) for each in reversed(index.all.values()) if each.author_id == author_id
            )
        elif request.closed:
            newest = ((each.closed_position, each.id) for each in reversed(index.closed.values()))
        else:
            return ((each.filed_position, each.id) for each in index.open.values() if each.filed_position > seen)
        return (each for each in newest if not seen or each[0] < seen)

    async def _get(self, report_id: str) -> ReportRecord:
        if not is_id(report_id) or (record := await self._store.reports.get(report_id)) is None:
            raise Refusal("REPORT_NOT_FOUND", "There is no such report.")
        return record


async def find_report(store: Store, report_id: str) -> api.Report | None:
    """Returns a report as it stands, or None if it has expired."""
    record = await store.reports.get(report_id)
    return None if record is None else await _shown(store, record)


async def _shown(store: Store, record: ReportRecord) -> api.Report:
    """Adds the text and the players' names to a stored report."""
    report = record.report
    for player in (report.reporter, report.author):
        player.CopyFrom(await store.players.get(player.id))
    if not report.content.HasField("drawing"):
        report.text = (await store.reports.evidence(record)).text
    return report
