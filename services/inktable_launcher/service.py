"""`inktable service`: one service in this process."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

from inktable.infra.runtime.keys import with_signing_keys
from inktable.infra.runtime.logs import configure_logging
from inktable.infra.runtime.ports import listen
from inktable.infra.runtime.service import running
from inktable.infra.runtime.serving.metrics_port import start_metrics_server
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.store import open_records

_OBJECTS_PER_COLLECTION = 10_000


@asynccontextmanager
async def run_service(name: str, settings: Settings) -> AsyncIterator[None]:
    async with open_records(settings) as store:
        settings = settings.model_copy(update={"lasting_secret": await store.random_once("secret", 32)})
    async with running(name, getattr(import_module(f"inktable_{name}.service"), f"open_{name}"), settings):
        # A garbage collection holds every game up. So collections skip what is loaded by now, such as modules, and run
        # less often than by default, since most objects are short-lived.
        gc.freeze()
        gc.set_threshold(_OBJECTS_PER_COLLECTION)
        yield


def serve_metrics(settings: Settings) -> None:
    if settings.metrics_port is not None:
        start_metrics_server(listen(settings.host, settings.metrics_port, "--metrics-port"))


async def serve_one(name: str, settings: Settings) -> None:
    configure_logging(settings.log_level)
    settings = with_signing_keys(settings)
    serve_metrics(settings)
    async with run_service(name, settings):
        await asyncio.Event().wait()
