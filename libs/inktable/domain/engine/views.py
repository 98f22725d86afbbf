"""Builds views. A viewer is shown only `public`, their own `private`, and the events addressed to them."""

from collections.abc import Callable, Iterable, Sequence

from google.protobuf.message import Message

from inktable.domain.engine import clock
from inktable.internal.v1.games_pb2 import GameChanged, Snapshot
from inktable.v1.game_log_pb2 import GameCommit, GameState, LoggedEvent
from inktable.v1.game_pb2 import Event, PrivateState, PublicState, View


def snapshot_of(game_id: str, state: GameState) -> Snapshot:
    """Returns the part of the state that views are built from. Of the hidden state it has only the clock."""
    return Snapshot(
        game_id=game_id,
        version=state.version,
        public=state.public,
        private=state.private,
        clock=state.hidden.clock,
    )


def change_of(state: GameState, commits: Sequence[GameCommit]) -> GameChanged:
    """Builds the notification for gateways: the encoded snapshot, and the visible events of the latest commits."""
    return GameChanged(
        version=state.version,
        after_version=state.version - len(commits),
        public=state.public.SerializeToString(),
        private=[own.SerializeToString() for own in state.private[:]],
        clock=state.hidden.clock,
        events=[logged for commit in commits for logged in commit.events[:] if logged.everyone or logged.seats],
    )


def edit_change(changed: GameChanged, edit: Callable[[Message], None]) -> None:
    """Lets `edit` alter each part of a change that viewers are sent, including those that are already encoded."""

    def edited(part: Message) -> bytes:
        edit(part)
        return part.SerializeToString()

    changed.public = edited(PublicState.FromString(changed.public))
    # Teammates mostly have the same private state.
    private = {own: edited(PrivateState.FromString(own)) for own in set(changed.private)}
    changed.private[:] = [private[own] for own in changed.private]
    for logged in changed.events:
        edit(logged)


def snapshot_from_change(game_id: str, changed: GameChanged) -> Snapshot:
    public, private = PublicState.FromString(changed.public), map(PrivateState.FromString, changed.private)
    return Snapshot(game_id=game_id, version=changed.version, public=public, private=private, clock=changed.clock)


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
    """Returns the events that a seat is sent, or with None those that a spectator is."""
    return [logged.event for logged in events if logged.everyone or seat in logged.seats[:]]
