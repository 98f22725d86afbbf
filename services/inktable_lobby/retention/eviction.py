"""Takes a player out of the quick match queue and all their rooms, and so out of their running games."""

from inktable.internal.v1.matching_pb2 import MatchState
from inktable.internal.v1.rooms_pb2 import RoomCommand
from inktable.protocol.refusal import Refusal
from inktable.v1.player_pb2 import Actor
from inktable.v1.room_pb2 import ROOM_STATUS_CLOSED
from inktable_lobby.matchmaking import queue
from inktable_lobby.matchmaking.record import MatchRecord
from inktable_lobby.rooms.directory import Directory
from inktable_lobby.rooms.routing import Rooms


class Evictor:
    def __init__(self, rooms: Rooms, directory: Directory, matches: MatchRecord) -> None:
        self._rooms, self._directory, self._matches = rooms, directory, matches

    async def evict(self, organizer: Actor, player_id: str) -> None:
        def withdraw(state: MatchState) -> None:
            if (entry := queue.entry_of(state, player_id)) is not None:
                queue.withdraw(state, entry.id)

        await self._matches.apply(withdraw)
        for room_id in await self._directory.rooms_of(player_id):
            try:
                state = await self._rooms.load(room_id)
                members = [] if state.public.status == ROOM_STATUS_CLOSED else state.public.members
                if any(member.player_id == player_id for member in members):
                    state = await self._rooms.submit(room_id, organizer, "", RoomCommand(remove_player_id=player_id))
                await self._rooms.finish(room_id, state)
            except Refusal as refusal:
                if refusal.reason not in ("ROOM_NOT_FOUND", "ROOM_CLOSED", "NOT_IN_ROOM"):
                    raise
