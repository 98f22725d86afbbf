"""What is stored beside the logs, apart from ink: chat, results and uploads."""

import hashlib
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing, suppress

from inktable.domain.engine.chance import is_practice_seed
from inktable.infra.nats.stream import Conflict, Stored, Stream
from inktable.infra.store.wiping import CHAT_BLOCK_MB, WipeBudget
from inktable.protocol import limits
from inktable.protocol.fields import is_id
from inktable.v1.chat_pb2 import ChatMessage
from inktable.v1.room_pb2 import ImportDeckRequest
from inktable.v1.score_pb2 import Amendment, Scoreboard
from inktable.v1.tournament_state_pb2 import TournamentResult

_LARGEST_ID = 2**53


class Chat:
    """Rooms' chat. A message's id is its position in the stream, and its time is the stream's.

    A room has three subjects, each of which keeps its latest messages: `chat.<room>` for what everyone may read,
    `.spectators` for what the players may not, and `.withheld` for the tombstones of what was taken down. So spectators
    cannot push the players' chat out, and a gateway of release 0.1.0, which reads only the first, shows nothing amiss.
    `.request.<hash>` holds the id of a message that was taken down, for any retry of the request that sent it.
    """

    def __init__(self, stream: Stream) -> None:
        self._stream = stream

    async def append(self, room_id: str, request_id: str, message: ChatMessage) -> int:
        """Stores a message and returns its id. A repeat returns the first one's id, even if that is now withheld."""
        once = hashlib.sha256(f"{room_id} {message.author.id} {request_id} {message.text}".encode()).hexdigest()
        if (withheld := await self._stream.last(f"chat.{room_id}.request.{once}")) is not None:
            return int(withheld.data)
        subject = f"chat.{room_id}.spectators" if message.spectators_only else f"chat.{room_id}"
        return await self._stream.append(subject, message.SerializeToString(), once=once)

    async def get(self, room_id: str, message_id: int) -> ChatMessage | None:
        """Returns one message, or its tombstone if it was taken down, or None if the room does not keep it."""
        if not (is_id(room_id) and 0 < message_id <= _LARGEST_ID):
            return None
        stored = await self._stream.at(message_id)
        # A tombstone is stored before its message is deleted, so in this order one of the two is always found.
        for later in await self._read(f"chat.{room_id}.withheld", message_id):
            if later.id == message_id:
                return later
        if stored is None or stored.subject not in (f"chat.{room_id}", f"chat.{room_id}.spectators"):
            return None
        return _message_in(stored)

    async def read(self, room_id: str, after_id: int = 0) -> list[ChatMessage]:
        """Returns the messages after an id, for all audiences, oldest first. A tombstone stands in for its message."""
        public = await self._read(f"chat.{room_id}", after_id)
        others = await self._read(f"chat.{room_id}.*", after_id)
        if others:  # A message that came between the two reads must not be missing from before a later one.
            newest = max(message.id for message in (*public, *others))
            missed = await self._read(f"chat.{room_id}", public[-1].id if public else after_id)
            public += [message for message in missed if message.id < newest]
        by_id: dict[int, ChatMessage] = {}
        for message in (*public, *others):
            if message.id in by_id and not by_id[message.id].withheld:
                await self._stream.wipe(message.id)  # Whoever stored the tombstone may have died before doing this.
            by_id[message.id] = message
        # Tombstones outlast the messages around them, and are left out once those have gone.
        ordered = [by_id[number] for number in sorted(by_id) if number > after_id]
        kept = [
            message
            for audience in (False, True)
            for message in [each for each in ordered if each.spectators_only == audience][-limits.CHAT_KEPT_PER_ROOM :]
        ]
        return sorted(kept, key=lambda message: message.id)

    async def withhold(self, room_id: str, message_id: int) -> ChatMessage | None:
        """Takes a message down and returns its tombstone, or None if the room does not keep it. Safe to repeat."""
        if (message := await self.get(room_id, message_id)) is None:
            return None
        if not message.withheld:
            # NATS forgets a request after two minutes, or on a restart once its message is gone. A retry can be later.
            if once := await self._stream.once_of(message_id):
                await self._stream.append(f"chat.{room_id}.request.{once}", str(message_id).encode())
            message.text, message.author.name, message.withheld = "", "", True
            await self._stream.append(f"chat.{room_id}.withheld", message.SerializeToString())
        await self._stream.wipe(message_id)
        return message

    async def last_position(self) -> int:
        return await self._stream.last_position()

    async def follow_withheld(self, after: int, on_withheld: Callable[[str, ChatMessage], Awaitable[None]]) -> None:
        """Calls `on_withheld` with the room's id and the tombstone, for each message that is taken down."""
        await self._stream.follow(
            "withheld chat",
            "chat.*.withheld",
            after,
            lambda stored: on_withheld(stored.subject.split(".")[1], _message_in(stored)),
        )

    async def delete(self, room_id: str) -> None:
        await self._stream.delete_all(f"chat.{room_id}")
        await self._stream.delete_all(f"chat.{room_id}.>")

    async def erase(self, room_id: str, player_id: str, budget: WipeBudget) -> None:
        """Deletes a player's messages. Their tombstones stay, since those hold no name or text."""
        for subject in (f"chat.{room_id}", f"chat.{room_id}.spectators"):
            for message in await self._read(subject, 0):
                if message.author.id == player_id:
                    await self._stream.delete(message.id, overwrite=budget.spend(1, CHAT_BLOCK_MB))

    async def _read(self, subject: str, after: int) -> list[ChatMessage]:
        return [_message_in(stored) async for stored in self._stream.read(subject, after)]


