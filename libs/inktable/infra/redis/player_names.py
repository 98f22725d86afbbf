"""Players' names in Redis, sorted for listing and for search: a projection of the player records.

An entry is a folded name, or the rest of one from any of its words on, then a NUL and the player's id.
"""

import re
from collections.abc import Mapping, Sequence
from typing import cast

from inktable.domain.decks.folding import fold
from inktable.infra.redis.connection import RedisConnection, reaching_redis
from inktable.infra.redis.projection import Projection
from inktable.protocol import limits

# Folding can turn one character into eighteen.
_FOLDED_CHARS = 2 * limits.NAME_CHARS
_LATER_WORD = re.compile(r"(?<=[\W_])[^\W_]|(?<= )\S")
# Names the server's latest epoch that has had this projection.
_LATEST_PREFIX_KEY = "inktable:player-names-prefix"


def search_form(text: str) -> str:
    return " ".join(fold(text).split())[:_FOLDED_CHARS]


def searchable_parts(folded: str) -> set[str]:
    """The name, and the rest of it from each later word on. An erased player's empty name has none."""
    return {folded, *(folded[word.start() :] for word in _LATER_WORD.finditer(folded))} - {""}


def entry(folded: str, player_id: str) -> bytes:
    return f"{folded}\0{player_id}".encode()


def split_entry(data: bytes) -> tuple[str, str]:
    folded, _, player_id = data.decode().rpartition("\0")
    return folded, player_id


class PlayerNames(Projection):
    def __init__(self, redis_connection: RedisConnection) -> None:
        super().__init__(redis_connection, "player-names")
        self._epoch_prefix = redis_connection.prefix
        _, self._by_id, self._names, self._parts = _keys(self._epoch_prefix)

    async def drop_earlier_epoch(self) -> None:
        """Deletes the projection from before a restore, whose names no erasure would reach."""
        with reaching_redis():
            earlier = cast(bytes | None, await self._redis.get(_LATEST_PREFIX_KEY))
            if earlier and earlier != self._epoch_prefix.encode():
                await self._redis.unlink(*_keys(earlier.decode()))
            await self._redis.set(_LATEST_PREFIX_KEY, self._epoch_prefix)

    async def extend(self, start: int, end: int, names: Mapping[str, str]) -> None:
        """Sets names by player id, and advances to `end`. Raises ProjectionConflict unless it is at `start`."""
        new = {player_id: search_form(name) for player_id, name in names.items()}
        async with self._advancing(start, end) as writes:
            found = zip(new, await self.folded(list(new)), strict=True)
            old = {player_id: folded for player_id, folded in found if folded}
            if old:
                writes.zrem(self._names, *(entry(folded, player_id) for player_id, folded in old.items()))
                writes.zrem(self._parts, *_part_entries(old))
            writes.hset(self._by_id, mapping=new)  # type: ignore[arg-type]
            if named := {player_id: folded for player_id, folded in new.items() if folded}:
                writes.zadd(self._names, {entry(folded, player_id): 0 for player_id, folded in named.items()})
                writes.zadd(self._parts, dict.fromkeys(_part_entries(named), 0))

    async def folded(self, player_ids: Sequence[str]) -> list[str]:
        with reaching_redis():
            found = await self._redis.hmget(self._by_id, player_ids) if player_ids else []
        return [(name or b"").decode() for name in cast(list[bytes | None], found)]

    async def page(self, query: str, after: bytes, size: int) -> list[bytes]:
        """Returns the entries after one: the parts that start with a folded query, or without one the whole names."""
        start = query.encode()
        lowest = b"(" + after if after >= start else b"[" + start
        with reaching_redis():
            key = self._parts if query else self._names
            found = await self._redis.zrangebylex(key, lowest, b"(" + start + b"\xff", start=0, num=size)
        return cast(list[bytes], found)


def _keys(epoch_prefix: str) -> list[str]:
    return [f"{epoch_prefix}player-names{end}" for end in ("-position", ":by-id", ":names", ":parts")]


def _part_entries(names: Mapping[str, str]) -> list[bytes]:
    return [entry(part, player_id) for player_id, folded in names.items() for part in searchable_parts(folded)]
