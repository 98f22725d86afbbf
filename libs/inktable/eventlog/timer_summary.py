"""What the timer is told of who is there."""

from collections.abc import Iterable

from inktable.internal.v1.hosts_pb2 import Watch
from inktable.v1.room_pb2 import Member
from inktable.v1.table_pb2 import Seat, TableSettings

# The call that logs an errand also runs it. If that is cut off, the timer asks for it this much later.
ERRAND_OVERDUE_MS = 200


def watch_of(room_id: str, settings: TableSettings, people: Iterable[Seat | Member]) -> Watch:
    watch = Watch(
        room_id=room_id, away_after_ms=settings.away_after_ms, unary_away_after_ms=settings.unary_away_after_ms
    )
    for person in people:
        (watch.away_player_ids if person.away else watch.present_player_ids).append(person.player_id)
    return watch
