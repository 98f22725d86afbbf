"""The SDK's transport over HTTP: Connect calls and the WebSocket, both in binary."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

import aiohttp
from google.protobuf.message import Message

from inktable.client.renewable import Renewable
from inktable.client.tracing import InjectTrace, trace_context
from inktable.client.transport import answer_wait_s
from inktable.protocol import limits
from inktable.protocol.methods import method_of
from inktable.protocol.refusal import Refusal, unavailable
from inktable.protocol.status import from_connect_error
from inktable.v1.feed_pb2 import FollowFeedRequest, FollowFeedResponse, ListFeedEventsRequest, ListFeedEventsResponse
from inktable.v1.live_pb2 import FollowRequest, FollowResponse

_BINARY = "application/proto"
_CLOSE_WAIT_S = 0.2


@contextmanager
def _network_errors_as_unavailable() -> Iterator[None]:
    try:
        yield
    except (aiohttp.ClientError, OSError) as error:
        raise unavailable("The server") from error


class WebSocketChannel:
    def __init__(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        self._socket = socket

    async def send(self, request: FollowRequest) -> None:
        with _network_errors_as_unavailable():
            await self._socket.send_bytes(request.SerializeToString())

    async def receive(self) -> FollowResponse:
        with _network_errors_as_unavailable():
            frame = await self._socket.receive()
        if frame.type is not aiohttp.WSMsgType.BINARY:
            raise unavailable("The server")
        return FollowResponse.FromString(frame.data)


def _new_session() -> aiohttp.ClientSession:
    # Each call and each channel sets its own time limit.
    return aiohttp.ClientSession(timeout=aiohttp.ClientTimeout())


class HttpTransport:
    def __init__(self, url: str, *, inject_trace: InjectTrace | None = None) -> None:
        self._url, self._inject_trace = url.rstrip("/"), inject_trace
        self._sessions = Renewable(_new_session, aiohttp.ClientSession.close)

    async def call(self, request: Message, token: str) -> Message:
        method, wait_s = method_of(type(request)), answer_wait_s(request)
        headers = {
            "content-type": _BINARY,
            "connect-protocol-version": "1",
            "connect-timeout-ms": str(round(wait_s * 1000)),
            "authorization": f"Bearer {token}",
            **trace_context(self._inject_trace),
        }
        with _network_errors_as_unavailable():
            async with (
                self._sessions.use_until_renewed() as session,
                asyncio.timeout(wait_s),
                session.post(self._url + method.path, data=request.SerializeToString(), headers=headers) as reply,
            ):
                body = await reply.read()
        if reply.status == 200 and reply.content_type == _BINARY:
            return method.response_type.FromString(body)
        if refusal := from_connect_error(body):
            raise refusal
        if reply.status in (408, 429, 502, 503, 504):
            raise unavailable("The server")
        raise Refusal("UNKNOWN_METHOD", f"{self._url} is not an Inktable server: it answered HTTP {reply.status}.")

    @asynccontextmanager
    async def open_channel(self) -> AsyncIterator[WebSocketChannel]:
        async with self._sessions.use() as session:
            with _network_errors_as_unavailable():
                socket = await session.ws_connect(f"{self._url}/live")
            try:
                yield WebSocketChannel(socket)
            finally:
                # aiohttp's own limit does not cover writing the closing frame, which a full buffer holds up.
                with suppress(TimeoutError):
                    async with asyncio.timeout(_CLOSE_WAIT_S):
                        await socket.close()

    async def follow_feed(self, request: FollowFeedRequest, token: str) -> AsyncGenerator[FollowFeedResponse]:
        """Gives what the gRPC stream would, from a series of calls."""
        asked = ListFeedEventsRequest(cursor=request.cursor, from_now=request.from_now, types=request.types)
        while True:
            page = await self.call(asked, token)
            assert isinstance(page, ListFeedEventsResponse)
            yield FollowFeedResponse(events=page.events, cursor=page.cursor, caught_up=page.caught_up)
            asked.cursor, asked.wait_ms = page.cursor, limits.FEED_WAIT_MS if page.caught_up else 0

    def forget_connections(self) -> None:
        self._sessions.renew()

    async def close(self) -> None:
        await self._sessions.close()
