"""What a platform said about each game that it created. It is kept beside the log, and for as long as the result."""

from collections.abc import Mapping

from inktable.infra.nats.records import Records
from inktable.internal.v1 import platform_pb2


class GameMetadata:
    def __init__(self, records: Records) -> None:
        self._records = records

    async def claim(self, game_id: str, metadata: Mapping[str, str]) -> bool:
        """Stores a game's metadata unless it has some, and returns whether it now has exactly this.

        Empty metadata is stored too, so that of two different requests for one game only one can go on.
        """
        stored = await self._records.claim(game_id, platform_pb2.GameMetadata(entries=metadata).SerializeToString())
        return _entries_in(stored or b"") == dict(metadata)

    async def get(self, game_id: str) -> dict[str, str]:
        stored = await self._records.get(game_id)
        return {} if stored is None else _entries_in(stored.data)

    async def forget_if_empty(self, game_id: str) -> None:
        if (stored := await self._records.get(game_id)) is not None and not stored.data:
            await self._records.delete_at(stored.position)


def _entries_in(data: bytes) -> dict[str, str]:
    return dict(sorted(platform_pb2.GameMetadata.FromString(data).entries.items()))
