"""The tournament calls that a whole hall makes at once. Polls are answered here, and answers to a call take turns."""

import asyncio
from weakref import WeakValueDictionary

from google.protobuf.message import Message

from inktable.infra.rpc.handlers import Handler
from inktable.infra.rpc.internal import Upstream
from inktable.internal.v1.tournaments_pb2 import NoteAttendanceRequest
from inktable.protocol import limits
from inktable.protocol.fields import check_request_id
from inktable.protocol.grpc_client import Unimplemented
from inktable.protocol.refusal import unavailable
from inktable.v1 import tournament_pb2 as api
from inktable.v1.player_pb2 import Actor
from inktable_gateway.live.feeds import Feeds
from inktable_gateway.live.tournaments.feed import TournamentFeed


class TournamentCalls:
    def __init__(self, service: Upstream, feeds: Feeds[TournamentFeed]) -> None:
        self._service, self._feeds = service, feeds
        self._attending: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    def handlers(self) -> dict[type[Message], Handler]:
        return {
            api.GetTournamentRequest: self.get_tournament,
            api.GetMyTableRequest: self.get_my_table,
            api.AttendRequest: self.attend,
        }

    async def get_tournament(self, caller: Actor, request: api.GetTournamentRequest) -> Message:
        """A single read opens no feed. A poll names a version."""
        wants_feed = request.known_version or self._feeds.is_open(request.tournament_id)
        if not wants_feed or (feed := await self._current_feed(request.tournament_id)) is None:
            return await self._service.forward(caller, request)
        feed.check_may_read(caller)
        view = feed.view_for(caller)
        return api.GetTournamentResponse(
            tournament=None if view.version == request.known_version else view,
            player_id=caller.player_id,
            wait_left_ms=feed.wait_left_ms,
        )

    async def get_my_table(self, caller: Actor, request: api.GetMyTableRequest) -> Message:
        return api.GetMyTableResponse(table=await self._table_of(caller, request.tournament_id))

    async def attend(self, caller: Actor, request: api.AttendRequest) -> Message:
        """Passes on a few calls at a time, since a log's queue holds far fewer commands than a hall has entrants."""
        check_request_id(request.request_id)
        tournament_id = request.tournament_id
        turns = self._attending.setdefault(tournament_id, asyncio.Semaphore(limits.ATTENDS_AT_ONCE))
        try:
            async with asyncio.timeout(limits.ATTEND_WAIT_S), turns:
                try:
                    await self._service.forward(caller, NoteAttendanceRequest(tournament_id=tournament_id))
                except Unimplemented:
                    return await self._service.forward(caller, request)
        except TimeoutError:
            raise unavailable("The tournament service") from None
        return api.AttendResponse(table=await self._table_of(caller, tournament_id))

    async def _table_of(self, caller: Actor, tournament_id: str) -> api.MyTable:
        """The service gives the refusal for one who is not an entrant."""
        feed = await self._current_feed(tournament_id)
        if feed is not None and (table := feed.table_of(caller.player_id)) is not None:
            return table
        request = api.GetMyTableRequest(tournament_id=tournament_id)
        return (await self._service.call(caller, request, api.GetMyTableResponse)).table

    async def _current_feed(self, tournament_id: str) -> TournamentFeed | None:
        """Returns None if the service must answer the call itself, as a replica of release 0.1.0 must."""
        try:
            async with self._feeds.use(tournament_id) as feed:
                await feed.catch_up()
        except Unimplemented:
            return None
        return feed
