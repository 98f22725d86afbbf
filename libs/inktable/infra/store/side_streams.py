"""What is stored beside the logs, apart from ink: chat, results and uploads."""

import hashlib
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing, suppress

from inktable.infra.nats.stream import Conflict, Stored, Stream
from inktable.infra.store.wiping import CHAT_BLOCK_MB, WipeBudget
from inktable.v1.chat_pb2 import ChatMessage
from inktable.v1.room_pb2 import ImportDeckRequest
from inktable.v1.score_pb2 import Amendment, Scoreboard
from inktable.v1.tournament_state_pb2 import TournamentResult


class Chat:
    """Rooms' chat. A message's id is its position in the stream."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream

    async def append(self, room_id: str, request_id: str, message: ChatMessage) -> int:
        once = hashlib.sha256(f"{room_id} {message.author.id} {request_id} {message.text}".encode()).hexdigest()
        return await self._stream.append(f"chat.{room_id}", message.SerializeToString(), once=once)

    async def read(self, room_id: str, after_id: int = 0) -> list[ChatMessage]:
        messages = []
        async for stored in self._stream.read(f"chat.{room_id}", after_id):
            messages.append(ChatMessage.FromString(stored.data))
            messages[-1].id = stored.position
        return messages

    async def delete(self, room_id: str) -> None:
        await self._stream.delete_all(f"chat.{room_id}")

    async def erase(self, room_id: str, player_id: str, budget: WipeBudget) -> None:
        for message in await self.read(room_id):
            if message.author.id == player_id:
                await self._stream.delete(message.id, overwrite=budget.spend(1, CHAT_BLOCK_MB))


class Results:
    """Finished games' scoreboards, rulings' amendments to them, and tournaments' standings. Never trimmed."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream

    async def add(self, result: Scoreboard) -> None:
        """Stores a game's result, unless it already has one."""
        with suppress(Conflict):
            await self._stream.append(f"result.{result.game_id}", result.SerializeToString(), after=0)

    async def amend(self, amendment: Amendment) -> None:
        """Stores an amendment, unless the game already has this revision or a later one."""
        subject = f"result.{amendment.game_id}.amended"
        while not (last := await self._stream.last(subject)) or _revision(last) < amendment.revision:
            with suppress(Conflict):
                await self._stream.append(subject, amendment.SerializeToString(), after=last.position if last else 0)

    async def announce(self, result: TournamentResult) -> None:
        """Stores a tournament's standings, unless it already has this revision."""
        with suppress(Conflict):
            subject = f"result.{result.tournament_id}.standings.{result.revision}"
            await self._stream.append(subject, result.SerializeToString(), after=0)

    async def get(self, game_id: str) -> Scoreboard | None:
        found = await self.find(game_id)
        return None if found is None else found[1]

    async def find(self, game_id: str) -> tuple[int, Scoreboard] | None:
        """Returns the position of a game's result, and the result without any amendments."""
        stored = await self._stream.last(f"result.{game_id}")
        return None if stored is None else (stored.position, Scoreboard.FromString(stored.data))

    async def last_position(self) -> int:
        return await self._stream.last_position()

    async def read(self, after: int) -> AsyncGenerator[tuple[int, Scoreboard | Amendment]]:
        async with aclosing(self._stream.read("result.>", after)) as messages:
            async for stored in messages:
                if not isinstance(result := _result_in(stored), TournamentResult):
                    yield stored.position, result

    async def read_all(self, after: int) -> AsyncGenerator[tuple[int, Scoreboard | Amendment | TournamentResult]]:
        async with aclosing(self._stream.read("result.>", after)) as messages:
            async for stored in messages:
                yield stored.position, _result_in(stored)

    async def follow(self, after: int, on_result: Callable[[Scoreboard], Awaitable[None]]) -> None:
        await self._stream.follow(
            "results", "result.*", after, lambda stored: on_result(Scoreboard.FromString(stored.data))
        )


def _result_in(stored: Stored) -> Scoreboard | Amendment | TournamentResult:
    match stored.subject.split(".")[2:]:
        case []:
            return Scoreboard.FromString(stored.data)
        case ["amended"]:
            return Amendment.FromString(stored.data)
    return TournamentResult.FromString(stored.data)


def _revision(stored: Stored) -> int:
    return Amendment.FromString(stored.data).revision


class Uploads:
    """The parts of the word list that each room's host is uploading. They expire."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream

    async def put(self, part: ImportDeckRequest) -> None:
        await self._stream.append(f"upload.{part.room_id}.{part.part}", part.SerializeToString())

    async def parts(self, room_id: str) -> list[ImportDeckRequest]:
        return [ImportDeckRequest.FromString(stored.data) async for stored in self._stream.read(f"upload.{room_id}.*")]
