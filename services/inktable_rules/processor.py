"""The command processor of games."""

import asyncio
from collections.abc import Sequence
from weakref import WeakKeyDictionary

from inktable.domain.decks.deck import Deck
from inktable.domain.decks.seen import fingerprints
from inktable.domain.engine.clock import game_time
from inktable.domain.engine.rules import Rules
from inktable.domain.engine.scoreboard import scoreboard_of
from inktable.domain.engine.table import game_not_found, is_over, seat_of
from inktable.domain.engine.views import change_of, events_for
from inktable.eventlog.game_lines import log_game_end, log_game_start
from inktable.eventlog.outages import Outages
from inktable.eventlog.processor import CommandProcessor, OnDone
from inktable.eventlog.router import Router
from inktable.eventlog.timer_summary import TimerSummary, timer_summary_of
from inktable.games.machine import GAME_MACHINE, rules_to_create
from inktable.games.registry import pinned_rules
from inktable.infra.nats import subjects
from inktable.infra.redis.state_cache import StateCache
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.logs import game_expired
from inktable.infra.store.store import Store
from inktable.internal.v1.rooms_pb2 import RoomCommand
from inktable.protocol.fields import is_id
from inktable.protocol.refusal import Refusal
from inktable.v1.game_log_pb2 import CreateGame, GameCommand, GameCommit, GameState
from inktable.v1.game_pb2 import PlayResponse
from inktable.v1.player_pb2 import Actor
from inktable.v1.table_pb2 import Table
from inktable_rules.masking import Masking

_OnDone = OnDone[GameState, GameCommit]


class GameProcessor(CommandProcessor[GameState, GameCommand, GameCommit]):
    def __init__(
        self, store: Store, cache: StateCache, outages: Outages, rooms: Router, masking: Masking, tasks: Tasks
    ) -> None:
        super().__init__(GAME_MACHINE, store.games, cache, tasks)
        self._store = store
        self._outages = outages
        self._rooms = rooms
        self._masking = masking
        self._indexed: WeakKeyDictionary[Deck, set[Rules]] = WeakKeyDictionary()

    def not_found(self) -> Refusal:
        return game_not_found()

    def enqueue(
        self, log_id: str, actor: Actor, request_id: str, command: GameCommand | None, on_done: _OnDone
    ) -> None:
        if command is not None and command.HasField("create"):
            self._tasks.spawn(self._create(log_id, actor, request_id, command, on_done))
        else:
            super().enqueue(log_id, actor, request_id, command, on_done)

    async def _create(self, log_id: str, actor: Actor, request_id: str, command: GameCommand, on_done: _OnDone) -> None:
        """A deleted log would accept a first append again, so a game's result is the proof that it existed."""
        try:
            if await self._has_result(log_id):
                raise Refusal("GAME_OVER", "The game has ended.")
        except Exception as error:
            on_done(error)
        else:
            super().enqueue(log_id, actor, request_id, command, on_done)

    def note_created(self, log_id: str, state: GameState) -> None:
        log_game_start(scoreboard_of(log_id, state))

    async def explain(self, log_id: str, state: GameState, command: GameCommand | None, refusal: Refusal) -> Refusal:
        """Tells a game whose log has expired from one that never existed."""
        if refusal.reason == "GAME_NOT_FOUND" and await self._has_result(log_id):
            return game_expired()
        table = state.public.table
        if refusal.reason == "GAME_EXPIRED" and command is not None and state.version and not is_over(table):
            # A running game never expires, so its log is lost. Its room looks into that.
            self._tasks.spawn(self._rooms.apply_deadlines(table.room_id))
        return refusal

    async def _has_result(self, log_id: str) -> bool:
        return is_id(log_id) and await self._store.results.get(log_id) is not None

    async def context(self, state: GameState, command: GameCommand | None) -> Deck | None:
        if state.version:
            pins: Table | CreateGame = state.public.table
            rules = pinned_rules(state.public)
        elif command is not None and command.HasField("create"):
            pins, rules = command.create, rules_to_create(command.create)
        else:
            return None
        deck = await self._store.decks.pinned(pins.deck_sha256, pins.lexicon_sha256)
        if rules not in (indexed_for := self._indexed.setdefault(deck, set())):
            # Checking a deck indexes it, which for a large one would hold up every other game.
            await asyncio.to_thread(rules.check_deck, deck)
            indexed_for.add(rules)
        return deck

    async def timing(self, state: GameState, arrived_ms: int) -> tuple[int, int]:
        return await self._outages.since(state.at_ms, arrived_ms)

    @staticmethod
    def timer_summary(state: GameState) -> TimerSummary:
        table = state.public.table
        tracked = (seat for seat in table.seats if not (seat.removed or seat.scripted))
        summary = timer_summary_of(table.room_id, table.settings, tracked)
        summary.deadline_ms = GAME_MACHINE.next_deadline(state) or 0
        summary.ended = is_over(table)
        return summary

    def may_change_timer_summary(self, before: GameState, after: GameState) -> bool:
        return before.public.table != after.public.table or before.hidden.clock != after.hidden.clock

    def keeps_checkpoints(self, state: GameState) -> bool:
        """A finished game is folded from its start, which shows whether its log has begun to expire."""
        return not is_over(state.public.table)

    def answer(self, log_id: str, state: GameState, commit: GameCommit) -> bytes:
        events = events_for(commit.events, seat_of(state.public.table, commit.actor.player_id))
        response = PlayResponse(version=commit.version, events=events)
        self._masking.apply(response, self._store.takedowns.known(log_id))
        return response.SerializeToString()

    async def show(self, log_id: str, state: GameState, actor: Actor) -> bytes:
        return self._shown_change(log_id, state, [])

    async def publish(self, log_id: str, state: GameState, commits: Sequence[GameCommit]) -> None:
        changed = self._shown_change(log_id, state, commits)
        self._store.bus.notify(subjects.notifications("game", log_id, "changed"), changed)

    def _shown_change(self, log_id: str, state: GameState, commits: Sequence[GameCommit]) -> bytes:
        return self._masking.encode_change(log_id, change_of(state, commits), self._store.takedowns.known(log_id))

    async def finish(self, log_id: str, state: GameState) -> GameState:
        """Once the game is over, stores its result, tells its room and retires it.

        The game leaves the active index last: while it is there, the timer keeps asking for this work.
        """
        table = state.public.table
        if is_over(table):
            if await self._store.results.add(result := scoreboard_of(log_id, state)):
                log_game_end(result, game_time(state.hidden.clock, state.at_ms))
            try:
                await self._rooms.send(table.room_id, RoomCommand(ended_game_id=log_id, dealt=await self._dealt(state)))
            except Refusal as refusal:
                if refusal.reason != "ROOM_NOT_FOUND":  # The room closed first, and has expired.
                    raise
            if not table.tournament_id:  # A tournament retires its games when it closes.
                await self._store.retirements.add(game_ids=[log_id])
            await self.logs.active_index.delete(log_id)
        return state

    async def _dealt(self, state: GameState) -> list[int]:
        """Returns the fingerprints of what the game dealt. Its room learns them only once they are no secret."""
        deck = await self._store.decks.pinned(state.public.table.deck_sha256)
        return [each for entry in pinned_rules(state.public).dealt(state) for each in fingerprints(deck, entry)]
