"""A queue of the games and rooms that have ended, oldest first, so that expiry need not scan the logs it keeps."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import suppress

from inktable.infra.nats.records import Records
from inktable.infra.nats.stream import Conflict, Stream
from inktable.infra.runtime.clock import now_ms
from inktable.internal.v1.retention_pb2 import Retired

_SUBJECT = "retired.logs"
_IDS_PER_ENTRY = 256


class Retirements:
    def __init__(self, stream: Stream, cursors: Records) -> None:
        self._stream, self._cursors = stream, cursors

    async def add(self, game_ids: Sequence[str] = (), room_ids: Sequence[str] = ()) -> None:
        """Queues logs that have ended.

        Call this before removing a log from the active index, so that none is missed. A repeat does no harm.
        """
        for start in range(0, max(len(game_ids), len(room_ids)), _IDS_PER_ENTRY):
            part = slice(start, start + _IDS_PER_ENTRY)
            retired = Retired(at_ms=now_ms(), game_ids=game_ids[part], room_ids=room_ids[part])
            await self._stream.append(_SUBJECT, retired.SerializeToString())

    async def due(self, cursor: str, until_ms: int, *, is_last: bool = False) -> AsyncGenerator[Retired]:
        """Yields the entries up to a time that the named cursor has not yet passed.

        The cursor passes an entry when the next one is asked for. A replica stops if it finds that another has moved
        the cursor. With `is_last`, no other cursor comes after this one, so the entries that it passes are deleted.
        """
        stored = await self._cursors.get(cursor)
        passed, cursor_position = (int(stored.data), stored.position) if stored else (0, 0)
        end = await self._stream.last_position()
        with suppress(Conflict):
            while (entry := await self._stream.next(_SUBJECT, passed)) and entry.position <= end:
                if (retired := Retired.FromString(entry.data)).at_ms > until_ms:
                    return
                yield retired
                if is_last:
                    await self._stream.delete(entry.position)
                passed = entry.position
                cursor_position = await self._cursors.put(cursor, b"%d" % passed, after=cursor_position)
