"""The services behind the gateway, as it needs them."""

from dataclasses import dataclass

from inktable.api.internal import Upstream
from inktable.engine.machine import SERVER
from inktable.engine.table import is_over, seat_of
from inktable.host.router import Router
from inktable.internal.v1.games_pb2 import GetSnapshotRequest, GetSnapshotResponse, Snapshot
from inktable.store.store import Store
from inktable.v1.player_pb2 import Actor
from inktable.v1.room_pb2 import GetRoomRequest, GetRoomResponse, Room


@dataclass(frozen=True)
class Backend:
    store: Store
    games: Router
    lobby: Upstream
    rules: Upstream
    scoring: Upstream

    async def room_for(self, caller: Actor, room_id: str) -> Room:
        """Refuses anyone who is not in the room."""
        return (await self.lobby.call(caller, GetRoomRequest(room_id=room_id), GetRoomResponse)).room

    async def snapshot(self, game_id: str) -> Snapshot:
        return (await self.rules.call(SERVER, GetSnapshotRequest(game_id=game_id), GetSnapshotResponse)).snapshot

    async def snapshot_for(self, caller: Actor, game_id: str) -> Snapshot:
        """Refuses anyone who may not read the game."""
        snapshot = await self.snapshot(game_id)
        table = snapshot.public.table
        if not is_over(table) and seat_of(table, caller.player_id) is None:
            await self.room_for(caller, table.room_id)
        return snapshot

    async def is_ready(self) -> bool:
        """Scoring is left out: no game waits for it."""
        return (
            self.store.bus.is_connected
            and self.games.has_replica
            and await self.lobby.is_ready()
            and await self.rules.is_ready()
        )
