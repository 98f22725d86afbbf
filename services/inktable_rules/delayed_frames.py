"""Gives gateways the moment that a delayed broadcast has reached in a game."""

import asyncio
from contextlib import aclosing
from dataclasses import dataclass, field

from cachetools import TTLCache

from inktable.formats.archives.delay import DelayLine
from inktable.formats.archives.frames import TimeSlice
from inktable.infra.runtime.clock import now_ms
from inktable.infra.store.store import Store
from inktable.internal.v1.broadcasts_pb2 import ReadDelayedFrameRequest, ReadDelayedFrameResponse
from inktable.v1.game_log_pb2 import GameCommit
from inktable.v1.player_pb2 import Actor
from inktable_rules.masking import Masking

_MOST_KEPT = 512
_KEPT_UNUSED_S = 60


@dataclass
class _Followed:
    line: DelayLine
    # The next read of the log starts after this position.
    position: int = 0
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class DelayedFrames:
    """Keeps its place in each watched game, so that a commit is read and applied once."""

    def __init__(self, store: Store, masking: Masking) -> None:
        self._store, self._masking = store, masking
        self._followed: TTLCache[tuple[str, int], _Followed] = TTLCache(_MOST_KEPT, _KEPT_UNUSED_S)

    async def read_delayed_frame(self, caller: Actor, request: ReadDelayedFrameRequest) -> ReadDelayedFrameResponse:
        key = request.game_id, request.not_before_ms
        followed = self._followed[key] = self._followed.get(key) or _Followed(DelayLine(*key))
        line, time_slice = followed.line, TimeSlice()
        async with followed.lock:
            async with aclosing(self._store.games.read(request.game_id, line.version, followed.position)) as stored:
                async for position, data in stored:
                    line.add(GameCommit.FromString(data))
                    # A message can hold several commits, and this read may be cut off between two of them.
                    followed.position = position - 1
                    await time_slice.yield_if_spent()
            now = now_ms()
            while line.step(now):
                await time_slice.yield_if_spent()
            frame = line.frame(now)
        if frame is not None:
            await self._masking.apply_in_slices(frame, await self._store.takedowns.get(request.game_id), time_slice)
        return ReadDelayedFrameResponse(frame=frame)
