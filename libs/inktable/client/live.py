"""A room and its game as they happen."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from inktable.client.caller import Caller
from inktable.client.connection import ReplaceToken
from inktable.client.live_channel import LiveChannel
from inktable.client.pen import Pen, Point, stroke_chunks
from inktable.client.tracing import InjectTrace, trace_context
from inktable.client.transport import CALL_TIMEOUT_S
from inktable.protocol import limits
from inktable.protocol.ink.drawing import strokes_on
from inktable.protocol.refusal import Refusal, unavailable
from inktable.protocol.withholding import withhold_guesses
from inktable.v1.chat_pb2 import ChatMessage, SendChatRequest
from inktable.v1.content_pb2 import Withheld
from inktable.v1.game_pb2 import Event, Move, PlayRequest, PlayResponse, View
from inktable.v1.ink_pb2 import TOOL_UNSPECIFIED, InkChunk, StrokePart, Tool
from inktable.v1.live_pb2 import Answer, FollowRequest, FollowResponse, GameUpdate, Hello
from inktable.v1.player_pb2 import Player
from inktable.v1.room_pb2 import Room
from inktable.v1.table_pb2 import GAME_STATUS_ENDED, GAME_STATUS_PAUSED, GAME_STATUS_PLAYING, ClockReading

if TYPE_CHECKING:
    from PIL.Image import Image

OnEvent = Callable[[Event], None]

_TOO_LATE = {"WRONG_ROUND", "WRONG_PHASE", "GAME_PAUSED", "GAME_OVER", "CARD_NOT_STANDING", "NOT_YOUR_MOVE"}


class Live(LiveChannel):
    """A live copy of a room and its game, with the calls to play in it.

    The attributes stay current through any number of reconnections. `view` is empty before the first game.
    """

    def __init__(
        self,
        client: Caller,
        room_id: str,
        on_event: OnEvent | None,
        reconnect_for_s: float = math.inf,
        inject_trace: InjectTrace | None = None,
        replace_token: ReplaceToken | None = None,
    ) -> None:
        super().__init__(client, Hello(token=client.token, room_id=room_id), reconnect_for_s, replace_token)
        self.room = Room()
        self.view = View()
        # The game's players, by seat.
        self.players: list[Player] = []
        # The latest messages, oldest first. One that was taken down is `withheld`, and has no text.
        self.chat: list[ChatMessage] = []
        # This round's ink chunks, in order of arrival. `strokes` turns them into drawings.
        self.ink: list[InkChunk] = []
        # What moderators have taken down from this game. `view` and `ink` already lack it.
        self.withheld = Withheld()
        self._client, self._on_event, self._inject_trace = client, on_event, inject_trace
        self._pen = Pen(self._connection)
        self._clock, self._clock_read_at = ClockReading(), 0.0

    @property
    def time_left_ms(self) -> int:
        """Time until the game's next deadline. It does not depend on the device's date and time."""
        passed_ms = (time.monotonic() - self._clock_read_at) * 1000 if self._clock.running else 0
        return max(0, round(self._clock.time_left_ms - passed_ms))

    @property
    def my_canvas(self) -> int | None:
        """The id of the canvas that you may draw on now."""
        table, seat = self.view.public.table, self.view.seat if self.view.HasField("seat") else None
        mine = (canvas.id for canvas in table.canvases if canvas.pen_seat == seat and canvas.open)
        allowed = (canvas_id for canvas_id in mine if canvas_id not in self.withheld.canvas_ids)
        return next(allowed, None) if table.status == GAME_STATUS_PLAYING else None

    def strokes(self, canvas_id: int) -> list[StrokePart]:
        return strokes_on(canvas_id, self.ink)

    async def picture(self, canvas_id: int, width: int = 512) -> "Image":
        """Returns what a canvas shows now as a Pillow image, painted in a thread. It needs the extra `pictures`."""
        from inktable.client.pictures import picture_in_thread

        return await picture_in_thread(canvas_id, self.ink, width)

    async def views(self) -> AsyncIterator[View]:
        """Yields the views of the running game, or else of the next one, until that game ends.

        A slow reader skips to the newest view.
        """
        finished = self.view.game_id if _is_over(self.view) else ""
        await self.wait_for(lambda: self.view.game_id not in ("", finished))
        view = self.view
        yield view
        while not _is_over(view):
            await self.wait_for(lambda seen=view: self.view is not seen)  # type: ignore[misc]
            view = self.view if self.view.game_id == view.game_id else await self._client.view(view.game_id)
            yield view

    async def play(self, move: Move, seen: View | None = None) -> PlayResponse:
        """Makes a move exactly once, in the game and round of `seen`, by default the current view.

        When it returns, `view` shows the move, unless the server has since been away for the client's `patience_s`.
        """
        seen = seen or self.view
        request = PlayRequest(game_id=seen.game_id, move=move)
        if not move.round and not move.HasField("table"):
            request.move.round = seen.public.table.round
        response = (await self._ask(FollowRequest(play=request))).play
        with suppress(TimeoutError):  # The move was made, so its caller must not be told to make it again.
            async with asyncio.timeout(self._longest_wait_s):
                await self.wait_for(lambda: self.view.game_id != seen.game_id or self.view.version >= response.version)
        return response

    async def try_play(self, move: Move, seen: View | None = None) -> PlayResponse | None:
        """Like `play`, but returns None if the game moved on while the move was on its way."""
        try:
            return await self.play(move, seen)
        except Refusal as refusal:
            if refusal.reason not in _TOO_LATE:
                raise
            return None

    async def say(self, text: str) -> ChatMessage:
        request = SendChatRequest(room_id=self.room.id, text=text)
        return (await self._ask(FollowRequest(chat=request))).chat.message

    async def draw(
        self,
        canvas_id: int,
        points: Sequence[Point],
        *,
        colour: int = 0x000000,
        width: int = 24,
        tool: Tool.ValueType = TOOL_UNSPECIFIED,
        continues: bool = False,
    ) -> None:
        """Draws a stroke, or with `continues` extends the latest one. Use `ink_stored` to learn the outcome."""
        style = StrokePart(colour=colour, width=width, tool=tool, continues=continues)
        await self._pen.add(stroke_chunks(canvas_id, points, style))

    async def undo(self, canvas_id: int) -> None:
        await self._pen.add([InkChunk(canvas_id=canvas_id, undo=InkChunk.Undo())])

    async def clear(self, canvas_id: int) -> None:
        await self._pen.add([InkChunk(canvas_id=canvas_id, clear=InkChunk.Clear())])

    async def ink_stored(self) -> None:
        """Waits until all of your ink is stored. Raises the refusal if any was lost since the last call.

        Raises UNAVAILABLE if the server is away for the client's `patience_s`. The ink is still sent when it is back.
        """

        def is_paused() -> bool:
            return self.is_connected and self.view.public.table.status == GAME_STATUS_PAUSED

        # Ink that a pause refused waits for the game to resume, however long that takes.
        while not self._pen.is_stored:
            await self.wait_for(lambda: self._pen.is_stored or not is_paused())
            await self._wait_for_server(lambda: self._pen.is_stored or is_paused())
        refusal, self._pen.refusal = self._pen.refusal, None
        if isinstance(refusal, Refusal):
            raise refusal

    @property
    def _longest_wait_s(self) -> float:
        return CALL_TIMEOUT_S + self._client.patience_s

    async def _ask(self, request: FollowRequest) -> Answer:
        for field, value in trace_context(self._inject_trace).items():
            setattr(request, field, value)
        return await self._connection.ask(request)

    async def _wait_for_server(self, condition: Callable[[], object]) -> None:
        try:
            async with asyncio.timeout(self._longest_wait_s):
                await self.wait_for(condition)
        except TimeoutError:
            raise unavailable("The server") from None

    async def _wait_until_current(self) -> None:
        await self._wait_for_server(lambda: bool(self.room.id) and self.view.game_id == self.room.game_id)

    async def _receive(self, message: FollowResponse) -> None:
        game_id = self.view.game_id
        match message.WhichOneof("kind"):
            case "welcome":
                self.player_id = message.welcome.player_id
                self._pen.epoch = max(self._pen.epoch, message.welcome.pen_epoch)
            # An equal version is accepted too, because a player's name can change without a new version.
            case "room" if message.room.version >= self.room.version:
                self.room, self._hello.room_version = message.room, message.room.version
                if game_id and not self.room.game_id:  # The server has lost the game's log.
                    self.view, self.players, self.ink, self.withheld = View(), [], [], Withheld()
                    self._pen.enter("")
            case "game":
                await self._update(message.game)
            case "tick" if message.tick.game_id == game_id and message.tick.version >= self.view.version:
                self._clock, self._clock_read_at = message.tick.clock, time.monotonic()
            case "ink" if message.ink.game_id == game_id:
                hidden = self.withheld.canvas_ids[:]
                self.ink += [chunk for chunk in message.ink.chunks if chunk.canvas_id not in hidden]
            case "withheld" if message.withheld.game_id == game_id:
                self._withhold(message.withheld)
            case "ink_stored" if message.ink_stored.game_id == game_id:
                self._pen.forget(message.ink_stored.keys)
            case "ink_refused" if message.ink_refused.game_id == game_id:
                self._pen.note_refusal(message.ink_refused, self.view.public.table.status == GAME_STATUS_PAUSED)
            case "chat":
                self._add_chat(message.chat)
            case "renamed":
                self._rename(message.renamed)
        if message.WhichOneof("kind") in ("game", "tick") and self.view.public.table.status != GAME_STATUS_PAUSED:
            await self._pen.resend()
        self._wake()

    def _withhold(self, withheld: Withheld) -> None:
        self.withheld, canvas_ids = withheld, set(withheld.canvas_ids)
        self.ink = [chunk for chunk in self.ink if chunk.canvas_id not in canvas_ids]
        self._pen.drop(canvas_ids)
        # The view is changed in place, because `views` would yield a new one although the game has not moved on.
        withhold_guesses(self.view, set(withheld.guess_ids))

    def _add_chat(self, message: ChatMessage) -> None:
        """A message replaces the one with its id, whose author may have had another name. A withheld one stays so."""
        by_id = {said.id: said for said in self.chat}
        if message.withheld or not (message.id in by_id and by_id[message.id].withheld):
            by_id[message.id] = message
            self.chat = sorted(by_id.values(), key=lambda said: said.id)[-limits.CHAT_KEPT_PER_ROOM :]

    def _rename(self, player: Player) -> None:
        for member in self.room.members:
            if member.player_id == player.id:
                member.name = player.name
        for known in (*self.players, *(said.author for said in self.chat)):
            if known.id == player.id:
                known.name = player.name

    async def _update(self, update: GameUpdate) -> None:
        view = update.view
        version = self.view.version if view.game_id == self.view.game_id else 0
        if update.players:
            # These come with a new connection, a new game or a seat's new holder. The round's ink is sent after them.
            self.players, self.ink = list(update.players), []
            self._pen.enter(view.game_id)
        if view.version >= version:
            self._clock, self._clock_read_at = view.clock, time.monotonic()
        if view.version <= version:
            return
        if self._on_event is not None:
            for event in await self._events_up_to(update, version):
                self._on_event(event)
        if view.public.table.round != self.view.public.table.round:
            self.ink = []
        if view.game_id != self.withheld.game_id:
            self.withheld = Withheld()
        withhold_guesses(view, set(self.withheld.guess_ids))
        self.view = view

    async def _events_up_to(self, update: GameUpdate, version: int) -> list[Event]:
        """Returns the events after `version` and up to the update, fetching any that the update lacks.

        If the previous game's end was missed, its last events come first.
        """
        seen, view = self.view, update.view
        missed_end = seen.game_id not in ("", view.game_id) and not _is_over(seen)
        earlier = await self._client.events(seen.game_id, seen.version) if missed_end else []
        events = await self._client.events(view.game_id, version) if update.after_version > version else update.events
        # A replica that has yet to learn of a takedown still gives the guess's text.
        for event in events if view.game_id == seen.game_id else earlier:
            withhold_guesses(event, self.withheld.guess_ids)
        return earlier + [event for event in events if version < event.version <= view.version]


def _is_over(view: View) -> bool:
    return view.public.table.status == GAME_STATUS_ENDED
