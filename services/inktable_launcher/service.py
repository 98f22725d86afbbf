"""`inktable service`: one service in this process."""

import asyncio
import gc
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from importlib import import_module

import structlog

from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.keys import with_signing_keys
from inktable.infra.runtime.logs import configure_logging
from inktable.infra.runtime.ports import listen
from inktable.infra.runtime.service import running
from inktable.infra.runtime.serving.metrics_port import start_metrics_server
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.store import open_records
from inktable.infra.tracing import spans
from inktable.infra.tracing.environment import name_alone
from inktable.infra.tracing.exporting import exporting_traces
from inktable.protocol.refusal import Refusal

# A stream in a cluster does not answer just after it is created, or while it elects a leader.
_START_WAIT_S, _RETRY_AFTER_S = 30.0, 0.25


@asynccontextmanager
async def run_service(name: str, settings: Settings) -> AsyncIterator[None]:
    open_service = getattr(import_module(f"inktable_{name}.service"), f"open_{name}")
    give_up_at = time.monotonic() + _START_WAIT_S
    async with AsyncExitStack() as stack:
        stack.enter_context(spans.as_service(name))
        while True:
            try:
                async with open_records(settings) as store:
                    settings = settings.model_copy(update={"lasting_secret": await store.random_once("secret", 32)})
                await stack.enter_async_context(running(name, open_service, settings))
                break
            except Refusal as refusal:
                if refusal.reason != "UNAVAILABLE":
                    raise
                if time.monotonic() > give_up_at:
                    raise StartupError(f"cannot start {name}: NATS's streams are not answering") from refusal
                await asyncio.sleep(_RETRY_AFTER_S)
        # A garbage collection holds every game up, so collections skip what is loaded by now, such as modules.
        gc.freeze()
        yield


def serve_metrics(settings: Settings) -> None:
    if settings.metrics_port is not None:
        start_metrics_server(listen(settings.host, settings.metrics_port, "--metrics-port"))


async def serve_one(name: str, settings: Settings) -> None:
    configure_logging(settings.log_level)
    settings = with_signing_keys(settings)
    serve_metrics(settings)
    kernel = import_module("inktable_gateway.kernel") if name == "gateway" else None
    async with exporting_traces({name: name_alone(name)}), run_service(name, settings):
        if kernel:
            structlog.get_logger().info(f"running {kernel.DESCRIPTION}", kernel=kernel.NAME)
        await asyncio.Event().wait()
