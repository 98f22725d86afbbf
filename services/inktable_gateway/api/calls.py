"""The public calls. Most are checked here and answered by another service."""

from functools import partial
from typing import Any

from google.protobuf.message import Message

from inktable.domain.engine.table import seat_of
from inktable.domain.engine.views import view_for
from inktable.infra.rpc.handlers import Handler
from inktable.infra.runtime.clock import now_ms
from inktable.protocol.methods import PUBLIC_UNARY
from inktable.protocol.refusal import Refusal
from inktable.protocol.withholding import withhold_guesses
from inktable.v1.chat_pb2 import ListChatRequest, SendChatRequest
from inktable.v1.game_pb2 import (
    ExportGameRequest,
    GetGameRequest,
    GetGameResponse,
    ListEventsRequest,
    ListGalleryRequest,
    PlayRequest,
)
from inktable.v1.ink_pb2 import ListInkRequest, SendInkRequest
from inktable.v1.moderation_pb2 import TakeDownRequest
from inktable.v1.player_pb2 import (
    Actor,
)
from inktable.v1.replay_pb2 import PlayBackRequest
from inktable.v1.score_pb2 import GetScoreboardRequest, ListHistoryRequest, ListLeaderboardRequest
from inktable.v1.tournament_pb2 import ManageTournamentRequest
from inktable.v1.webhook_pb2 import CreateWebhookRequest
from inktable_gateway.api.chat import ChatCalls
from inktable_gateway.api.moves import Moves
from inktable_gateway.api.platform import PlatformCalls
from inktable_gateway.api.reports import ReportCalls
from inktable_gateway.api.rooms import RoomModeration
from inktable_gateway.api.takedown import Takedowns
from inktable_gateway.api.tokens import TokenCalls
from inktable_gateway.api.webhooks import create_webhook
from inktable_gateway.auth.access import Access
from inktable_gateway.backend import Backend
from inktable_gateway.live.feeds import Feeds
from inktable_gateway.live.game_feed import GameFeed
from inktable_gateway.live.ink_calls import InkCalls
from inktable_gateway.live.presence import PresenceReporter


class Calls:
    def __init__(self, backend: Backend, access: Access, feeds: Feeds[GameFeed]) -> None:
        self._backend = backend
        self._access = access
        self._feeds = feeds

    def handlers(self, moves: Moves, ink: InkCalls, chat: ChatCalls) -> dict[type[Message], Handler]:
        backend = self._backend
        return {
            **_all_of("RoomService", backend.lobby.forward),
            **_all_of("MatchService", backend.lobby.forward),
            **_all_of("WebhookService", backend.scoring.forward),
            **_all_of("TournamentService", backend.tournament.forward),
            **_all_of("SeasonService", backend.tournament.forward),
            **_all_of("ReplayService", self.replay),
            **TokenCalls(backend, self._access).handlers(),
            **PlatformCalls(backend).handlers(),
            **RoomModeration(backend).handlers(),
            **ReportCalls(backend, self._feeds).handlers(),
            CreateWebhookRequest: partial(create_webhook, backend),
            PlayBackRequest: backend.rules.forward,
            ManageTournamentRequest: self.manage_tournament,
            ListLeaderboardRequest: backend.scoring.forward,
            PlayRequest: moves.play_unary,
            GetGameRequest: self.get_game,
            ListEventsRequest: self.list_events,
            ListGalleryRequest: self.list_gallery,
            ExportGameRequest: self.export_game,
            GetScoreboardRequest: self.get_scoreboard,
            ListHistoryRequest: backend.scoring.forward,
            SendInkRequest: ink.send_ink,
            ListInkRequest: ink.list_ink,
            SendChatRequest: chat.send_chat,
            ListChatRequest: chat.list_chat,
            TakeDownRequest: Takedowns(backend.store, chat).take_down,
        }

    async def get_game(self, caller: Actor, request: GetGameRequest) -> GetGameResponse:
        snapshot = await self._backend.snapshot_for(caller, request.game_id)
        table = snapshot.public.table
        players = await self._backend.store.players.get_all(seat.player_id for seat in table.seats)
        view = view_for(snapshot, seat_of(table, caller.player_id), now_ms())
        if (withheld := self._backend.store.takedowns.known(request.game_id)) is not None:
            withhold_guesses(view, set(withheld.guess_ids))  # The rules service may not have heard yet.
        return GetGameResponse(view=view, players=players, withheld=withheld)

    async def list_events(self, caller: Actor, request: ListEventsRequest) -> Message:
        await self._backend.snapshot_for(caller, request.game_id)
        return await self._backend.rules.forward(caller, request)

    async def list_gallery(self, caller: Actor, request: ListGalleryRequest) -> Message:
        """The last round's ink is stored first, since the caller asks for that next."""
        await self._backend.snapshot_for(caller, request.game_id)
        return await self._read_with_all_ink(caller, request)

    async def export_game(self, caller: Actor, request: ExportGameRequest) -> Message:
        await self._backend.snapshot_for(caller, request.game_id)
        return await self._read_with_all_ink(caller, request)

    async def replay(self, caller: Actor, request: Any) -> Message:
        await self._backend.check_may_replay(caller, request.game_id)
        return await self._read_with_all_ink(caller, request)

    async def _read_with_all_ink(self, caller: Actor, request: Any) -> Message:
        if (feed := self._feeds.get(request.game_id)) is not None:
            await feed.relayer.writer.flush()
        return await self._backend.rules.forward(caller, request)

    async def manage_tournament(self, caller: Actor, request: ManageTournamentRequest) -> Message:
        """Forwards the call, then reads the new revocations.

        A token that the call revokes is thus refused by this gateway from the answer on, and by the others a moment
        later.
        """
        response = await self._backend.tournament.forward(caller, request)
        await self._backend.store.revocations.catch_up()
        return response

    async def get_scoreboard(self, caller: Actor, request: GetScoreboardRequest) -> Message:
        await self._backend.check_may_read_scores(caller, request.game_id)
        return await self._backend.scoring.forward(caller, request)


def _all_of(service: str, handler: Handler) -> dict[type[Message], Handler]:
    return {method.request_type: handler for method in PUBLIC_UNARY if method.service == f"inktable.v1.{service}"}


def noting_presence(handler: Handler, presence: PresenceReporter) -> Handler:
    """Wraps a unary handler so that its caller counts as present in the room or game that the call is about.

    That is the one that the request names, or else the room that the call opens or joins.
    """

    async def handle(caller: Actor, request: Any) -> Message:
        if not caller.player_id:
            return await handler(caller, request)
        named = getattr(request, "game_id", "") or getattr(request, "room_id", "")
        try:
            response = await handler(caller, request)
        except Refusal as refusal:
            if not refusal.reason.endswith("_NOT_FOUND"):
                presence.saw_call(named, caller.player_id)
            raise
        presence.saw_call(named or getattr(getattr(response, "room", None), "id", ""), caller.player_id)
        return response

    return handle
