"""Checks a game's clock against true time, which is the machine's: the run and NATS read it unshifted."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from chaos.records import true_ms
from inktable.infra.store.store import Store
from inktable.v1.game_log_pb2 import GameCommit

# How far a commit's date may be from the truth.
_DATE_SLACK_MS = 1_000
# Heartbeats are a second apart and take time to write, so an outage's length is known only this well.
_CREDIT_SLACK_MS = 2_000
# A stream without a leader for this long is an outage by any measure. Time is promised back from 3 s.
_SURE_OUTAGE_MS = 4_000


class Span(NamedTuple):
    from_ms: int
    until_ms: int


class HeartbeatWatch:
    """Notes by true time when the rules replicas' heartbeat changes. A change that it misses only excuses more."""

    def __init__(self, store: Store) -> None:
        self._records, self._position = store.records("server"), 0
        self._seen_ms = [true_ms()]

    async def look(self) -> None:
        if (stored := await self._records.get("pulse")) and stored.position > self._position:
            self._position = stored.position
            self._seen_ms.append(true_ms())

    def silences(self) -> list[Span]:
        """The times in which there may have been an outage."""
        pairs = itertools.pairwise([*self._seen_ms, true_ms()])
        return [Span(earlier, later) for earlier, later in pairs if later - earlier > _CREDIT_SLACK_MS]


def check_timing(
    log: Sequence[GameCommit],
    stored_ms: Sequence[int],
    sent_ms: Mapping[str, int],
    silences: Sequence[Span],
    leaderless: Sequence[Span],
) -> list[str]:
    """Describes each commit that gave or took time wrongly. `stored_ms` has the true time of each one's append."""
    found, outages = [], [span for span in leaderless if span.until_ms - span.from_ms > _SURE_OUTAGE_MS]
    for before, commit, true_at_ms in zip([GameCommit(), *log], log, stored_ms, strict=False):
        credit_ms = commit.command.credit.credit_ms
        ended = [span for span in outages if span.until_ms <= commit.at_ms and before.next_deadline_ms]
        errors_ms = {
            "applies a deadline early": (before.next_deadline_ms - true_at_ms) * commit.command.HasField("expire"),
            "is dated after it was stored": commit.at_ms - true_at_ms,
            "is dated before it was sent": sent_ms.get(commit.request_id, 0) - commit.at_ms,
        }
        credit_errors_ms = {
            "credits time that was not lost": credit_ms - _overlap_ms(silences, before.at_ms, true_at_ms),
            "does not credit an outage": _overlap_ms(ended, before.at_ms, commit.at_ms) - credit_ms,
        }
        wrong = [(what, ms) for what, ms in errors_ms.items() if ms > _DATE_SLACK_MS]
        wrong += [(what, ms) for what, ms in credit_errors_ms.items() if ms > _CREDIT_SLACK_MS]
        found += [f"version {commit.version} {what}, by {ms} ms" for what, ms in wrong[:1]]
    return found


def _overlap_ms(spans: Iterable[Span], from_ms: int, until_ms: int) -> int:
    return sum(max(0, min(span.until_ms, until_ms) - max(span.from_ms, from_ms)) for span in spans)
