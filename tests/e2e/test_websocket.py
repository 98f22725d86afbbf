"""The WebSocket, frame by frame, over a plain socket and over TLS."""

import asyncio
import ssl

import aiohttp
import pytest

from inktable.protocol import limits
from inktable.v1.live_pb2 import FollowRequest, FollowResponse
from tests.support.certificates import self_signed
from tests.support.gateways import another_gateway
from tests.support.kernel_inputs import client_frame
from tests.support.tables import pictomania_room, start_drawing
from tests.support.waiting import eventually

# The key and its answer are RFC 6455's own example.
HANDSHAKE = (
    b"GET /live HTTP/1.1\r\nHost: test\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
ACCEPT = b"Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n"
BINARY, CLOSE, PING, PONG = 0x82, 0x88, 0x89, 0x8A


def encoded(**kind):
    return FollowRequest(**kind).SerializeToString()


class RawSocket:
    def __init__(self, reader, writer):
        self.reader, self.writer, self.write = reader, writer, writer.write

    async def frame(self):
        first_byte, size = await self.reader.readexactly(2)
        if size >= 126:
            size = int.from_bytes(await self.reader.readexactly(2 if size == 126 else 8))
        return first_byte, await self.reader.readexactly(size)

    async def payload_of(self, first_byte):
        while (frame := await self.frame())[0] != first_byte:
            pass
        return frame[1]

    async def next(self, kind):
        while not (message := FollowResponse.FromString(await self.payload_of(BINARY))).HasField(kind):
            assert not message.HasField("closing"), message
        return getattr(message, kind)

    async def stored(self, count):
        sequences = []
        while len(sequences) < count:
            sequences += [key.sequence for key in (await self.next("ink_stored")).keys]
        return sequences


@pytest.fixture(scope="module", params=["plain", "tls"])
async def port(request, server, tmp_path_factory):
    """Where to connect, and with which TLS."""
    if request.param == "plain":
        yield server.port, None
        return
    folder = tmp_path_factory.mktemp("wss")
    cert, key = self_signed(folder)
    gateway = another_gateway(server, folder, tls_cert_file=cert, tls_key_file=key)

    async def is_ready():
        return any(line["event"] == "started" for line in gateway.log_lines())

    gateway.is_ready = is_ready
    async with gateway:
        yield gateway.port, ssl.create_default_context(cafile=cert)
    assert [line for line in gateway.log_lines() if line["level"] == "error"] == []


@pytest.fixture
async def connect(port):
    sockets = []

    async def connect(behind_handshake=b""):
        sockets.append(socket := RawSocket(*await asyncio.open_connection("127.0.0.1", port[0], ssl=port[1])))
        socket.write(HANDSHAKE + behind_handshake)
        assert ACCEPT in await socket.reader.readuntil(b"\r\n\r\n")
        return socket

    yield connect
    for socket in sockets:
        socket.writer.transport.abort()


@pytest.fixture
async def party(party_of):
    await start_drawing(party := await party_of(3, pictomania_room()))
    return party


def hello(party):
    return client_frame(BINARY, encoded(hello={"token": party.clients[0].token, "room_id": party.lives[0].room.id}))


def dot(party, sequence, x=1):
    chunk = {"canvas_id": party.lives[0].my_canvas, "sequence": sequence}
    stroke = {"x": [x], "y": [1], "t_ms": [0], "width": 4}
    return encoded(ink={"game_id": party.lives[0].view.game_id, "chunks": [chunk | {"stroke": stroke}]})


async def test_a_burst_that_comes_behind_the_handshake_is_all_taken_in_order(connect, party):
    socket = await connect(hello(party) + b"".join(client_frame(BINARY, dot(party, each)) for each in range(2000)))
    assert await socket.stored(2000) == list(range(2000))


async def test_ink_may_come_in_fragments_with_a_ping_between_and_with_unknown_fields(connect, party):
    socket = await connect(hello(party))
    await socket.next("game")
    socket.write(client_frame(BINARY, dot(party, 1)))
    await socket.next("ink")
    request = dot(party, 2, x=2)
    socket.write(client_frame(0x02, request[:5]) + client_frame(0x00, request[5:9]) + client_frame(PING, b"there?"))
    assert await socket.payload_of(PONG) == b"there?"
    socket.write(client_frame(0x80, request[9:]) + client_frame(BINARY, dot(party, 3, x=3) + b"\x7d1234"))
    viewer = party.lives[1]
    await viewer.wait_for(lambda: len(viewer.ink) == 3)
    assert [stroke.x for stroke in viewer.strokes(party.lives[0].my_canvas)] == [[1], [2], [3]]


async def test_a_drawer_who_holds_the_pen_is_still_refused_bad_ink(connect, party):
    socket = await connect(hello(party) + client_frame(BINARY, dot(party, 1)))
    await socket.next("ink")
    socket.write(client_frame(BINARY, dot(party, 2, x=limits.CANVAS_WIDTH)))
    refused = await socket.next("ink_refused")
    assert (refused.error.reason, [key.sequence for key in refused.keys]) == ("INVALID_FIELD", [2])


async def test_a_close_or_a_break_of_the_protocol_ends_the_socket_with_its_code(connect):
    half = bytes(limits.TRANSPORT_BYTES // 2 + 1)
    for sent, code in [
        (client_frame(CLOSE, (1001).to_bytes(2)), 1000),
        (client_frame(0x80, b"continues nothing"), 1002),
        (client_frame(0x02, b"a") + client_frame(BINARY, b"b"), 1002),
        (client_frame(0xC2, b"compressed"), 1002),
        (client_frame(PING, bytes(126)), 1002),
        (client_frame(0x81, b"\xff"), 1007),
        (b"\x82\xff" + (limits.TRANSPORT_BYTES + 1).to_bytes(8), 1009),
        (client_frame(0x02, half, b"") + client_frame(0x80, half, b""), 1009),
    ]:
        socket = await connect()
        socket.write(sent)
        assert await socket.payload_of(CLOSE) == code.to_bytes(2)
        assert await socket.reader.read() == b""


async def test_a_client_that_does_not_answer_the_close_is_cut_off(connect):
    socket = await connect(client_frame(BINARY, encoded(heartbeat={})))
    assert (await socket.next("closing")).reason == "UNAUTHENTICATED"
    assert await socket.payload_of(CLOSE) == (1000).to_bytes(2)
    assert await socket.reader.read() == b""


async def test_sockets_that_are_cut_at_any_point_stop_counting_against_their_player(connect, party):
    for number in range(2 * limits.SOCKETS_PER_PLAYER):
        socket = await connect(hello(party))
        if number % 2:
            await socket.next("game")
        socket.writer.transport.abort()

    async def is_welcomed():
        return FollowResponse.FromString(await (await connect(hello(party))).payload_of(BINARY)).HasField("welcome")

    await eventually(is_welcomed)


async def test_a_request_that_is_no_handshake_is_told_so(server):
    async with aiohttp.ClientSession() as session, session.get(f"{server.url}/live") as reply:
        assert (reply.status, "WebSocket" in await reply.text()) == (400, True)


async def test_a_gateway_stops_although_sockets_keep_coming_that_never_answer_the_close(server, tmp_path, held):
    gateway, writers = await held(another_gateway(server, tmp_path)), []

    async def connect():
        reader, writer = await asyncio.open_connection("127.0.0.1", gateway.port)
        writers.append(writer)
        writer.write(HANDSHAKE)
        await reader.readuntil(b"\r\n\r\n")

    async def is_refusing():
        try:
            await connect()
        except (OSError, asyncio.IncompleteReadError):
            return True

    await connect()
    gateway.popen.terminate()
    await eventually(is_refusing, limit_s=15)
    for writer in writers:
        writer.close()
