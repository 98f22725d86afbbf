"""The replies that callers are waiting for. One timer serves all their time limits."""

import asyncio
import math

from inktable.infra.nats.core.wire import Message

# Time limits end on multiples of this, so that those of a burst of requests end together.
_PRECISION_S = 0.01


class Replies:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._expected: dict[str, tuple[float, asyncio.Future[Message | None]]] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._timer_at = math.inf

    def expect(self, key: str, timeout_s: float) -> asyncio.Future[Message | None]:
        """Returns a future of what `resolve` is given for the key, or of None if time runs out first."""
        reply, deadline = self._loop.create_future(), self._loop.time() + timeout_s
        self._expected[key] = deadline, reply
        if deadline < self._timer_at:
            self._set_timer(deadline)
        return reply

    def resolve(self, key: str, message: Message | None) -> bool:
        """Returns whether the key was expected."""
        if (expected := self._expected.pop(key, None)) is None:
            return False
        if not (reply := expected[1]).cancelled():
            reply.set_result(message)
        return True

    def _set_timer(self, deadline: float) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer_at = deadline
        self._timer = self._loop.call_at((deadline // _PRECISION_S + 1) * _PRECISION_S, self._expire)

    def _expire(self) -> None:
        now, self._timer_at = max(self._loop.time(), self._timer_at), math.inf
        for key in [key for key, (deadline, _) in self._expected.items() if deadline <= now]:
            self.resolve(key, None)
        if self._expected:
            self._set_timer(min(deadline for deadline, _ in self._expected.values()))
