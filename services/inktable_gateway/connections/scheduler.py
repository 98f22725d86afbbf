"""Decides when the gateway's connections are read and written, and when gathered work is done."""

import asyncio
import contextvars
import math
import selectors
from collections import defaultdict, deque
from collections.abc import Callable
from itertools import islice
from operator import attrgetter
from time import monotonic
from typing import Protocol

import structlog

log = structlog.get_logger()

# Gathered work is due on a whole step, so that many games share one turn and one write to NATS.
STEP_S = 0.025
STEPS_PER_S = round(1 / STEP_S)
# Waking up costs more than reading a message. So from this many reads from players in a quarter of a second, sockets
# are read together, once a step. Below that rate nothing waits.
_READS_TO_GATHER, _COUNTED_STEPS = 50, 10
# A move takes several turns of the event loop, so each part of a turn stops after this long, and goes on in the next.
READING_S, _RUNNING_S, _WRITING_S, _CROWD_WRITING_S = 0.005, 0.002, 0.002, 0.0005
# gRPC does its writing after the turn, where the clock does not see it, so the crowd's writes are also counted.
CROWD_WRITES_PER_TURN = 32
# A player whose connection waits for longer than this would soon seem to be away.
LONGEST_WAIT_S = 1.5
# A read of a move or a chunk takes far less. A connection whose reads take longer goes after all the others.
COSTLY_READ_S = 0.0005


class Scheduled(Protocol):
    # When not all connections can be read, the lowest ranks go first. Only a player's rank is finite.
    rank: float
    # Whether its latest read was costly.
    is_costly: bool

    def read(self) -> None: ...

    def write(self) -> None: ...

    def abort(self) -> None: ...


