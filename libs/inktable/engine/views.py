"""What a viewer is shown: `public`, their own `private`, and the events addressed to them. Nothing else is."""

from collections.abc import Callable, Iterable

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


def shared_view(snapshot: Snapshot, now_ms: int) -> View:
    public = snapshot.public
    reading = clock.read(snapshot.clock, public.table.deadline_ms, now_ms)
    return View(game_id=snapshot.game_id, version=snapshot.version, public=public, clock=reading)


def own_view(snapshot: Snapshot, seat: int | None) -> View:
    return View() if seat is None else View(seat=seat, private=snapshot.private[seat])


def view_for(snapshot: Snapshot, seat: int | None, now_ms: int) -> View:
    view = shared_view(snapshot, now_ms)
    view.MergeFrom(own_view(snapshot, seat))
    return view


def told_to(logged: LoggedEvent) -> Callable[[int | None], bool]:
    """Gives the test of whether a seat, or None for a spectator, is in the event's audience."""
    return (lambda seat: True) if logged.everyone else logged.seats[:].__contains__


def events_for(events: Iterable[LoggedEvent], seat: int | None) -> list[Event]:
    return [logged.event for logged in events if told_to(logged)(seat)]
