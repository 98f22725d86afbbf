"""A small platform: it seats its users three to a table, and shows their game in a frame of its own page."""

import asyncio
import os
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from aiohttp import web

from inktable.client import Client, Refusal
from inktable.v1.game_pb2 import GameSettings
from inktable.v1.pictomania_pb2 import PictomaniaSettings
from inktable.v1.platform_pb2 import CreateGameRequest, CreateGameResponse, MintTokenRequest, MintTokenResponse
from inktable.v1.player_pb2 import Permissions
from inktable.v1.room_pb2 import RoomSettings

HERE = Path(__file__).resolve().parent
FILES = {
    "/": HERE / "index.html",
    "/portal.css": HERE / "portal.css",
    "/portal.js": HERE / "portal.js",
    "/logo.svg": HERE / "logo.svg",
    # With a bundler, the page would import "@inktable/sdk/embed" instead.
    "/embed.js": HERE.parents[1] / "clients/sdk/dist/embed.js",
}
SEATS = 3
SETTINGS = RoomSettings(game=GameSettings(pictomania=PictomaniaSettings()))


@dataclass
class Table:
    id: str = field(default_factory=secrets.token_hex)
    player_ids: list[str] = field(default_factory=list)
    full: asyncio.Event = field(default_factory=asyncio.Event)


@dataclass
class User:
    name: str
    id: str = field(default_factory=secrets.token_hex)


class Portal:
    def __init__(self, server_url: str, key: str) -> None:
        self.server_url = server_url
        # The key stays in this process. Browsers get only their own user's token.
        self.inktable = Client(server_url, key)
        self.sessions: dict[str, User] = {}
        self.table = Table()

    async def sign_in(self, request: web.Request) -> web.Response:
        """Stands in for your own accounts: here anyone may be a new user."""
        session = secrets.token_urlsafe()
        self.sessions[session] = User(name=str((await request.post()).get("name", "")))
        return web.json_response({"session": session})

    async def token(self, request: web.Request) -> web.Response:
        return web.json_response({"token": (await self.mint(request)).token})

    async def seat(self, request: web.Request) -> web.Response:
        """Answers once the user's table is full."""
        player_id = (await self.mint(request)).player.id
        table = self.table
        if player_id in table.player_ids:
            raise web.HTTPConflict(text="You are already waiting for a table.")
        table.player_ids.append(player_id)
        if len(table.player_ids) == SEATS:
            table.full.set()
            self.table = Table()
        try:
            await table.full.wait()
        finally:
            if not table.full.is_set():  # The user has closed the page.
                table.player_ids.remove(player_id)
        # All three make this call, and get the same game because they give the same request id.
        sides = [CreateGameRequest.Side(player_ids=[each]) for each in table.player_ids]
        asked = CreateGameRequest(request_id=table.id, settings=SETTINGS, sides=sides)
        created = await self.inktable.call(asked, CreateGameResponse)
        return web.json_response({"url": self.server_url, "room": created.room.id, "playerId": player_id})

    async def mint(self, request: web.Request) -> MintTokenResponse:
        user = self.sessions.get(request.headers.get("X-Session", ""))
        if user is None:
            raise web.HTTPUnauthorized(text="Sign in first.")
        # The token can only play and chat. The frame asks for another before it expires.
        asked = MintTokenRequest(
            user_id=user.id, name=user.name, lifetime_seconds=900, permissions=Permissions(chat=True)
        )
        return await self.inktable.call(asked, MintTokenResponse)

    async def connected(self, app: web.Application) -> AsyncIterator[None]:
        async with self.inktable:
            yield


@web.middleware
async def show_refusals(
    request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
) -> web.StreamResponse:
    try:
        return await handler(request)
    except Refusal as refusal:
        raise web.HTTPBadRequest(text=refusal.message) from None


async def send_file(path: Path, request: web.Request) -> web.FileResponse:
    return web.FileResponse(path)


def make_app(server_url: str, key: str) -> web.Application:
    portal, app = Portal(server_url, key), web.Application(middlewares=[show_refusals])
    app.cleanup_ctx.append(portal.connected)
    app.add_routes(web.get(url, partial(send_file, path)) for url, path in FILES.items())
    app.add_routes(
        [web.post("/sign-in", portal.sign_in), web.post("/token", portal.token), web.post("/seat", portal.seat)]
    )
    return app


if __name__ == "__main__":
    if not os.environ.get("KEY"):
        raise SystemExit("Set KEY to an API key with the scopes players and games.")
    site = make_app(os.environ.get("SERVER", "http://127.0.0.1:8080"), os.environ["KEY"])
    web.run_app(site, host="127.0.0.1", port=int(os.environ.get("PORT", "8000")), handler_cancellation=True)
