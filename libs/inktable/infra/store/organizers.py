"""Which player created each tournament organizer identity, so that a ban or an erasure reaches both."""

from inktable.infra.nats.records import Records


class Organizers:
    def __init__(self, records: Records) -> None:
        self._records = records

    async def add(self, creator_id: str, organizer_id: str) -> None:
        await self._records.put(f"{creator_id}.{organizer_id}")

    async def made_from(self, player_id: str) -> list[str]:
        """Returns the organizers created by this player, transitively: an organizer can create a tournament too."""
        found = [player_id]
        for creator_id in found:
            found += [key.partition(".")[2] for key in await self._records.keys(f"{creator_id}.*")]
        return found[1:]
