"""Seats a watcher in a running game. The room passes the request on, and the game has the last word."""

from google.protobuf.message import Message

from inktable.domain.engine.machine import SERVER
from inktable.domain.engine.substitutes import may_take
from inktable.domain.engine.table import seat_of
from inktable.eventlog.router import Router
from inktable.infra.rpc.handlers import Handler
from inktable.infra.store.store import Store
from inktable.internal.v1.games_pb2 import GameChanged
from inktable.internal.v1.rooms_pb2 import RoomCommand
from inktable.organizing.rooms.draft import check_member
from inktable.organizing.rooms.members import seat_not_open
from inktable.protocol.fields import check_request_id
from inktable.protocol.refusal import upgrading
from inktable.v1.game_pb2 import PublicState
from inktable.v1.player_pb2 import Actor
from inktable.v1.room_pb2 import TakeSeatRequest, TakeSeatResponse
from inktable.v1.table_pb2 import Table
from inktable_lobby.rooms.routing import Rooms


class Substitutes:
    def __init__(self, store: Store, rooms: Rooms, games: Router) -> None:
        self._store, self._rooms, self._games = store, rooms, games

    def handlers(self) -> dict[type[Message], Handler]:
        return {TakeSeatRequest: self.take_seat}

    async def take_seat(self, caller: Actor, request: TakeSeatRequest) -> TakeSeatResponse:
        check_request_id(request.request_id)
        if await self._store.runs_first_release():  # It would rate the substitute, and let a muted lender chat.
            raise upgrading()
        state = await self._rooms.load(request.room_id)
        check_member(state, caller.player_id)
        if state.public.fixed_seats or not request.game_id or request.game_id != state.public.game_id:
            raise seat_not_open()
        # Looking first keeps a hopeless request from making a spectator a player.
        if may_take(table := await self._table(request.game_id), request.seat, caller.player_id):
            command = RoomCommand(take_seat=RoomCommand.TakeSeat(game_id=request.game_id, seat=request.seat))
            state = await self._rooms.submit_for_player(request.room_id, caller, request.request_id, command)
            state = await self._rooms.finish(request.room_id, state)
            table = await self._table(request.game_id)
        if seat_of(table, caller.player_id) != request.seat:
            raise seat_not_open()
        return TakeSeatResponse(room=await self._rooms.view(state))

    async def _table(self, game_id: str) -> Table:
        return PublicState.FromString(GameChanged.FromString(await self._games.read(game_id, SERVER)).public).table
