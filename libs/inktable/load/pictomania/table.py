"""Six players in a room, who play one game after another."""

import asyncio
import itertools
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from inktable.infra.runtime.tasks import Tasks
from inktable.load.calls import Calls
from inktable.load.ink import SEATS, Ink
from inktable.load.link import Handlers, Link
from inktable.load.meter import Due, Meter
from inktable.load.moves import MoveTracker
from inktable.protocol.ink.chunks import key_of
from inktable.protocol.refusal import Refusal
from inktable.v1 import room_pb2
from inktable.v1.game_pb2 import Move, PlayRequest, PlayResponse, View
from inktable.v1.ink_pb2 import ListInkRequest, ListInkResponse
from inktable.v1.live_pb2 import FollowRequest, FollowResponse
from inktable.v1.table_pb2 import GAME_STATUS_PLAYING, TableMove

_SET_UP_WAIT_S = 60.0
_RESEND_AFTER_S = 0.25
# This is shorter than the server asks for, so that a rematch which the set-up held up starts within the warm-up.
_REMATCH_AFTER_S = 1.0


class _PendingMove(NamedTuple):
    link: Link
    data: bytes
    due: Due
    move_tracker: MoveTracker


class Table:
    def __init__(self, calls: Calls, meter: Meter, ink: Ink, tasks: Tasks) -> None:
        self._calls, self.meter, self.ink, self._tasks = calls, meter, ink, tasks
        self.tokens: list[str] = []
        self.room = room_pb2.Room()
        self.links: list[Link] = []
        # The newest view that any seat has received.
        self.view = View()
        self.on_phase: Callable[[], None] = lambda: None
        self.on_answer: Callable[[], None] = lambda: None
        self.unanswered: dict[str, _PendingMove] = {}
        self._games: dict[str, MoveTracker] = {}
        self._phase = ("", 0, 0)
        self._rematched_id = ""
        self._is_connected = False
        self._request_ids = map(str, itertools.count())
        self._changed = asyncio.Event()

    async def open(self, settings: room_pb2.RoomSettings) -> None:
        """Creates six players and their room, and starts a game. Players are seated in the order in which they join.

        After an OVERLOADED refusal, another call goes on from there.
        """
        self.tokens = self.tokens or [await self._calls.new_player()]
        if not self.room.id:
            create = room_pb2.CreateRoomRequest(settings=settings)
            self.room = (await self._calls.call(self.tokens[0], create, room_pb2.CreateRoomResponse)).room
        while len(self.tokens) < SEATS:
            self.tokens.append(token := await self._calls.new_player())
            await self._calls.call(token, room_pb2.JoinRoomRequest(code=self.room.code), room_pb2.JoinRoomResponse)
        await self._start_game()

    async def connect(self) -> None:
        self.links = [Link(self._handlers(seat), self.on_lost) for seat in range(SEATS)]
        for link, token in zip(self.links, self.tokens, strict=True):
            await link.open(self._calls.url, token, self.room.id)
        self._is_connected = True
        await self.until(lambda: self.view.game_id == self.room.game_id)

    def disconnect(self) -> None:
        for link in self.links:
            link.close()
        self._is_connected = False

    async def until(self, holds: Callable[[], bool]) -> None:
        """Waits until `holds()` is true, or raises `TimeoutError`."""
        async with asyncio.timeout(_SET_UP_WAIT_S):
            while not holds():
                self._changed.clear()
                await self._changed.wait()

    def play(self, seat: int, move: Move, due: Due) -> None:
        request = FollowRequest(play=PlayRequest(game_id=self.view.game_id, move=move))
        request.play.request_id = request_id = next(self._request_ids)
        request.play.move.round = self.view.public.table.round
        pending = _PendingMove(self.links[seat], request.SerializeToString(), due, self._games[self.view.game_id])
        self.unanswered[request_id] = pending
        pending.link.send(pending.data)

    async def count_stored(self) -> int:
        """Counts the stored chunks, by reading back the ink of every round that was drawn in."""
        count = 0
        for game_id, round_number in self.ink.rounds:
            request, keys = ListInkRequest(game_id=game_id, round=round_number), set()
            while True:
                page = await self._calls.call(self.tokens[0], request, ListInkResponse)
                keys |= {key_of(chunk) for chunk in page.chunks}
                if not page.next_page_token:
                    break
                request.page_token = page.next_page_token
            count += len(keys)
        return count

    async def leave(self) -> None:
        """Abandons the game, so that nobody wins it, and closes the room."""
        self.disconnect()
        if not self.room.id:
            return
        with suppress(Refusal):  # There is no game, or it is over.
            abandon = PlayRequest(game_id=self.room.game_id, move=Move(table=TableMove(abandon=TableMove.Abandon())))
            await self._calls.call(self.tokens[0], abandon, PlayResponse)
        for token in reversed(self.tokens):
            try:
                await self._calls.call(
                    token, room_pb2.LeaveRoomRequest(room_id=self.room.id), room_pb2.LeaveRoomResponse
                )
            except Refusal as refusal:
                if refusal.reason != "NOT_IN_ROOM":
                    raise

    async def _start_game(self) -> None:
        start = room_pb2.StartGameRequest(room_id=self.room.id)
        self.room = (await self._calls.call(self.tokens[0], start, room_pb2.StartGameResponse)).room

    async def _rematch(self) -> None:
        while True:
            try:
                await self._start_game()
                return
            except Refusal as refusal:
                self.meter.problems[f"rematch refused: {refusal.reason}"] += 1
                if refusal.reason != "OVERLOADED":
                    return
                await asyncio.sleep(_REMATCH_AFTER_S)
            if not self._is_connected:
                return

    def _handlers(self, seat: int) -> Handlers:
        hosts: Handlers = {} if seat else {FollowResponse.ROOM_FIELD_NUMBER: self._on_room}
        return hosts | {
            FollowResponse.GAME_FIELD_NUMBER: partial(self._on_game, seat),
            FollowResponse.ANSWER_FIELD_NUMBER: self._on_answer,
            FollowResponse.INK_FIELD_NUMBER: partial(self.ink.on_frame, seat),
            FollowResponse.INK_STORED_FIELD_NUMBER: self.ink.on_stored,
            FollowResponse.INK_REFUSED_FIELD_NUMBER: self.ink.on_refused,
        }

    def _on_room(self, data: bytes) -> None:
        room = FollowResponse.FromString(data).room
        if room.status == room_pb2.ROOM_STATUS_OPEN and room.game_id != self._rematched_id:
            self._rematched_id = room.game_id
            self._tasks.spawn(self._rematch())

    def _on_game(self, seat: int, data: bytes) -> None:
        view = FollowResponse.FromString(data).game.view
        if is_new := view.game_id not in self._games:
            # The previous game's tracker is kept, since a slow seat may still receive its updates.
            self._games = dict(list(self._games.items())[-1:]) | {view.game_id: MoveTracker(self.meter)}
        self._games[view.game_id].note_update(seat, view.version)
        if is_new or (view.version > self.view.version and view.game_id == self.view.game_id):
            self._adopt(view)

    def _adopt(self, view: View) -> None:
        before, self.view = self.view, view
        phase = view.game_id, view.public.table.round, view.public.pictomania.phase
        if phase != self._phase and view.public.table.status == GAME_STATUS_PLAYING:
            self._phase = phase
            late_ms = view.clock.now_ms - before.public.table.deadline_ms
            if view.game_id == before.game_id and late_ms >= 0:
                self.meter.deadlines.add(late_ms / 1000)
            self.ink.enter(view)
            self.on_phase()
        self._changed.set()

    def _on_answer(self, data: bytes) -> None:
        answer = FollowResponse.FromString(data).answer
        pending = self.unanswered[answer.request_id]
        if not answer.HasField("error"):
            pending.move_tracker.note_answer(answer.play.version, pending.due)
        elif (refusal := Refusal.from_error(answer.error)).is_retryable:
            self.meter.problems[f"move sent again: {refusal.reason}"] += 1
            asyncio.get_running_loop().call_later(
                _RESEND_AFTER_S + refusal.retry_after_s, pending.link.send, pending.data
            )
            return
        else:
            self.meter.problems[f"move refused: {refusal.reason}"] += 1
            pending.due[1].failed += 1
        del self.unanswered[answer.request_id]
        self.on_answer()
        self._changed.set()

    def on_lost(self, refusal: Refusal) -> None:
        self.meter.problems[f"connection lost: {refusal.reason}"] += 1
