"""NATS's own Python client, for looking at a store without Inktable's code."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import nats
from nats.js import JetStreamContext

from inktable.infra.nats.bus import Bus


@asynccontextmanager
async def jetstream_of(bus: Bus) -> AsyncIterator[JetStreamContext]:
    """Makes another connection to the bus's server."""
    server, login = bus.server, bus.server.credentials
    async with await nats.connect(
        f"nats://{server.host}:{server.port}", user=login.get("user"), password=login.get("pass")
    ) as client:
        yield client.jetstream()
