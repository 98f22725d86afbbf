"""`inktable serve`: all the services, with NATS and Redis if none are given."""

import asyncio
from contextlib import AsyncExitStack, ExitStack
from typing import Any

from inktable.formats.blocklist import read_blocklist
from inktable.infra.redis.connection import connect_redis
from inktable.infra.runtime.keys import with_signing_keys
from inktable.infra.runtime.logs import configure_logging
from inktable.infra.runtime.ports import LOOPBACK, address, free_port, listen, reachable
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.sharing import share_url
from inktable.infra.runtime.watched_file import WatchedFile
from inktable.infra.store.store import open_store
from inktable.infra.tracing.environment import name_among_others
from inktable.infra.tracing.exporting import exporting_traces
from inktable_bots.service import check_sketches
from inktable_gateway import kernel
from inktable_launcher.data_folder import announce_nats, holding
from inktable_launcher.embedded import embedded_redis, watched_nats
from inktable_launcher.first_key import has_signing_key, make_first_key
from inktable_launcher.processes import in_processes, until_ready
from inktable_launcher.service import run_service, serve_metrics

# The services start in this order and stop in the reverse, so the gateway is open only while all those behind it are
# up. The bots come after it because they are its clients.
SERVICES = ("rules", "lobby", "scoring", "tournament", "timer", "gateway", "bots")
_CALLED = ("lobby", "rules", "scoring", "tournament")


async def serve_all(settings: Settings) -> None:
    configure_logging(settings.log_level)
    settings = _with_free_ports(settings)
    if settings.sketches is not None:
        check_sketches(settings.sketches)
    WatchedFile("blocklist", settings.blocklist, read_blocklist)  # A bad file is refused before anything is started.
    async with AsyncExitStack() as stack:
        await stack.enter_async_context(holding(settings.data_dir))
        if has_signing_key(settings):  # A bad key is refused before any server is downloaded or started.
            settings = with_signing_keys(settings)
        given: dict[str, Any] = {}
        if settings.nats_url is None:
            given["nats_url"] = await stack.enter_async_context(watched_nats(settings.data_dir, settings.nats_server))
        if settings.redis_url is None:
            given["redis_url"] = await stack.enter_async_context(
                embedded_redis(settings.data_dir, settings.redis_server)
            )
        settings = settings.model_copy(update=given)
        if not has_signing_key(settings):
            await make_first_key(settings)
            settings = with_signing_keys(settings)
        announce_nats(settings.data_dir, settings.required("nats_url"))
        plans = _plan(settings)
        if settings.processes:
            # Connect once here, so that a problem with NATS or Redis is reported once and not by each process.
            async with (
                open_store(settings) as store,
                connect_redis(settings.required("redis_url"), store.epoch) as redis,
            ):
                redis.check_keeps_keys()
            await stack.enter_async_context(in_processes(plans))
        else:
            serve_metrics(settings)
            await stack.enter_async_context(exporting_traces({name: name_among_others(name) for name in plans}))
            for name, plan in plans.items():
                await stack.enter_async_context(run_service(name, plan))
            await until_ready(plans["gateway"])
        host = reachable(settings.host)
        http, grpc = address(host, settings.port), address(host, settings.grpc_port)
        s = settings.tls_suffix
        print(f"Inktable is running {kernel.DESCRIPTION}", flush=True)
        print(f"Inktable is ready at http{s}://{http} and grpc{s}://{grpc}", flush=True)
        if url := share_url(settings):
            print(f"Inktable is open to other devices at {url}", flush=True)
        await asyncio.Event().wait()


def _with_free_ports(settings: Settings) -> Settings:
    """Refuses a taken port before anything is started, and chooses one for each that is 0."""
    port, grpc_port = settings.port or free_port(), settings.grpc_port or free_port()
    wanted = [(port, "--port"), (grpc_port, "--grpc-port")]
    if settings.metrics_port is not None:
        count = len(SERVICES) if settings.processes else 1
        wanted += [(settings.metrics_port + offset, "--metrics-port") for offset in range(count)]
    with ExitStack() as held:
        for number, flag in wanted:
            held.enter_context(listen(settings.host, number, flag))
    return settings.model_copy(update={"port": port, "grpc_port": grpc_port})


def _plan(settings: Settings) -> dict[str, Settings]:
    """Each service's settings. Only the gateway can be reached from other machines."""
    own: dict[str, dict[str, Any]] = {
        name: {"host": LOOPBACK, "port": free_port(), "grpc_port": free_port(), "tls_cert_file": None}
        for name in SERVICES
    }
    addresses = {f"{name}_address": address(LOOPBACK, own[name]["grpc_port"]) for name in _CALLED}
    own["gateway"] = {}
    addresses["gateway_address"] = address(reachable(settings.host), settings.grpc_port)
    # The bots connect over loopback, which a certificate seldom covers, so they get a port without TLS.
    if settings.tls_cert_file:
        own["gateway"]["loopback_grpc_port"] = free_port()
        addresses["gateway_address"] = address(LOOPBACK, own["gateway"]["loopback_grpc_port"])
    if settings.metrics_port is not None:
        for offset, name in enumerate(("gateway", "lobby", "rules", "timer", "scoring", "tournament", "bots")):
            own[name]["metrics_port"] = settings.metrics_port + offset
    return {name: settings.model_copy(update=own[name] | addresses) for name in SERVICES}
