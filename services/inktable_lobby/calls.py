"""The lobby's calls."""

import hmac
import secrets

from google.protobuf.message import Message

from inktable.domain.decks.blocklist import Blocklist
from inktable.domain.engine.chance import SEED_BYTES, Chance
from inktable.domain.engine.table import governs
from inktable.infra.rpc.handlers import Handler
from inktable.infra.rpc.paging import page_of, page_size
from inktable.infra.runtime.watched_file import WatchedFile
from inktable.infra.store.store import Store
from inktable.internal.v1.rooms_pb2 import RoomCommand, RoomState
from inktable.organizing.rooms.access import check_code
from inktable.organizing.rooms.draft import RoomDraft, check_member, check_not_removed, check_token_scope
from inktable.organizing.rooms.events import member_of
from inktable.organizing.rooms.host import bot_cannot_host
from inktable.protocol import limits
from inktable.protocol.fields import check_request_id
from inktable.protocol.names import checked_name
from inktable.protocol.refusal import Refusal, invalid, upgrading
from inktable.v1 import room_pb2 as api
from inktable.v1.moderation_pb2 import KickPlayerRequest, KickPlayerResponse
from inktable.v1.player_pb2 import Actor, CreateGuestRequest, CreateGuestResponse, Player
from inktable_lobby.deck_catalog import DeckCatalog
from inktable_lobby.matchmaking.matchmaker import Matchmaker
from inktable_lobby.rooms.bots import BotPool
from inktable_lobby.rooms.directory import Directory, plain_code
from inktable_lobby.rooms.imports import Imports
from inktable_lobby.rooms.inspection import Inspection
from inktable_lobby.rooms.listing import Listing
from inktable_lobby.rooms.routing import Rooms

_NOT_YOUR_ROOM = ("ROOM_NOT_FOUND", "ROOM_CLOSED", "NOT_IN_ROOM", "PLAYER_REMOVED")


