"""Keeps the store from filling, by refusing the writes that matter least first.

NATS must never reach its own limit or fill its disk: a cluster then elects nobody, so nothing can even be deleted.
Records, results, the audit trail, the feed and the queue of ended logs are never refused here. They are small, and
expiry, bans and the end of a game need them.
"""

import asyncio
import math
import time
from collections import deque
from collections.abc import Collection, Mapping
from contextlib import suppress
from enum import IntEnum
from functools import partial

import structlog
from google.protobuf.message import Message

from inktable.infra.nats import space
from inktable.infra.nats.bus import Bus
from inktable.infra.nats.stream import Stream, storage_full
from inktable.infra.rpc.handlers import Handler
from inktable.protocol.refusal import Refusal
from inktable.v1.player_pb2 import Actor

log = structlog.get_logger()

MEASURE_EVERY_S = 2.0

# The SDKs report a wait this long to their caller, and do not sit through it.
_NEWCOMERS_WAIT_MS = 30_000
_FAILURES_EVERY_S = 3.5
# A cluster logs a warning for most steps of the search for its limit, so the search is repeated soon only after a
# start, or while space is short.
_LIMIT_EVERY_S = 600.0
_UNSETTLED_LIMIT_EVERY_S = 30.0
# What a cluster says is left can be as old as this many measurements.
_STALE_MEASUREMENTS = 20
# Other programs can fill a disk while the store is still tiny. So the shares are of at least this much, which makes the
# last one hold the two 8 MB blocks that NATS may be rewriting.
_LEAST_DISK_BYTES = 320 * 1024 * 1024


class Level(IntEnum):
    """What is refused. Each level's value is the percentage of the limit at which it starts."""

    OPEN = 0
    NO_NEW_GAMES = 80
    NO_INK = 90
    FULL = 95


def disk_level(disk: space.Disk, used_bytes: int) -> Level:
    whole = max(used_bytes + disk.free_bytes, min(disk.total_bytes, _LEAST_DISK_BYTES))
    return _level(whole - disk.free_bytes, whole)


def _level(used_bytes: float, limit_bytes: float) -> Level:
    return max(level for level in Level if used_bytes / limit_bytes * 100 >= level)


class Quota:
    def __init__(self, bus: Bus, server_limit: int | None) -> None:
        # Those of the services that share this quota. All of them are told when the store is full.
        self.buses = [bus]
        self._server_limit = server_limit
        self.level = Level.OPEN
        # What one copy of the data takes.
        self.used_bytes = 0
        self._nats_limit = math.inf
        self._disk: space.Disk | None = None
        self._sizes: dict[str, int] = {}
        self._recent_use: deque[int] = deque(maxlen=_STALE_MEASUREMENTS)
        # Why a stream takes no more writes, if one does not.
        self._failure: str | None = None
        self._limit_read_at = self._failures_read_at = -math.inf

    @property
    def bus(self) -> Bus:
        return self.buses[0]

    @property
    def limit_bytes(self) -> float:
        """What one copy of the data could take. Infinite if that is not known."""
        return min(self._nats_limit, self.used_bytes + self._disk.free_bytes if self._disk else math.inf)

    def share_with(self, bus: Bus) -> None:
        self.buses.append(bus)
        self._report_health()

    def is_full(self) -> bool:
        """Whether the store is full while NATS is connected, so that reads and deletes may still work."""
        return self.level is Level.FULL and self.bus.is_connected

    def check(self, refused_from: Level) -> None:
        """Raises STORAGE_FULL at that level or above."""
        if self.level >= refused_from:
            if refused_from is not Level.NO_NEW_GAMES:
                raise storage_full()
            message = "The server is short of storage, and keeps what is left for the games in progress."
            raise Refusal("STORAGE_FULL", message, retry_after_ms=_NEWCOMERS_WAIT_MS)

    def admitting(
        self, handlers: Mapping[type[Message], Handler], growth: Collection[type[Message]]
    ) -> dict[type[Message], Handler]:
        """Returns the handlers, of which those for `growth` refuse whenever new games are refused."""
        return {**handlers, **{kind: partial(self._admit, handlers[kind]) for kind in growth}}

    async def measure(self) -> None:
        """Sets the level. While NATS does not answer, the latest figures stand."""
        with suppress(Refusal):
            await self._read_figures()
        self._set_level()

    async def _read_figures(self) -> None:
        sizes = await space.stream_sizes(self.bus)
        self._sizes = {name: self._sizes.get(name, 0) if size is None else size for name, size in sizes.items()}
        self.used_bytes = sum(self._sizes.values())
        self._recent_use.append(self.used_bytes)
        now = time.monotonic()
        if self._failure or now - self._failures_read_at >= _FAILURES_EVERY_S:
            self._failure, self._failures_read_at = await write_failure(self.bus, self._sizes), now
        if self._failure:
            self.bus.post(space.FAILURE_SUBJECT, b"")
        if self._disk is not None:
            self._disk = await space.launchers_disk(self.bus) or self._disk
        is_settled = self.level is Level.OPEN and len(self._recent_use) == _STALE_MEASUREMENTS
        if now - self._limit_read_at >= (_LIMIT_EVERY_S if is_settled else _UNSETTLED_LIMIT_EVERY_S):
            self._nats_limit, self._limit_read_at = await self._read_limit(), now

    async def _admit(self, handler: Handler, caller: Actor, request: Message) -> Message:
        self.check(Level.NO_NEW_GAMES)
        return await handler(caller, request)

    async def _read_limit(self) -> float:
        limit = min(await space.account_limit(self.bus), self._server_limit or math.inf)
        self._disk = self._disk or await space.launchers_disk(self.bus)
        if limit == math.inf and self._disk is None:
            limit = await space.find_server_limit(self.bus, self._recent_use, self._nats_limit)
            if limit == math.inf:
                log.warning("NATS's storage limit is unknown, so nothing guards it; set INKTABLE_NATS_MAX_STORE")
        return limit

    def _set_level(self) -> None:
        level = Level.FULL if self._failure else _level(self.used_bytes, self._nats_limit)
        if self._disk is not None:
            level = max(level, disk_level(self._disk, self.used_bytes))
        if level != self.level:
            write = log.warning if level > self.level else log.info
            write("storage level changed", storage_level=level.name, used_bytes=self.used_bytes)
        self.level = level
        self._report_health()

    def _report_health(self) -> None:
        for bus in self.buses:
            if self.level is Level.FULL:
                bus.health.report("storage", self._failure or "the store is full")
            else:
                bus.health.clear("storage")


async def write_failure(bus: Bus, streams: Collection[str]) -> str | None:
    """Returns the cause, if one of Inktable's streams among these has failed."""
    own = [Stream(bus, name) for name in streams if "inktable_" in name.lower()]
    return next(filter(None, await asyncio.gather(*(stream.write_failure() for stream in own))), None)
