"""What the server's log is spared."""

import asyncio

from tests.support.process import http_get

UPGRADE = b"upgrade: websocket\r\nconnection: upgrade\r\nsec-websocket-version: 13\r\nsec-websocket-key: %b==\r\n"


async def send(server, data, *, hang_up=False):
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    writer.write(data)
    answer = b"" if hang_up else await reader.read()
    writer.transport.abort()
    return answer


async def test_broken_http_and_clients_that_hang_up_leave_no_error_and_no_token(server):
    call = b"POST /inktable.v1.PlayerService/CreateGuest HTTP/1.1\r\nhost: x\r\ncontent-type: application/json\r\n"
    for broken in (
        b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n",
        call + b"authorization: Bearer a-players-token" + b"x" * 9_000 + b"\r\n\r\n",
        call + b"connection: close\r\ncontent-encoding: gzip\r\ncontent-length: 4\r\n\r\nnope",
    ):
        assert b" 400 " in await send(server, broken)
    for _ in range(20):
        await send(server, b"GET /live HTTP/1.1\r\nhost: x\r\n" + UPGRADE % (b"A" * 22) + b"\r\n", hang_up=True)

    assert (await http_get(f"{server.url}/readyz"))[0] == 200
    assert [line for line in server.log_lines() if line["level"] == "error"] == []
    assert "a-players-token" not in server.log.read_text()
