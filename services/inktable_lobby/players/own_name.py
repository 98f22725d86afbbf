"""A guest's change of their own name."""

from functools import partial

from google.protobuf.message import Message

from inktable.domain.decks.blocklist import Blocklist
from inktable.domain.engine.machine import SERVER
from inktable.domain.engine.table import MISSING_GAME, is_muted
from inktable.domain.engine.views import snapshot_from_change
from inktable.eventlog.router import Router
from inktable.infra.rpc.handlers import Handler
from inktable.infra.runtime.watched_file import WatchedFile
from inktable.infra.store.store import Store
from inktable.internal.v1.games_pb2 import GameChanged
from inktable.protocol.names import checked_name
from inktable.protocol.refusal import Refusal
from inktable.v1.player_pb2 import Actor, ChangeNameRequest, ChangeNameResponse, Player
from inktable.v1.room_pb2 import ROOM_STATUS_PLAYING
from inktable_lobby.players.names import Names
from inktable_lobby.rooms.directory import Directory
from inktable_lobby.rooms.routing import Rooms


class OwnName:
    def __init__(
        self,
        store: Store,
        names: Names,
        rooms: Rooms,
        games: Router,
        directory: Directory,
        blocklist: WatchedFile[Blocklist],
    ) -> None:
        self._store, self._names, self._blocklist = store, names, blocklist
        self._rooms, self._games, self._directory = rooms, games, directory

    def handlers(self) -> dict[type[Message], Handler]:
        return {ChangeNameRequest: self.change_name}

    async def change_name(self, caller: Actor, request: ChangeNameRequest) -> ChangeNameResponse:
        name, players = checked_name("name", request.name), self._store.players
        self._blocklist.value.check_name(name)
        known = await players.find(caller.player_id) or Player()
        if name != known.name:
            await self._check_may_speak(caller.player_id)
        renamed = Player(id=caller.player_id, name=name, bot=known.bot)
        await players.replace(renamed, partial(self._check_name_is_own, caller.player_id))
        return ChangeNameResponse(player=renamed)

    async def _check_name_is_own(self, player_id: str) -> None:
        """A moderator's rename and an erasure each leave their record before they touch the name."""
        if await self._store.erasures.get(player_id) is not None:
            raise Refusal("TOKEN_REVOKED", "This player has been erased.")
        if await self._names.was_renamed(player_id):
            message = "A moderator chose your name, so you cannot change it."
            raise Refusal("NOT_PERMITTED", message, permission="change_name", why="moderator")

    async def _check_may_speak(self, player_id: str) -> None:
        """The whole room sees a new name at once, so it would be a way to chat for someone who may not."""
        await self._store.revocations.catch_up()
        self._store.revocations.check_not_muted(player_id)
        for room_id in await self._directory.rooms_of(player_id):
            if await self._knows_a_word(player_id, room_id):
                raise Refusal("MUTED", "You cannot change your name until this round's drawing ends.")

    async def _knows_a_word(self, player_id: str, room_id: str) -> bool:
        try:
            room = (await self._rooms.load(room_id)).public
            if room.status != ROOM_STATUS_PLAYING:
                return False
            changed = GameChanged.FromString(await self._games.read(room.game_id, SERVER))
        except Refusal as refusal:
            if refusal.reason not in ("ROOM_NOT_FOUND", *MISSING_GAME):
                raise
            return False
        return is_muted(snapshot_from_change(room.game_id, changed).public.table, player_id)
