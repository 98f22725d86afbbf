"""Passes a room's changes and chat to the connections that follow it."""

import asyncio
import math
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial

from inktable.infra.rpc.tokens import ViewGrant
from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.tasks import Tasks
from inktable.internal.v1.rooms_pb2 import RoomChanged
from inktable.protocol.names import tell_members_apart
from inktable.protocol.refusal import Refusal
from inktable.v1.chat_pb2 import ChatMessage
from inktable.v1.player_pb2 import Actor, Player
from inktable.v1.room_pb2 import ROOM_STATUS_CLOSED, Room
from inktable_gateway.backend import Backend
from inktable_gateway.connections.connection import Connection
from inktable_gateway.connections.outgoing import Outgoing, outgoing
from inktable_gateway.connections.scheduler import STEPS_PER_S, Scheduler
from inktable_gateway.live.confinement import check_may_view
from inktable_gateway.live.feeds import Feed
from inktable_gateway.live.room_chat import RoomChat, name_authors

# A member who reconnects is let in from this gateway's copy of the room, if a change, a read or the timer's
# announcement confirmed the copy within this time. The timer announces even a quiet room's version every 5 s.
_TRUSTED_S = 7.0
# Each change sends the whole room to everyone in it. While only spectators come and go, changes are therefore merged,
# so as to send about this much a second. A small room never waits, and the largest waits for a few seconds.
_SPECTATOR_CHANGE_BYTES_PER_S = 1024 * 1024


@dataclass(eq=False)
class Listener:
    caller: Actor
    connection: Connection
    on_room: Callable[[Room], None]
    # Set for a view-only token, whose holder is no member.
    view: ViewGrant | None = None

    @property
    def reader_id(self) -> str:
        """A viewer gets no chat that is kept from its maker, who may be playing in front of the same screen."""
        return (self.view.maker if self.view else self.caller).player_id


