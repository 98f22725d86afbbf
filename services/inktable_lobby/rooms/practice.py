"""Opens practice rooms. The bots service then plays their opponents."""

import asyncio
from contextlib import aclosing

from google.protobuf.message import Message

from inktable.bots.names import NAMES
from inktable.domain.engine.chance import Chance
from inktable.infra.rpc.handlers import Handler
from inktable.infra.store.logs import game_expired
from inktable.infra.store.people.hosted_bots import player_and_game
from inktable.infra.store.store import Store
from inktable.internal.v1.rooms_pb2 import RoomCommand
from inktable.organizing.rooms import practice
from inktable.organizing.rooms.draft import check_not_closed, check_token_scope
from inktable.protocol import limits
from inktable.protocol.fields import check_request_id
from inktable.protocol.refusal import Refusal
from inktable.v1.player_pb2 import Actor, Player
from inktable.v1.room_pb2 import CreatePracticeRoomRequest, CreatePracticeRoomResponse
from inktable_lobby.rooms.bots import BotPool
from inktable_lobby.rooms.directory import Directory
from inktable_lobby.rooms.routing import Rooms

# Short enough for both SDKs to wait and ask again by themselves.
_RETRY_AFTER_MS = 1_000


class PracticeRooms:
    def __init__(self, store: Store, rooms: Rooms, directory: Directory, bot_pool: BotPool, room_key: bytes) -> None:
        self._store, self._rooms, self._directory, self._bot_pool = store, rooms, directory, bot_pool
        self._room_key = room_key

    def handlers(self) -> dict[type[Message], Handler]:
        return {CreatePracticeRoomRequest: self.create}

    async def create(self, caller: Actor, request: CreatePracticeRoomRequest) -> CreatePracticeRoomResponse:
        """Opens a practice room. Its ids derive from the caller and the request id, so a repeat finds the same room."""
        check_request_id(request.request_id)
        check_token_scope(caller)
        seats = sum(practice.side_sizes(request))
        chance = Chance(self._room_key, f"practice {caller.player_id} {request.request_id}")
        command = RoomCommand.OpenPractice(room_id=chance.new_id(), game_id=chance.new_id(), request=request)
        command.opponent_ids.extend(chance.new_id() for _ in range(seats - 1))
        async with self._bot_pool.lock_for(caller.player_id):
            if not await self._is_open(command):
                await self._check_may_open(caller, command)
                await self._open(caller, command, chance)
                await self._is_open(command)  # Refuses if another request with this id came in between.
            state = await self._rooms.finish(command.room_id, await self._rooms.load(command.room_id))
        check_not_closed(state)
        return CreatePracticeRoomResponse(room=await self._rooms.view(state))

    async def _is_open(self, command: RoomCommand.OpenPractice) -> bool:
        """Whether the room exists. Refuses if it was opened for another request."""
        async with aclosing(self._rooms.commits(command.room_id)) as commits:
            first = await anext(commits, None)
        if first is not None and first.command.open_practice.request != command.request:
            raise Refusal("REQUEST_ID_REUSED", "You already used this request_id for something else.")
        return first is not None

    async def _check_may_open(self, caller: Actor, command: RoomCommand.OpenPractice) -> None:
        if await self._store.results.get(command.game_id):
            raise game_expired()  # A late repeat, whose room is gone.
        await self._bot_pool.check_upgraded()
        await self._bot_pool.check_running()
        players = [player_and_game(each)[0] for each in await self._store.practice_games.ids()]
        if players.count(caller.player_id) >= limits.PRACTICE_GAMES_PER_PLAYER:
            message = f"You have {limits.PRACTICE_GAMES_PER_PLAYER} practice games running. Leave one, or wait."
            raise Refusal("RATE_LIMITED", message, limit="practice_games_per_player", retry_after_ms=_RETRY_AFTER_MS)
        if len(players) >= limits.PRACTICE_GAMES:
            message = f"The server has {limits.PRACTICE_GAMES} practice games running. Try again soon."
            raise Refusal("RATE_LIMITED", message, limit="practice_games", retry_after_ms=_RETRY_AFTER_MS)

    async def _open(self, caller: Actor, command: RoomCommand.OpenPractice, chance: Chance) -> None:
        players = self._store.players
        opponents = [
            Player(id=each, name=name, bot=True) for each, name in zip(command.opponent_ids, NAMES, strict=False)
        ]
        await asyncio.gather(
            self._directory.note_member(caller.player_id, command.room_id), *map(players.add, opponents)
        )
        command.code = await self._directory.claim_code(command.room_id, chance)
        command.bot = (await players.get(caller.player_id)).bot
        await self._rooms.submit(
            command.room_id, caller, command.request.request_id, RoomCommand(open_practice=command)
        )
