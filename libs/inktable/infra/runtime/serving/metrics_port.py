"""The port that Prometheus reads."""

import asyncio
import socket
import threading

from aiohttp import web
from prometheus_client.aiohttp import make_aiohttp_handler

from inktable.infra.runtime.serving.http_port import serving_http


def start_metrics_server(listener: socket.socket) -> None:
    """Serves the metrics at every path until the process ends.

    The server has a thread of its own, so that it answers while the services' event loop is behind.
    """

    async def serve() -> None:
        async with serving_http(listener, [web.get("/{path:.*}", make_aiohttp_handler())]):
            await asyncio.Event().wait()

    threading.Thread(target=asyncio.run, args=[serve()], name="metrics", daemon=True).start()
