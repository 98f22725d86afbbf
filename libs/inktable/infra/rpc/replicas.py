"""Channels to a service's replicas. gRPC does the load balancing, health checks and retries.

Retrying is safe because every call is idempotent.
"""

import asyncio
import itertools
import json
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager

import grpc
from google.protobuf.message import Message

from inktable.protocol import grpc_client
from inktable.protocol.refusal import Refusal, unavailable

_RETRY = {
    "maxAttempts": 2,
    "initialBackoff": "0.01s",
    "maxBackoff": "0.01s",
    "backoffMultiplier": 1,
    "retryableStatusCodes": ["UNAVAILABLE"],
}
_BALANCED = {"loadBalancingConfig": [{"round_robin": {}}], "methodConfig": [{"name": [{}], "retryPolicy": _RETRY}]}
_HEALTH_CHECKED = _BALANCED | {"healthCheckConfig": {"serviceName": ""}}
_OPTIONS = {
    # A frozen replica is dropped within 2 s. Servers refuse pings that are less than a second apart.
    "grpc.keepalive_time_ms": 1_100,
    "grpc.keepalive_timeout_ms": 900,
    "grpc.http2.ping_timeout_ms": 900,
    "grpc.http2.max_pings_without_data": 0,
    # A channel without calls would otherwise pass for connected all through a partition.
    "grpc.keepalive_permit_without_calls": 1,
    # A name is resolved again whenever a connection ends, as replicas come and go.
    "grpc.dns_min_time_between_resolutions_ms": 1_000,
}
# Long enough to replace a connection that has reached its age limit.
_RECONNECT_S = 0.5


class Replicas:
    """gRPC cannot balance over several names, so each listed address has its own channels, used round-robin."""

    def __init__(self, checked: list[grpc.aio.Channel], unchecked: list[grpc.aio.Channel]) -> None:
        self._checked, self._unchecked = checked, unchecked
        self._turn = itertools.count()
        _ready([*checked, *unchecked])  # Connecting now lets the first call choose well.

    async def call(self, peer: str, request: Message, metadata: Sequence[tuple[str, str]], timeout_s: float) -> Message:
        give_up_at, failure = time.monotonic() + timeout_s, unavailable(peer)
        for channel in self._in_turn():
            try:
                return await grpc_client.call(channel, peer, request, metadata, give_up_at - time.monotonic())
            except Refusal as refusal:
                if refusal.reason != "UNAVAILABLE":
                    raise
                failure = refusal
        raise failure

    async def any_serving(self) -> bool:
        give_up_at = time.monotonic() + _RECONNECT_S
        while not self._serving() and time.monotonic() < give_up_at:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        return bool(self._serving())

    @property
    def say_not_serving(self) -> bool:
        """Whether replicas can be reached, and none of them is serving."""
        return bool(_ready(self._unchecked)) and not self._serving()

    def _in_turn(self) -> Iterator[grpc.aio.Channel]:
        turn, serving, connected = next(self._turn), self._serving(), _ready(self._unchecked)
        yield from _rotated(serving, turn)
        # If every replica reports itself unhealthy, they are called anyway: they may still answer some calls, as
        # scoring does without Redis. Connected ones come first, because connecting to a frozen one hangs.
        if not (serving and self._serving()):
            yield from _rotated(connected, turn)
            yield from (channel for channel in self._unchecked if channel not in connected)

    def _serving(self) -> list[grpc.aio.Channel]:
        return _ready(self._checked)


def _ready(channels: list[grpc.aio.Channel]) -> list[grpc.aio.Channel]:
    """Also starts connecting the channels that are idle."""
    return [each for each in channels if each.get_state(try_to_connect=True) is grpc.ChannelConnectivity.READY]


def _rotated(channels: list[grpc.aio.Channel], by: int) -> list[grpc.aio.Channel]:
    return [channels[(by + offset) % len(channels)] for offset in range(len(channels))]


@asynccontextmanager
async def open_replicas(addresses: str) -> AsyncIterator[Replicas]:
    """Opens channels to `addresses`, a comma-separated list of `host:port`. A name stands for all of its IPs."""
    async with AsyncExitStack() as stack:

        async def open_all(config: object) -> list[grpc.aio.Channel]:
            options = _OPTIONS | {"grpc.service_config": json.dumps(config)}
            targets = [f"dns:///{each.strip()}" for each in addresses.split(",")]
            return [
                await stack.enter_async_context(grpc_client.open_channel(each, options=options)) for each in targets
            ]

        yield Replicas(await open_all(_HEALTH_CHECKED), await open_all(_BALANCED))
