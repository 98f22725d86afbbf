"""The gateway's access to the other services, and its checks of who may read a game."""

from collections.abc import Awaitable
from dataclasses import dataclass

import structlog

from inktable.domain.engine.machine import SERVER
from inktable.domain.engine.table import governs, holders_of, is_api_key, is_over, seat_of
from inktable.domain.engine.views import snapshot_from_change
from inktable.eventlog.router import Router
from inktable.infra.rpc.internal import Upstream
from inktable.infra.store.store import Store
from inktable.internal.v1.games_pb2 import GameChanged, Snapshot
from inktable.internal.v1.rooms_pb2 import RoomCommand
from inktable.protocol.fields import name_key
from inktable.protocol.refusal import Refusal, unavailable
from inktable.v1.player_pb2 import Actor
from inktable.v1.room_pb2 import ROOM_STATUS_PLAYING, Room
from inktable.v1.score_pb2 import Scoreboard
from inktable.v1.table_pb2 import Table
from inktable.v1.tournament_pb2 import GetMyTableRequest

log = structlog.get_logger()


def is_viewer(caller: Actor) -> bool:
    """Whether the caller holds a view-only token. `Confinement` has then checked that it reaches what it asks for."""
    return not caller.player_id and not caller.authority


@dataclass(frozen=True)
class Backend:
    store: Store
    games: Router
    rooms: Router
    lobby: Upstream
    rules: Upstream
    scoring: Upstream
    tournament: Upstream

    async def room_for(self, caller: Actor, room_id: str) -> Room:
        """Returns the room, or refuses a caller who is not in it."""
        if is_viewer(caller):
            return await self.any_room(room_id)
        return Room.FromString(await self.rooms.read(room_id, caller))

    async def any_room(self, room_id: str) -> Room:
        """Returns a room, even a closed one, with no check of who asks."""
        try:
            return Room.FromString(await self.rooms.read(room_id, SERVER))
        except Refusal as refusal:
            if refusal.reason in ("NOT_IN_ROOM", "ROOM_CLOSED"):  # A replica of release 0.1.0 shows it only to members.
                raise unavailable("The lobby") from None
            raise

    async def report_lost_game(self, room: Room) -> None:
        """Has a room forget its game, whose log is gone. The lobby first checks on a running game, and abandons it."""
        if room.status == ROOM_STATUS_PLAYING:
            await self.rooms.apply_deadlines(room.id)
        else:
            log.error("the log of a room's last game is gone from the store", game=room.game_id, room=room.id)
            await self.rooms.send(room.id, RoomCommand(lost_game_id=room.game_id))

    async def snapshot(self, game_id: str) -> Snapshot:
        return snapshot_from_change(game_id, GameChanged.FromString(await self.latest_change(game_id)))

    async def latest_change(self, game_id: str) -> bytes:
        """Returns the game's state as an encoded `GameChanged`."""
        return await self.games.read(game_id, SERVER)

    async def snapshot_for(self, caller: Actor, game_id: str) -> Snapshot:
        """Returns the game's snapshot, or refuses a caller who may not read the game."""
        snapshot = await self.snapshot(game_id)
        table = snapshot.public.table
        if seat_of(table, caller.player_id) is not None or governs(caller, table.tournament_id):
            return snapshot
        if not is_over(table):
            await self.room_for(caller, table.room_id)
        elif table.private:
            await self._check_took_part(caller, table)
        return snapshot

    async def check_may_read_scores(self, caller: Actor, game_id: str) -> None:
        """Refuses a caller who may not read the game's scores.

        A game's result outlives its log, and stays as private as the game was.
        """
        try:
            await self.snapshot_for(caller, game_id)
        except Refusal as refusal:
            if refusal.reason != "GAME_EXPIRED" or (result := await self.store.results.get(game_id)) is None:
                raise
            if result.private and not governs(caller, result.tournament_id):
                await self._check_took_part(caller, result)

    async def check_may_replay(self, caller: Actor, game_id: str) -> None:
        """Refuses a caller who may not replay the game.

        A replay shows secrets, so a running game is open only to an API key, or to an arbiter who is not playing in it.
        An arbiter is taken to be playing if a seat has their name.
        """
        table = (await self.snapshot(game_id)).public.table
        if is_over(table):
            if table.private and not governs(caller, table.tournament_id):
                await self._check_took_part(caller, table)
            return
        if is_api_key(caller):
            return
        if governs(caller, table.tournament_id):
            own, *seated = await self.store.players.get_all([caller.player_id, *(s.player_id for s in table.seats)])
            if all(name_key(player.name) != name_key(own.name) for player in seated):
                return
        raise Refusal("GAME_IN_PROGRESS", "Until a game ends, only an arbiter who is not playing in it may replay it.")

    async def _check_took_part(self, caller: Actor, table: Table | Scoreboard) -> None:
        in_tournament = table.tournament_id and table.tournament_id == caller.tournament_id
        if in_tournament or is_viewer(caller) or caller.player_id in holders_of(table.seats):
            return
        if await _is_answered(self.room_for(caller, table.room_id)):
            return
        # A platform's user is an entrant with a token that names no tournament.
        asked = GetMyTableRequest(tournament_id=table.tournament_id)
        if not (table.tournament_id and await _is_answered(self.tournament.forward(caller, asked))):
            raise Refusal("PRIVATE", "This game is only for those who took part in it.")

    async def is_ready(self) -> bool:
        """Whether games can be played. Scoring and tournaments are left out, because no game waits for them."""
        return (
            self.store.bus.is_healthy
            and self.games.has_replica
            and self.rooms.has_replica
            and await self.lobby.is_ready()
            and await self.rules.is_ready()
        )


async def _is_answered(call: Awaitable[object]) -> bool:
    try:
        await call
    except Refusal as refusal:
        if refusal.is_retryable:
            raise
        return False
    return True
