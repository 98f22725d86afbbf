"""What one player and one address may do at this gateway. `docs/integrate/limits.md` has the table."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from google.protobuf.message import Message

from inktable.domain.engine.table import is_api_key
from inktable.infra.rpc.handlers import Handler
from inktable.infra.rpc.tokens import Claims, ViewGrant
from inktable.infra.runtime.settings import Settings
from inktable.protocol import limits
from inktable.protocol.ink.encoded_chunks import EncodedChunk
from inktable.protocol.refusal import Refusal
from inktable.v1 import replay_pb2, room_pb2, season_pb2, tournament_pb2
from inktable.v1.chat_pb2 import SendChatRequest
from inktable.v1.game_pb2 import ExportGameRequest
from inktable.v1.match_pb2 import JoinQueueRequest
from inktable.v1.player_pb2 import (
    Actor,
    ChangeNameRequest,
    CreateGuestRequest,
    CreateViewTokenRequest,
    ExchangeIdTokenRequest,
)
from inktable.v1.report_pb2 import CreateReportRequest
from inktable_gateway.auth.access import current_claims
from inktable_gateway.auth.addresses import source
from inktable_gateway.auth.meters import ConcurrencyLimit, RateLimit

_COSTLY = (
    ExportGameRequest,
    replay_pb2.GetFrameRequest,
    replay_pb2.ListFramesRequest,
    replay_pb2.ListInkBatchesRequest,
    replay_pb2.PlayBackRequest,
    tournament_pb2.AddEntrantsRequest,
    tournament_pb2.PreviewRosterRequest,
    tournament_pb2.ExportStandingsRequest,
    tournament_pb2.ExportTournamentRequest,
    season_pb2.ExportSeasonRequest,
    season_pb2.ManageSeasonRequest,
)

# Makes a context manager that is held around one call, and refuses it if it is over a limit.
_Guard = Callable[[Actor, Any], AbstractContextManager[None]]


class Quotas:
    def __init__(self, settings: Settings) -> None:
        def per_address(limit: str) -> RateLimit:
            return RateLimit(limit, most := getattr(settings, limit), most / limits.ADDRESS_WINDOW_S)

        self.moves = RateLimit("moves_per_seat", limits.MOVES_BURST, limits.MOVES_PER_S)
        self._ink = RateLimit("ink_per_seat", limits.INK_BURST, limits.INK_PER_S)
        self._new_sockets = ConcurrencyLimit("new_sockets_per_address", limits.NEW_SOCKETS_PER_ADDRESS, 1)
        self._own_sockets = ConcurrencyLimit("sockets_per_player", limits.SOCKETS_PER_PLAYER, 2)
        self.new_tokens = RateLimit("new_tokens_per_player", limits.NEW_TOKENS_BURST, limits.NEW_TOKENS_PER_S)
        self._view_calls = RateLimit("calls_per_view", limits.VIEW_CALLS_BURST, limits.VIEW_CALLS_PER_S)
        self._view_sockets = ConcurrencyLimit("sockets_per_view", limits.SOCKETS_PER_VIEW, 2)
        self._view_followers = ConcurrencyLimit("sockets_per_view", limits.FOLLOWERS_PER_VIEW, 2)
        self._sockets = ConcurrencyLimit("sockets_per_address", settings.sockets_per_address, 2)
        self._tournament_sockets = ConcurrencyLimit(
            "tournament_sockets_per_address", settings.tournament_sockets_per_address, 2
        )
        self._followers = ConcurrencyLimit("tournament_sockets_per_address", settings.tournament_sockets_per_address, 2)
        self._costly = per_address("costly_calls_per_address")
        self._costly_now = ConcurrencyLimit("costly_calls_at_once", limits.COSTLY_CALLS_AT_ONCE, 0.25)
        self._wrong_codes = per_address("wrong_codes_per_address")
        self._own_reports = RateLimit("reports_per_player", limits.REPORTS_BURST, limits.REPORTS_PER_S)
        self._reports = per_address("reports_per_address")
        self._guests = per_address("guests_per_address")
        self._names = RateLimit("name_changes_per_player", limits.NAME_CHANGES_BURST, 1 / limits.NAME_CHANGE_EVERY_S)
        rooms = _by_address(per_address("rooms_per_address"))
        uploads = _by_address(per_address("uploads_per_address"), _upload_cost)
        tournaments = _by_address(per_address("tournaments_per_address"))
        self._guards: dict[type[Message], _Guard] = {
            SendChatRequest: _by_player(RateLimit("chat_per_seat", limits.CHAT_BURST, limits.CHAT_PER_S)),
            CreateGuestRequest: _by_address(self._guests),
            ChangeNameRequest: self._changing_name,
            ExchangeIdTokenRequest: _by_address(per_address("id_tokens_per_address")),
            room_pb2.CreateRoomRequest: rooms,
            room_pb2.CreatePracticeRoomRequest: rooms,
            JoinQueueRequest: rooms,
            room_pb2.ImportDeckRequest: uploads,
            room_pb2.PreviewDeckRequest: uploads,
            tournament_pb2.CreateTournamentRequest: tournaments,
            season_pb2.CreateSeasonRequest: tournaments,
            room_pb2.JoinRoomRequest: self._joining,
            CreateReportRequest: self._reporting,
            CreateViewTokenRequest: self._sharing,
            **dict.fromkeys(_COSTLY, self._costly_call),
        }

    def around(self, handlers: Mapping[type[Message], Handler]) -> dict[type[Message], Handler]:
        return {**handlers, **{kind: _guarded(handlers[kind], guard) for kind, guard in self._guards.items()}}

    def spend_ink(self, player_id: str, chunks: Sequence[EncodedChunk]) -> None:
        cost = 0
        for chunk in chunks:
            cost += chunk.points + limits.INK_CHUNK_COST
        self._ink.spend(player_id, cost)

    def reserve_ink(self, player_id: str, cost: int) -> bool:
        """Spends on ink that is yet to come, if the player can afford it."""
        return not self._ink.try_spend(player_id, cost)

    def refund_ink(self, player_id: str, cost: int) -> None:
        self._ink.refund(player_id, cost)

    def spend_view_call(self, view: ViewGrant) -> None:
        self._view_calls.spend(_key_of(view))

    def new_socket(self) -> AbstractContextManager[None]:
        """Counts a live connection against its address, until its `hello` says which player it belongs to."""
        return self._new_sockets.hold(source.get())

    @contextmanager
    def socket(self, claims: Claims, *, follows_tournament: bool = False) -> Iterator[None]:
        """Counts a live connection against its player and its address.

        Anyone may make a tournament, so a tournament's tokens get a higher limit for each address, and not an
        exemption. The channels that follow a tournament have that limit too, and are counted apart, so that a hall's
        pages and spectators cannot keep its players out of their rooms.
        """
        shared = self._tournament_sockets if claims.actor.tournament_id else self._sockets
        shared = self._followers if follows_tournament else shared
        view = claims.limits.view
        viewers = self._view_followers if follows_tournament else self._view_sockets
        own = viewers.hold(_key_of(view)) if view else self._own_sockets.hold(claims.actor.player_id)
        with own, shared.hold(None if _is_minted(claims) else source.get()):
            yield

    def _sharing(self, caller: Actor, request: Message) -> AbstractContextManager[None]:
        return _spending(self.new_tokens, None if is_api_key(caller) else caller.player_id)

    @contextmanager
    def _joining(self, caller: Actor, request: Message) -> Iterator[None]:
        """Limits wrong join codes by address.

        Each try is charged first, and refunded unless the code was wrong. Many tries at once thus gain nothing, and
        over the limit a right code is refused like a wrong one.
        """
        if (address := address_of(caller)) is None:
            yield
            return
        self._wrong_codes.spend(address)
        try:
            yield
        except Refusal as refusal:
            if refusal.reason != "ROOM_NOT_FOUND":
                self._wrong_codes.refund(address)
            raise
        self._wrong_codes.refund(address)

    @contextmanager
    def _reporting(self, caller: Actor, request: Message) -> Iterator[None]:
        """A report that finds no room in the queue is charged all the same, since its evidence may have been read."""
        no_room = None
        with _spending(self._own_reports, caller.player_id), _spending(self._reports, address_of(caller)):
            try:
                yield
            except Refusal as refusal:
                if refusal.reason != "RATE_LIMITED":
                    raise
                no_room = refusal
        if no_room is not None:
            raise no_room

    @contextmanager
    def _changing_name(self, caller: Actor, request: Message) -> Iterator[None]:
        """Every replica hears of a new name as it does of a new guest, so the two share an address's allowance."""
        with _spending(self._names, caller.player_id), _spending(self._guests, address_of(caller)):
            yield

    @contextmanager
    def _costly_call(self, caller: Actor, request: Message) -> Iterator[None]:
        with self._costly_now.hold(address := address_of(caller)), _spending(self._costly, address):
            yield