def _message_in(stored: Stored) -> ChatMessage:
    message = ChatMessage.FromString(stored.data)
    if not message.withheld:
        message.id, message.at_ms = stored.position, stored.at_ms
    return message


class Results:
    """Finished games' scoreboards, rulings' amendments to them, and tournaments' standings. Never trimmed."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream

    async def add(self, result: Scoreboard) -> bool:
        """Stores a game's result, unless it already has one. Returns whether it did."""
        try:
            await self._stream.append(f"result.{result.game_id}", result.SerializeToString(), after=0)
        except Conflict:
            return False
        return True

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

    async def has_standings(self, tournament_id: str) -> bool:
        """Whether the tournament has played its last round."""
        return await self._stream.last(f"result.{tournament_id}.standings.*") is not None

    async def get(self, game_id: str) -> Scoreboard | None:
        found = await self.find(game_id)
        return None if found is None else found[1]

    async def find(self, game_id: str) -> tuple[int, Scoreboard] | None:
        """Returns the position of a game's result, and the result without any amendments."""
        stored = await self._stream.last(f"result.{game_id}")
        return None if stored is None else (stored.position, _scoreboard_in(stored))

    async def amendment(self, game_id: str, after: int) -> Amendment | None:
        """Returns a game's latest amendment. One from before its result, which is at `after`, does not count."""
        stored = await self._stream.last(f"result.{game_id}.amended")
        return Amendment.FromString(stored.data) if stored and stored.position > after else None

    async def last_position(self) -> int:
        return await self._stream.last_position()

    async def read(self, after: int, end: int) -> AsyncGenerator[tuple[int, Scoreboard | Amendment]]:
        """Reads up to and including a position. To find the end by itself, NATS would walk through every game's id."""
        async with aclosing(self._stream.read_up_to("result.>", after, Stored("", end, b""), end - after)) as messages:
            async for stored in messages:
                if not isinstance(result := result_in(stored), TournamentResult):
                    yield stored.position, result

    async def read_all(self, after: int) -> AsyncGenerator[tuple[int, Scoreboard | Amendment | TournamentResult]]:
        async with aclosing(self._stream.read("result.>", after)) as messages:
            async for stored in messages:
                yield stored.position, result_in(stored)

    async def at(self, position: int) -> Scoreboard | Amendment | TournamentResult | None:
        stored = await self._stream.next("result.>", position - 1)
        return result_in(stored) if stored and stored.position == position else None

    async def follow(self, after: int, on_result: Callable[[Scoreboard], Awaitable[None]]) -> None:
        await self._stream.follow("results", "result.*", after, lambda stored: on_result(_scoreboard_in(stored)))


def _scoreboard_in(stored: Stored) -> Scoreboard:
    result = Scoreboard.FromString(stored.data)
    # After a rollback, release 0.1.0 may have finished a practice game, and stored its result without the mark.
    result.practice |= is_practice_seed(result.ending.seed)
    return result


def result_in(stored: Stored) -> Scoreboard | Amendment | TournamentResult:
    match stored.subject.split(".")[2:]:
        case []:
            return _scoreboard_in(stored)
        case ["amended"]:
            return Amendment.FromString(stored.data)
    return TournamentResult.FromString(stored.data)


def _revision(stored: Stored) -> int:
    return Amendment.FromString(stored.data).revision


class Uploads:
    """The parts of the word lists that are being uploaded. They expire. An upload id must be safe in a subject."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream

    async def put(self, upload_id: str, part: ImportDeckRequest) -> None:
        await self._stream.append(f"upload.{upload_id}.{part.part}", part.SerializeToString())

    async def parts(self, upload_id: str) -> list[ImportDeckRequest]:
        return [ImportDeckRequest.FromString(each.data) async for each in self._stream.read(f"upload.{upload_id}.*")]
