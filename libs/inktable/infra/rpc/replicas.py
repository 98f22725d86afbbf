"""Spreads calls over a service's replicas, and leaves one that dies or freezes. Every call is safe to send twice."""

import asyncio
import itertools
import socket
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

import grpc
from google.protobuf.message import Message
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from inktable.infra.runtime.ports import address
from inktable.infra.runtime.tasks import Tasks
from inktable.protocol import grpc_client
from inktable.protocol.refusal import Refusal, unavailable

_CHECK_EVERY_S = 1.0
_SILENT_AFTER_S = 1.0
_RESOLVE_EVERY_S = 2.0
_CLOSE_GRACE_S = 10.0


class _Replica:
    def __init__(self, target: str) -> None:
        self.channel = grpc_client.open_channel(target)
        self.is_serving = True
        self.silent = asyncio.Event()

    async def check(self) -> bool:
        stub: Any = HealthStub(self.channel)
        try:
            answer = await stub.Check(HealthCheckRequest(), timeout=_SILENT_AFTER_S)
        except grpc.aio.AioRpcError as error:
            self.is_serving = False
            if error.code() == grpc.StatusCode.DEADLINE_EXCEEDED:
                self.silent.set()
        else:
            self.is_serving = answer.status == HealthCheckResponse.SERVING
            self.silent.clear()
        return self.is_serving


class Replicas:
    def __init__(self, addresses: str, tasks: Tasks) -> None:
        self._addresses, self._tasks = [each.strip() for each in addresses.split(",")], tasks
        self._targets: dict[str, list[str]] = {}
        self.by_target: dict[str, _Replica] = {}
        self._turn = itertools.count()

    async def call(self, peer: str, request: Message, metadata: Sequence[tuple[str, str]], timeout_s: float) -> Message:
        replicas, give_up_at = list(self.by_target.values()), time.monotonic() + timeout_s
        first = next(self._turn) % len(replicas)
        *others, last = sorted(replicas[first:] + replicas[:first], key=lambda replica: not replica.is_serving)
        for replica in others:
            calling = asyncio.create_task(
                grpc_client.call(replica.channel, peer, request, metadata, give_up_at - time.monotonic())
            )
            silence = asyncio.create_task(replica.silent.wait())
            try:
                await asyncio.wait([calling, silence], return_when=asyncio.FIRST_COMPLETED)
                if calling.done():
                    return calling.result()
            except Refusal as refusal:
                if refusal.reason != "UNAVAILABLE":
                    raise
            finally:
                calling.cancel()
                silence.cancel()
        if (left_s := give_up_at - time.monotonic()) <= 0:
            raise unavailable(peer)
        return await grpc_client.call(last.channel, peer, request, metadata, left_s)

    async def any_serving(self) -> bool:
        replicas = list(self.by_target.values())
        return await replicas[0].check() if len(replicas) == 1 else any(replica.is_serving for replica in replicas)

    async def check_all(self) -> None:
        """With one replica there is no choice to make."""
        if len(self.by_target) > 1:
            await asyncio.gather(*(replica.check() for replica in self.by_target.values()))

    async def resolve(self) -> None:
        """A name stands for all its addresses. While it cannot be resolved, those that it last had are kept."""
        for given in self._addresses:
            host, _, port = given.rpartition(":")
            with suppress(OSError, UnicodeError):
                found = await asyncio.get_running_loop().getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
                self._targets[given] = [address(str(info[4][0]), int(info[4][1])) for info in found]
        wanted = {target for given in self._addresses for target in self._targets.get(given, [given])}
        for target in wanted - self.by_target.keys():
            self.by_target[target] = _Replica(target)
        for target in self.by_target.keys() - wanted:
            self._tasks.spawn(self.by_target.pop(target).channel.close(_CLOSE_GRACE_S))


@asynccontextmanager
async def open_replicas(addresses: str) -> AsyncIterator[Replicas]:
    """`addresses` is one or more `host:port`, with commas between."""
    async with Tasks() as tasks:
        replicas = Replicas(addresses, tasks)
        await replicas.resolve()
        tasks.every(_RESOLVE_EVERY_S, replicas.resolve)
        tasks.every(_CHECK_EVERY_S, replicas.check_all)
        try:
            yield replicas
        finally:
            await tasks.cancel()
            await asyncio.gather(*(replica.channel.close() for replica in replicas.by_target.values()))
