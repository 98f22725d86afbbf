"""What one live connection may send and see, whichever transport carries it.

A session has a task only while it waits for something: its `hello`, a feed to open, the answer to a call that it passed
on, or the end of its token's chosen lifetime.
"""

import asyncio
import secrets
from collections.abc import Callable, Coroutine, Sequence
from contextlib import ExitStack, nullcontext
from functools import partial
from typing import Any

from inktable.domain.engine.table import MISSING_GAME, is_over
from inktable.infra.rpc.faults import as_refusal
from inktable.infra.rpc.tokens import Claims
from inktable.infra.store.people import api_keys
from inktable.protocol import limits
from inktable.protocol.codecs import decode_binary, decode_json
from inktable.protocol.ink.encoded_chunks import EncodedChunk, check_and_encode
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1.ink_pb2 import SendInkRequest
from inktable.v1.live_pb2 import FollowRequest, Hello, Welcome
from inktable.v1.player_pb2 import Actor
from inktable.v1.room_pb2 import ROOM_STATUS_CLOSED, ROOM_STATUS_PLAYING, JoinRoomRequest, Room
from inktable_gateway.connections.connection import HEARD_WITHIN_S, Connection
from inktable_gateway.connections.outgoing import outgoing
from inktable_gateway.kernel import read_ink
from inktable_gateway.live.confinement import only_its_room, only_viewing
from inktable_gateway.live.drawer import Drawer
from inktable_gateway.live.game_feed import GameFeed
from inktable_gateway.live.gateway import Gateway
from inktable_gateway.live.requests import Requests, observe
from inktable_gateway.live.room_feed import Listener
from inktable_gateway.live.token_watch import watch_token

# The time for a room's change to reach this gateway, even if its notification is lost.
_FORGETTING_S = 5.0
_NOBODY = Claims(Actor(), 0, False)


