"""The names of a tournament's teams, for replays and archives.

A game's log holds no names. These are read from the tournament's log, which has them as the blocklist masked them, and
so they follow a rename.
"""

import asyncio
from contextlib import aclosing
from dataclasses import dataclass, field

from cachetools import LRUCache

from inktable.formats.archives.frames import TimeSlice
from inktable.infra.store.store import Store
from inktable.v1.table_pb2 import Table
from inktable.v1.tournament_log_pb2 import TournamentCommit, TournamentEvent

_TOURNAMENTS_KEPT = 32


@dataclass
class _Teams:
    """Who played where, as of a version. Folding the whole state would cost this service's games far more time."""

    version: int = 0
    names: dict[int, str] = field(default_factory=dict)
    tables_by_round: dict[int, list[list[int]]] = field(default_factory=dict)
    sides_by_game: dict[str, list[int]] = field(default_factory=dict)
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    def apply(self, event: TournamentEvent) -> None:
        match kind := event.WhichOneof("kind"):
            case "competitor_added" | "competitor_changed":
                competitor = getattr(event, kind)
                self.names[competitor.number] = competitor.name
            case "round_set":
                played = event.round_set
                self.tables_by_round[played.number] = [list(table.competitors) for table in played.tables]
            case "game_added":
                at = event.game_added.at
                self.sides_by_game[event.game_added.game.game_id] = self.tables_by_round[at.round][at.table - 1]


class TeamNames:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._known: LRUCache[str, _Teams] = LRUCache(_TOURNAMENTS_KEPT)

    async def of(self, game_id: str, table: Table) -> list[str]:
        """Returns the names by side, or nothing unless a tournament's teams play the game."""
        if not (table.tournament_id and table.sides[0].pawn):
            return []
        teams, time_slice = self._known.setdefault(table.tournament_id, _Teams()), TimeSlice()
        async with teams.lock, aclosing(self._store.tournaments.read(table.tournament_id, teams.version)) as commits:
            async for _, data in commits:
                commit = TournamentCommit.FromString(data)
                for event in commit.events:
                    teams.apply(event)
                teams.version = commit.version
                await time_slice.yield_if_spent()
        return [teams.names[competitor] for competitor in teams.sides_by_game.get(game_id, ())]
