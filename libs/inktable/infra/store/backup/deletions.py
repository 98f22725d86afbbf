"""Finds out what is deleted from a stream while it is being copied.

JetStream tells a consumer nothing of deletions. But any client can overhear the requests for them, and then ask the
stream's leader whether the messages have gone.
"""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from inktable.infra.nats.stream import Stream
from inktable.infra.store.backup.api import all_of
from inktable.infra.store.backup.scratch import MessageTable

# A request that has had no effect after this long is taken to have failed.
_TAKES_EFFECT_WITHIN_S = 5.0
_QUESTIONS_AT_ONCE = 64


@dataclass
class _Request:
    heard_at: float = field(default_factory=time.monotonic)
    # The stream's last position at some time after the request. The request takes nothing past it.
    last_position: int | None = None


class Deletions:
    def __init__(self, stream: Stream, table: MessageTable, copied: Callable[[], int]) -> None:
        """`copied` gives the position up to which the table has the stream's messages."""
        self._stream, self._table, self._copied = stream, table, copied
        # The requests that the table may not reflect yet: deletes by their position, and purges by their pattern.
        self._pending: dict[int | str, _Request] = {}

    def __bool__(self) -> bool:
        return bool(self._pending)

    def overhear(self, subject: str, data: bytes) -> None:
        with suppress(ValueError, TypeError, LookupError, AttributeError):  # JetStream refuses a malformed request too.
            request = json.loads(data or b"{}")
            target = str(request.get("filter") or ">") if ".PURGE." in subject else int(request["seq"])
            self._pending[target] = _Request()

    def note_end(self, last_position: int, asked_at: float) -> None:
        for request in self._pending.values():
            if request.last_position is None and request.heard_at < asked_at:
                request.last_position = last_position

    async def apply(self, *, only_old: bool = False) -> None:
        """Deletes from the table what the leader no longer has, of all that has been asked to be deleted."""
        old = time.monotonic() - _TAKES_EFFECT_WITHIN_S

        async def apply(target: int | str, request: _Request) -> None:
            end = request.last_position
            is_done = await (self._delete(target, end) if isinstance(target, int) else self._purge(target, end))
            if (is_done or request.heard_at < old) and self._pending.get(target) is request:
                del self._pending[target]

        due = [(target, request) for target, request in self._pending.items() if request.heard_at < old or not only_old]
        for start in range(0, len(due), _QUESTIONS_AT_ONCE):
            await all_of(*(apply(*each) for each in due[start : start + _QUESTIONS_AT_ONCE]))

    async def _delete(self, position: int, end: int | None) -> bool:
        """Applies a delete. Returns whether it is done with, as `_purge` does."""
        if (following := await self._stream.next(">", position - 1)) and following.position == position:
            return False
        self._table.delete(position)
        return position <= self._copied() or (end is not None and position > end)

    async def _purge(self, pattern: str, end: int | None) -> bool:
        copied = self._copied()
        survivor = await self._stream.next(pattern, 0)
        self._table.purge(pattern, before=min(copied + 1, survivor.position) if survivor else copied + 1)
        return end is not None and end <= copied and (survivor is None or survivor.position > end)
