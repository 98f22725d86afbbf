"""The working state on which a game's command is decided."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Protocol

from google.protobuf.message import Message

from inktable.domain.decks.deck import JudgedDeck
from inktable.domain.engine import clock
from inktable.domain.engine.chance import Chance
from inktable.domain.engine.table import governs, is_over
from inktable.domain.engine.table_events import SEAT_EVENTS, evolve_table
from inktable.protocol.refusal import Refusal
from inktable.v1.game_log_pb2 import GameState, LoggedEvent
from inktable.v1.game_pb2 import Event
from inktable.v1.player_pb2 import Actor
from inktable.v1.table_pb2 import (
    END_CAUSE_ABANDONED,
    END_CAUSE_ALL_GONE,
    END_CAUSE_FINISHED,
    END_CAUSE_IDLE,
    END_CAUSE_LAST_ROUND,
    END_CAUSE_PAUSE_RAN_OUT,
    END_CAUSE_TOO_FEW_LEFT,
    GAME_STATUS_WAITING,
    OUTCOME_ABANDONED,
    OUTCOME_COMPLETED,
    OUTCOME_CUT_SHORT,
    Canvas,
    EndCause,
    Ending,
    RoundScore,
    ScoreItem,
    SideScore,
    Standing,
    Table,
    TableEvent,
)

# Every other cause completes a game.
_EARLY_OUTCOMES = {
    **dict.fromkeys((END_CAUSE_PAUSE_RAN_OUT, END_CAUSE_TOO_FEW_LEFT, END_CAUSE_FINISHED), OUTCOME_CUT_SHORT),
    **dict.fromkeys((END_CAUSE_ABANDONED, END_CAUSE_ALL_GONE, END_CAUSE_IDLE), OUTCOME_ABANDONED),
}


class StateRules(Protocol):
    """The part of a game's `Rules` that a draft calls."""

    @property
    def field(self) -> str: ...
    @property
    def evolve(self) -> Callable[[GameState, Event], None]: ...
    @property
    def rank(self) -> Callable[[GameState, int], tuple[int, ...]]: ...


class _Seating:
    """Who sits at a table. The rules ask many times for one command, and a message's fields are slow to read."""

    def __init__(self, table: Table) -> None:
        self.by_player: dict[str, int] = {}
        self.remaining: list[int] = []
        self.present: list[int] = []
        for number, seat in enumerate(table.seats[:]):
            if not seat.removed:
                self.by_player.setdefault(seat.player_id, number)
                self.remaining.append(number)
                if not seat.away:
                    self.present.append(number)


