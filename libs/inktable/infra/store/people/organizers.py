"""Which player created each tournament organizer identity, so that a moderator's act reaches both."""

from inktable.infra.nats.records import Records


class Organizers:
    def __init__(self, records: Records) -> None:
        self._records = records

    async def add(self, creator_id: str, organizer_id: str) -> None:
        await self._records.put(f"{creator_id}.{organizer_id}")

    async def by_creator(self) -> dict[str, list[str]]:
        """Returns every organizer's id, by its creator's. One listing is cheaper than one for each of many entrants."""
        found: dict[str, list[str]] = {}
        for key in await self._records.keys("*.*"):
            creator_id, _, organizer_id = key.partition(".")
            found.setdefault(creator_id, []).append(organizer_id)
        return found

    async def made_from(self, player_id: str) -> list[str]:
        """Returns the organizers created by this player, transitively: an organizer can create a tournament too."""
        found = [player_id]
        for creator_id in found:
            found += [key.partition(".")[2] for key in await self._records.keys(f"{creator_id}.*")]
        return found[1:]
