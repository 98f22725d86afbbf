"""A moderator's calls about players."""

from functools import partial

from google.protobuf.message import Message

from inktable.domain.decks.blocklist import Blocklist
from inktable.infra.rpc.handlers import Handler
from inktable.infra.rpc.paging import page_size
from inktable.infra.rpc.user_ids import UserIds
from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.watched_file import WatchedFile
from inktable.infra.store.store import Store
from inktable.organizing.rooms.events import member_of
from inktable.protocol import limits
from inktable.protocol.fields import check_range, check_request_id, is_id
from inktable.protocol.names import checked_name
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1 import moderation_pb2 as api
from inktable.v1.platform_pb2 import (
    BanPlayerRequest,
    BanPlayerResponse,
    RevokeTokensRequest,
    RevokeTokensResponse,
    UnbanPlayerRequest,
    UnbanPlayerResponse,
)
from inktable.v1.player_pb2 import Actor, Player
from inktable.v1.room_pb2 import ROOM_STATUS_CLOSED, Room
from inktable_lobby.players.bans import Bans
from inktable_lobby.players.lookup import is_erased, player_named_in
from inktable_lobby.players.names import Names
from inktable_lobby.players.revoking import Revoker
from inktable_lobby.players.search import PlayerSearch
from inktable_lobby.rooms.directory import Directory
from inktable_lobby.rooms.routing import Rooms


