"""The shell around every service: its gRPC and HTTP ports, health, readiness and a graceful stop."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field

import grpc
import structlog
from aiohttp import web
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from prometheus_client import Gauge

from inktable.infra.runtime.open_files import is_out_of_files, open_file_limit
from inktable.infra.runtime.ports import LOOPBACK, address, listen
from inktable.infra.runtime.serving.connection_limits import (
    STOP_GRACE_S,
    WANTED_OPEN_FILES,
    warn_of_dropped_connections,
)
from inktable.infra.runtime.serving.grpc_port import new_grpc_server
from inktable.infra.runtime.serving.http_port import serving_http
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.runtime.tls import load_tls

log = structlog.get_logger()

READY = Gauge("inktable_ready", "Whether a service can do its work.", ["service"])

STORAGE_IS_FULL = "not ready: storage is full\n"


async def _nothing() -> None:
    pass


@dataclass(frozen=True, kw_only=True)
class Service:
    is_ready: Callable[[], Awaitable[bool]]
    is_storage_full: Callable[[], bool] = lambda: False
    add_to_grpc: Callable[[grpc.aio.Server], None] = lambda server: None
    routes: Sequence[web.RouteDef] = field(default=())
    # Called before the ports close, to end the calls that would never end on their own.
    drain: Callable[[], Awaitable[None]] = _nothing


OpenService = Callable[[Settings], AbstractAsyncContextManager[Service]]


@asynccontextmanager
async def running(name: str, open_service: OpenService, settings: Settings) -> AsyncIterator[None]:
    """Runs a service for the length of the block. On the way out, calls in progress get time to finish."""
    async with AsyncExitStack() as stack:
        stack.enter_context(structlog.contextvars.bound_contextvars(service=name))
        # Only a gateway's connections grow with the players.
        if name == "gateway" and (limit := open_file_limit()) < WANTED_OPEN_FILES:
            log.warning("few open files are allowed; raise the hard limit", limit=limit, wanted=WANTED_OPEN_FILES)
        tls = load_tls(settings) if name == "gateway" else None
        http_socket = stack.enter_context(listen(settings.host, settings.port, "--port"))
        service = await stack.enter_async_context(open_service(settings))
        probes = _Probes(name, service)

        server = new_grpc_server(public=name == "gateway")
        health_pb2_grpc.add_HealthServicer_to_server(probes.grpc, server)
        service.add_to_grpc(server)
        listen(settings.host, settings.grpc_port, "--grpc-port").close()  # gRPC does not say why it cannot bind.
        where = address(settings.host, settings.grpc_port)
        grpc_port = server.add_secure_port(where, tls.grpc) if tls else server.add_insecure_port(where)
        if tls and settings.loopback_grpc_port:
            server.add_insecure_port(address(LOOPBACK, settings.loopback_grpc_port))
        await server.start()
        stack.push_async_callback(server.stop, STOP_GRACE_S)

        routes = [web.get("/healthz", probes.healthz), web.get("/readyz", probes.readyz), *service.routes]
        await stack.enter_async_context(serving_http(http_socket, routes, tls.http if tls else None))

        stack.push_async_callback(service.drain)
        stack.push_async_callback(probes.stop)
        tasks = await stack.enter_async_context(Tasks())
        tasks.every(1.0, probes.refresh)
        tasks.every(1.0, _check_open_files)
        log.info("started", port=http_socket.getsockname()[1], grpc_port=grpc_port)
        try:
            yield
        finally:
            log.info("stopping")


async def _check_open_files() -> None:
    """gRPC does not tell when it cannot accept a connection, so this looks for the cause."""
    if is_out_of_files():
        warn_of_dropped_connections()


class _Probes:
    def __init__(self, name: str, service: Service) -> None:
        self.grpc = health.aio.HealthServicer()
        self._name, self._service = name, service
        self._stopping = False
        self._ready = False

    async def refresh(self) -> None:
        self._ready = not self._stopping and await self._service.is_ready()
        READY.labels(self._name).set(self._ready)
        status = health_pb2.HealthCheckResponse
        # Other services call only a replica that is serving. With a full store it must still read, delete and refuse.
        is_serving = self._ready or (self._name != "gateway" and self._is_storage_full())
        await self.grpc.set("", status.SERVING if is_serving else status.NOT_SERVING)

    def _is_storage_full(self) -> bool:
        return not self._stopping and self._service.is_storage_full()

    async def stop(self) -> None:
        self._stopping = True
        await self.refresh()

    async def healthz(self, request: web.Request) -> web.Response:
        return web.Response(text="ok\n")

    async def readyz(self, request: web.Request) -> web.Response:
        await self.refresh()
        if self._ready:
            return web.Response(text="ready\n")
        return web.Response(status=503, text=STORAGE_IS_FULL if self._is_storage_full() else "not ready\n")