class Scheduler:
    """In each turn it reads connections, runs the callbacks that are due, and writes to players, then to the crowd.

    The crowd is spectators, and anyone who is catching up on a backlog. What gathers for a connection before it is
    written to shares one write.
    """

    def __init__(self) -> None:
        # When the latest turn began, and in which step.
        self.now = monotonic()
        self.step = self._counted_since = _step_at(self.now)
        # Whether the gateway's core is so full that work which can wait should gather for longer.
        self.is_busy = False
        self._loop, self._selector = asyncio.get_running_loop(), selectors.DefaultSelector()
        # A turn serves everybody, so it must not run with the context variables of whoever asked for it.
        self._context = contextvars.copy_context()
        # The connections that have input, each with the time since when.
        self._unread: dict[Scheduled, float] = {}
        self._due: defaultdict[int, deque[Callable[[], None]]] = defaultdict(deque)
        self._players: dict[Scheduled, None] = {}
        self._crowd: dict[Scheduled, None] = {}
        self._is_turn_coming = self._is_gathering = self._is_behind = self._is_closed = False
        self._has_caught_up = True
        self._reads = 0
        self._timer: tuple[int, asyncio.TimerHandle] | None = None
        self._loop.add_reader(self._selector.fileno(), self._turn_now)

    def close(self) -> None:
        """Takes no more turns. Connections that remain may still call it."""
        self._loop.remove_reader(self._selector.fileno())
        self._selector.close()
        self._is_closed = True

    def current_step(self) -> int:
        """Unlike `step`, this is right between turns too."""
        return _step_at(monotonic())

    def watch(self, descriptor: int, connection: Scheduled) -> None:
        """Reads the connection whenever its socket has input."""
        if not self._is_closed:
            self._selector.register(descriptor, selectors.EVENT_READ, connection)

    def unwatch(self, descriptor: int) -> None:
        if not self._is_closed:
            self._selector.unregister(descriptor)

    def read_soon(self, connection: Scheduled) -> None:
        """Reads a connection whose input is already in memory."""
        self._unread.setdefault(connection, self.now)
        if not self._is_gathering:
            self._turn_soon()

    def write_soon(self, connection: Scheduled, in_crowd: bool) -> None:
        (self._crowd if in_crowd else self._players)[connection] = None
        self._turn_soon()

    def call_at(self, step: int, callback: Callable[[], None]) -> None:
        """Runs the callback once that step has begun."""
        self._due[step].append(callback)
        if not self._is_turn_coming:
            self._wake_at(step)

    def stayed_behind(self) -> bool:
        """Whether input has been waiting all the time since the previous call."""
        had_caught_up, self._has_caught_up = self._has_caught_up, not self._is_behind
        return not had_caught_up

    def _turn_soon(self) -> None:
        if not self._is_turn_coming:
            self._is_turn_coming = True
            self._loop.call_soon(self._turn, context=self._context)

    def _wake_at(self, step: int) -> None:
        if self._timer is None or step < self._timer[0]:
            if self._timer is not None:
                self._timer[1].cancel()
            self._timer = step, self._loop.call_later(step * STEP_S - monotonic(), self._wake, context=self._context)

    def _wake(self) -> None:
        self._timer = None
        self._turn_now()

    def _turn_now(self) -> None:
        if not self._is_turn_coming:
            self._turn()

    def _turn(self) -> None:
        if self._is_closed:
            return
        self._is_turn_coming = True
        self.now = monotonic()
        previous_step, self.step = self.step, _step_at(self.now)
        if self.step > previous_step or self._is_behind or not self._is_gathering:
            self._read()
        if self.step >= self._counted_since + _COUNTED_STEPS:
            self._choose_pace()
        has_run_all = self._run_due()
        if self._players:
            _write(self._players, len(self._players), _WRITING_S)
        if self._crowd:
            _write(self._crowd, CROWD_WRITES_PER_TURN, _CROWD_WRITING_S)
        self._is_turn_coming = False
        has_input = self._is_behind or (self._unread and not self._is_gathering)
        if has_input or not has_run_all or self._players or self._crowd:
            self._turn_soon()
        elif self._is_gathering:
            self._wake_at(self.step + 1)
        elif self._due:
            self._wake_at(min(self._due))

    def _read(self) -> None:
        unread, now = self._unread, self.now
        for key, _ in self._selector.select(0):
            unread.setdefault(key.data, now)
        ordinary, costly = list(unread), []
        if self._is_behind:
            costly = [each for each in ordinary if each.is_costly]
            overdue = [each for each in ordinary if not each.is_costly and unread[each] < now - LONGEST_WAIT_S]
            recent = [each for each in ordinary if not each.is_costly and unread[each] >= now - LONGEST_WAIT_S]
            ordinary = overdue + sorted(recent, key=attrgetter("rank"))
        self._is_behind = False
        self._read_until(now + READING_S, ordinary)
        self._read_until(now + READING_S, costly)
        self._has_caught_up |= not self._is_behind

    def _read_until(self, until: float, connections: list[Scheduled]) -> None:
        """Reads at least the first connection, so that costly ones are not starved either."""
        unread, began = self._unread, monotonic()
        for connection in connections:
            del unread[connection]
            try:
                connection.read()
            except Exception:
                _give_up_on(connection)
            self._reads += connection.rank < math.inf
            ended = monotonic()
            connection.is_costly, began = ended - began > COSTLY_READ_S, ended
            if ended > until:
                self._is_behind = True
                return

    def _choose_pace(self) -> None:
        should_gather = self._reads * _COUNTED_STEPS >= _READS_TO_GATHER * (self.step - self._counted_since)
        self._reads, self._counted_since = 0, self.step
        if should_gather != self._is_gathering:
            self._is_gathering, descriptor = should_gather, self._selector.fileno()
            if should_gather:
                self._loop.remove_reader(descriptor)
            else:
                self._loop.add_reader(descriptor, self._turn_now)

    def _run_due(self) -> bool:
        """Returns whether it ran all that is due."""
        until = monotonic() + _RUNNING_S
        while self._due and (step := min(self._due)) <= self.step:
            callbacks = self._due[step]
            while callbacks:
                try:
                    callbacks.popleft()()
                except Exception:
                    log.exception("scheduled work failed")
                if monotonic() > until:
                    return False
            del self._due[step]
        return True


def _step_at(now: float) -> int:
    # The event loop's timers count in whole milliseconds, and so can fire a little early.
    return int((now + 0.002) / STEP_S)


def _write(connections: dict[Scheduled, None], most: int, budget_s: float) -> None:
    """Writes to the first connections. One that has more to write puts itself at the back."""
    until = monotonic() + budget_s
    for connection in list(islice(connections, most)):
        del connections[connection]
        try:
            connection.write()
        except Exception:
            _give_up_on(connection)
        if monotonic() > until:
            return


def _give_up_on(connection: Scheduled) -> None:
    log.exception("a live connection failed")
    asyncio.get_running_loop().call_soon(connection.abort)
