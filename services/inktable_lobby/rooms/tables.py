"""Rooms with fixed seats, which other services ask for."""

import hmac

from google.protobuf.message import Message

from inktable.domain.engine.chance import Chance
from inktable.domain.engine.machine import SERVER
from inktable.infra.rpc.handlers import Handler
from inktable.infra.store.people.players import Players
from inktable.internal.v1.rooms_pb2 import (
    CheckSettingsRequest,
    CheckSettingsResponse,
    OpenTableRequest,
    OpenTableResponse,
    RoomCommand,
)
from inktable.v1.player_pb2 import Actor
from inktable.v1.room_pb2 import ROOM_STATUS_CLOSED
from inktable_lobby.deck_catalog import DeckCatalog
from inktable_lobby.rooms.directory import Directory
from inktable_lobby.rooms.routing import Rooms


class Tables:
    def __init__(
        self,
        rooms: Rooms,
        directory: Directory,
        deck_catalog: DeckCatalog,
        players: Players,
        room_key: bytes,
    ) -> None:
        self._players = players
        self._rooms, self._directory, self._deck_catalog, self._room_key = (
            rooms,
            directory,
            deck_catalog,
            room_key,
        )

    def handlers(self) -> dict[type[Message], Handler]:
        return {OpenTableRequest: self.open_table, CheckSettingsRequest: self.check_settings}

    async def open_table(self, caller: Actor, request: OpenTableRequest) -> OpenTableResponse:
        """Opens a room with fixed seats.

        The caller chooses the ids, which may be public, so the seed also depends on the server's key.
        """
        seed = hmac.digest(self._room_key, f"table {request.room_id}".encode(), "sha256")
        code = await self._directory.claim_code(request.room_id, Chance(seed, "code"))
        players = await self._players.get_all(player_id for side in request.sides for player_id in side.player_ids)
        bots = [player.id for player in players if player.bot]
        command = RoomCommand(
            open_table=RoomCommand.OpenTable(table=request, code=code, seed=seed, bot_player_ids=bots)
        )
        state = await self._rooms.submit(request.room_id, SERVER, "", command)
        if state.public.status != ROOM_STATUS_CLOSED:
            for member in state.public.members:
                await self._directory.note_member(member.player_id, request.room_id)
        return OpenTableResponse(room=await self._rooms.view(await self._rooms.finish(request.room_id, state)))

    async def check_settings(self, caller: Actor, request: CheckSettingsRequest) -> CheckSettingsResponse:
        return CheckSettingsResponse(own_deck=await self._deck_catalog.reserve(request.settings, request.tournament_id))
