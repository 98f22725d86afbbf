"""Requests to erase players. Each is recorded first, and finished by whichever replica finds it unfinished."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from inktable.infra.nats.records import Records
from inktable.infra.nats.stream import Conflict
from inktable.infra.runtime.clock import now_ms
from inktable.internal.v1.erasures_pb2 import Erasure
from inktable.protocol.refusal import Refusal

# A replica that shows no progress for this long is presumed dead. If it is alive, the work is merely done twice.
_STALLED_AFTER_MS = 10_000
_TURN_POLL_S = 0.1


class Erasures:
    def __init__(self, records: Records, turns: Records, seats: Records) -> None:
        self._records, self._turns = records, turns
        # Has the key "<game id>.<seat>" for each seat whose first holder's ink is erased, and
        # "<game id>.<player id>" for each later holder whose ink is.
        self.seats = seats
        self._unfinished: set[str] = set()
        self._position = 0

    async def get(self, player_id: str) -> Erasure | None:
        stored = await self._records.get(player_id)
        return None if stored is None else Erasure.FromString(stored.data)

    async def ask(self, erasure: Erasure) -> None:
        """Records a request to erase a player, unless it repeats their latest one or another is still unfinished."""
        stored = await self._records.get(erasure.player_id)
        latest = stored and Erasure.FromString(stored.data)
        if latest is None or (latest.done and (latest.actor, latest.request_id) != (erasure.actor, erasure.request_id)):
            with suppress(Conflict):
                await self._save(erasure, stored.position if stored else 0)

    async def unfinished(self) -> list[str]:
        """Returns the ids of the players whose erasure is unfinished."""
        async for position, erasure in self.read(self._position):
            self._position = position
            (self._unfinished.discard if erasure.done else self._unfinished.add)(erasure.player_id)
        return sorted(self._unfinished)

    async def read(self, after: int) -> AsyncIterator[tuple[int, Erasure]]:
        """Yields the erasures that changed after a position, each with its own."""
        async for stored in self._records.read(after):
            yield stored.position, Erasure.FromString(stored.data)

    async def take(self, player_id: str) -> tuple[Erasure, int] | None:
        """Claims an erasure, and returns it with its position.

        None if it is done or another replica is working on it.
        """
        if (stored := await self._records.get(player_id)) is not None:
            erasure = Erasure.FromString(stored.data)
            if not erasure.done and erasure.touched_at_ms < now_ms() - _STALLED_AFTER_MS:
                with suppress(Conflict):
                    return erasure, await self.touch(erasure, stored.position)
        return None

    async def touch(self, erasure: Erasure, position: int) -> int:
        """Records progress, and returns the new position. Raises `Conflict` if another replica has taken over."""
        erasure.touched_at_ms = now_ms()
        return await self._save(erasure, position)

    @asynccontextmanager
    async def lock(self, game_id: str) -> AsyncIterator[None]:
        """Holds a lock on a game's ink, so that erasures in it run one at a time. A stalled holder loses the lock."""
        position = 0
        while not position:
            stored = await self._turns.get(game_id)
            if stored and int(stored.data) > now_ms() - _STALLED_AFTER_MS:
                await asyncio.sleep(_TURN_POLL_S)
                continue
            with suppress(Conflict):
                position = await self._turns.put(game_id, b"%d" % now_ms(), after=stored.position if stored else 0)
        try:
            yield
        finally:
            with suppress(Conflict, Refusal):  # A lock that cannot be released runs out.
                await self._turns.put(game_id, b"0", after=position)

    async def forget_game(self, game_id: str) -> None:
        if await self._turns.get(game_id):
            await self.seats.delete(f"{game_id}.*")
            await self._turns.delete(game_id)

    async def _save(self, erasure: Erasure, after: int) -> int:
        return await self._records.put(erasure.player_id, erasure.SerializeToString(), after=after)
