"""Checks a backup that has just been written, by reading it back and comparing it with the server."""

import asyncio
from collections.abc import Iterator
from pathlib import Path

from inktable.infra.nats.bus import Bus
from inktable.infra.nats.stream import Stream
from inktable.infra.runtime.errors import StartupError
from inktable.infra.store.backup.api import patiently
from inktable.infra.store.backup.file import StreamState, open_backup
from inktable.infra.store.backup.messages import Message, decoded
from inktable.internal.v1.hosts_pb2 import LogEntry

# About this many of each stream's messages are compared with the server's.
_SAMPLES = 100
_MESSAGES_PER_TURN = 1000
_LOG_KINDS = ("game", "room", "tournament")


class _Wrong(Exception):
    pass


async def check_backup(bus: Bus, path: Path) -> None:
    """Raises StartupError unless the file is whole, agrees with the server, and has every open log in its index."""
    logs = _OpenLogs()
    with open_backup(path) as (manifest, archive):
        try:
            for name, info in manifest.streams.items():
                with archive.open(manifest.member_for(name)) as member:
                    await _check_stream(Stream(bus, name), info.state, decoded(member), logs)
            await logs.check_index(Stream(bus, "INKTABLE_RECORD"))
        except (_Wrong, ValueError) as error:
            raise StartupError(f"the backup failed its check, and was not kept: {error}") from None


async def _check_stream(stream: Stream, state: StreamState, messages: Iterator[Message], logs: "_OpenLogs") -> None:
    count, previous, sample_every = 0, 0, state.messages // _SAMPLES + 1
    for count, message in enumerate(messages, start=1):
        logs.read(stream, message)
        if count % sample_every == 0:
            await _compare(stream, previous, message)
        elif count % _MESSAGES_PER_TURN == 0:
            await asyncio.sleep(0)
        previous = message.position
    if count != state.messages:
        raise _Wrong(f"it has {count} messages of {stream.name}, and NATS had {state.messages}")
    following = await patiently(stream.next, ">", previous)
    if previous > state.last_seq or (following and following.position <= state.last_seq):
        raise _Wrong(f"it does not end {stream.name} where NATS did")


async def _compare(stream: Stream, previous: int, message: Message) -> None:
    """Compares a message, and the gap before it, with the server's. The server may have deleted it since."""
    stored = await patiently(stream.next, ">", previous)
    if stored is None or stored.position > message.position:
        return
    if (stored.subject, stored.position, stored.data) != (message.subject, message.position, message.data):
        raise _Wrong(f"it differs from NATS in {stream.name}, after position {previous}")


class _OpenLogs:
    """The logs that have begun and not ended. Each must be in the active index, or no restored server would run it."""

    def __init__(self) -> None:
        # By its subject in the index, each open log's stream, subject and last position.
        self._open: dict[str, tuple[Stream, str, int]] = {}
        self._indexed: set[str] = set()

    def read(self, stream: Stream, message: Message) -> None:
        kind, _, rest = message.subject.partition(".")
        if kind == "record" and rest.startswith("live-"):
            self._indexed.add(message.subject)
        elif kind in _LOG_KINDS:
            entry, key = LogEntry.FromString(message.data), f"record.live-{kind}.{rest.partition('.')[2]}"
            if entry.watch.ended:
                self._open.pop(key, None)
            elif key in self._open or entry.version == len(entry.commits):
                self._open[key] = stream, message.subject, message.position

    async def check_index(self, records: Stream) -> None:
        for key in self._open.keys() - self._indexed:
            stream, subject, position = self._open[key]
            # A server that has lost the entry itself must still be able to back up.
            last = await patiently(stream.last, subject)
            if await patiently(records.last, key) or (last and last.position != position):
                raise _Wrong(f"the open log {subject} is not in its active index")
