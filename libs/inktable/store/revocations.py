"""Which tokens no longer work. Each gateway holds the whole list, so checking a token costs no read."""

from collections.abc import Callable
from contextlib import suppress

from inktable.store.records import Records
from inktable.store.stream import Conflict, Stored
from inktable.v1.player_pb2 import Revocation


class Revocations:
    def __init__(self, records: Records) -> None:
        self._records = records
        self._oldest: dict[str, int] = {}
        self._position = 0

    async def add(self, revocation: Revocation) -> None:
        """A late repeat never undoes a newer one."""
        while True:
            stored = await self._records.get(revocation.player_id)
            if stored and Revocation.FromString(stored.data).generation >= revocation.generation:
                return
            with suppress(Conflict):
                await self._records.put(
                    revocation.player_id, revocation.SerializeToString(), after=stored.position if stored else 0
                )

    def oldest_generation(self, player_id: str) -> int:
        """As of the last `catch_up`, or while `follow` runs, of a moment ago."""
        return self._oldest.get(player_id, 0)

    async def catch_up(self) -> None:
        async for stored in self._records.read(self._position):
            self._note(stored)

    async def follow(self, on_revoked: Callable[[str], None]) -> None:
        async for stored in self._records.follow(self._position):
            on_revoked(self._note(stored))

    def _note(self, stored: Stored) -> str:
        revocation = Revocation.FromString(stored.data)
        self._oldest[revocation.player_id] = max(revocation.generation, self.oldest_generation(revocation.player_id))
        self._position = max(self._position, stored.position)
        return revocation.player_id
