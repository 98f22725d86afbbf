"""Values too large for one message, in the layout of a NATS object store: chunks, and then their description."""

import base64
import hashlib
import json
import secrets
from contextlib import suppress
from typing import Any

from inktable.infra.nats.bus import Bus
from inktable.infra.nats.stream import Conflict, Stored, Stream
from inktable.protocol.refusal import Refusal, unavailable

_CHUNK_BYTES = 128 * 1024


class Objects:
    """A bucket in which an object, once stored, never changes."""

    def __init__(self, bus: Bus, bucket: str) -> None:
        self._bucket, self._stream = bucket, Stream(bus, f"OBJ_{bucket}")

    async def ensure(self) -> None:
        await self._stream.ensure([self._chunks(">"), f"$O.{self._bucket}.M.>"], rollups=True)

    async def add(self, name: str, data: bytes) -> None:
        """Stores an object, unless there is one of that name."""
        earlier = await self._stream.last(subject := self._description(name))
        if _described(earlier):
            return
        object_id, starts = secrets.token_hex(11), range(0, len(data), _CHUNK_BYTES)
        description = {
            "name": name,
            "bucket": self._bucket,
            "nuid": object_id,
            "size": len(data),
            "chunks": len(starts),
            "digest": _digest(data),
        }
        try:
            for start in starts:
                await self._stream.append(self._chunks(object_id), data[start : start + _CHUNK_BYTES])
        except Refusal:
            await self._discard(object_id)
            raise
        try:
            # If this gets no answer the chunks stay, since it may have been stored.
            await self._stream.append(
                subject, json.dumps(description).encode(), after=earlier.position if earlier else 0
            )
        except Conflict:
            await self._discard(object_id)
            if not _described(await self._stream.last(subject)):  # The other write is still in flight.
                raise unavailable("The log") from None

    async def get(self, name: str) -> bytes | None:
        if not (description := _described(await self._stream.last(self._description(name)))):
            return None
        data = b"".join([chunk.data async for chunk in self._stream.read(self._chunks(description["nuid"]))])
        if _digest(data) != description["digest"]:  # Another client has replaced it during the read.
            raise unavailable("The log")
        return data

    async def _discard(self, object_id: str) -> None:
        with suppress(Refusal):
            await self._stream.purge(self._chunks(object_id))

    def _chunks(self, object_id: str) -> str:
        return f"$O.{self._bucket}.C.{object_id}"

    def _description(self, name: str) -> str:
        return f"$O.{self._bucket}.M.{base64.urlsafe_b64encode(name.encode()).decode()}"


def _described(stored: Stored | None) -> dict[str, Any]:
    """Returns an object's description, which is empty if the object is missing or was deleted."""
    description: dict[str, Any] = json.loads(stored.data) if stored else {}
    return {} if description.get("deleted") else description


def _digest(data: bytes) -> str:
    return f"SHA-256={base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode()}"
