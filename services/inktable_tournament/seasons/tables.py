"""Computes seasons' tables, and keeps each for long enough that its readers cannot fill a core."""

import asyncio
import time
from dataclasses import dataclass, field

from cachetools import LRUCache

from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.store import Store
from inktable.internal.v1.seasons_pb2 import SeasonRecord
from inktable.organizing.seasons.changes import matches_in
from inktable.organizing.seasons.ratings import RatedTournament
from inktable.organizing.seasons.table import Table, table_of
from inktable.v1.player_pb2 import Player
from inktable.v1.season_pb2 import Season
from inktable_tournament.processor import TournamentProcessor

_SEASONS_KEPT = 32
_SHORTEST_KEPT_S, _LONGEST_KEPT_S = 1.0, 60.0
# A table is kept this many times as long as it took to compute.
_KEPT_FACTOR = 20


@dataclass
class Computed:
    season: Season
    table: Table
    # The ids of the arbiters and entrants of all its tournaments.
    people: set[str]
    stale_at: float
    # The exports so far, by format and whether they are of teams.
    files: dict[tuple[str, bool], str | bytes] = field(default_factory=dict)


@dataclass
class _Computation:
    task: asyncio.Task[Computed] = field(init=False)
    # That of the record which it reads. None until it starts, so it will see every change made so far.
    revision: int | None = None
    may_hold_erased_name: bool = False

    def serves(self, revision: int, *, fresh: bool) -> bool:
        if self.task.done() and (self.task.cancelled() or self.task.exception() is not None):
            return False
        if self.revision is None:
            return True
        is_stale = self.task.done() and self.task.result().stale_at < time.monotonic()
        return not (fresh or is_stale or self.may_hold_erased_name or self.revision < revision)


class Tables:
    def __init__(self, store: Store, processor: TournamentProcessor, tasks: Tasks) -> None:
        self._store, self._processor, self._tasks = store, processor, tasks
        self._latest: LRUCache[str, _Computation] = LRUCache(_SEASONS_KEPT)
        self._rated: LRUCache[str, list[RatedTournament]] = LRUCache(_SEASONS_KEPT)
        store.players.on_change.append(self._forget_if_erased)

    def _forget_if_erased(self, player: Player) -> None:
        if not player.name:
            for season_id, computation in list(self._latest.items()):
                if computation.task.done():
                    del self._latest[season_id]
                elif computation.revision is not None:
                    computation.may_hold_erased_name = True

    async def get(self, record: SeasonRecord, *, fresh: bool = False) -> Computed:
        """The result is shared, so callers must not change it. It may be of a later revision than `record`."""
        computation = before = self._latest.get(record.id)
        if computation is None or not computation.serves(record.revision, fresh=fresh):
            computation = self._latest[record.id] = _Computation()
            computation.task = self._tasks.spawn(self._compute_after(before, computation, record))
        return await asyncio.shield(computation.task)

    async def _compute_after(self, before: _Computation | None, own: _Computation, record: SeasonRecord) -> Computed:
        """A large season's first table takes seconds. The next waits for it, and so rates only what has changed."""
        if before is not None:
            await asyncio.wait([before.task])
        own.revision = record.revision
        record = await self._store.seasons.get(record.id)
        own.revision = record.revision
        return await self._compute(record)

    async def _compute(self, record: SeasonRecord) -> Computed:
        started_at, revocations = time.monotonic(), self._store.revocations
        season = Season(id=record.id, settings=record.settings, organizer_tournament_id=record.organizer_tournament_id)
        views = []
        for member in await self._store.seasons.confirmed(record):
            views.append(view := await self._processor.view(await self._processor.load(member.tournament_id)))
            season.game = member.game
            season.tournaments.add(
                id=view.id, title=view.settings.title, status=view.status, created_at_ms=member.created_at_ms
            )
        await revocations.catch_up()
        # A ban that came from an arbiter ends the entrants' links, and says nothing about the entrants.
        banned = set(filter(revocations.own_ban_of, revocations.banned()))
        earlier = self._rated.get(record.id, ())
        table = await asyncio.to_thread(table_of, views, record.settings, matches_in(record), banned, earlier)
        self._rated[record.id] = table.rated
        season.player_count, season.team_count = len(table.players), len(table.teams)
        people = {each.player_id for view in views for each in view.entrants}
        people |= {each.player_id for view in views for each in view.arbiters}
        kept_s = max(_SHORTEST_KEPT_S, _KEPT_FACTOR * (time.monotonic() - started_at))
        return Computed(season, table, people, time.monotonic() + min(kept_s, _LONGEST_KEPT_S))
