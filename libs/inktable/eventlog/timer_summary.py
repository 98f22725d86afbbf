"""The timer summary of a log: its next deadline, and who is present. The timer reads nothing else of a log."""

from collections.abc import Iterable

from inktable.internal.v1.hosts_pb2 import Watch
from inktable.v1.room_pb2 import Member
from inktable.v1.table_pb2 import Seat, TableSettings

# The stored message keeps its released name.
TimerSummary = Watch

# The call that logs an outbox entry normally delivers it too. If that call is cut off, the timer has the entry
# delivered this much later.
OUTBOX_OVERDUE_MS = 200


def timer_summary_of(room_id: str, settings: TableSettings, people: Iterable[Seat | Member]) -> TimerSummary:
    summary = TimerSummary(
        room_id=room_id, away_after_ms=settings.away_after_ms, unary_away_after_ms=settings.unary_away_after_ms
    )
    for person in people:
        (summary.away_player_ids if person.away else summary.present_player_ids).append(person.player_id)
    return summary
