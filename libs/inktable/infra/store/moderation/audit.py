"""The audit trail: a stream that is only appended to, and trimmed only by age."""

import secrets
import zlib
from collections.abc import Callable
from contextlib import aclosing
from typing import NamedTuple

from inktable.infra.nats.records import Records
from inktable.infra.nats.stream import Stored, Stream
from inktable.v1.audit_pb2 import AuditEntry

# The scope of an act on a key.
KEYS_SCOPE = "keys"
# NATS keeps each subject in memory, so a subject names only a hash of the target, of which there are this many.
_TARGET_HASHES = 4096
# A page ends early once this many entries have been read for it.
_READ_PER_PAGE = 1000


class Pending(NamedTuple):
    """The record of an act that has begun."""

    key: str
    position: int


class AuditTrail:
    """An act is noted in a record before it is done, and appended afterwards, with its outcome.

    So no crash hides an act, and the trail still has one entry for each.
    """

    def __init__(self, stream: Stream, pending: Records) -> None:
        self._stream, self._pending = stream, pending

    async def begin(self, entry: AuditEntry) -> Pending:
        key = secrets.token_hex(12)
        return Pending(key, await self._pending.put(key, entry.SerializeToString()))

    async def finish(self, pending: Pending, entry: AuditEntry) -> None:
        await self.append(entry, once=pending.key)
        await self._pending.delete_at(pending.position)

    async def append(self, entry: AuditEntry, once: str) -> None:
        """A repeat with the same `once` adds nothing."""
        kind = "read" if entry.read else "act"
        subject = f"audit.{entry.scope}.{kind}.{entry.key_id or '-'}.{_hash(entry.target_id)}"
        await self._stream.append(subject, entry.SerializeToString(), once=once)

    async def finish_abandoned(self, begun_before_ms: int) -> list[AuditEntry]:
        """Appends the acts that were begun and never finished, and returns them."""
        abandoned = []
        for key in await self._pending.keys():
            stored = await self._pending.get(key)
            if stored is not None and (entry := AuditEntry.FromString(stored.data)).at_ms < begun_before_ms:
                entry.outcome = "UNKNOWN"
                await self.finish(Pending(key, stored.position), entry)
                abandoned.append(entry)
        return abandoned

    async def follow_acts_on_keys(self, on_entry: Callable[[AuditEntry], None]) -> None:
        async def handle(stored: Stored) -> None:
            on_entry(_entry(stored))

        await self._stream.follow("audit", f"audit.{KEYS_SCOPE}.>", await self._stream.last_position(), handle)

    async def page(
        self,
        size: int,
        before: int = 0,
        *,
        scope: str = "",
        key_id: str = "",
        target_id: str = "",
        without_reads: bool = False,
    ) -> tuple[list[AuditEntry], int]:
        """Returns the matching entries before a position, newest first, and the `before` of the next page or 0.

        JetStream reads only forwards, so this steps back through ranges of positions. They grow while they hold few
        matches, and shrink if one holds too many.
        """
        kind = "act" if without_reads else "*"
        subject = f"audit.{scope or '*'}.{kind}.{key_id or '*'}.{_hash(target_id) if target_id else '*'}"
        first, last = await self._stream.next(subject, 0), await self._stream.last(subject)
        if first is None or last is None:
            return [], 0
        until, span = min(before - 1, last.position) if before else last.position, size
        entries: list[AuditEntry] = []
        budget = _READ_PER_PAGE
        while until >= first.position and len(entries) < size and budget > 0:
            after = max(until - span, first.position - 1)
            found = await self._read_range(subject, after, until, last, most=2 * size)
            if found is None:
                span = (until - after) // 4 + 1
                continue
            entries += [entry for entry in reversed(found) if target_id in ("", entry.target_id)]
            until, span, budget = after, span * 4, budget - len(found)
        if len(entries) > size:
            return entries[:size], entries[size - 1].id
        return entries, until + 1 if until >= first.position else 0

    async def expire(self, before_ms: int) -> None:
        """Deletes the oldest entries, up to the first that is not from before that time."""
        if (first := await self._stream.next("audit.>", 0)) is None or _entry(first).at_ms >= before_ms:
            return
        last_old = await self._stream.position_before(before_ms, lambda stored: _entry(stored).at_ms)
        await self._stream.purge_before(last_old + 1)

    async def _read_range(
        self, subject: str, after: int, until: int, last: Stored, most: int
    ) -> list[AuditEntry] | None:
        """The subject's entries in a range of positions, or None if there are more than `most`."""
        found: list[AuditEntry] = []
        async with aclosing(self._stream.read_up_to(subject, after, last)) as messages:
            async for stored in messages:
                if stored.position > until:
                    break
                if len(found) == most:
                    return None
                found.append(_entry(stored))
        return found


def _hash(target_id: str) -> int:
    return zlib.crc32(target_id.encode()) % _TARGET_HASHES


def _entry(stored: Stored) -> AuditEntry:
    entry = AuditEntry.FromString(stored.data)
    entry.id = stored.position
    return entry