class Draft:
    """Collects a command's events, and applies each to a copy of the state at once, so that later rules see it."""

    def __init__(self, rules: StateRules, state: GameState, actor: Actor, deck: JudgedDeck) -> None:
        self._rules = rules
        self.state = state
        self.actor = actor
        self.deck = deck
        self.table = state.public.table
        self.events: list[LoggedEvent] = []
        self._seating: _Seating | None = None

    @property
    def now_ms(self) -> int:
        """The current time on the game clock."""
        return clock.game_time(self.state.hidden.clock, self.state.at_ms)

    @property
    def present(self) -> set[int]:
        return set(self._seats().present)

    @property
    def remaining(self) -> set[int]:
        return set(self._seats().remaining)

    @property
    def over(self) -> bool:
        return is_over(self.table)

    def chance(self, purpose: str) -> Chance:
        """Returns this round's random draws for one purpose. Asking again in the same round repeats them."""
        return Chance(self.state.hidden.seed, f"{self.table.round}/{purpose}")

    def seat_of(self, player_id: str) -> int | None:
        """Returns the player's seat, or None if they have none or were removed."""
        return self._seats().by_player.get(player_id)

    def seat(self) -> int:
        """Returns the actor's seat, or refuses if they have none."""
        seat = self.seat_of(self.actor.player_id)
        if seat is None:
            raise Refusal("NOT_SEATED", "You have no seat in this game.")
        return seat

    def is_in_charge(self) -> bool:
        """Whether the actor is the host or an organizer."""
        is_host = self.actor.player_id and self.actor.player_id == self.table.host_player_id
        return bool(is_host) or governs(self.actor, self.table.tournament_id)

    def check_host(self) -> None:
        if not self.is_in_charge():
            raise Refusal("NOT_HOST", "Only the host or an organizer may do this.")

    def overrule(self) -> None:
        """Checks that the actor may make a ruling or remove a player. If they also play, the game becomes unrated."""
        self.check_host()
        if self.seat_of(self.actor.player_id) is not None:
            self.unrate()

    def unrate(self) -> None:
        if self.table.rated:
            self.tell_all(TableEvent(unrated=TableEvent.Unrated()))

    def set_away(self, player_id: str, away: bool) -> None:
        seat = self.seat_of(player_id)
        if seat is not None and self.table.seats[seat].away != away:
            self.tell_all(TableEvent(presence_changed=TableEvent.PresenceChanged(seat=seat, away=away)))

    def tell_all(self, event: Message) -> None:
        """Adds an event that every viewer is sent."""
        self._add(event, LoggedEvent(everyone=True))

    def tell(self, seats: Iterable[int], event: Message) -> None:
        """Adds an event that only these seats are sent."""
        self._add(event, LoggedEvent(seats=sorted(seats)))

    def tell_nobody(self, event: Message) -> None:
        """Adds an event that is logged but sent to no viewer."""
        self._add(event, LoggedEvent())

    def _seats(self) -> _Seating:
        if self._seating is None:
            self._seating = _Seating(self.table)
        return self._seating

    def _add(self, event: Message, logged: LoggedEvent) -> None:
        wrapped = logged.event
        wrapped.version = self.state.version
        if isinstance(event, TableEvent):
            wrapped.table.CopyFrom(event)
            evolve_table(self.state, event)
            if event.WhichOneof("kind") in SEAT_EVENTS:
                self._seating = None
        else:
            getattr(wrapped, self._rules.field).CopyFrom(event)
            self._rules.evolve(self.state, wrapped)
        self.events.append(logged)

    def start_round(self) -> None:
        self.tell_all(TableEvent(round_started=TableEvent.RoundStarted(round=self.table.round + 1)))

    def set_deadline(self, at_ms: int) -> None:
        self.tell_all(TableEvent(deadline_set=TableEvent.DeadlineSet(deadline_ms=at_ms)))

    def mute(self, seats: Iterable[int]) -> None:
        self.tell_all(TableEvent(seats_muted=TableEvent.SeatsMuted(seats=sorted(seats))))

    def open_canvases(self, pens: Iterable[int], *, side_only: bool = False, spectators_watch: bool = False) -> None:
        canvases = [
            Canvas(id=number, pen_seat=seat, open=True, side_only=side_only, spectators_watch=spectators_watch)
            for number, seat in enumerate(pens, self.state.hidden.canvas_count + 1)
        ]
        self.tell_all(TableEvent(canvases_opened=TableEvent.CanvasesOpened(canvases=canvases)))

    def close_canvas(self, pen: int) -> None:
        for canvas in self.table.canvases:
            if canvas.pen_seat == pen and canvas.open:
                self.tell_all(TableEvent(canvas_closed=TableEvent.CanvasClosed(canvas_id=canvas.id)))

    def end_drawing(self) -> None:
        self.tell_all(TableEvent(drawing_ended=TableEvent.DrawingEnded()))

    def score_round(self, items_by_side: Sequence[Mapping[str, int]]) -> None:
        """Adds to the sides' scores. After too many idle rounds this abandons the game, so check `over`."""
        sides = [
            SideScore(
                points=sum(items.values()),
                items=[ScoreItem(label=label, points=points) for label, points in items.items()],
            )
            for items in items_by_side
        ]
        self.tell_all(TableEvent(round_scored=RoundScore(round=self.table.round, sides=sides)))
        if self.state.hidden.idle_rounds >= self.table.settings.idle_round_limit:
            self.end(END_CAUSE_IDLE)

    def end(self, cause: EndCause.ValueType = END_CAUSE_LAST_ROUND) -> None:
        """Ends the game, ranking the sides by the rules' `rank`. A side with no seat left comes last."""
        if self.table.status == GAME_STATUS_WAITING:
            self.unrate()
        remaining = self.remaining
        cause = cause if remaining else END_CAUSE_ALL_GONE
        ending = Ending(outcome=_EARLY_OUTCOMES.get(cause, OUTCOME_COMPLETED), seed=self.state.hidden.seed)
        if self.table.table_version:
            by_seat = self.seat_of(self.actor.player_id) if cause in (END_CAUSE_FINISHED, END_CAUSE_ABANDONED) else None
            ending.MergeFrom(Ending(cause=cause, by_seat=by_seat))
        if ending.outcome != OUTCOME_ABANDONED:
            sides = self.table.sides
            keys = [(not remaining.isdisjoint(s.seats), self._rules.rank(self.state, n)) for n, s in enumerate(sides)]
            places = [1 + sum(other > key for other in keys) for key in keys]
            best_first = sorted(range(len(sides)), key=places.__getitem__)
            ending.standings.extend(Standing(side=side, place=places[side]) for side in best_first)
            ending.winner_seats.extend(seat for seat in sorted(remaining) if places[self.table.seats[seat].side] == 1)
        self.tell_all(TableEvent(ended=ending))
