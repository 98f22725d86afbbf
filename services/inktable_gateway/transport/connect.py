"""The public API as Connect unary calls: an HTTP POST of one message, in JSON or in binary."""

import asyncio
import math
import re

from aiohttp import web
from aiohttp.http_exceptions import HttpProcessingError
from google.protobuf.message import Message

from inktable.infra.rpc.handlers import Handlers
from inktable.infra.runtime.serving.http_port import read_body
from inktable.protocol.codecs import decode_binary, decode_json, encode_json
from inktable.protocol.methods import Method
from inktable.protocol.refusal import Refusal
from inktable.protocol.status import HTTP_STATUSES, connect_error
from inktable_gateway.auth.addresses import Addresses
from inktable_gateway.transport.compression import ENCODINGS, decompress
from inktable_gateway.transport.cors import with_cors

_JSON, _BINARY = "application/json", "application/proto"
_TIMEOUT = "connect-timeout-ms"
# An answer with this much ink, such as a report's evidence, would hold games up while it was turned into JSON.
_LARGE_ANSWER_BYTES = 128 * 1024


def connect_route(handlers: Handlers, addresses: Addresses, origins: list[str]) -> web.RouteDef:
    async def handle(request: web.Request) -> web.Response:
        if (method := handlers.by_path.get(request.path)) is None:
            return _error(Refusal("UNKNOWN_METHOD", "There is no such unary call. The live channel is at /live."))
        if (error := _check_headers(request)) is not None:
            return error
        addresses.note_http(request)
        timeout_ms = request.headers.get(_TIMEOUT)
        try:
            async with asyncio.timeout(None if timeout_ms is None else int(timeout_ms) / 1000) as deadline:
                return await call(method, request)
        except Refusal as refusal:
            return _error(refusal)
        except TimeoutError:
            return _too_late() if deadline.expired() else _too_late("The request's body came too slowly.", status=408)

    async def call(method: Method, request: web.Request) -> web.Response:
        binary = request.content_type == _BINARY

        async def read() -> Message:
            return (decode_binary if binary else decode_json)(method.request_type, await _body(request))

        response = await handlers.serve(method, "connectrpc", request.headers, read)
        body = response.SerializeToString() if binary else await _in_json(response)
        return web.Response(body=body, content_type=request.content_type)

    return web.route("*", "/inktable.{service}/{method}", with_cors(handle, origins))


async def _in_json(response: Message) -> bytes:
    is_large = response.ByteSize() > _LARGE_ANSWER_BYTES
    return (await asyncio.to_thread(encode_json, response) if is_large else encode_json(response)).encode()


def _check_headers(request: web.Request) -> web.Response | None:
    """Returns the error for a request that the protocol does not let the server run."""
    if request.method != "POST":
        return _error(Refusal("MALFORMED", "A call is a POST."), status=405, headers={"Allow": "POST"})
    if request.content_type not in (_JSON, _BINARY):
        refusal = Refusal("MALFORMED", f"Send `content-type: {_JSON}` or `{_BINARY}`.")
        return _error(refusal, status=415, headers={"Accept-Post": f"{_JSON}, {_BINARY}"})
    if _encoding(request) not in ENCODINGS:
        known = ", ".join(ENCODINGS)
        refusal = Refusal("MALFORMED", f"`content-encoding` must be one of {known}.")
        return _error(refusal, code="unimplemented", headers={"Accept-Encoding": known})
    if request.headers.get("connect-protocol-version", "1") != "1":
        return _error(Refusal("MALFORMED", "`connect-protocol-version` must be 1."))
    if (timeout_ms := request.headers.get(_TIMEOUT)) is None:
        return None
    if not re.fullmatch("[0-9]{1,10}", timeout_ms):
        return _error(Refusal("MALFORMED", f"`{_TIMEOUT}` must be a whole number of at most 10 digits."))
    return _too_late() if int(timeout_ms) == 0 else None


def _encoding(request: web.Request) -> str:
    return request.headers.get("content-encoding", "").lower() or "identity"


async def _body(request: web.Request) -> bytes:
    try:
        return decompress(await read_body(request), _encoding(request))
    except (web.RequestPayloadError, HttpProcessingError, ConnectionError):
        raise Refusal("MALFORMED", "The request's body cannot be read.") from None


def _too_late(cause: str = f"`{_TIMEOUT}` has passed.", status: int | None = None) -> web.Response:
    # The reason is UNAVAILABLE because the outcome is unknown, and that is the reason after which clients retry.
    refusal = Refusal("UNAVAILABLE", f"{cause} Send the same request again.")
    return _error(refusal, code="deadline_exceeded", status=status)


def _error(
    refusal: Refusal, *, code: str = "", status: int | None = None, headers: dict[str, str] | None = None
) -> web.Response:
    error = connect_error(refusal) | ({"code": code} if code else {})
    response = web.json_response(error, status=status or HTTP_STATUSES[error["code"]], headers=headers)
    if error["code"] == "unavailable":
        # This gateway may be cut off. A retry on a new connection can reach another, and a browser cannot ask for one.
        response.force_close()
    if refusal.retry_after_s:
        response.headers["Retry-After"] = str(math.ceil(refusal.retry_after_s))
    return response
