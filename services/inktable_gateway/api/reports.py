"""The calls about reports. The gateway checks who may read the room or the game, and `scoring` does the rest."""

import asyncio

from google.protobuf.message import Message

from inktable.domain.engine.table import is_over
from inktable.infra.rpc.handlers import Handler
from inktable.infra.store.moderation.takedowns import game_of
from inktable.internal.v1.reports_pb2 import FileReportRequest, FileReportResponse
from inktable.protocol.fields import is_id
from inktable.protocol.refusal import invalid
from inktable.v1 import report_pb2 as api
from inktable.v1.content_pb2 import Content
from inktable.v1.player_pb2 import Actor
from inktable.v1.table_pb2 import Table
from inktable_gateway.auth.quotas import address_of
from inktable_gateway.backend import Backend
from inktable_gateway.live.feeds import Feeds
from inktable_gateway.live.game_feed import GameFeed

# Time for another gateway to store the ink that it has already relayed, which it does about once a second.
_OTHERS_STORE_WITHIN_S = 1.3


class ReportCalls:
    def __init__(self, backend: Backend, games: Feeds[GameFeed]) -> None:
        self._backend, self._games = backend, games

    def handlers(self) -> dict[type[Message], Handler]:
        scoring = self._backend.scoring.forward
        return {
            api.CreateReportRequest: self.create_report,
            api.ListReportsRequest: scoring,
            api.GetReportRequest: scoring,
            api.CloseReportRequest: scoring,
        }

    async def create_report(self, caller: Actor, request: api.CreateReportRequest) -> api.CreateReportResponse:
        _check(request)
        content, asked = request.content, FileReportRequest(request=request, address=address_of(caller) or "")
        if content.HasField("drawing") or content.HasField("guess"):
            snapshot = await self._backend.snapshot_for(caller, game_of(content))
            asked.version = snapshot.version
            asked.table.CopyFrom(snapshot.public.table)
            if content.HasField("drawing"):
                await self._wait_for_ink(content.drawing, asked.table)
        elif content.HasField("message") or content.name.room_id:
            await self._backend.room_for(caller, content.message.room_id or content.name.room_id)
        filed = await self._backend.scoring.call(caller, asked, FileReportResponse)
        return api.CreateReportResponse(report_id=filed.report_id)

    async def _wait_for_ink(self, drawing: Content.Drawing, table: Table) -> None:
        """Viewers see ink before it is stored, and the evidence must have all that the reporter saw."""
        if (feed := self._games.get(drawing.game_id)) is not None:
            await feed.relayer.writer.flush()
        is_recent = not is_over(table) and any(canvas.id == drawing.canvas_id for canvas in table.canvases)
        if is_recent and (feed is None or feed.relayer.peers.exist):
            await asyncio.sleep(_OTHERS_STORE_WITHIN_S)


def _check(request: api.CreateReportRequest) -> None:
    if not request.content.HasField("kind"):
        raise invalid("content", "be a message, a drawing, a guess or a name")
    if request.content.HasField("name") and not is_id(request.content.name.player_id):
        raise invalid("player_id", "be a player's id")
    if request.cause not in api.ReportCause.values():
        raise invalid("cause", "be one of ReportCause's values")
