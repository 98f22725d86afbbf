"""The whole server's live figures."""

import asyncio
import math
import time
from collections.abc import Callable

from inktable.infra.nats import subjects
from inktable.infra.store.store import Store
from inktable.v1.platform_pb2 import GetStatsRequest, GetStatsResponse
from inktable.v1.player_pb2 import Actor

_KEPT_S = 2.0
# Counting takes NATS longer the more there is to count, so a large count of players is kept longer.
_PLAYERS_KEPT_S_EACH = 1 / 2_000
# The other gateways are taken to have all answered after a silence this long.
_ANSWERS_WAIT_S = 0.2


class Stats:
    def __init__(self, store: Store, max_live_games: int, count_connections: Callable[[], int]) -> None:
        self._store, self._max_live_games, self._count_connections = store, max_live_games, count_connections
        self._latest = GetStatsResponse()
        self._counted_at = self._players_counted_at = -math.inf
        self._counting = asyncio.Lock()

    async def answer_other_gateways(self) -> None:
        bus = self._store.bus
        await bus.serve(
            subjects.CONNECTION_COUNTS, lambda reply_to, _: bus.post(reply_to, b"%d" % self._count_connections())
        )

    async def get_stats(self, caller: Actor, request: GetStatsRequest) -> GetStatsResponse:
        async with self._counting:
            if time.monotonic() - self._counted_at > _KEPT_S:
                self._latest, self._counted_at = await self._count(), time.monotonic()
        return self._latest

    async def _count(self) -> GetStatsResponse:
        store, players = self._store, self._latest.players
        if time.monotonic() - self._players_counted_at > players * _PLAYERS_KEPT_S_EACH:
            players, self._players_counted_at = await self._count_players(), time.monotonic()
        connections, limit = await self._connections_by_gateway(), store.quota.limit_bytes
        return GetStatsResponse(
            live_games=await store.games.active_index.count(),
            open_rooms=await store.rooms.active_index.count(),
            open_tournaments=await store.tournaments.active_index.count(),
            connections=sum(connections),
            gateways=len(connections),
            players=players,
            stored_bytes=store.quota.used_bytes,
            store_limit_bytes=0 if limit == math.inf else int(limit),
            max_live_games=self._max_live_games,
        )

    async def _count_players(self) -> int:
        """An API key's name is kept in a player's record too."""
        keys = await self._store.players.get_all(key.id for key in await self._store.api_keys.all())
        return await self._store.records("player").count() - sum(bool(each.name) for each in keys)

    async def _connections_by_gateway(self) -> list[int]:
        """A gateway does not receive its own messages, so it adds its own count."""
        counts = [self._count_connections()]
        with self._store.bus.inbox() as inbox:
            self._store.bus.post(subjects.CONNECTION_COUNTS, b"", reply=inbox.subject)
            # NATS itself answers, with no data, if there is no other gateway.
            while (answer := await inbox.next(_ANSWERS_WAIT_S)) is not None and answer.data:
                counts.append(int(answer.data))
        return counts
