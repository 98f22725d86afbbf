"""Loads a snapshot into JetStream, which makes a stream of it."""

import asyncio
import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from inktable.infra.nats.bus import Bus, NoResponders
from inktable.infra.runtime.errors import StartupError
from inktable.infra.store.backup.api import WAIT_S, ask, checked, patiently
from inktable.infra.store.backup.nats_formats import s2

# Long enough for NATS to unpack and index a whole stream.
_UNPACK_WAIT_S = 3600.0
# NATS abandons a restore that it has not heard from for 5 s.
_KEEPALIVE_S = 1.0
_CHUNK_BYTES = 128 * 1024
_NO_RESPONDER_TRIES, _NO_RESPONDER_PAUSE_S = 100, 0.05


async def load(bus: Bus, config: dict[str, Any], snapshot: Iterator[bytes]) -> None:
    """Sends a snapshot, each part of which is whole S2 frames."""
    subject = (await patiently(ask, bus, f"STREAM.RESTORE.{config['name']}", {"config": config}))["deliver_subject"]

    async def send(data: bytes) -> None:
        for start in range(0, len(data), _CHUNK_BYTES):
            if refusal := await _send_chunk(bus, subject, data[start : start + _CHUNK_BYTES], WAIT_S):
                raise StartupError(f"NATS refused {config['name']}: {refusal.decode(errors='replace')}")

    # Each part waits until the next is made. So no keepalive follows the last: NATS, busy indexing, would not read it.
    made = b""
    while True:
        making = asyncio.create_task(asyncio.to_thread(next, snapshot, b""))
        try:
            while not (await asyncio.wait([making], timeout=_KEEPALIVE_S))[0]:
                await send(s2.IDENTIFIER)
        finally:
            making.cancel()
        await send(made)
        if not (made := making.result()):
            break
    checked(json.loads(await _send_chunk(bus, subject, b"", _UNPACK_WAIT_S)))


async def _send_chunk(bus: Bus, subject: str, chunk: bytes, wait_s: float) -> bytes:
    """Sends one chunk of a snapshot, retrying while the subject has no responder.

    In a cluster, the reply that names the subject can arrive before the subscription to it has propagated.
    """
    for _ in range(_NO_RESPONDER_TRIES):
        with suppress(NoResponders):
            return await bus.request(subject, chunk, wait_s)
        await asyncio.sleep(_NO_RESPONDER_PAUSE_S)
    raise NoResponders