class Session:
    def __init__(self, gateway: Gateway, connection: Connection, on_gone: Callable[["Session"], None]) -> None:
        self.connection = connection
        connection.receiver = self
        self._gateway, self._on_gone = gateway, on_gone
        self._claims, self._player_id = _NOBODY, ""
        # Whether the token is for one room or view-only, and the task that waits for it to expire.
        self._is_confined = False
        self._watching_token: asyncio.Task[None] | None = None
        # The room, from the welcome until the connection closes.
        self._room_id = ""
        self._follows_tournament = False
        self._first_request: asyncio.Future[FollowRequest] | None = None
        # The room's game, its feed once that is open, and the task that opens it.
        self._game_id = ""
        self._game: GameFeed | None = None
        self._opening_game: asyncio.Task[None] | None = None
        self._drawer: Drawer | None = None
        self._requests = Requests(gateway, connection, self._run)
        self._running: list[asyncio.Task[None]] = []
        # What the session holds until it closes.
        self._held = ExitStack()

    def start(self, admission: Callable[[], Coroutine[Any, Any, int]]) -> None:
        """`admission` returns the connection's pen epoch once the gateway can serve it, or refuses."""
        self._first_request = asyncio.get_running_loop().create_future()
        self._run(partial(self._open, admission, self._first_request))

    def check_token(self, revoked_id: str) -> None:
        """Closes the connection if its token is this player's or this tournament's, and no longer works."""
        owner = self._claims.owner
        if revoked_id in (owner.player_id, owner.tournament_id):
            try:
                self._gateway.access.check_not_revoked(self._claims)
            except Refusal as refusal:
                self.connection.close(refusal)

    def report_presence(self) -> None:
        if self._room_id and self._player_id and self.connection.silent_s() < HEARD_WITHIN_S:
            self._gateway.presence.saw_connection(self._room_id, self._player_id)

    def on_message(self, data: bytes, is_binary: bool) -> None:
        if is_binary and self._room_id and (ink := read_ink(data)) is not None:
            self._draw(ink[0], ink[1])
            return
        try:
            request = (decode_binary if is_binary else decode_json)(FollowRequest, data)
        except Refusal as refusal:
            if self._first_request is not None:
                raise
            self._requests.refuse("", refusal)
            return
        if self._first_request is None:
            self._handle(request)
        else:
            self.connection.pause()
            if not self._first_request.done():
                self._first_request.set_result(request)

    def on_closed(self) -> None:
        self._room_id = ""
        for task in self._running:
            task.cancel()
        self._leave_game()
        self._held.close()

    def on_gone(self) -> None:
        self._on_gone(self)

    def _run(self, work: Callable[[], Coroutine[Any, Any, None]]) -> asyncio.Task[None]:
        """Starts a task that ends with the connection, and closes the connection if it fails."""

        async def run() -> None:
            try:
                await work()
            except Exception as error:
                self.connection.close(as_refusal(error))

        self._running.append(task := self._gateway.tasks.spawn(run()))
        task.add_done_callback(self._running.remove)
        return task

    async def _open(
        self, admission: Callable[[], Coroutine[Any, Any, int]], first_request: asyncio.Future[FollowRequest]
    ) -> None:
        gateway, pen_epoch = self._gateway, await admission()
        with gateway.quotas.new_socket():
            request = await _hello(first_request)
        with observe(self._claims, request) if gateway.is_observed else nullcontext() as observed:
            try:
                await self._welcome(request.hello, pen_epoch)
            finally:
                if observed is not None:
                    observed.note_caller(self._claims.actor)

    async def _welcome(self, hello: Hello, pen_epoch: int) -> None:
        gateway = self._gateway
        if hello.token.startswith(api_keys.PREFIX):
            raise Refusal("MISSING_SCOPE", "API keys cannot open the live channel. Use a player's or view-only token.")
        self._adopt(claims := gateway.access.verify(hello.token))
        self._held.enter_context(gateway.quotas.socket(claims, follows_tournament=bool(hello.tournament_id)))
        gateway.unticked.add(self.connection)
        self._held.callback(gateway.unticked.discard, self.connection)
        if claims.limits.view:
            gateway.quotas.spend_view_call(claims.limits.view)
            await gateway.access.check_key_of(claims)
        await (self._follow_tournament(hello) if hello.tournament_id else self._follow_room(hello, pen_epoch))
        self._watch_token()
        self.connection.resume()

    async def _follow_tournament(self, hello: Hello) -> None:
        gateway, caller = self._gateway, self._claims.actor
        if hello.room_id:
            raise invalid("room_id", "be empty if `tournament_id` is set")
        gateway.confinement.check_tournament(self._claims, hello.tournament_id)
        feed = await gateway.tournaments.hold(hello.tournament_id)
        self._held.callback(gateway.tournaments.release, hello.tournament_id)
        await feed.catch_up()
        feed.check_may_read(caller)
        self._follows_tournament, self._first_request = True, None
        self.connection.is_spectator = True
        self.connection.put(outgoing(welcome=Welcome(player_id=self._player_id)))
        self._held.callback(feed.remove, self.connection)
        await feed.add(caller, self.connection, hello.tournament_tag)

    async def _follow_room(self, hello: Hello, pen_epoch: int) -> None:
        gateway, claims = self._gateway, self._claims
        if self._is_confined:
            await self._check_reach(hello)
        feed = await gateway.rooms.hold(hello.room_id)
        self._held.callback(gateway.rooms.release, hello.room_id)
        await feed.admit(claims.actor, hello.room_version)
        self._room_id, self._first_request = hello.room_id, None
        self.connection.put(outgoing(welcome=Welcome(player_id=self._player_id, pen_epoch=pen_epoch)))
        self.report_presence()
        gateway.presence.report_soon()
        self._held.callback(
            feed.remove, listener := Listener(claims.actor, self.connection, self._on_room, claims.limits.view)
        )
        feed.add(listener)

    def _adopt(self, claims: Claims) -> None:
        self._claims, self._player_id = claims, claims.actor.player_id
        self._is_confined = bool(claims.limits.room_id or claims.limits.view)

    async def _check_reach(self, hello: Hello) -> None:
        """Refuses a confined token that is not for this room, and has one that is for it join."""
        gateway, claims = self._gateway, self._claims
        await gateway.confinement.check_room(claims, hello.room_id)
        if claims.limits.view or hello.room_version:  # One who reconnects may have left in the meantime.
            return
        try:
            await gateway.backend.room_for(claims.actor, hello.room_id)
        except Refusal as refusal:
            if refusal.reason != "NOT_IN_ROOM":
                raise
            await gateway.call(claims, JoinRoomRequest(request_id=secrets.token_hex(12)))

    def _watch_token(self) -> None:
        if self._watching_token is not None:
            self._watching_token.cancel()
        if self._claims.limits.ends_at_s and not self.connection.is_closed:
            self._watching_token = self._run(partial(watch_token, self._claims, self.connection, self._gateway.access))

    def _replace_token(self, token: str) -> None:
        try:
            if self._claims.limits.view:
                raise only_viewing()
            self._gateway.quotas.new_tokens.spend(self._player_id)
            claims = self._gateway.access.verify(token)
            if claims.actor != self._claims.actor:
                raise invalid("token", "be for the same player")
            if claims.limits.room_id not in ("", self._room_id):
                raise only_its_room()
        except Refusal as refusal:
            self._requests.refuse("", refusal)
            return
        self._adopt(claims)
        if self._drawer is not None:  # Its pen may be for a game that the new token does not reach.
            self._drawer.put_pen_down()
        self.connection.put(outgoing(token_accepted=claims.limits.as_rights()))
        self._watch_token()

    def _on_room(self, room: Room) -> None:
        games = self._gateway.games
        if room.game_id != self._game_id:
            self._leave_game()
            self._game_id = room.game_id
            if games.is_open(room.game_id):
                self._view(games.hold_open(room.game_id))
            elif room.game_id:
                self._opening_game = self._run(partial(self._open_game, room))
        # A finished game sends no more notifications, so only its room can reveal that its last change was lost.
        feed = games.get(room.game_id)
        if feed is not None and room.status != ROOM_STATUS_PLAYING and not is_over(feed.table):
            feed.refresh_soon()

    async def _open_game(self, room: Room) -> None:
        """Views the room's game. If its log is gone, the room is told, and cancels this by forgetting the game."""
        try:
            self._view(await self._gateway.games.hold(room.game_id))
        except Refusal as refusal:
            if refusal.reason not in MISSING_GAME or room.status == ROOM_STATUS_CLOSED:
                raise
            await self._gateway.backend.report_lost_game(room)
            await asyncio.sleep(_FORGETTING_S)
            self._view(await self._gateway.games.hold(room.game_id))

    def _view(self, feed: GameFeed) -> None:
        self._game, self._opening_game = feed, None
        self._gateway.unticked.discard(self.connection)
        feed.add(self._player_id, self.connection)

    def _leave_game(self) -> None:
        if self._opening_game is not None:
            self._opening_game.cancel()
        if self._game is not None:
            self._gateway.unticked.add(self.connection)
            self._game.remove(self.connection)
            self._gateway.games.release(self._game_id)
        self._game = self._opening_game = None

    def _handle(self, request: FollowRequest) -> None:
        match kind := request.WhichOneof("kind"):
            case "play" | "chat" | "ink" if self._follows_tournament:
                refusal = invalid("kind", "be attend, heartbeat or token on a tournament's channel")
                self._requests.refuse(getattr(getattr(request, kind), "request_id", ""), refusal)
            case "play":
                # A confined token needs a look-up, unless it is a player's and the move is in this room's game.
                is_allowed = not self._is_confined or (bool(self._player_id) and request.play.game_id == self._game_id)
                self._requests.take(self._claims, request, kind, is_allowed_move=is_allowed)
            case "chat" | "attend":
                self._requests.take(self._claims, request, kind)
            case "ink":
                self._check_and_draw(request.ink)
            case "heartbeat":
                pass  # The connection has noted that the client is alive.
            case "token":
                self._replace_token(request.token)
            case _:
                self._requests.refuse(
                    "", invalid("kind", "be play, ink, chat, attend, heartbeat or token after `hello`")
                )

    def _drawer_in(self, game_id: str) -> Drawer:
        if self._drawer is None or self._drawer.game_id != game_id:
            if self._drawer is not None:
                self._drawer.put_pen_down()
            self._drawer = Drawer(self._player_id, game_id, self.connection, self._gateway.quotas)
        return self._drawer

    def _check_and_draw(self, request: SendInkRequest) -> None:
        try:
            chunks = check_and_encode(request.chunks)
        except Refusal as refusal:
            self._drawer_in(request.game_id).refuse(request.chunks, refusal)
        else:
            self._draw(request.game_id, chunks)

    def _draw(self, game_id: str, chunks: Sequence[EncodedChunk]) -> None:
        """Unlike `SendInk`, this does not refresh the feed after a refusal: the drawer's view came from that feed."""
        if (pen := self.connection.pen) is not None and pen.draw(game_id, chunks):
            return
        drawer = self._drawer_in(game_id)
        try:
            if not self._player_id:
                raise only_viewing()
            drawer.pay_for(chunks)
            if self._game is not None and game_id == self._game_id:
                drawer.draw(self._game.relayer, chunks)
            else:
                self.connection.pause()
                self._run(partial(self._draw_once_open, drawer, chunks))
        except Refusal as refusal:
            drawer.refuse(chunks, refusal)

    async def _draw_once_open(self, drawer: Drawer, chunks: Sequence[EncodedChunk]) -> None:
        try:
            await self._gateway.confinement.check_game(self._claims, drawer.game_id)
            async with self._gateway.games.use(drawer.game_id) as feed:
                drawer.draw(feed.relayer, chunks)
        except Refusal as refusal:
            drawer.refuse(chunks, refusal)
        self.connection.resume()


async def _hello(first_request: asyncio.Future[FollowRequest]) -> FollowRequest:
    try:
        async with asyncio.timeout(limits.HELLO_WAIT_S):
            request = await first_request
    except TimeoutError:
        # A stalled network or a busy server can be the cause, so the reason is one after which clients reconnect.
        raise Refusal("TOO_SLOW", f"Send `hello` within {limits.HELLO_WAIT_S:g} seconds. Connect again.") from None
    if not request.HasField("hello"):
        raise Refusal("UNAUTHENTICATED", "Send `hello` first.")
    return request
