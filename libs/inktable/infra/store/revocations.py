"""Which tokens no longer work, and who is banned. Each gateway holds the whole list, so a check costs no read."""

from collections.abc import Callable
from contextlib import suppress

from inktable.infra.nats.records import Records
from inktable.infra.nats.stream import Conflict, Stored
from inktable.v1.player_pb2 import Revocation

_NONE = 0, Revocation()


class Revocations:
    def __init__(self, records: Records) -> None:
        self._records = records
        # Each player's revocation, with its record's position.
        self._known: dict[str, tuple[int, Revocation]] = {}
        self._position = 0

    async def add(self, revocation: Revocation) -> None:
        """Revokes a player's older tokens. The generation only rises, so a late repeat never undoes a newer one."""
        await self._change(revocation.player_id, revocation.generation, None)

    async def set_banned(self, player_id: str, banned: bool) -> None:
        await self._change(player_id, 0, banned)

    async def get(self, player_id: str) -> Revocation:
        """Reads a player's revocation from JetStream, bypassing the copy in memory."""
        return _revocation_in(await self._records.get(player_id), player_id)

    def known(self, player_id: str) -> Revocation:
        """Returns the copy in memory, which is as of the last `catch_up`, or nearly current while `follow` runs."""
        return self._known.get(player_id, _NONE)[1]

    async def catch_up(self) -> None:
        async for stored in self._records.read(self._position):
            self._remember(stored)

    async def follow(self, on_revoked: Callable[[str], None]) -> None:
        async def handle(stored: Stored) -> None:
            on_revoked(self._remember(stored))

        await self._records.follow("revocations", self._position, handle)

    async def _change(self, player_id: str, generation: int, banned: bool | None) -> None:
        while True:
            stored = await self._records.get(player_id)
            old = _revocation_in(stored, player_id)
            new = Revocation(player_id=player_id, generation=max(generation, old.generation))
            new.banned = old.banned if banned is None else banned
            with suppress(Conflict):
                if new != old:
                    await self._records.put(player_id, new.SerializeToString(), after=stored.position if stored else 0)
                return

    def _remember(self, stored: Stored) -> str:
        revocation = Revocation.FromString(stored.data)
        if stored.position > self._known.get(revocation.player_id, _NONE)[0]:
            self._known[revocation.player_id] = stored.position, revocation
        self._position = max(self._position, stored.position)
        return revocation.player_id


def _revocation_in(stored: Stored | None, player_id: str) -> Revocation:
    return Revocation(player_id=player_id) if stored is None else Revocation.FromString(stored.data)
