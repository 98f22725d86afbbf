"""Reads a whole store into memory for the checks, with the time at which NATS stored each commit."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from nats.aio.msg import Msg

from chaos.cluster.nats_client import jetstream_of
from inktable.infra.nats.bus import Bus
from inktable.infra.nats.stream import Stream
from inktable.internal.v1.hosts_pb2 import LogEntry
from inktable.internal.v1.rooms_pb2 import RoomCommit
from inktable.protocol.ink.chunks import Key, key_of
from inktable.v1.game_log_pb2 import GameCommit
from inktable.v1.ink_pb2 import InkBatch

# The streams that must be at one moment in a backup, with their subjects.
LOG_STREAMS = {"INKTABLE_GAME_0": "game.>", "INKTABLE_ROOM": "room.>", "INKTABLE_RESULT": "result.>"}
INK_STREAMS = {"INKTABLE_INK": "ink.>", "INKTABLE_INK_1": "ink_1.>"}
_STREAMS = LOG_STREAMS | INK_STREAMS | {"INKTABLE_RECORD": "record.>"}
_MESSAGE_WAIT_S = 10


@dataclass
class Contents:
    games: defaultdict[str, list[GameCommit]] = field(default_factory=lambda: defaultdict(list))
    # For each game, when each of its commits was stored, in Unix milliseconds.
    stored_ms: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    rooms: defaultdict[str, list[RoomCommit]] = field(default_factory=lambda: defaultdict(list))
    ink: defaultdict[str, set[Key]] = field(default_factory=lambda: defaultdict(set))
    results: set[str] = field(default_factory=set)
    # By kind and key, such as "player.<id>".
    records: dict[str, bytes] = field(default_factory=dict)
    # The position of the last message in each of `LOG_STREAMS`.
    ends: list[int] = field(default_factory=list)


async def read_contents(bus: Bus) -> Contents:
    contents = Contents(ends=await log_ends(bus))
    # Ink counts as stored only in the stream that its game's log names, since no reader looks elsewhere.
    ink_streams: dict[str, str] = {}
    for stream, subjects in _STREAMS.items():
        async for message in _read(bus, stream, subjects):
            match message.subject.split("."):
                case ["game", _, game_id]:
                    commits = (entry := LogEntry.FromString(message.data)).commits
                    ink_streams.setdefault(game_id, list(INK_STREAMS)[entry.ink_stream])
                    contents.games[game_id] += map(GameCommit.FromString, commits)
                    contents.stored_ms[game_id] += [int(message.metadata.timestamp.timestamp() * 1000)] * len(commits)
                case ["room", _, room_id]:
                    contents.rooms[room_id] += map(RoomCommit.FromString, LogEntry.FromString(message.data).commits)
                case [_, game_id, _] if stream == ink_streams.get(game_id):
                    contents.ink[game_id].update(map(key_of, InkBatch.FromString(message.data).chunks))
                case ["result", game_id]:
                    contents.results.add(game_id)
                case ["record", *key]:
                    contents.records[".".join(key)] = message.data
    return contents


async def log_ends(bus: Bus) -> list[int]:
    lasts = await asyncio.gather(*(Stream(bus, name).last(subjects) for name, subjects in LOG_STREAMS.items()))
    return [last.position if last else 0 for last in lasts]


async def _read(bus: Bus, stream: str, subjects: str) -> AsyncIterator[Msg]:
    """Yields a stream's messages up to the end that its leader gives. Inktable's own reader drops their times."""
    if (last := await Stream(bus, stream).last(subjects)) is None:
        return
    async with jetstream_of(bus) as jetstream:
        subscription = await jetstream.subscribe(subjects, stream=stream, ordered_consumer=True)
        position = 0
        while position < last.position:
            yield (message := await subscription.next_msg(_MESSAGE_WAIT_S))
            position = message.metadata.sequence.stream
