"""`inktable service`: one service in this process."""

import asyncio
from contextlib import AbstractAsyncContextManager
from importlib import import_module

from prometheus_client import start_http_server

from inktable.runtime.keys import load_signing_key
from inktable.runtime.logs import configure_logging
from inktable.runtime.ports import listen
from inktable.runtime.service import running
from inktable.runtime.settings import Settings


def run_service(name: str, settings: Settings) -> AbstractAsyncContextManager[None]:
    return running(name, getattr(import_module(f"inktable_{name}.service"), f"open_{name}"), settings)


def serve_metrics(settings: Settings) -> None:
    if settings.metrics_port is not None:
        listen(settings.host, settings.metrics_port, "--metrics-port").close()
        start_http_server(settings.metrics_port, settings.host)


async def serve_one(name: str, settings: Settings) -> None:
    configure_logging(settings.log_level)
    settings = settings.model_copy(update={"signing_key": load_signing_key(settings)})
    serve_metrics(settings)
    async with run_service(name, settings):
        await asyncio.Event().wait()
