"""The shell around every service: its gRPC and HTTP ports, health, readiness and a graceful stop."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field

import grpc
import structlog
from aiohttp import web
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from prometheus_client import Gauge

from inktable.infra.runtime.ports import LOOPBACK, address, listen
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.runtime.tls import load_tls
from inktable.protocol import limits

log = structlog.get_logger()

READY = Gauge("inktable_ready", "Whether a service can do its work.", ["service"])

_GRACE_S = 3.0
_GRPC_OPTIONS = [
    ("grpc.so_reuseport", 0),
    ("grpc.max_receive_message_length", limits.TRANSPORT_BYTES),
    # An open stream keeps its seat present, so keepalives must detect a dead connection.
    ("grpc.keepalive_time_ms", 2_000),
    ("grpc.keepalive_timeout_ms", 5_000),
    ("grpc.http2.ping_timeout_ms", 5_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.http2.min_ping_interval_without_data_ms", 1_000),
    ("grpc.keepalive_permit_without_calls", 1),
]
# A caller resolves a service's name again only when a connection ends, so this is how soon a new replica gets calls.
_INTERNAL_GRPC_OPTIONS = [("grpc.max_connection_age_ms", 20_000)]


async def _nothing() -> None:
    pass


@dataclass(frozen=True, kw_only=True)
class Service:
    is_ready: Callable[[], Awaitable[bool]]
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
        tls = load_tls(settings) if name == "gateway" else None
        http_socket = stack.enter_context(listen(settings.host, settings.port, "--port"))
        service = await stack.enter_async_context(open_service(settings))
        probes = _Probes(name, service)

        server = grpc.aio.server(options=_GRPC_OPTIONS + ([] if name == "gateway" else _INTERNAL_GRPC_OPTIONS))
        health_pb2_grpc.add_HealthServicer_to_server(probes.grpc, server)
        service.add_to_grpc(server)
        listen(settings.host, settings.grpc_port, "--grpc-port").close()  # gRPC does not say why it cannot bind.
        where = address(settings.host, settings.grpc_port)
        grpc_port = server.add_secure_port(where, tls.grpc) if tls else server.add_insecure_port(where)
        if tls and settings.loopback_grpc_port:
            server.add_insecure_port(address(LOOPBACK, settings.loopback_grpc_port))
        await server.start()
        stack.push_async_callback(server.stop, _GRACE_S)

        app = web.Application(client_max_size=limits.REQUEST_BYTES)
        app.add_routes([web.get("/healthz", probes.healthz), web.get("/readyz", probes.readyz), *service.routes])
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=_GRACE_S)
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        await web.SockSite(runner, http_socket, backlog=1024, ssl_context=tls.http if tls else None).start()

        stack.push_async_callback(service.drain)
        stack.push_async_callback(probes.stop)
        (await stack.enter_async_context(Tasks())).every(1.0, probes.refresh)
        log.info("started", port=http_socket.getsockname()[1], grpc_port=grpc_port)
        try:
            yield
        finally:
            log.info("stopping")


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
        await self.grpc.set("", status.SERVING if self._ready else status.NOT_SERVING)

    async def stop(self) -> None:
        self._stopping = True
        await self.refresh()

    async def healthz(self, request: web.Request) -> web.Response:
        return web.Response(text="ok\n")

    async def readyz(self, request: web.Request) -> web.Response:
        await self.refresh()
        return web.Response(text="ready\n") if self._ready else web.Response(status=503, text="not ready\n")
