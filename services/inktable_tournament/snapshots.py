"""Gives gateways a tournament with every entrant's table, from which they push changes and answer polls."""

import asyncio
from collections.abc import Awaitable, Callable

from cachetools import TTLCache

from inktable.internal.v1.tournaments_pb2 import ReadSnapshotRequest, ReadSnapshotResponse
from inktable.organizing.tournaments.stages import latest_round
from inktable.organizing.tournaments.views import MyTables
from inktable.protocol.tournament_updates import tag_of
from inktable.v1.player_pb2 import AUTHORITY_ORGANIZER, Actor
from inktable.v1.tournament_log_pb2 import TournamentState
from inktable.v1.tournament_state_pb2 import ROUND_STATUS_CALLED, Tournament
from inktable_tournament.processor import TournamentProcessor

_MOST_KEPT = 256
_KEPT_UNUSED_S = 5


class Snapshots:
    def __init__(
        self, processor: TournamentProcessor, view_for: Callable[[Actor, TournamentState], Awaitable[Tournament]]
    ) -> None:
        self._processor, self._view_for = processor, view_for
        # Each snapshot, with the processor's view that it was made from. That is replaced when a name changes, too.
        self._made: TTLCache[str, tuple[Tournament, ReadSnapshotResponse]] = TTLCache(_MOST_KEPT, _KEPT_UNUSED_S)

    async def read_snapshot(self, caller: Actor, request: ReadSnapshotRequest) -> ReadSnapshotResponse:
        state = await self._processor.load(request.tournament_id)
        view, made = await self._processor.view(state), self._made.get(request.tournament_id)
        snapshot = made[1] if made and made[0] is view else await self._make(state)
        self._made[request.tournament_id] = view, snapshot
        return ReadSnapshotResponse(tag=snapshot.tag) if snapshot.tag == request.known_tag else snapshot

    async def _make(self, state: TournamentState) -> ReadSnapshotResponse:
        await asyncio.sleep(0)  # A large tournament's view has had this turn of the event loop.
        view = await self._view_for(Actor(tournament_id=state.public.id), state)
        for_arbiters = await self._view_for(Actor(authority=AUTHORITY_ORGANIZER, tournament_id=view.id), state)
        tables = MyTables(view)
        snapshot = ReadSnapshotResponse(
            tournament=view,
            for_arbiters=None if for_arbiters is view else for_arbiters,
            my_tables=[tables.of(entrant.player_id).SerializeToString() for entrant in view.entrants],
            called_until_ms=state.called_until_ms if latest_round(view, ROUND_STATUS_CALLED) else 0,
        )
        snapshot.tag = tag_of(snapshot)
        return snapshot
