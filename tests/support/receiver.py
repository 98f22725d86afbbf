"""A platform's server, on loopback, that takes webhooks."""

import inspect
import json
from types import SimpleNamespace

import standardwebhooks
from aiohttp import web

from tests.support.waiting import eventually


class Receiver:
    """`answer` is given each request, and gives a status or a response."""

    def __init__(self, answer=lambda request: 204):
        self.answer, self.requests, self.secret = answer, [], None

    async def __aenter__(self):
        app = web.Application()
        app.router.add_route("*", "/{path:.*}", self._take)
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port = self._runner.addresses[0][1]
        self.url = f"http://127.0.0.1:{self.port}/results"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    @property
    def ids(self):
        return [request.id for request in self.requests]

    def events(self):
        """Each request's payload, once the reference library has checked its signature."""
        return [standardwebhooks.Webhook(self.secret).verify(each.body, each.headers) for each in self.requests]

    async def first(self, condition):
        return (await eventually(lambda: list(filter(condition, self.events()))))[0]

    async def _take(self, raw):
        body = await raw.read()
        request = SimpleNamespace(id=raw.headers["webhook-id"], headers=dict(raw.headers), body=body, raw=raw)
        assert raw.content_type == "application/json"
        assert json.loads(body)
        self.requests.append(request)
        answer = self.answer(request)
        answer = await answer if inspect.isawaitable(answer) else answer
        return web.Response(status=answer) if isinstance(answer, int) else answer
