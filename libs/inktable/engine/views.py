"""What a viewer is shown: `public`, their own `private`, and the events addressed to them. Nothing else is."""

from collections.abc import Iterable

from inktable.engine import clock
from inktable.internal.v1.games_pb2 import Snapshot
from inktable.v1.game_log_pb2 import GameState, LoggedEvent
from inktable.v1.game_pb2 import Event, View


def snapshot_of(game_id: str, state: GameState) -> Snapshot:
    """All that views are made from. Nothing hidden is in it but the clock."""
    return Snapshot(
        game_id=game_id,
        version=state.version,
        public=state.public,
        private=state.private,
        clock=state.hidden.clock,
    )


def view_for(snapshot: Snapshot, seat: int | None, now_ms: int) -> View:
    return View(
        game_id=snapshot.game_id,
        version=snapshot.version,
        seat=seat,
        public=snapshot.public,
        private=None if seat is None else snapshot.private[seat],
        clock=clock.read(snapshot.clock, snapshot.public.table.deadline_ms, now_ms),
    )


def events_for(events: Iterable[LoggedEvent], seat: int | None) -> list[Event]:
    return [logged.event for logged in events if logged.everyone or (seat is not None and seat in logged.seats)]
