"""Shows rooms to a moderator. These reads change nothing, so the members cannot tell."""

import asyncio

from google.protobuf.message import Message

from inktable.infra.nats.records import Records
from inktable.infra.rpc.handlers import Handler
from inktable.infra.rpc.paging import number_in, page_size
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1 import moderation_pb2 as api
from inktable.v1.player_pb2 import Actor
from inktable.v1.room_pb2 import ROOM_STATUS_CLOSED, Room
from inktable_lobby.rooms.directory import Directory
from inktable_lobby.rooms.routing import Rooms


class Inspection:
    def __init__(self, active_index: Records, directory: Directory, rooms: Rooms) -> None:
        self._active_index, self._directory, self._rooms = active_index, directory, rooms

    def handlers(self) -> dict[type[Message], Handler]:
        return {api.ListOpenRoomsRequest: self.list_open_rooms, api.InspectRoomRequest: self.inspect_room}

    async def list_open_rooms(self, caller: Actor, request: api.ListOpenRoomsRequest) -> api.ListOpenRoomsResponse:
        """Pages by position in the active index, so that no page has to list all the rooms."""
        size = page_size(request.page_size, limits.ROOM_PAGE_SIZE)
        entries = await self._active_index.page(number_in(request.page_token), size + 1)
        rooms = await asyncio.gather(*(self._open_room(room_id) for _, room_id in entries[:size]))
        return api.ListOpenRoomsResponse(
            rooms=[room for room in rooms if room is not None],
            next_page_token=str(entries[size - 1][0]) if len(entries) > size else "",
        )

    async def inspect_room(self, caller: Actor, request: api.InspectRoomRequest) -> api.InspectRoomResponse:
        """Answers with the room alone. The gateway adds the table."""
        if not request.HasField("which"):
            raise invalid("room_id", "be given, or else code")
        room_id = await self._directory.room_with_code(request.code) if request.HasField("code") else request.room_id
        return api.InspectRoomResponse(room=await self._rooms.view(await self._rooms.load(room_id)))

    async def _open_room(self, room_id: str) -> Room | None:
        """A room is in the active index from just before it exists until just after it closes."""
        try:
            state = await self._rooms.load(room_id)
        except Refusal as refusal:
            if refusal.is_retryable:
                raise
            return None
        return None if state.public.status == ROOM_STATUS_CLOSED else await self._rooms.view(state)
