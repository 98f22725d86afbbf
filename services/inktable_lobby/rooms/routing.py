"""How the lobby reaches a room. Reads and writes alike go to the replica that the room's id hashes to."""

from inktable.domain.engine.machine import SERVER
from inktable.domain.engine.table import MISSING_GAME
from inktable.eventlog.router import Router
from inktable.internal.v1.rooms_pb2 import RoomCommand, RoomState
from inktable.protocol.fields import check_request_id
from inktable.protocol.refusal import Refusal
from inktable.v1.player_pb2 import Actor
from inktable.v1.room_pb2 import ROOM_STATUS_CLOSED, ROOM_STATUS_PLAYING
from inktable_lobby.rooms.processor import RoomProcessor


class Rooms:
    """Sends each command to its room's replica.

    Gateways and the timer pick a replica by the same hash, so a room is in one replica's memory, and is current there.
    """

    def __init__(self, rooms: Router, games: Router, local: RoomProcessor) -> None:
        self._rooms, self._games, self._local = rooms, games, local
        # These two use no cached state, so any replica can do them.
        self.view, self.commits = local.view, local.commits

    async def load(self, room_id: str) -> RoomState:
        return await self.submit(room_id, SERVER, "", None)

    async def submit(self, room_id: str, actor: Actor, request_id: str, command: RoomCommand | None) -> RoomState:
        reply = await self._rooms.send(room_id, command, actor, request_id, return_state=True)
        # In mid-upgrade, an older replica carries the command out and returns no state.
        return RoomState.FromString(reply.state) if reply.state else await self._local.load(room_id)

    async def submit_for_player(self, room_id: str, caller: Actor, request_id: str, command: RoomCommand) -> RoomState:
        check_request_id(request_id)
        try:
            return await self.submit(room_id, caller, request_id, command)
        except Refusal as refusal:
            if refusal.reason not in ("GAME_IN_PROGRESS", "NO_SPECTATORS"):
                raise
        await self.up_to_date(room_id)
        return await self.submit(room_id, caller, request_id, command)

    async def finish(self, room_id: str, state: RoomState) -> RoomState:
        """Has the room's outbox drained, and a closed room retired."""
        if not state.errands and state.public.status != ROOM_STATUS_CLOSED:
            return state
        await self._rooms.apply_deadlines(room_id)
        return await self.load(room_id)

    async def up_to_date(self, room_id: str) -> RoomState:
        """The room's state, once it has been told of its game's end if there was one.

        Players can see a game end before its room has been told.
        """
        state = await self.finish(room_id, await self.load(room_id))
        if state.public.status != ROOM_STATUS_PLAYING:
            return state
        try:
            await self._games.apply_deadlines(state.public.game_id)
        except Refusal as refusal:
            if refusal.reason not in MISSING_GAME:
                raise
            await self._rooms.apply_deadlines(room_id)  # The room then finds that its game is lost.
        return await self.load(room_id)
