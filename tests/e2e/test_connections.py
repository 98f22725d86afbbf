"""A server that starts with few open files, and clients that hold a connection without using it."""

import asyncio
import struct
import time
from contextlib import suppress

from inktable.infra.runtime.open_files import raise_open_file_limit
from inktable.infra.runtime.ports import LOOPBACK, free_port
from inktable.infra.runtime.serving.connection_limits import REQUEST_WAIT_S
from tests.support.gateways import another_gateway
from tests.support.process import INKTABLE, http_get
from tests.support.waiting import eventually

PATH = b"/inktable.v1.PlayerService/CreateGuest"
HTTP_HEADER = b"POST %s HTTP/1.1\r\nhost: x\r\ncontent-type: application/json\r\ncontent-length: 15\r\n\r\n" % PATH


def http2_frame(kind, flags, stream, payload):
    return len(payload).to_bytes(3) + struct.pack("!BBI", kind, flags, stream) + payload


def grpc_request():
    """The start of a connection, a call's header and its body, in HTTP/2 with no header compressed."""
    fields = {b":method": b"POST", b":scheme": b"http", b":path": PATH, b":authority": b"x"}
    fields |= {b"content-type": b"application/grpc", b"te": b"trailers"}
    block = b"".join(b"\0%c%s%c%s" % (len(name), name, len(value), value) for name, value in fields.items())
    preface = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + http2_frame(4, 0, 0, b"")
    return preface + http2_frame(1, 4, 1, block), http2_frame(0, 1, 1, b"\0\0\0\0\x05\n\x03Ana")


def gateway_under(ulimit, server, folder):
    gateway = another_gateway(server, folder, metrics_port=free_port())
    gateway.command = ["sh", "-c", f'ulimit {ulimit} && exec "$@"', "sh", *INKTABLE]
    return gateway


async def seconds_until_closed(port, data):
    started_at = time.monotonic()
    reader, writer = await asyncio.open_connection(LOOPBACK, port)
    try:
        writer.write(data)
        with suppress(ConnectionError):
            await reader.read()
        return time.monotonic() - started_at
    finally:
        writer.close()


async def test_600_stalled_connections_outgrow_a_soft_limit_and_are_closed_on_every_port(server, held, guest, tmp_path):
    raise_open_file_limit()
    gateway = await held(gateway_under("-S -n 256", server, tmp_path))
    requests = {"port": (HTTP_HEADER, b'{"name": "Ana"}'), "grpc_port": grpc_request()}
    requests["metrics_port"] = HTTP_HEADER.replace(b"POST", b"GET"), requests["port"][1]
    stalled = {
        (port, stage): asyncio.gather(*(seconds_until_closed(gateway.settings[port], data) for _ in range(67)))
        for port, (header, body) in requests.items()
        for stage, data in {"nothing": b"", "header": header[:-20], "body": header + body[:-4]}.items()
    }
    for url in gateway.urls(2):
        await guest(url=url)

    await asyncio.wait(stalled.values(), timeout=REQUEST_WAIT_S + 40)
    assert [case for case, closed in stalled.items() if not closed.done()] == []
    # None was dropped for lack of an open file.
    assert [case for case, closed in stalled.items() if min(closed.result()) < 5] == []
    assert [line for line in gateway.log_lines() if line["level"] == "error" or "open files" in line["event"]] == []


async def test_a_hard_limit_that_is_too_low_is_logged_at_the_start_and_when_it_is_met(server, held, guest, tmp_path):
    gateway = await held(gateway_under("-n 128", server, tmp_path))

    def warnings():
        return [(line["event"], line["limit"]) for line in gateway.log_lines() if "open files" in line["event"]]

    assert warnings() == [("few open files are allowed; raise the hard limit", 128)]
    for port in ("port", "grpc_port"):
        crowd = [await asyncio.open_connection(LOOPBACK, gateway.settings[port]) for _ in range(128)]
        await eventually(
            lambda: ("out of open files, so new connections are dropped; raise the hard limit", 128) in warnings()
        )
        for _, writer in crowd:
            writer.close()
    for url in gateway.urls(2):
        await guest(url=url)
    assert (await http_get(f"{gateway.url}/readyz"))[0] == 200
