"""JetStream's snapshots, which keep each message's position."""

import asyncio
import json
import re
from contextlib import suppress
from typing import IO, Any

from nats.aio.msg import Msg

from inktable.infra.nats.bus import Bus, NoResponders, reaching_nats
from inktable.infra.runtime.errors import StartupError
from inktable.infra.store.backup.file import STREAM_NAME, Snapshot

_WAIT_S = 30.0
# Long enough for NATS to unpack and index a whole stream.
_UNPACK_WAIT_S = 3600.0
_CHUNK_BYTES = 128 * 1024
_NO_RESPONDER_TRIES, _NO_RESPONDER_PAUSE_S = 100, 0.05


async def ask(bus: Bus, action: str, request: dict[str, Any] | None = None) -> dict[str, Any]:
    data = b"" if request is None else json.dumps(request).encode()
    return _checked(await bus.request(f"$JS.API.{action}", data, _WAIT_S))


async def stream_names(bus: Bus) -> list[str]:
    """Returns the names of the streams that belong to Inktable."""
    names: list[str] = []
    while page := (await ask(bus, "STREAM.NAMES", {"offset": len(names)}))["streams"]:
        names += page
    return [name for name in names if re.match(STREAM_NAME, name)]


async def save(bus: Bus, stream: str, out: IO[bytes]) -> Snapshot:
    arrived: asyncio.Queue[Msg] = asyncio.Queue()  # NATS sends only so much ahead of the acknowledgements.
    inbox, reconnects = bus.client.new_inbox(), bus.client.stats["reconnects"]
    unsubscribe = await bus.subscribe_raw(inbox, arrived.put_nowait)
    try:
        await bus.flush()
        request = {"deliver_subject": inbox, "no_consumers": True, "chunk_size": _CHUNK_BYTES}
        snapshot = Snapshot.model_validate(await ask(bus, f"STREAM.SNAPSHOT.{stream}", request))
        while True:
            with reaching_nats():
                chunk = await asyncio.wait_for(arrived.get(), _WAIT_S)
            if not chunk.data:
                break
            await asyncio.to_thread(out.write, chunk.data)
            if chunk.reply:
                await bus.publish(chunk.reply, b"")
    finally:
        await unsubscribe()
    if (chunk.headers or {}).get("Status", "204") != "204" or bus.client.stats["reconnects"] != reconnects:
        raise StartupError(f"NATS broke off its snapshot of {stream}; try again")
    return snapshot


async def load(bus: Bus, stream: str, snapshot: Snapshot, source: IO[bytes]) -> None:
    config = snapshot.config | {"name": stream, "num_replicas": bus.replicas}
    subject = (await ask(bus, f"STREAM.RESTORE.{stream}", {"config": config, "state": snapshot.state}))[
        "deliver_subject"
    ]
    while chunk := await asyncio.to_thread(source.read, _CHUNK_BYTES):
        if refusal := await _send_chunk(bus, subject, chunk, _WAIT_S):
            raise StartupError(f"NATS refused {stream}: {refusal.decode(errors='replace')}")
    _checked(await _send_chunk(bus, subject, b"", _UNPACK_WAIT_S))


async def _send_chunk(bus: Bus, subject: str, chunk: bytes, wait_s: float) -> bytes:
    """Sends one chunk of a snapshot, retrying while the subject has no responder.

    In a cluster, the reply that names the subject can arrive before the subscription to it has propagated.
    """
    for _ in range(_NO_RESPONDER_TRIES):
        with suppress(NoResponders):
            return await bus.request(subject, chunk, wait_s)
        await asyncio.sleep(_NO_RESPONDER_PAUSE_S)
    raise NoResponders


def _checked(reply: bytes) -> dict[str, Any]:
    answer: dict[str, Any] = json.loads(reply)
    if "error" in answer:
        raise StartupError(f"JetStream refused: {answer['error'].get('description')}")
    return answer
