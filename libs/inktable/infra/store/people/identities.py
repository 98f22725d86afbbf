"""Where each tournament identity came from: an index of the tournaments' logs, whichever release wrote them."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress

from inktable.infra.nats.records import Records
from inktable.infra.nats.stream import Conflict, Stream
from inktable.infra.runtime.tasks import in_slices
from inktable.internal.v1.hosts_pb2 import LogEntry
from inktable.internal.v1.revocations_pb2 import IdentityOrigin
from inktable.v1.tournament_log_pb2 import TournamentCommit

_WRITES_AT_ONCE = 32
_CURSOR = "identities-position"


class Identities:
    def __init__(self, records: Records, server: Records, tournaments: Stream) -> None:
        self._records, self._server, self._tournaments = records, server, tournaments
        self._indexing = asyncio.Lock()

    async def get(self, player_id: str) -> IdentityOrigin | None:
        """Returns the identity's origin, as of the last `catch_up`. A guest or a minted player has none."""
        stored = await self._records.get(player_id)
        return None if stored is None else IdentityOrigin.FromString(stored.data)

    async def catch_up(self, epoch: str) -> None:
        """Indexes every commit so far. A backup copies the records after the logs, so a restore starts this again."""
        async with self._indexing:
            cursor = await self._server.get(_CURSOR)
            saved_epoch, _, position = (cursor.data.decode() if cursor else "").partition(" ")
            saved = reached = int(position) if saved_epoch == epoch else 0
            if await self._tournaments.last_position() <= saved:
                return
            try:
                async for stored in self._tournaments.read("tournament.>", saved):
                    origins = _origins_in(stored.subject.rpartition(".")[2], LogEntry.FromString(stored.data))
                    async for some in in_slices(origins, _WRITES_AT_ONCE):
                        await asyncio.gather(*(self._add(*each) for each in some))
                    reached = stored.position
            finally:
                if reached > saved:
                    await self._server.put(_CURSOR, f"{epoch} {reached}".encode())

    async def _add(self, player_id: str, origin: IdentityOrigin) -> None:
        with suppress(Conflict):
            await self._records.put(player_id, origin.SerializeToString(), after=0)


def _origins_in(tournament_id: str, entry: LogEntry) -> Iterator[tuple[str, IdentityOrigin]]:
    for commit in map(TournamentCommit.FromString, entry.commits):
        for player_id, arbiter in identities_made_by(commit):
            yield (
                player_id,
                IdentityOrigin(tournament_id=tournament_id, made_by_id=commit.actor.player_id, arbiter=arbiter),
            )


def identities_made_by(commit: TournamentCommit) -> Iterator[tuple[str, bool]]:
    """Yields the id of each person whom the commit adds, and whether they are an arbiter.

    A platform's user is left out: the tournament did not make them, and holds no token of theirs.
    """
    for event in commit.events:
        if event.HasField("entrant_added") and not event.entrant_added.platform_user:
            yield event.entrant_added.player_id, False
        elif event.HasField("arbiter_set") and not event.arbiter_set.revoked:
            yield event.arbiter_set.player_id, True
