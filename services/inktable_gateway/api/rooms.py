"""A moderator's calls about rooms and their games."""

from google.protobuf.message import Message

from inktable.domain.engine.table import MISSING_GAME
from inktable.infra.rpc.handlers import Handler
from inktable.protocol.fields import check_request_id
from inktable.protocol.refusal import Refusal
from inktable.v1 import moderation_pb2 as api
from inktable.v1.game_log_pb2 import GameCommand
from inktable.v1.game_pb2 import Move
from inktable.v1.player_pb2 import Actor
from inktable.v1.table_pb2 import TableMove
from inktable_gateway.backend import Backend


class RoomModeration:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def handlers(self) -> dict[type[Message], Handler]:
        return {
            api.ListOpenRoomsRequest: self._backend.lobby.forward,
            api.InspectRoomRequest: self.inspect_room,
            api.KickPlayerRequest: self._backend.lobby.forward,
            api.PauseGameRequest: self.pause_game,
            api.ResumeGameRequest: self.resume_game,
        }

    async def inspect_room(self, caller: Actor, request: api.InspectRoomRequest) -> api.InspectRoomResponse:
        response = await self._backend.lobby.call(caller, request, api.InspectRoomResponse)
        if response.room.game_id:
            try:
                response.table.CopyFrom((await self._backend.snapshot(response.room.game_id)).public.table)
            except Refusal as refusal:
                if refusal.reason not in MISSING_GAME:  # A closed room can outlast its game's log.
                    raise
        return response

    async def pause_game(self, caller: Actor, request: api.PauseGameRequest) -> api.PauseGameResponse:
        await self._move(caller, request, TableMove(pause=TableMove.Pause()))
        return api.PauseGameResponse()

    async def resume_game(self, caller: Actor, request: api.ResumeGameRequest) -> api.ResumeGameResponse:
        await self._move(caller, request, TableMove(resume=TableMove.Resume()))
        return api.ResumeGameResponse()

    async def _move(
        self, caller: Actor, request: api.PauseGameRequest | api.ResumeGameRequest, move: TableMove
    ) -> None:
        check_request_id(request.request_id)
        await self._backend.games.send(request.game_id, GameCommand(move=Move(table=move)), caller, request.request_id)
