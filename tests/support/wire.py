"""A client that uses no SDK: Connect calls and the WebSocket, in plain JSON."""

import asyncio
import json
import uuid
from contextlib import asynccontextmanager

import aiohttp

from tests.support.waiting import eventually


async def post(url, method, body, token="", content_type="application/json"):
    """`method` is like "RoomService/JoinRoom". Gives the HTTP status and the JSON answer."""
    headers = {"content-type": content_type} | ({"authorization": f"Bearer {token}"} if token else {})
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    async with (
        aiohttp.ClientSession() as session,
        session.post(f"{url}/inktable.v1.{method}", data=data, headers=headers) as reply,
    ):
        return reply.status, await reply.json()


def reason_of(error):
    return error["details"][0]["debug"]["reason"]


def new_id():
    return str(uuid.uuid4())


class Socket:
    """Keeps every message that it gets."""

    def __init__(self, socket):
        self.raw = socket
        self.messages = []

    async def listen(self):
        async for frame in self.raw:
            self.messages.append(json.loads(frame.data))

    def all(self, kind):
        return [message[kind] for message in self.messages if kind in message]

    async def first(self, kind, condition=lambda found: True):
        return (await eventually(lambda: [found for found in self.all(kind) if condition(found)]))[0]

    async def ask(self, kind, **request):
        request_id = request.setdefault("requestId", new_id())
        await self.raw.send_json({kind: request})
        return await self.first("answer", lambda answer: answer["requestId"] == request_id)


@asynccontextmanager
async def open_socket(url, token=None, room_id=None):
    """Says hello if it is given a token."""
    async with aiohttp.ClientSession() as session, session.ws_connect(f"{url}/live") as raw:
        socket = Socket(raw)
        if token is not None:
            await raw.send_json({"hello": {"token": token, "roomId": room_id}})
        listening = asyncio.create_task(socket.listen())
        try:
            yield socket
        finally:
            listening.cancel()
