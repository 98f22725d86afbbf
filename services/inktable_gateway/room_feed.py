"""Passes a room's changes and chat to the connections that follow it."""

import asyncio
from collections.abc import Callable, Collection
from dataclasses import dataclass

from inktable.internal.v1.rooms_pb2 import RoomChanged
from inktable.refusal import Refusal
from inktable.runtime.tasks import Tasks
from inktable.v1.chat_pb2 import ChatMessage
from inktable.v1.player_pb2 import Actor
from inktable.v1.room_pb2 import ROOM_STATUS_CLOSED, Room
from inktable_gateway.backend import Backend
from inktable_gateway.feeds import Feed
from inktable_gateway.outbox import Outbox, outgoing


@dataclass(eq=False)
class Listener:
    caller: Actor
    outbox: Outbox
    on_room: Callable[[Room], None]
    # Chat that arrives while the history is being read waits here, to keep its order.
    held_chat: list[ChatMessage] | None = None


class RoomFeed(Feed):
    def __init__(self, room_id: str, backend: Backend, tasks: Tasks) -> None:
        self._room_id, self._backend, self._tasks = room_id, backend, tasks
        self._room = Room()
        self._listeners: set[Listener] = set()
        self._refreshing: asyncio.Task[None] | None = None

    async def add(self, listener: Listener, room: Room) -> None:
        """`room` is what the lobby has just shown this listener."""
        self._adopt(room)
        if room.version == self._room.version:
            self._room = room  # A name can change without the room.
        self._listeners.add(listener)
        listener.held_chat = []
        self._show([listener], ())
        history = await self._backend.store.chat.read(self._room_id)
        by_id = {message.id: message for message in [*history, *listener.held_chat]}
        listener.held_chat = None
        for message_id in sorted(by_id):
            listener.outbox.put(outgoing(chat=by_id[message_id]))

    def remove(self, listener: Listener) -> None:
        self._listeners.discard(listener)

    def receive(self, topic: str, data: bytes) -> None:
        if topic == "changed":
            changed = RoomChanged.FromString(data)
            self._adopt(changed.room, changed.removed_player_ids)
        elif topic == "chat":
            self.relay(ChatMessage.FromString(data))
        elif int(data) > self._room.version and (not self._refreshing or self._refreshing.done()):
            self._refreshing = self._tasks.spawn(self._refresh())

    async def repeat_chat(self) -> None:
        """Clients skip the messages that they have."""
        for message in await self._backend.store.chat.read(self._room_id):
            self.relay(message)

    def relay(self, message: ChatMessage) -> None:
        said = outgoing(chat=message)
        for listener in self._listeners:
            if listener.held_chat is None:
                listener.outbox.put(said)
            else:
                listener.held_chat.append(message)

    def _adopt(self, room: Room, removed: Collection[str] = ()) -> None:
        if room.version > self._room.version:
            self._room = room
            self._show(self._listeners, removed)

    def _show(self, listeners: Collection[Listener], removed: Collection[str]) -> None:
        shown, members = outgoing(room=self._room), {member.player_id for member in self._room.members}
        for listener in listeners:
            if listener.caller.player_id in removed:
                listener.outbox.close(Refusal("PLAYER_REMOVED", "You were removed from this room."))
            elif listener.caller.player_id not in members:
                listener.outbox.close(Refusal("NOT_IN_ROOM", "You are no longer in this room."))
            elif self._room.status == ROOM_STATUS_CLOSED:
                listener.outbox.close(Refusal("ROOM_CLOSED", "The room has closed."))
            else:
                listener.outbox.put(shown)
                listener.on_room(self._room)

    async def _refresh(self) -> None:
        for listener in list(self._listeners):
            try:
                self._adopt(await self._backend.room_for(listener.caller, self._room_id))
                return
            except Refusal as refusal:
                if refusal.is_passing:
                    raise
                listener.outbox.close(refusal)