class PlayerModeration:
    def __init__(
        self,
        store: Store,
        user_ids: UserIds,
        bans: Bans,
        revoker: Revoker,
        names: Names,
        search: PlayerSearch,
        rooms: Rooms,
        directory: Directory,
        blocklist: WatchedFile[Blocklist],
    ) -> None:
        self._blocklist, self._revoker = blocklist, revoker
        self._store, self._user_ids, self._bans, self._names, self._search = store, user_ids, bans, names, search
        self._rooms, self._directory = rooms, directory
        self._named_in = partial(player_named_in, store=store, user_ids=user_ids)

    def handlers(self) -> dict[type[Message], Handler]:
        return {
            api.ListPlayersRequest: self.list_players,
            api.InspectPlayerRequest: self.inspect_player,
            api.RenamePlayerRequest: self.rename_player,
            api.MutePlayerRequest: self.mute_player,
            api.UnmutePlayerRequest: self.unmute_player,
            BanPlayerRequest: self.ban_player,
            UnbanPlayerRequest: self.unban_player,
            RevokeTokensRequest: self.revoke_tokens,
        }

    async def list_players(self, caller: Actor, request: api.ListPlayersRequest) -> api.ListPlayersResponse:
        if len(request.query) > limits.USER_ID_CHARS:
            raise invalid("query", f"be at most {limits.USER_ID_CHARS} characters", max=limits.USER_ID_CHARS)
        size = page_size(request.page_size, limits.PLAYER_PAGE_SIZE)
        await self._store.revocations.catch_up()
        by_id = await self._with_id(request.query, request.sanctioned)
        # A player who is found by id heads the first page, and takes one of its places.
        first = [] if request.page_token else by_id
        player_ids, token = await self._search.page(
            request.query, request.sanctioned, request.page_token, size - len(first)
        )
        # A key has a player's record, which gives its name to its tournaments' organizers.
        left_out = {each.id for each in by_id} | {each.id for each in await self._store.api_keys.all()}
        by_name = await self._store.players.get_all(each for each in player_ids if each not in left_out)
        return api.ListPlayersResponse(players=map(self._record_of, [*first, *by_name]), next_page_token=token)

    async def inspect_player(self, caller: Actor, request: api.InspectPlayerRequest) -> api.InspectPlayerResponse:
        store, player = self._store, await self._named_in(request)
        await store.revocations.catch_up()
        await store.identities.catch_up(store.epoch)
        origin = await store.identities.get(player.id)
        return api.InspectPlayerResponse(
            record=self._record_of(player),
            rooms=await self._open_rooms_of(player.id),
            made_by=await store.players.find(origin.made_by_id) if origin else None,
            reference=await store.references.get(player.id),
        )

    async def rename_player(self, caller: Actor, request: api.RenamePlayerRequest) -> api.RenamePlayerResponse:
        name, player = checked_name("name", request.name), await self._target_of(request)
        self._blocklist.value.check_name(name)
        if await is_erased(player, self._store):
            raise Refusal("PLAYER_NOT_FOUND", "The player is erased, and has no name to replace.")
        return api.RenamePlayerResponse(player=await self._names.rename(player, name))

    async def mute_player(self, caller: Actor, request: api.MutePlayerRequest) -> api.MutePlayerResponse:
        mute, player = _sanction_in(request), await self._target_of(request)
        await self._store.revocations.set_mute(player.id, mute)
        return api.MutePlayerResponse(player_id=player.id)

    async def unmute_player(self, caller: Actor, request: api.UnmutePlayerRequest) -> api.UnmutePlayerResponse:
        player = await self._named_in(request)
        await self._store.revocations.set_mute(player.id, None)
        return api.UnmutePlayerResponse(player_id=player.id)

    async def ban_player(self, caller: Actor, request: BanPlayerRequest) -> BanPlayerResponse:
        ban, player = _sanction_in(request), await self._target_of(request)
        await self._bans.ban(caller, player.id, ban)
        return BanPlayerResponse(player_id=player.id)

    async def unban_player(self, caller: Actor, request: UnbanPlayerRequest) -> UnbanPlayerResponse:
        player = await self._named_in(request)
        await self._bans.unban(player.id)
        return UnbanPlayerResponse(player_id=player.id)

    async def revoke_tokens(self, caller: Actor, request: RevokeTokensRequest) -> RevokeTokensResponse:
        check_request_id(request.request_id)
        player = await self._target_of(request)
        await self._revoker.revoke(player.id, f"{caller.player_id} {request.request_id}")
        return RevokeTokensResponse(player_id=player.id)

    async def _target_of(self, request: Message) -> Player:
        """A ban would not stop a key, and would end every identity in all of its tournaments."""
        player = await self._named_in(request)
        if await self._store.api_keys.get(player.id) is not None:
            raise Refusal("PLAYER_NOT_FOUND", "This id is an API key's. `inktable key revoke` ends a key.")
        return player

    def _record_of(self, player: Player) -> api.PlayerRecord:
        revocations = self._store.revocations
        return api.PlayerRecord(player=player, ban=revocations.ban_of(player.id), mute=revocations.mute_of(player.id))

    async def _with_id(self, query: str, sanctioned: bool) -> list[Player]:
        """The player whose player id or user id is the query, if there is one."""
        for player_id in (query.strip(), self._user_ids.player_id_of(query)) if query else ():
            if is_id(player_id) and (player := await self._store.players.find(player_id)) is not None:
                record = self._record_of(player)
                return [player] if not sanctioned or record.HasField("ban") or record.HasField("mute") else []
        return []

    async def _open_rooms_of(self, player_id: str) -> list[Room]:
        rooms: list[Room] = []
        for room_id in await self._directory.rooms_of(player_id):
            try:
                state = await self._rooms.load(room_id)
            except Refusal as refusal:
                if refusal.reason != "ROOM_NOT_FOUND":
                    raise
                continue
            if state.public.status != ROOM_STATUS_CLOSED and member_of(state.public, player_id) is not None:
                rooms.append(await self._rooms.view(state))
                if len(rooms) == limits.ROOM_PAGE_SIZE:
                    break
        return rooms


def _sanction_in(request: BanPlayerRequest | api.MutePlayerRequest) -> api.Sanction:
    check_range("duration_seconds", request.duration_seconds, 0, limits.SANCTION_S)
    since_ms = now_ms()
    until_ms = since_ms + 1000 * request.duration_seconds if request.duration_seconds else 0
    return api.Sanction(since_ms=since_ms, until_ms=until_ms, reason=request.reason.strip())