class RoomFeed(Feed):
    def __init__(self, room_id: str, backend: Backend, scheduler: Scheduler, tasks: Tasks) -> None:
        super().__init__()
        self._room_id, self._backend, self._scheduler, self._tasks = room_id, backend, scheduler, tasks
        self._room = Room()
        # The room as a message, made when it is first needed.
        self._message: Outgoing | None = None
        # The step until which changes of spectators are merged, and whether one waits for it.
        self._merging_until, self._is_change_waiting = 0, False
        self._members: set[str] = set()
        self._chat = RoomChat()
        # The new names that this gateway has heard of. A room or a message that was on its way can have an older one.
        self._new_names: dict[str, str] = {}
        self._erased: set[str] = set()
        self._chat_reads = 0
        # When the room was last known to be current, and when the chat was last read from the store.
        self._confirmed_at = self._loaded_at = -math.inf
        # The lobby is asked about one newcomer at a time. Those reads are numbered.
        self._reading, self._reads_begun, self._last_good_read = asyncio.Lock(), 0, 0
        self._listeners: set[Listener] = set()
        self._refreshing: asyncio.Task[None] | None = None

    async def load(self) -> None:
        """Reads the stored chat."""
        self._loaded_at = time.monotonic()
        self._chat_reads += 1
        try:
            messages = await self._backend.store.chat.read(self._room_id)
            await name_authors(self._backend.store, messages)
            for message in messages:
                self._relay(message)
            self._note_players()
        finally:
            self._chat_reads -= 1

    async def reload(self) -> None:
        await self.load()

    def mark_stale(self) -> None:
        self._confirmed_at = -math.inf

    async def admit(self, caller: Actor, known_version: int) -> None:
        """Refuses a caller who is not in the room.

        The lobby is not asked about a member who reconnects while this copy of the room is current, because all of a
        dead gateway's players reconnect at once. Such a member learns only what they would have learnt had they stayed
        connected.
        """
        trusted_since = time.monotonic() - _TRUSTED_S
        is_current = 0 < known_version <= self._room.version and self._confirmed_at > trusted_since
        if is_current and caller.player_id in self._members:
            return
        reads_before = self._reads_begun
        # Those who come together share a read, as long as it began after they came.
        async with self._reading:
            if self._last_good_read > reads_before and caller.player_id in self._members:
                return
            self._reads_begun += 1
            self._adopt(room := await self._backend.room_for(caller, self._room_id))
            if room.version == self._room.version:
                self._hold(room)  # A member's name can change without a new version of the room.
            if self._loaded_at < trusted_since:  # A gateway can die between storing a message and telling the others.
                await self.load()
            self._last_good_read = self._reads_begun

    def add(self, listener: Listener) -> None:
        self._listeners.add(listener)
        self._dismiss([listener], ())
        if not listener.connection.is_closed:
            listener.connection.put(self._as_message())
            for message in self._chat.visible_to(listener.reader_id):
                listener.connection.put(message)
            listener.on_room(self._room)

    def remove(self, listener: Listener) -> None:
        self._listeners.discard(listener)

    def rename(self, player: Player) -> None:
        """Shows a player's new name. An empty name means that the player is being erased, so their chat is dropped."""
        member = next((member for member in self._room.members if member.player_id == player.id), None)
        if member is not None:
            member.name, self._message = player.name, None
            tell_members_apart(self._room)
        if not player.name:
            self._new_names.pop(player.id, None)
            self._chat.erase(player.id)
            if member is not None or self._chat_reads:
                self._erased.add(player.id)
                self._note_players()
        elif self._new_names.get(player.id) != player.name:
            self._erased.discard(player.id)
            self._new_names[player.id] = player.name
            changed, renamed = self._chat.rename(player), outgoing(renamed=player)
            for listener in self._listeners:
                if member is not None or any(listener.reader_id not in held.hidden_from for held in changed):
                    listener.connection.put(renamed)
            if member is not None:  # A client of release 0.1.0 knows no `renamed`, but takes the name from the room.
                self._show_to_all()

    def receive(self, topic: str, data: bytes) -> None:
        if topic == "changed":
            changed = RoomChanged.FromString(data)
            self._adopt(changed.room, changed.removed_player_ids)
        elif topic in ("chat", "spectators"):
            self.relay(ChatMessage.FromString(data))
        elif int(data) == self._room.version:
            self._confirmed_at = time.monotonic()
        elif int(data) > self._room.version:
            self.mark_stale()
            if not self._refreshing or self._refreshing.done():
                self._refreshing = self._tasks.spawn(self._refresh())

    def relay(self, message: ChatMessage) -> None:
        self._relay(message)
        if message.author.id not in self._members:
            self._note_players()

    def _relay(self, message: ChatMessage) -> None:
        if message.author.id in self._erased and not message.withheld:
            return
        message.author.name = self._new_names.get(message.author.id, message.author.name)
        message.at_ms = message.at_ms or now_ms()  # A gateway of release 0.1.0 relays a message without its time.
        if (held := self._chat.add(message)) is not None:
            for listener in self._listeners:
                if listener.reader_id not in held.hidden_from:
                    listener.connection.put(held.encoded)

    def _hold(self, room: Room) -> None:
        if self._new_names:
            for member in room.members:
                member.name = self._new_names.get(member.player_id, member.name)
            tell_members_apart(room)
        self._room, self._message = room, None

    def _adopt(self, room: Room, removed: Collection[str] = ()) -> None:
        if room.version >= self._room.version:
            self._confirmed_at = time.monotonic()
        if room.version > self._room.version:
            before = self._room
            self._hold(room)
            self._members = {member.player_id for member in room.members}
            self._note_players()
            self._dismiss(self._listeners, removed)
            is_merging = self._scheduler.current_step() < self._merging_until
            if not is_merging or _without_spectators(room) != _without_spectators(before):
                self._show_to_all()
            elif not self._is_change_waiting:
                self._is_change_waiting = True
                self._scheduler.call_at(self._merging_until, partial(self._show_waiting_change, self._merging_until))

    def _note_players(self) -> None:
        """Asks for the new names of the members, the authors and the erased, who may chat again once they have one."""
        player_ids = self._members | self._chat.author_ids() | self._erased
        self._new_names = {player_id: name for player_id, name in self._new_names.items() if player_id in player_ids}
        self.on_players(player_ids)

    def _dismiss(self, listeners: Collection[Listener], removed: Collection[str]) -> None:
        """Closes the connections of those who may no longer follow the room."""
        for listener in listeners:
            if listener.view is not None:
                try:
                    check_may_view(listener.view, self._room)
                except Refusal as refusal:
                    listener.connection.close(refusal)
            elif listener.caller.player_id in removed:
                listener.connection.close(Refusal("PLAYER_REMOVED", "You were removed from this room."))
            elif listener.caller.player_id not in self._members:
                listener.connection.close(Refusal("NOT_IN_ROOM", "You are no longer in this room."))
            elif self._room.status == ROOM_STATUS_CLOSED:
                listener.connection.close(Refusal("ROOM_CLOSED", "The room has closed."))

    def _show_waiting_change(self, due_step: int) -> None:
        """A change of players is shown at once and begins a new wait, which an earlier call must not cut short."""
        if self._is_change_waiting and due_step == self._merging_until:
            self._show_to_all()

    def _show_to_all(self) -> None:
        message = self._as_message()
        for listener in self._listeners:
            if not listener.connection.is_closed:
                listener.connection.put(message)
                listener.on_room(self._room)
        steps = message.size * len(self._listeners) * STEPS_PER_S // _SPECTATOR_CHANGE_BYTES_PER_S
        self._merging_until, self._is_change_waiting = self._scheduler.current_step() + steps, False

    def _as_message(self) -> Outgoing:
        self._message = self._message or outgoing(room=self._room)
        return self._message

    async def _refresh(self) -> None:
        for listener in list(self._listeners):
            try:
                self._adopt(await self._backend.room_for(listener.caller, self._room_id))
                return
            except Refusal as refusal:
                if refusal.is_retryable:
                    raise
                listener.connection.close(refusal)


def _without_spectators(room: Room) -> Room:
    (rest := Room()).CopyFrom(room)
    rest.ClearField("version")
    rest.ClearField("members")
    rest.members.extend(member for member in room.members if not member.spectator)
    return rest
