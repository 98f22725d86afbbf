"""Takes a player out of all their rooms, and so out of their running games."""

from inktable.internal.v1.rooms_pb2 import RoomCommand
from inktable.refusal import Refusal
from inktable.v1.player_pb2 import Actor
from inktable.v1.room_pb2 import ROOM_STATUS_CLOSED
from inktable_lobby.directory import Directory
from inktable_lobby.rooms import RoomHost


async def evict(host: RoomHost, directory: Directory, organizer: Actor, player_id: str) -> None:
    for room_id in await directory.rooms_of(player_id):
        try:
            state = await host.load(room_id)
            members = [] if state.public.status == ROOM_STATUS_CLOSED else state.public.members
            if any(member.player_id == player_id for member in members):
                state, _ = await host.submit(room_id, organizer, "", RoomCommand(remove_player_id=player_id))
            await host.finish(room_id, state)
        except Refusal as refusal:
            if refusal.reason not in ("ROOM_NOT_FOUND", "NOT_IN_ROOM"):
                raise
