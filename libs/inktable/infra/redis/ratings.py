"""Ratings in Redis: a projection of the results stream.

It holds each rated game by its position. For each kind of game it also holds the leaderboard, and each player's latest
rating and trail, which is their rating after each of their games. A leaderboard lacks the players in its set of
hidden ones, so a page and its ranks cost the same however many are banned.
"""

import hashlib
import struct
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, NamedTuple

from inktable.infra.redis.connection import RedisConnection, reaching_redis
from inktable.infra.redis.projection import Projection, ProjectionConflict
from inktable.organizing.ratings.skill import Skill
from inktable.v1.score_pb2 import Scoreboard

# A packed `Step`: a position, then a `Skill`. Doubles are stored in binary, so that they read back exactly.
_STEP = struct.Struct("<QddII")

# Every script's KEYS: the position, a leaderboard, its latest ratings, its hidden players, and their digest.
_RELIST = """
local function relist(player)
  local latest = redis.call('HGET', KEYS[3], player)
  if not latest or redis.call('SISMEMBER', KEYS[4], player) == 1 then return redis.call('ZREM', KEYS[2], player) end
  -- The score is the negated rating, so that Redis's own order is best first, and then by id.
  local mu, sigma = struct.unpack('<dd', latest, 9)
  redis.call('ZADD', KEYS[2], string.format('%.17g', 3 * sigma - mu), player)
end
"""

# ARGV: the players whose latest ratings have changed.
_RELIST_EACH = _RELIST + "for _, player in ipairs(ARGV) do relist(player) end"

# ARGV: the first and last index, the caller, the digest of the players to hide and, optionally, those players. Returns
# nothing if it needs them.
_PAGE = (
    _RELIST
    + """
if redis.call('GET', KEYS[5]) ~= ARGV[4] then
  if not ARGV[5] then return nil end
  local unwanted = {}
  for _, player in ipairs(redis.call('SMEMBERS', KEYS[4])) do unwanted[player] = true end
  for player in string.gmatch(ARGV[5], '%S+') do
    if not unwanted[player] then redis.call('SADD', KEYS[4], player) relist(player) end
    unwanted[player] = nil
  end
  for player in pairs(unwanted) do redis.call('SREM', KEYS[4], player) relist(player) end
  redis.call('SET', KEYS[5], ARGV[4])
end
local function row(player)
  local score = redis.call('ZSCORE', KEYS[2], player)
  if not score then return {} end
  return {player, redis.call('ZCOUNT', KEYS[2], '-inf', '(' .. score) + 1, redis.call('HGET', KEYS[3], player)}
end
local rows = {}
for i, player in ipairs(redis.call('ZRANGE', KEYS[2], ARGV[1], ARGV[2])) do rows[i] = row(player) end
return {redis.call('GET', KEYS[1]) or 0, rows, row(ARGV[3])}
"""
)


class Rated(NamedTuple):
    """The key of a rating: a kind of game and a player."""

    game: str
    player_id: str


class Step(NamedTuple):
    """A player's skill after the game at a position. A voided game has a step too, which changes nothing."""

    position: int
    skill: Skill


class Row(NamedTuple):
    player_id: str
    rank: int
    skill: Skill


@dataclass
class Changes:
    games: dict[int, Scoreboard] = field(default_factory=dict)
    # Each list replaces the end of that player's trail, from the position of its first step on.
    trails: dict[Rated, list[Step]] = field(default_factory=dict)


