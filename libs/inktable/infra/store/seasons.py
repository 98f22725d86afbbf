"""Seasons' records, and which season each tournament is in."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from inktable.infra.nats.records import Records
from inktable.infra.nats.stream import Conflict
from inktable.internal.v1.seasons_pb2 import SeasonRecord
from inktable.protocol.fields import is_id
from inktable.protocol.refusal import Refusal


class Seasons:
    """A tournament is in a season only while the season lists it and its own pointer names the season.

    So a crash between the two writes leaves it in none, and of two seasons that add it at once only one gets it.
    """

    def __init__(self, records: Records, pointers: Records) -> None:
        self._records, self._pointers = records, pointers

    async def create(self, record: SeasonRecord) -> None:
        await self._records.claim(record.id, record.SerializeToString())

    async def get(self, season_id: str, *, or_deleted: bool = False) -> SeasonRecord:
        """Returns the record as it is stored. `confirmed` says which of its members count."""
        return (await self._read(season_id, or_deleted))[1]

    async def confirmed(self, record: SeasonRecord) -> list[SeasonRecord.Member]:
        named = await asyncio.gather(*(self._pointer(each.tournament_id) for each in record.members))
        return [member for member, (_, season_id) in zip(record.members, named, strict=True) if season_id == record.id]

    async def of(self, tournament_id: str) -> SeasonRecord | None:
        return await self._listing(tournament_id, (await self._pointer(tournament_id))[1])

    async def change(self, season_id: str, change: Callable[[SeasonRecord], None]) -> None:
        """Applies a change to the stored record, again after any conflict."""
        while True:
            position, record = await self._read(season_id)
            change(record)
            record.revision += 1
            with suppress(Conflict):
                await self._records.put(season_id, record.SerializeToString(), after=position)
                return

    async def delete(self, record: SeasonRecord) -> None:
        """Its tournaments' pointers stay. They count for nothing, since the season no longer lists them."""
        remains = SeasonRecord(id=record.id, organizer_player_id=record.organizer_player_id, deleted=True)
        await self._records.put(record.id, remains.SerializeToString())

    async def point(self, tournament_id: str, season_id: str) -> bool:
        """Names a season that lists the tournament. Returns False if the tournament is in another."""
        while True:
            position, named = await self._pointer(tournament_id)
            if named == season_id or await self._listing(tournament_id, named) is not None:
                return named == season_id
            with suppress(Conflict):
                await self._pointers.put(tournament_id, season_id.encode(), after=position)
                return True

    async def _listing(self, tournament_id: str, season_id: str) -> SeasonRecord | None:
        record = await self.get(season_id, or_deleted=True) if season_id else SeasonRecord()
        return record if any(each.tournament_id == tournament_id for each in record.members) else None

    async def _read(self, season_id: str, or_deleted: bool = False) -> tuple[int, SeasonRecord]:
        if is_id(season_id) and (stored := await self._records.get(season_id)) is not None:
            record = SeasonRecord.FromString(stored.data)
            if or_deleted or not record.deleted:
                return stored.position, record
        raise Refusal("SEASON_NOT_FOUND", "There is no such season.")

    async def _pointer(self, tournament_id: str) -> tuple[int, str]:
        stored = await self._pointers.get(tournament_id) if is_id(tournament_id) else None
        return (0, "") if stored is None else (stored.position, stored.data.decode())
