"""A platform's site: blank pages, the SDK's helper for frames, and a proxy that strips a prefix."""

import asyncio
from contextlib import asynccontextmanager, suppress

import aiohttp
from aiohttp import web
from aiohttp.test_utils import TestServer

from tests.support.examples import ROOT

PREFIX = "/games/draw"
_PAGE = (
    '<!doctype html><title>A site</title><body style="margin: 0"><iframe style="width: 99vw; height: 95vh"></iframe>'
)
_NOT_FORWARDED = {"host", "connection", "content-length", "transfer-encoding", "content-encoding"}


def _forwarded(headers):
    return {name: value for name, value in headers.items() if name.lower() not in _NOT_FORWARDED}


@asynccontextmanager
async def site(port=None, upstream=""):
    """Serves `upstream` under `PREFIX`, and without its Content-Security-Policy if the query has `no-policy`.

    The site's `missed` lists the paths that it did not have. While `is_cut` is set, no WebSocket carries anything.
    Under a host named `old`, the app is made to run as in a browser that lacks `location.ancestorOrigins`.
    """

    async def relay(source, target):
        with suppress(ConnectionError):
            async for message in source:
                if server.is_cut:
                    break
                await target.send_bytes(message.data)
        await target.close()

    async def proxy(request):
        url = f"{upstream}/{request.raw_path.removeprefix(PREFIX).removeprefix('/')}"
        if request.headers.get("Upgrade"):
            await (socket := web.WebSocketResponse()).prepare(request)
            async with session.ws_connect(url) as inner:
                await asyncio.gather(relay(socket, inner), relay(inner, socket))
            return socket
        options = {"headers": _forwarded(request.headers), "data": await request.read() or None}
        async with session.request(request.method, url, **options) as reply:
            headers = _forwarded(reply.headers)
            if "no-policy" in request.query:
                del headers["Content-Security-Policy"]
            body = await reply.read()
            if request.host.startswith("old."):
                body = body.replace(b".ancestorOrigins", b".missing")
            return web.Response(status=reply.status, headers=headers, body=body)

    async def other(request):
        if request.path == "/":
            return web.Response(text=_PAGE, content_type="text/html")
        if request.path == "/embed.js":
            return web.FileResponse(ROOT / "clients/sdk/dist/embed.js")
        server.missed.append(request.path)
        raise web.HTTPNotFound

    app = web.Application()
    app.router.add_route("*", PREFIX + "{rest:(/.*)?}", proxy)
    app.router.add_route("*", "/{rest:.*}", other)
    server = TestServer(app, host="127.0.0.1", port=port)
    server.missed, server.is_cut = [], False
    async with aiohttp.ClientSession() as session, server:
        yield server
