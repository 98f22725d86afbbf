"""Applies the table's events. Their time is the commit's, which is already in `state.at_ms`."""

from inktable.domain.engine import clock
from inktable.protocol import limits
from inktable.v1.game_log_pb2 import GameState
from inktable.v1.table_pb2 import (
    GAME_STATUS_ENDED,
    GAME_STATUS_PAUSED,
    GAME_STATUS_PLAYING,
    GAME_STATUS_WAITING,
    PAUSE_CAUSE_HELD,
    PAUSE_CAUSE_UNSPECIFIED,
    REMOVAL_CAUSE_UNSPECIFIED,
    RoundScore,
    Table,
    TableEvent,
)

# The only events that change who has a seat, or who is present.
SEAT_EVENTS = ("created", "presence_changed", "seat_removed", "seat_passed")


def evolve_table(state: GameState, event: TableEvent) -> None:
    table, hidden = state.public.table, state.hidden
    match event.WhichOneof("kind"):
        case "created":
            _create(state, event.created)
        case "seed_kept":
            hidden.seed = event.seed_kept.seed
        case "seen_before":
            hidden.seen_before.CopyFrom(event.seen_before)
        case "play_began":
            table.status = GAME_STATUS_PLAYING
            clock.start(hidden.clock, state.at_ms)
        case "round_started":
            table.round = event.round_started.round
            del table.canvases[:], table.muted_seats[:], table.muted_player_ids[:]
            hidden.moved = False
        case "deadline_set":
            table.deadline_ms = event.deadline_set.deadline_ms
        case "canvases_opened":
            table.canvases.extend(event.canvases_opened.canvases)
            hidden.canvas_count += len(event.canvases_opened.canvases)
        case "canvas_closed":
            next(canvas for canvas in table.canvases if canvas.id == event.canvas_closed.canvas_id).open = False
        case "drawing_ended":
            _end_drawing(table)
        case "seats_muted":
            table.muted_seats[:] = sorted({*table.muted_seats, *event.seats_muted.seats})
        case "presence_changed":
            table.seats[event.presence_changed.seat].away = event.presence_changed.away
        case "seat_removed":
            table.seats[event.seat_removed.seat].removed = event.seat_removed.cause
        case "seat_passed":
            _pass_seat(state, event.seat_passed)
        case "loan_ended":
            table.seats[event.loan_ended.seat].lender_player_id = ""
        case "host_changed":
            table.host_player_id = event.host_changed.player_id
        case "paused":
            _pause(state, event.paused)
        case "resumed":
            _resume(state)
        case "clock_credited":
            clock.credit(hidden.clock, event.clock_credited.credit_ms)
        case "player_moved":
            hidden.moved, hidden.idle_rounds = True, 0
        case "unrated":
            table.rated = False
        case "round_scored":
            _score(state, event.round_scored)
        case "ended":
            _end_drawing(table)
            table.status, table.pause_cause = GAME_STATUS_ENDED, PAUSE_CAUSE_UNSPECIFIED
            table.ending.CopyFrom(event.ended)
            table.deadline_ms = clock.game_time(hidden.clock, state.at_ms)
            clock.stop(hidden.clock, hidden.clock.origin_ms + table.deadline_ms, 0)


def _create(state: GameState, table: Table) -> None:
    assert table.status == GAME_STATUS_WAITING
    state.public.table.CopyFrom(table)
    for _ in table.seats:
        state.private.add()
    state.hidden.clock.origin_ms = state.at_ms
    clock.stop(state.hidden.clock, state.at_ms, table.settings.no_show_ms)


def _end_drawing(table: Table) -> None:
    del table.muted_seats[:], table.muted_player_ids[:]
    for canvas in table.canvases:
        canvas.open = canvas.side_only = False


def _pause(state: GameState, paused: TableEvent.Paused) -> None:
    table = state.public.table
    if paused.cause == PAUSE_CAUSE_HELD:
        clock.stop(state.hidden.clock, state.at_ms, limits.HOLDS_PER_GAME_MS - state.hidden.clock.held_ms)
    elif table.status == GAME_STATUS_PLAYING:
        left_ms = table.settings.total_pause_limit_ms - state.hidden.clock.paused_ms
        clock.stop(state.hidden.clock, state.at_ms, min(table.settings.pause_limit_ms, left_ms))
    table.status, table.pause_cause = GAME_STATUS_PAUSED, paused.cause


def _resume(state: GameState) -> None:
    table, stood_ms = state.public.table, clock.start(state.hidden.clock, state.at_ms)
    if table.pause_cause == PAUSE_CAUSE_HELD:
        state.hidden.clock.held_ms += stood_ms
    else:
        state.hidden.clock.paused_ms += stood_ms
    table.status, table.pause_cause = GAME_STATUS_PLAYING, PAUSE_CAUSE_UNSPECIFIED


def _pass_seat(state: GameState, passed: TableEvent.SeatPassed) -> None:
    table = state.public.table
    seat = table.seats[passed.seat]
    kept = [canvas for canvas in table.canvases if not (canvas.open and canvas.pen_seat == passed.seat)]
    del table.canvases[:]
    table.canvases.extend(kept)
    for canvas in table.canvases:
        if canvas.pen_seat == passed.seat:
            canvas.drawer_player_id = canvas.drawer_player_id or seat.player_id
    if passed.seat in table.muted_seats:
        table.muted_player_ids.append(seat.player_id)
    seat.first_player_id = seat.first_player_id or seat.player_id
    seat.former_player_ids[:] = [each for each in (*seat.former_player_ids, seat.player_id) if each != passed.player_id]
    seat.player_id, seat.lender_player_id = passed.player_id, passed.lender_player_id
    seat.away, seat.removed, seat.bot = passed.away, REMOVAL_CAUSE_UNSPECIFIED, False
    state.hidden.seat_passes += 1


def _score(state: GameState, score: RoundScore) -> None:
    table, hidden = state.public.table, state.hidden
    table.last_score.CopyFrom(score)
    hidden.scores.append(score)
    hidden.idle_rounds = 0 if hidden.moved else hidden.idle_rounds + 1
    for side, scored in zip(table.sides, score.sides, strict=True):
        side.score += scored.points