class Ratings(Projection):
    def __init__(self, redis_connection: RedisConnection) -> None:
        # The number rises whenever the same results would give other ratings. Replicas of two releases then keep a
        # projection each, and the new one is built from the first result.
        super().__init__(redis_connection, "rating2")
        self._games_key = f"{self._prefix}games"

    @asynccontextmanager
    async def changing(self, start: int, end: int) -> AsyncIterator[Changes]:
        """Yields a `Changes` for the block to fill in, then writes it and advances to `end`.

        Raises ProjectionConflict unless the projection was at `start` for the whole block.
        """
        async with self._advancing(start, end) as writes:
            changes = Changes()
            yield changes
            for position, game in changes.games.items():
                writes.hset(self._games_key, str(position), game.SerializeToString())
            changed: dict[str, list[str]] = {}
            for rated, steps in changes.trails.items():
                trail, latest = self._trail_key(rated), steps[-1]
                if steps[0].position <= start:
                    writes.zremrangebyscore(trail, steps[0].position, "+inf")
                writes.zadd(trail, {_packed(step): step.position for step in steps})
                if latest.skill.games:
                    writes.hset(self._latest_key(rated.game), rated.player_id, _packed(latest))
                else:
                    writes.hdel(self._latest_key(rated.game), rated.player_id)
                changed.setdefault(rated.game, []).append(rated.player_id)
            for kind, player_ids in changed.items():
                keys = self._script_keys(kind)
                writes.eval(_RELIST_EACH, len(keys), *keys, *player_ids)

    async def games(self, positions: Sequence[int]) -> Mapping[int, Scoreboard]:
        with reaching_redis():
            found: list[Any] = await self._redis.hmget(self._games_key, [str(position) for position in positions])
        if None in found:
            raise ProjectionConflict
        return {position: Scoreboard.FromString(data) for position, data in zip(positions, found, strict=True)}

    async def trails(self, players: Sequence[Rated], position: int) -> Mapping[Rated, list[Step]]:
        """Returns each player's last step before a position, and all their steps from that position on."""
        with reaching_redis():
            async with self._redis.pipeline(transaction=False) as reads:
                for rated in players:
                    reads.zrevrangebyscore(self._trail_key(rated), f"({position}", 0, start=0, num=1)
                    reads.zrangebyscore(self._trail_key(rated), position, "+inf")
                found = await reads.execute()
        return {
            rated: [_step(data) for data in before + since]
            for rated, before, since in zip(players, found[::2], found[1::2], strict=True)
        }

    async def skills(self, game: str, player_ids: Sequence[str]) -> dict[str, Skill]:
        """The latest skill of each of these players who has one."""
        with reaching_redis():
            found: list[Any] = await self._redis.hmget(self._latest_key(game), list(player_ids))
        return {player_id: _step(data).skill for player_id, data in zip(player_ids, found, strict=True) if data}

    async def page(
        self, game: str, skip: int, size: int, player_id: str, hidden: frozenset[str]
    ) -> tuple[int, tuple[list[Row], Row | None]]:
        """Atomically reads the projection's position, a page of a leaderboard, and one player's row in it.

        The `hidden` players are left out. They are sent to Redis only if it holds another set.
        """
        keys, (listed, digest) = self._script_keys(game), _listed(hidden)
        read = partial(self._redis.eval, _PAGE, len(keys), *keys, skip, skip + size - 1, player_id, digest)
        with reaching_redis():
            position, rows, own = await read() or await read(listed)
        return int(position), ([_row(*row) for row in rows], _row(*own) if own else None)

    def _trail_key(self, rated: Rated) -> str:
        return f"{self._prefix}trail:{rated.game}:{rated.player_id}"

    def _latest_key(self, game: str) -> str:
        return f"{self._prefix}latest:{game}"

    def _script_keys(self, game: str) -> list[str]:
        board, hidden, digest = (f"{self._prefix}{name}:{game}" for name in ("board", "hidden", "hidden-digest"))
        return [self._position_key, board, self._latest_key(game), hidden, digest]


@lru_cache(maxsize=1)
def _listed(player_ids: frozenset[str]) -> tuple[str, str]:
    """The ids as one text, and its digest."""
    listed = " ".join(sorted(player_ids))
    return listed, hashlib.sha256(listed.encode()).hexdigest()


def _packed(step: Step) -> bytes:
    return _STEP.pack(step.position, *step.skill)


def _step(data: bytes) -> Step:
    position, *skill = _STEP.unpack(data)
    return Step(position, Skill(*skill))


def _row(player_id: bytes, rank: int, latest: bytes) -> Row:
    return Row(player_id.decode(), rank, _step(latest).skill)
