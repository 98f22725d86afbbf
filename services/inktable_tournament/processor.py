"""The command processor of tournaments."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress

from cachetools import TTLCache, cached

from inktable.domain.engine.machine import SERVER
from inktable.eventlog.outages import Outages
from inktable.eventlog.processor import CommandProcessor
from inktable.eventlog.timer_summary import OUTBOX_OVERDUE_MS, TimerSummary
from inktable.infra.nats import subjects
from inktable.infra.redis.state_cache import StateCache
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.store import Store
from inktable.organizing.tournaments import seating, seats
from inktable.organizing.tournaments.draft import Context, TournamentDraft, tournament_not_found
from inktable.organizing.tournaments.events import all_games
from inktable.organizing.tournaments.machine import TOURNAMENTS
from inktable.organizing.tournaments.views import outline_of, people_in, view_of
from inktable.protocol.refusal import Refusal
from inktable.v1.player_pb2 import Player
from inktable.v1.tournament_log_pb2 import TournamentCommand, TournamentCommit, TournamentState
from inktable.v1.tournament_state_pb2 import TOURNAMENT_FORMAT_ROTATION, Tournament
from inktable_tournament.outbox import Outbox

_VIEWS_KEPT = 256
_VIEW_KEPT_S = 5
# A full hall's answers to a call are decided in batches, which let the process's other work in this often.
_DECIDING_S = 0.01


class TournamentProcessor(CommandProcessor[TournamentState, TournamentCommand, TournamentCommit]):
    def __init__(self, store: Store, cache: StateCache, outages: Outages, outbox: Outbox, tasks: Tasks) -> None:
        super().__init__(TOURNAMENTS, store.tournaments, cache, tasks)
        self._store, self._outages, self._outbox = store, outages, outbox
        # Each view, with the names in it by player id.
        self._views: TTLCache[tuple[str, bool], tuple[Tournament, dict[str, str]]] = TTLCache(_VIEWS_KEPT, _VIEW_KEPT_S)
        self._finishing: dict[str, asyncio.Task[None]] = {}
        self._paused_at = 0.0
        store.players.on_change.append(self._forget_if_renamed)

    def _forget_if_renamed(self, player: Player) -> None:
        cached_names = (names for _, names in filter(None, map(self._views.get, list(self._views))))
        if any(names.get(player.id, player.name) != player.name for names in cached_names):
            self._views.clear()

    def not_found(self) -> Refusal:
        return tournament_not_found()

    async def timing(self, state: TournamentState, arrived_ms: int) -> tuple[int, int]:
        """Credits outages: players cannot come to a round while this service is down, so that time does not count."""
        return await self._outages.since(state.at_ms, arrived_ms)

    async def context(self, state: TournamentState, command: TournamentCommand | None) -> Context:
        if command is None:
            return Context()
        if time.monotonic() - self._paused_at > _DECIDING_S:
            await asyncio.sleep(0)
            self._paused_at = time.monotonic()
        if new_ids := [
            *(p.entrant.player_id for p in command.enter.people),
            *filter(None, [command.manage.new_player_id]),
        ]:
            return Context(names=await self.names([*people_in(state.public), *new_ids]))
        number = command.manage.action.seat_round or command.manage.action.start_round
        if number and state.public.settings.format == TOURNAMENT_FORMAT_ROTATION:
            return await asyncio.to_thread(_with_rotation_planned, state, number)
        return Context()

    @staticmethod
    def timer_summary(state: TournamentState) -> TimerSummary:
        deadline_ms = state.at_ms + OUTBOX_OVERDUE_MS if state.errands else TOURNAMENTS.next_deadline(state)
        return TimerSummary(deadline_ms=deadline_ms or 0, ended=state.closed)

    async def publish(self, log_id: str, state: TournamentState, commits: Sequence[TournamentCommit]) -> None:
        """A tournament can outgrow a NATS message, so gateways are told only its version, and read the rest."""
        self._store.bus.notify(subjects.notifications("tournament", log_id, "version"), b"%d" % state.version)

    async def names(self, player_ids: Sequence[str]) -> dict[str, str]:
        return {player.id: player.name for player in await self._store.players.get_all(player_ids)}

    async def view(self, state: TournamentState, *, outline: bool = False) -> Tournament:
        """The tournament as clients see it. The view is cached and shared, so callers must not change it."""
        view, names = self._views.get((state.public.id, outline), (None, {}))
        if view is None or view.version != state.version:
            names = await self.names(people_in(state.public))
            view = (outline_of if outline else view_of)(state, names)
        # Storing it again keeps it for as long as a gateway goes on checking the tournament.
        self._views[state.public.id, outline] = view, names
        return view

    async def finish(self, log_id: str, state: TournamentState) -> TournamentState:
        """Drains the tournament's outbox, and retires its games and rooms once it has closed.

        Opening a large round's tables takes longer than a caller waits, so callers share one task that goes on without
        them.
        """
        while state.errands:
            if (task := self._finishing.get(log_id)) is None or task.done():
                task = self._finishing[log_id] = self._tasks.spawn(self._drain_outbox(log_id, state))
                task.add_done_callback(lambda done: self._finishing.get(log_id) is done and self._finishing.pop(log_id))
            await asyncio.shield(task)
            state = await self.load(log_id)
        if state.closed:
            games = [game for _, _, game in all_games(state.public)]
            await self._store.retirements.add([game.game_id for game in games], [game.room_id for game in games])
            await self.logs.active_index.delete(log_id)
        return state

    async def _drain_outbox(self, log_id: str, state: TournamentState) -> None:
        while state.errands:
            done = await self._outbox.run_next(state)
            state, _ = await self.submit(log_id, SERVER, "", TournamentCommand(errands_done=done))


def _with_rotation_planned(state: TournamentState, number: int) -> Context:
    """Seats the round on a copy, so that the real decision finds the plan ready."""
    context = Context(rotation=cached({}, key=lambda field, rounds: repr((field, rounds)))(seating.rotation))
    copy = TournamentState()
    copy.CopyFrom(state)
    with suppress(Refusal):
        seats.seat(TournamentDraft(copy, SERVER, context), number)
    return context
