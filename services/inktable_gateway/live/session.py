"""One live connection, whichever transport carries it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from inktable.domain.engine.table import MISSING_GAME, is_over
from inktable.infra.rpc.faults import as_refusal
from inktable.infra.rpc.handlers import Handlers
from inktable.infra.rpc.tokens import Claims
from inktable.infra.runtime.tasks import Tasks
from inktable.protocol import limits, wire
from inktable.protocol.ink.chunks import Keyed
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1.chat_pb2 import SendChatRequest
from inktable.v1.game_pb2 import PlayRequest
from inktable.v1.ink_pb2 import SendInkRequest
from inktable.v1.live_pb2 import Answer, FollowRequest, FollowResponse, Hello, InkRefused, InkStored, Welcome
from inktable.v1.player_pb2 import Actor
from inktable.v1.room_pb2 import ROOM_STATUS_CLOSED, ROOM_STATUS_PLAYING, Room
from inktable_gateway.auth.access import Access
from inktable_gateway.auth.meters import rate_limited
from inktable_gateway.auth.quotas import Quotas
from inktable_gateway.backend import Backend
from inktable_gateway.live.feeds import Feeds
from inktable_gateway.live.game_feed import GameFeed
from inktable_gateway.live.ink_calls import InkCalls
from inktable_gateway.live.presence import PresenceReporter
from inktable_gateway.live.room_feed import Listener, RoomFeed
from inktable_gateway.live.send_queue import Outgoing, Sender, SendQueue, outgoing

# The time for a room's change to reach this gateway, even if its notification is lost.
_FORGETTING_S = 5.0
# A client that has been silent for longer than this is not reported as present.
HEARD_WITHIN_S = 2.5
_ANSWER, _PLAY = wire.tag(FollowResponse.ANSWER_FIELD_NUMBER), wire.tag(Answer.PLAY_FIELD_NUMBER)


class Link(Sender, Protocol):
    async def receive(self) -> FollowRequest:
        """Returns the next message.

        Raises a `Refusal` for one that cannot be read, and `ConnectionError` once the client is gone.
        """

    def is_alive(self) -> bool:
        """Whether the client has lately shown that it is there."""


@dataclass(frozen=True)
class Gateway:
    """What all sessions share."""

    backend: Backend
    access: Access
    handlers: Handlers
    # Calls back exactly once, maybe at once, with the encoded `PlayResponse` or the refusal. Never raises.
    play: Callable[[Claims, PlayRequest, Callable[[bytes | Refusal], None]], None]
    ink: InkCalls
    rooms: Feeds[RoomFeed]
    games: Feeds[GameFeed]
    presence: PresenceReporter
    quotas: Quotas


class Session:
    def __init__(self, gateway: Gateway, link: Link, pen_epoch: int) -> None:
        self._tasks = Tasks()
        self.send_queue = SendQueue(link, self._tasks)
        self._gateway, self._link, self._pen_epoch = gateway, link, pen_epoch
        self._token, self._caller = "", Actor()
        self._room_id = ""
        self._game_id = ""
        self._viewing: asyncio.Task[None] | None = None
        self._receipt = _InkReceipt(self.send_queue, "")
        self._requests = Tasks()
        self._claims, self._unanswered_moves = Claims(self._caller, 0, False), 0

    async def run(self) -> Refusal | None:
        """Returns why the server closed the connection, or None if the client did."""
        async with self._tasks, self._requests:
            self._tasks.spawn(self._closing_on_failure(self._serve))
            await self.send_queue.until_done()
        return self.send_queue.refusal

    @property
    def has_said_hello(self) -> bool:
        """Whether the client has sent a valid `hello`.

        It gets heartbeats from then on, even before it is welcomed, so that in a crowd of reconnections nobody times
        out and starts again.
        """
        return bool(self._token)

    def check_token(self, player_id: str) -> None:
        """Closes the connection if it is this player's, and its token no longer works."""
        if player_id == self._caller.player_id:
            try:
                self._gateway.access.verify(self._token)
            except Refusal as refusal:
                self.send_queue.close(refusal)

    def report_presence(self) -> None:
        if self._room_id and self._link.is_alive():
            self._gateway.presence.saw_connection(self._room_id, self._caller.player_id)

    async def _closing_on_failure(self, work: Callable[[], Awaitable[None]]) -> None:
        try:
            await work()
        except ConnectionError:
            self.send_queue.close(None)
        except Exception as error:
            self.send_queue.close(as_refusal(error))

    async def _serve(self) -> None:
        with self._gateway.quotas.new_socket():
            hello = await self._hello()
        claims = self._gateway.access.verify(hello.token)
        self._token, self._caller, self._claims = hello.token, claims.actor, claims
        with self._gateway.quotas.socket(claims):
            await self._follow(hello)

    async def _follow(self, hello: Hello) -> None:
        async with self._gateway.rooms.use(hello.room_id) as feed:
            await feed.admit(self._caller, hello.room_version)
            self._room_id = hello.room_id
            self.send_queue.put(outgoing(welcome=Welcome(player_id=self._caller.player_id, pen_epoch=self._pen_epoch)))
            self.report_presence()
            self._gateway.presence.report_soon()
            listener = Listener(self._caller, self.send_queue, self._on_room)
            try:
                feed.add(listener)
                while not self.send_queue.closed.is_set():
                    await self._handle_next()
            finally:
                feed.remove(listener)

    async def _hello(self) -> Hello:
        try:
            first = await asyncio.wait_for(self._link.receive(), limits.HELLO_WAIT_S)
        except TimeoutError:
            # A stalled network or a busy server can be the cause, so the reason is one after which clients reconnect.
            raise Refusal("TOO_SLOW", f"Send `hello` within {limits.HELLO_WAIT_S:g} seconds. Connect again.") from None
        if not first.HasField("hello"):
            raise Refusal("UNAUTHENTICATED", "Send `hello` first.")
        return first.hello

    def _on_room(self, room: Room) -> None:
        if room.game_id != self._game_id:
            self._game_id = room.game_id
            if self._viewing is not None:
                self._viewing.cancel()
            if room.game_id:
                self._viewing = self._tasks.spawn(self._closing_on_failure(partial(self._view_or_report, room)))
        # A finished game sends no more notifications, so only its room can reveal that its last change was lost.
        feed = self._gateway.games.get(room.game_id)
        if feed is not None and room.status != ROOM_STATUS_PLAYING and not is_over(feed.table):
            feed.refresh_soon()

    async def _view_or_report(self, room: Room) -> None:
        """Views the room's game. If its log is gone, the room is told, and cancels this by forgetting the game."""
        try:
            await self._view(room.game_id)
        except Refusal as refusal:
            if refusal.reason not in MISSING_GAME or room.status == ROOM_STATUS_CLOSED:
                raise
            await self._gateway.backend.report_lost_game(room)
            await asyncio.sleep(_FORGETTING_S)
            await self._view(room.game_id)

    async def _view(self, game_id: str) -> None:
        async with self._gateway.games.use(game_id) as feed:
            feed.add(self._caller.player_id, self.send_queue)
            try:
                await self.send_queue.closed.wait()
            finally:
                feed.remove(self.send_queue)

    async def _handle_next(self) -> None:
        try:
            request = await self._link.receive()
        except Refusal as refusal:
            self._refuse("", refusal)
            return
        match kind := request.WhichOneof("kind"):
            case "ink":
                await self._draw(request.ink)
            case "play" | "chat" if (
                len(self._requests) + self._unanswered_moves >= limits.REQUESTS_IN_FLIGHT_PER_CONNECTION
            ):
                self._refuse(getattr(request, kind).request_id, rate_limited("unanswered_requests", 0.1))
            case "play":
                self._unanswered_moves += 1
                self._gateway.play(self._claims, request.play, partial(self._answer_move, request.play.request_id))
            case "chat":
                self._requests.spawn(self._answer_chat(request.chat))
            case "heartbeat":
                pass  # The link has noted that the client is alive.
            case _:
                self._refuse("", invalid("kind", "be play, ink, chat or heartbeat once the channel is open"))

    def _answer_move(self, request_id: str, response: bytes | Refusal) -> None:
        self._unanswered_moves -= 1
        if isinstance(response, Refusal):
            self._refuse(request_id, response)
        else:
            answer = Answer(request_id=request_id).SerializeToString() + _PLAY + wire.sized(response)
            self.send_queue.put(Outgoing(_ANSWER + wire.sized(answer)))

    async def _answer_chat(self, request: SendChatRequest) -> None:
        try:
            response = await self._gateway.handlers.call(self._caller, request)
        except Refusal as refusal:
            self._refuse(request.request_id, refusal)
        else:
            self.send_queue.put(outgoing(answer={"request_id": request.request_id, "chat": response}))

    def _refuse(self, request_id: str, refusal: Refusal) -> None:
        self.send_queue.put(outgoing(answer=Answer(request_id=request_id, error=refusal.to_error())))

    async def _draw(self, request: SendInkRequest) -> None:
        if request.game_id != self._receipt.game_id:
            self._receipt = _InkReceipt(self.send_queue, request.game_id)
        try:
            await self._gateway.ink.draw(self._caller, request, self._receipt)
        except Refusal as refusal:
            refused = InkRefused(game_id=request.game_id, error=refusal.to_error())
            _list_keys(refused, request.chunks)
            self.send_queue.put(outgoing(ink_refused=refused))


@dataclass(eq=False)
class _InkReceipt:
    """Acknowledges stored chunks. A connection has one for each game, so that a batch takes one message."""

    send_queue: SendQueue
    game_id: str

    def __call__(self, chunks: Iterable[Keyed]) -> None:
        _list_keys(stored := InkStored(game_id=self.game_id), chunks)
        self.send_queue.put(outgoing(ink_stored=stored))


def _list_keys(message: InkStored | InkRefused, chunks: Iterable[Keyed]) -> None:
    add = message.keys.add
    for chunk in chunks:
        add(canvas_id=chunk.canvas_id, pen_epoch=chunk.pen_epoch, sequence=chunk.sequence)
