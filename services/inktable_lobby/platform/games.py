"""Those of a platform's calls about games that need the game's room."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing

from google.protobuf.message import Message

from inktable.domain.engine.chance import Chance
from inktable.domain.engine.table import game_not_found
from inktable.games.registry import game_of
from inktable.infra.rpc.handlers import Handler
from inktable.infra.runtime.keys import derive_key
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.logs import game_expired
from inktable.infra.store.people.revocations import sanction_refusal
from inktable.infra.store.store import Store
from inktable.internal.v1.rooms_pb2 import CheckSettingsRequest, OpenTableRequest
from inktable.organizing.rooms.bots import BOTS_PER_ROOM, deck_for_bots
from inktable.organizing.rooms.games import with_room_defaults
from inktable.protocol import limits
from inktable.protocol.fields import check_metadata, check_request_id, is_id
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1 import platform_pb2 as api
from inktable.v1.game_log_pb2 import GameCommit
from inktable.v1.player_pb2 import Actor
from inktable_lobby.deck_catalog import DeckCatalog
from inktable_lobby.players.lookup import is_erased
from inktable_lobby.rooms.bots import BotPool
from inktable_lobby.rooms.directory import Directory
from inktable_lobby.rooms.routing import Rooms
from inktable_lobby.rooms.tables import Tables


class PlatformGames:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        rooms: Rooms,
        directory: Directory,
        tables: Tables,
        deck_catalog: DeckCatalog,
        bot_pool: BotPool,
    ) -> None:
        self._store, self._rooms, self._directory, self._tables = store, rooms, directory, tables
        self._deck_catalog, self._bot_pool = deck_catalog, bot_pool
        self._id_key = derive_key(settings, "platform games")

    def handlers(self) -> dict[type[Message], Handler]:
        return {api.CreateGameRequest: self.create_game, api.InspectGameRequest: self.inspect_game}

    async def create_game(self, caller: Actor, request: api.CreateGameRequest) -> api.CreateGameResponse:
        """Opens a table with fixed seats. Its ids derive from the request, so a repeat opens the same table."""
        check_request_id(request.request_id)
        check_metadata(request.metadata)
        chance = Chance(self._id_key, f"{caller.player_id} {request.request_id}")
        table = OpenTableRequest(room_id=chance.new_id(), game_id=chance.new_id(), settings=request.settings)
        if sum(side.bots for side in request.sides) > BOTS_PER_ROOM:
            raise invalid("bots", f"add up to at most {BOTS_PER_ROOM}", max=BOTS_PER_ROOM)
        for side in request.sides:
            bot_ids = [chance.new_id() for _ in range(side.bots)]
            table.sides.add(player_ids=[*side.player_ids, *bot_ids])
            table.hosted_bot_ids.extend(bot_ids)
        user_ids = [player_id for side in request.sides for player_id in side.player_ids]
        if await self._is_open(table):
            if await self._store.game_metadata.get(table.game_id) != dict(request.metadata):
                raise _reused()
        else:
            if await self._store.results.get(table.game_id):
                raise game_expired()  # A late repeat, whose room is gone.
            await self._check(table, user_ids)
            if table.hosted_bot_ids:
                await self._check_bots(table, user_ids)
            # This comes after every check, so that a refused request can be sent again with other metadata.
            await self._tables.check_settings(caller, CheckSettingsRequest(settings=table.settings))
            if not await self._store.game_metadata.claim(table.game_id, request.metadata):
                raise _reused()
            if table.hosted_bot_ids:
                await self._bot_pool.create_players(table.hosted_bot_ids, user_ids)
            for player_id in user_ids:
                await self._directory.note_visit(player_id, table.room_id)
        room = (await self._tables.open_table(caller, table)).room
        await self._is_open(table)  # Refuses if another request with this id came in between.
        return api.CreateGameResponse(game_id=table.game_id, room=room, bot_player_ids=table.hosted_bot_ids)

    async def inspect_game(self, caller: Actor, request: api.InspectGameRequest) -> api.InspectGameResponse:
        """Answers with the game's room alone. The gateway, which has already found the game, adds the rest."""
        async with aclosing(self._store.games.read(request.game_id)) as commits:
            async for _, first in commits:
                state = await self._rooms.load(GameCommit.FromString(first).command.create.room_id)
                return api.InspectGameResponse(room=await self._rooms.view(state))
        raise game_not_found()

    async def _is_open(self, table: OpenTableRequest) -> bool:
        """Whether the table's room exists. Refuses if it was opened with other settings or sides."""
        async with aclosing(self._rooms.commits(table.room_id)) as commits:
            first = await anext(commits, None)
        if first is not None:
            opened = first.command.open_table.table
            if (opened.settings, opened.sides) != (table.settings, table.sides):
                raise _reused()
        return first is not None

    async def _check(self, table: OpenTableRequest, user_ids: Sequence[str]) -> None:
        game, sizes = with_room_defaults(table.settings).game, [len(side.player_ids) for side in table.sides]
        game_of(game).latest.check_sides(game, sizes)
        if table.settings.listed:
            raise invalid("listed", "be false: a game with fixed seats has none to offer")
        player_ids = [player_id for side in table.sides for player_id in side.player_ids]
        if len(set(player_ids)) < len(player_ids):
            raise invalid("sides", "name each player once")
        await self._store.revocations.catch_up()
        await asyncio.gather(*map(self._check_player, user_ids))

    async def _check_bots(self, table: OpenTableRequest, user_ids: Sequence[str]) -> None:
        game = table.settings.game
        game_of(game).check_bots(game)
        deck_for_bots(game, (await self._deck_catalog.deck_for(table.settings)).languages)
        if all(player.bot for player in await self._store.players.get_all(user_ids)):
            raise Refusal("BOTS_CANNOT_PLAY", "The server's bots play only where a person has a seat.", why="nobody")
        await self._bot_pool.check_upgraded()
        await self._bot_pool.check_free(len(table.hosted_bot_ids))

    async def _check_player(self, player_id: str) -> None:
        if not is_id(player_id) or (player := await self._store.players.find(player_id)) is None:
            shown = player_id[: limits.NAME_CHARS]
            raise Refusal("PLAYER_NOT_FOUND", "One of the ids is no player's. MintToken gives them.", player_id=shown)
        if await is_erased(player, self._store):
            raise Refusal("PLAYER_NOT_FOUND", "One of the players is erased. Mint them again.", player_id=player_id)
        if (ban := self._store.revocations.ban_of(player_id)) is not None:
            raise sanction_refusal("PLAYER_BANNED", "One of the players is banned.", ban, player_id=player_id)


def _reused() -> Refusal:
    return Refusal("REQUEST_ID_REUSED", "You already used this request_id for something else.")