class Lobby:
    def __init__(
        self,
        store: Store,
        rooms: Rooms,
        directory: Directory,
        deck_catalog: DeckCatalog,
        bot_pool: BotPool,
        matchmaker: Matchmaker,
        room_key: bytes,
        blocklist: WatchedFile[Blocklist],
    ) -> None:
        self._store = store
        self._rooms = rooms
        self._directory = directory
        self._deck_catalog = deck_catalog
        self._bot_pool = bot_pool
        self._matchmaker = matchmaker
        self._room_key = room_key
        self._blocklist = blocklist

    def handlers(self) -> dict[type[Message], Handler]:
        imports = Imports(self._store, self._rooms, self._deck_catalog)
        return {
            CreateGuestRequest: self.create_guest,
            api.CreateRoomRequest: self.create_room,
            api.JoinRoomRequest: self.join_room,
            api.AddBotRequest: self.add_bot,
            api.GetRoomRequest: self.get_room,
            api.ListMyRoomsRequest: self.list_my_rooms,
            api.ListRoomsRequest: Listing(
                self._directory, self._rooms, self._deck_catalog, self._store.players
            ).list_rooms,
            api.LeaveRoomRequest: self.leave_room,
            api.RemovePlayerRequest: self.remove_player,
            api.FreeSeatRequest: self.free_seat,
            api.UpdateAccessRequest: self.update_access,
            KickPlayerRequest: self.kick_player,
            **Inspection(self._store.rooms.active_index, self._directory, self._rooms).handlers(),
            api.UpdateSettingsRequest: self.update_settings,
            api.UpdateMemberRequest: self.update_member,
            api.UpdateTeamRequest: self.update_team,
            api.PassHostRequest: self.pass_host,
            api.ResetEveningRequest: self.reset_evening,
            api.StartGameRequest: self.start_game,
            api.ListDecksRequest: self._deck_catalog.list_decks,
            api.ImportDeckRequest: imports.import_deck,
            api.PreviewDeckRequest: imports.preview_deck,
        }

    async def create_guest(self, caller: Actor, request: CreateGuestRequest) -> CreateGuestResponse:
        name = checked_name("name", request.name)
        self._blocklist.value.check_name(name)
        player = Player(id=Chance(secrets.token_bytes(SEED_BYTES), "player").new_id(), name=name, bot=request.bot)
        await self._store.players.add(player)
        return CreateGuestResponse(player=player)

    async def create_room(self, caller: Actor, request: api.CreateRoomRequest) -> api.CreateRoomResponse:
        """Creates a room.

        Its id, code and seed derive from the request, so a repeat is the same command for the same room.
        """
        check_request_id(request.request_id)
        check_token_scope(caller)
        if (await self._store.players.get(caller.player_id)).bot:
            raise bot_cannot_host()
        self._deck_catalog.prepare(await self._deck_catalog.deck_for(request.settings))
        seed = hmac.digest(self._room_key, f"{caller.player_id} {request.request_id}".encode(), "sha256")
        room_id = Chance(seed, "room").new_id()
        create = RoomCommand.Create(
            room_id=room_id,
            code=await self._directory.claim_code(room_id, Chance(seed, "code")),
            seed=seed,
            settings=request.settings,
            spectator=request.spectator,
        )
        await self._directory.note_member(caller.player_id, room_id)
        return api.CreateRoomResponse(
            room=await self._change(caller, request.request_id, room_id, RoomCommand(create=create))
        )

    async def join_room(self, caller: Actor, request: api.JoinRoomRequest) -> api.JoinRoomResponse:
        room_id = await self._directory.room_with_code(request.code)
        state = await self._rooms.load(room_id)
        check_code(state, caller.player_id, plain_code(request.code))
        check_token_scope(caller, state.public.tournament_id)
        if len(request.same_device_player_ids) > (most := limits.SAME_DEVICE_PLAYERS):
            raise invalid("same_device_player_ids", f"have at most {most} ids", max=most)
        if member_of(state.public, caller.player_id) is None:
            for player_id in request.same_device_player_ids:
                check_not_removed(state, player_id)
        await self._directory.note_member(caller.player_id, room_id)
        player = await self._store.players.get(caller.player_id)
        command = RoomCommand(join=RoomCommand.Join(spectator=request.spectator, bot=player.bot))
        return api.JoinRoomResponse(room=await self._change(caller, request.request_id, room_id, command))

    async def add_bot(self, caller: Actor, request: api.AddBotRequest) -> api.AddBotResponse:
        """Adds a hosted bot to a room. The bot's id derives from the request, so a repeat adds no second one."""
        check_request_id(request.request_id)
        bot_id = self._bot_pool.id_for(f"{request.room_id} {caller.player_id} {request.request_id}")
        async with self._bot_pool.lock_for(caller.player_id):
            state = await self._rooms.load(request.room_id)
            if member_of(state.public, bot_id) is None:
                check_member(state, caller.player_id)
                RoomDraft(state, caller).check_host()
                await self._bot_pool.check_spare(caller.player_id)
                await self._bot_pool.create_players([bot_id], (member.player_id for member in state.public.members))
            command = RoomCommand(add_bot_player_id=bot_id)
            room = await self._change(caller, request.request_id, request.room_id, command)
            await self._bot_pool.start_playing([bot_id], room.id)
        return api.AddBotResponse(room=room, player_id=bot_id)

    async def get_room(self, caller: Actor, request: api.GetRoomRequest) -> api.GetRoomResponse:
        return api.GetRoomResponse(room=await self._shown_to(caller, await self._rooms.load(request.room_id)))

    async def list_my_rooms(self, caller: Actor, request: api.ListMyRoomsRequest) -> api.ListMyRoomsResponse:
        size = page_size(request.page_size, limits.ROOM_PAGE_SIZE)
        room_ids, token = page_of(await self._directory.rooms_of(caller.player_id), request.page_token, size)
        response = api.ListMyRoomsResponse(next_page_token=token)
        for room_id in room_ids:
            try:
                response.rooms.append(await self._shown_to(caller, await self._rooms.load(room_id)))
            except Refusal as refusal:
                if refusal.reason not in _NOT_YOUR_ROOM:
                    raise
        return response

    async def leave_room(self, caller: Actor, request: api.LeaveRoomRequest) -> api.LeaveRoomResponse:
        await self._submit(caller, request.request_id, request.room_id, RoomCommand(remove_player_id=caller.player_id))
        return api.LeaveRoomResponse()

    async def remove_player(self, caller: Actor, request: api.RemovePlayerRequest) -> api.RemovePlayerResponse:
        _check_someone_else(caller, request.player_id)
        command = RoomCommand(remove_player_id=request.player_id)
        return api.RemovePlayerResponse(room=await self._change(caller, request.request_id, request.room_id, command))

    async def free_seat(self, caller: Actor, request: api.FreeSeatRequest) -> api.FreeSeatResponse:
        _check_someone_else(caller, request.player_id)
        if await self._store.runs_first_release():  # It would log the command and do nothing.
            raise upgrading()
        command = RoomCommand(free_seat_player_id=request.player_id)
        return api.FreeSeatResponse(room=await self._change(caller, request.request_id, request.room_id, command))

    async def update_access(self, caller: Actor, request: api.UpdateAccessRequest) -> api.UpdateAccessResponse:
        if not await self._store.shut_out_first_release():  # It would fold the room without its lock and its new code.
            raise upgrading()
        locked = request.locked if request.HasField("locked") else None
        command = RoomCommand(update_access=RoomCommand.UpdateAccess(locked=locked, new_code=request.new_code))
        return api.UpdateAccessResponse(room=await self._change(caller, request.request_id, request.room_id, command))

    async def kick_player(self, caller: Actor, request: KickPlayerRequest) -> KickPlayerResponse:
        command = RoomCommand(remove_player_id=request.player_id)
        return KickPlayerResponse(room=await self._change(caller, request.request_id, request.room_id, command))

    async def update_settings(self, caller: Actor, request: api.UpdateSettingsRequest) -> api.UpdateSettingsResponse:
        self._deck_catalog.prepare(await self._deck_catalog.deck_for(request.settings))
        command = RoomCommand(update_settings=request.settings)
        return api.UpdateSettingsResponse(room=await self._change(caller, request.request_id, request.room_id, command))

    async def update_member(self, caller: Actor, request: api.UpdateMemberRequest) -> api.UpdateMemberResponse:
        command = RoomCommand(update_member=request.change)
        return api.UpdateMemberResponse(room=await self._change(caller, request.request_id, request.room_id, command))

    async def update_team(self, caller: Actor, request: api.UpdateTeamRequest) -> api.UpdateTeamResponse:
        command = RoomCommand(update_team=request.change)
        return api.UpdateTeamResponse(room=await self._change(caller, request.request_id, request.room_id, command))

    async def pass_host(self, caller: Actor, request: api.PassHostRequest) -> api.PassHostResponse:
        command = RoomCommand(pass_host_player_id=request.player_id)
        return api.PassHostResponse(room=await self._change(caller, request.request_id, request.room_id, command))

    async def reset_evening(self, caller: Actor, request: api.ResetEveningRequest) -> api.ResetEveningResponse:
        if await self._store.runs_first_release():  # It would log the command and do nothing.
            raise upgrading()
        command = RoomCommand(reset_evening=RoomCommand.ResetEvening())
        return api.ResetEveningResponse(room=await self._change(caller, request.request_id, request.room_id, command))

    async def start_game(self, caller: Actor, request: api.StartGameRequest) -> api.StartGameResponse:
        command = RoomCommand(start=RoomCommand.Start(without_away=request.without_away, even_teams=request.even_teams))
        return api.StartGameResponse(room=await self._change(caller, request.request_id, request.room_id, command))

    async def _change(self, caller: Actor, request_id: str, room_id: str, command: RoomCommand) -> api.Room:
        """Submits a command, and returns the room as it then is. An arbiter need not be in the room."""
        state = await self._submit(caller, request_id, room_id, command)
        if governs(caller, state.public.tournament_id):
            return await self._rooms.view(state)
        return await self._shown_to(caller, state)

    async def _submit(self, caller: Actor, request_id: str, room_id: str, command: RoomCommand) -> RoomState:
        state, kind = (
            await self._rooms.submit_for_player(room_id, caller, request_id, command),
            command.WhichOneof("kind"),
        )
        if kind in ("create", "update_settings") and state.public.settings.listed:
            await self._directory.note_listed(room_id)
        if kind in ("remove_player_id", "free_seat_player_id", "update_member", "start") and state.public.ticket_id:
            await self._matchmaker.withdraw_if_party_changed(state.public)
        return await self._rooms.finish(room_id, state)

    async def _shown_to(self, caller: Actor, state: RoomState) -> api.Room:
        check_member(state, caller.player_id)
        return await self._rooms.view(state)


def _check_someone_else(caller: Actor, player_id: str) -> None:
    if player_id == caller.player_id:
        raise invalid("player_id", "name someone else; LeaveRoom is for yourself")