def _guarded(handler: Handler, guard: _Guard) -> Handler:
    async def handle(caller: Actor, request: Any) -> Message:
        with guard(caller, request):
            return await handler(caller, request)

    return handle


def _by_player(rate: RateLimit) -> _Guard:
    return lambda caller, request: _spending(rate, caller.player_id)


def _by_address(rate: RateLimit, cost: Callable[[Any], float] = lambda request: 1) -> _Guard:
    return lambda caller, request: _spending(rate, address_of(caller), cost(request))


@contextmanager
def _spending(rate: RateLimit, key: str | None, cost: float = 1) -> Iterator[None]:
    """Charges a call to `key`. A retryable refusal is refunded, so that retries during an outage are free."""
    if key is not None:
        rate.spend(key, cost)
    try:
        yield
    except Refusal as refusal:
        if key is not None and refusal.is_retryable:
            rate.refund(key, cost)
        raise


def _upload_cost(request: room_pb2.ImportDeckRequest | room_pb2.PreviewDeckRequest) -> float:
    is_whole_import = isinstance(request, room_pb2.ImportDeckRequest) and not request.more
    return 1 if is_whole_import else 1 / limits.PARTS_COUNTED_AS_UPLOAD


def address_of(caller: Actor) -> str | None:
    """The address that the call counts against.

    It is None for an exempt address, a minted player or an API key. An API key is recognised as a caller that has an id
    and no token.
    """
    claims = current_claims.get(None)
    exempt = bool(caller.player_id) if claims is None else _is_minted(claims)
    return None if exempt else source.get()


def _is_minted(claims: Claims) -> bool:
    """Whether a platform minted the token, with `MintToken`."""
    return not (claims.guest or claims.actor.tournament_id or claims.limits.view)


def _key_of(view: ViewGrant) -> str:
    return f"{view.maker.player_id} {view.id}"
