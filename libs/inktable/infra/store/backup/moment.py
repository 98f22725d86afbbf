"""Finds a moment at which the copies of all streams are the server's data. It needs no clock and blocks no writer.

No stream can be asked what it held in the past, and no two can be asked at the same instant. So each try asks for every
stream's state, and checks afterwards that the answers belong together and that the copies match them.
"""

import asyncio
import itertools
import time
from collections.abc import Sequence
from contextlib import suppress

from inktable.infra.nats.bus import Bus
from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.backup.api import all_of, stream_info
from inktable.infra.store.backup.copies import StreamCopy
from inktable.infra.store.backup.file import StreamState
from inktable.protocol.refusal import Refusal

_WAIT_S = 120.0
# The first tries all look for a lull. After them, only one in so many does.
_TRIES_FOR_A_LULL = 20
_PAUSE_S = 0.25

_RECORDS = "INKTABLE_RECORD"
_AUDIT = "INKTABLE_AUDIT"
_FEED = "INKTABLE_FEED"
_GAMES = "INKTABLE_GAME_"
# The starts of these streams' names, since there can be several for ink.
_BESIDE_LOGS = ("INKTABLE_INK", "INKTABLE_CHAT", "INKTABLE_UPLOAD")


async def find_moment(bus: Bus, copies: Sequence[StreamCopy]) -> None:
    """Returns with every copy held at the moment."""
    give_up_at = time.monotonic() + _WAIT_S + await _catch_up(copies)
    for tries in itertools.count():
        if time.monotonic() > give_up_at:
            raise StartupError(f"the data did not stand still for a moment in {_WAIT_S:g} s; try again")
        observe = _in_a_lull if tries < _TRIES_FOR_A_LULL or tries % _TRIES_FOR_A_LULL == 0 else _effects_first
        try:
            belong_together = await observe(bus, copies)
            if all(await all_of(*(copy.matches() for copy in copies))) and belong_together:
                return
        except Refusal:
            await asyncio.sleep(_PAUSE_S)
        for copy in copies:
            copy.release()
        if astray := [copy for copy in copies if copy.is_astray]:
            for copy in astray:
                copy.start()
            give_up_at += await _catch_up(copies)
        await all_of(*(copy.catch_up() for copy in copies))


async def _catch_up(copies: Sequence[StreamCopy]) -> float:
    """Waits for the bulk of the copying, and returns the seconds that it took."""

    async def apply_deletions() -> None:
        while True:
            await asyncio.sleep(_PAUSE_S)
            with suppress(Refusal):
                await all_of(*(copy.deletions.apply(only_old=True) for copy in copies))

    started_at = time.monotonic()
    async with Tasks() as tasks:
        tasks.spawn(apply_deletions())
        await all_of(*(copy.catch_up() for copy in copies))
    return time.monotonic() - started_at


async def _in_a_lull(bus: Bus, copies: Sequence[StreamCopy]) -> bool:
    """Observes all streams. If no more than one changed meanwhile, that one's observation is the moment."""
    before = await _states(bus, copies)
    await _observe(copies)
    return sum(old != new for old, new in zip(before, await _states(bus, copies), strict=True)) <= 1


async def _effects_first(bus: Bus, copies: Sequence[StreamCopy]) -> bool:
    """Observes a server that has no lull, in an order in which nothing is seen without what caused it.

    Ink, chat and uploads follow from the logs, and a log from records such as its entry in the active index. Whatever
    leads the other way, or from one game to another, passes through the remaining streams, which must stand still. The
    exception is an erasure or expiry, which records its progress directly. The audit trail goes last, so that an act
    which is seen has either its pending record or its entry. The feed goes first, since it follows from all the logs.
    """
    records = [copy for copy in copies if copy.name == _RECORDS]
    games = [copy for copy in copies if copy.name.startswith(_GAMES)]
    beside = [copy for copy in copies if copy.name.startswith(_BESIDE_LOGS)]
    audit = [copy for copy in copies if copy.name == _AUDIT]
    feed = [copy for copy in copies if copy.name == _FEED]
    between = [copy for copy in copies if copy not in (*records, *games, *beside, *audit, *feed)]
    records_before = await _states(bus, records)
    for group in (feed, between, beside, games, records, audit):
        await _observe(group)
    if await _states(bus, between) != [copy.info.state for copy in between]:
        return False
    return records_before == [records[0].info.state] or not any(copy.deletions for copy in (*beside, *games))


async def _observe(copies: Sequence[StreamCopy]) -> None:
    await all_of(*(copy.observe() for copy in copies))


async def _states(bus: Bus, copies: Sequence[StreamCopy]) -> list[StreamState]:
    return [info.state for info in await all_of(*(stream_info(bus, copy.name) for copy in copies))]
