"""The public API as Connect unary calls: an HTTP POST of one message, in JSON or in binary."""

import math

from aiohttp import web
from aiohttp.http_exceptions import HttpProcessingError

from inktable.infra.rpc.handlers import Handlers
from inktable.protocol.codecs import decode_binary, decode_json, encode_json, too_large
from inktable.protocol.refusal import Refusal
from inktable.protocol.status import connect_error
from inktable_gateway.auth.addresses import Addresses
from inktable_gateway.transport.cors import with_cors

_JSON, _BINARY = "application/json", "application/proto"
_HTTP_STATUSES = {
    "invalid_argument": 400,
    "failed_precondition": 400,
    "unauthenticated": 401,
    "permission_denied": 403,
    "not_found": 404,
    "unimplemented": 404,
    "resource_exhausted": 429,
    "internal": 500,
    "unavailable": 503,
}


def connect_route(handlers: Handlers, addresses: Addresses, origins: list[str]) -> web.RouteDef:
    async def handle(request: web.Request) -> web.Response:
        method, binary = handlers.by_path.get(request.path), request.content_type == _BINARY
        if method is None:
            return _error(Refusal("UNKNOWN_METHOD", "There is no such unary call. The live channel is at /live."))
        if request.method != "POST":
            return _error(Refusal("MALFORMED", "A call is a POST."), status=405)
        if request.content_type not in (_JSON, _BINARY):
            return _error(Refusal("MALFORMED", f"Send `content-type: {_JSON}` or `{_BINARY}`."), status=415)
        addresses.note_http(request)
        try:
            caller = await handlers.identify(method, request.headers)
            message = (decode_binary if binary else decode_json)(method.request_type, await _body(request))
            response = await handlers.call(caller, message)
        except Refusal as refusal:
            return _error(refusal)
        body = response.SerializeToString() if binary else encode_json(response).encode()
        return web.Response(body=body, content_type=request.content_type)

    return web.route("*", "/inktable.{service}/{method}", with_cors(handle, origins))


async def _body(request: web.Request) -> bytes:
    try:
        return await request.read()
    except web.HTTPRequestEntityTooLarge:
        raise too_large() from None
    except (web.RequestPayloadError, HttpProcessingError, ConnectionError):
        raise Refusal("MALFORMED", "The request's body cannot be read.") from None


def _error(refusal: Refusal, status: int | None = None) -> web.Response:
    error = connect_error(refusal)
    headers = {"Retry-After": str(math.ceil(refusal.retry_after_s))} if refusal.retry_after_s else None
    return web.json_response(error, status=status or _HTTP_STATUSES[error["code"]], headers=headers)
