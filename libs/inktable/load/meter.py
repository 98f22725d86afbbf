"""Counts and latencies."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field

# The generator itself is the bottleneck if it uses more than this share of a core, or sends later than this at p99.
BUSIEST_SHARE = 0.85
LATEST_MS = 20.0


@dataclass(frozen=True)
class Percentiles:
    count: int
    p50_ms: float
    p99_ms: float
    max_ms: float


class Latencies:
    """A histogram of latencies, rounded up to 0.1 ms, or to 10 ms from one second on."""

    def __init__(self) -> None:
        self._tenths: defaultdict[int, int] = defaultdict(int)
        self.count = 0

    def add(self, took_s: float, times: int = 1) -> None:
        self._tenths[math.ceil(took_s * 10_000) if took_s < 1 else math.ceil(took_s * 100) * 100] += times
        self.count += times

    def percentiles(self) -> Percentiles:
        return Percentiles(self.count, self._at(50), self._at(99), self._at(100))

    def _at(self, percent: int) -> float:
        left = math.ceil(self.count * percent / 100)
        for tenths, times in sorted(self._tenths.items()):
            if (left := left - times) <= 0:
                return tenths / 10
        return 0.0


@dataclass(frozen=True)
class FlowSummary:
    # The messages that were due in the window, and how many had not reached the whole table shortly after it.
    due: int
    missed: int
    # Of those missed: how many came once the load had stopped, and how many never did. The rest were refused, or were
    # not sent because their table was too far behind.
    late: int
    lost: int
    # The messages that reached the whole table during the window, whenever they were due.
    done: int
    # The latency of the messages that were due. One that never came counts as the time spent waiting after the window.
    latency: Percentiles


@dataclass(slots=True)
class Flow:
    """The counts and latencies of one window's chunks, or of its moves."""

    due: int = 0
    done: int = 0
    # The messages that were refused or not sent, so that nobody waits for them.
    failed: int = 0
    latencies: Latencies = field(default_factory=Latencies)

    @property
    def not_arrived(self) -> int:
        return self.due - self.latencies.count

    @property
    def awaited(self) -> int:
        return self.not_arrived - self.failed

    def sum_up(self, missed: int, waited_s: float) -> FlowSummary:
        """`missed` is what `not_arrived` was when the messages' time was up."""
        lost, never_came = self.awaited, self.not_arrived
        if never_came:
            self.latencies.add(waited_s, never_came)
        return FlowSummary(self.due, missed, missed - never_came, lost, self.done, self.latencies.percentiles())


# The time at which a message was due, and the `Flow` of the window in which that time fell.
Due = tuple[float, Flow]


class Meter:
    """Holds the current window's measurements. `problems` is kept across windows."""

    def __init__(self) -> None:
        self.problems: Counter[str] = Counter()
        self.begin_window()

    def begin_window(self) -> None:
        self.ink, self.moves = Flow(), Flow()
        self.deadlines, self.lateness = Latencies(), Latencies()


def record_due(flow: Flow, due_at: float) -> Due:
    flow.due += 1
    return due_at, flow


def record_done(due: Due, done_at: float, current: Flow) -> None:
    """Records a message's latency in the window where it was due, and counts it as done in the current one."""
    due[1].latencies.add(done_at - due[0])
    current.done += 1


@dataclass(frozen=True)
class Summary:
    games: int
    seconds: float
    ink: FlowSummary
    moves: FlowSummary
    # The time from a phase's deadline until the server sent the next phase, on the game clock.
    deadlines: Percentiles
    # The generator's own load: its share of one core, and how late it ran each scheduled action.
    cpu_share: float
    lateness: Percentiles
    # Refusals and lost connections since the games were set up.
    problems: dict[str, int]

    @property
    def was_bottleneck(self) -> bool:
        return self.cpu_share > BUSIEST_SHARE or self.lateness.p99_ms > LATEST_MS
