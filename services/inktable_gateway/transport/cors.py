"""Lets pages from the listed origins make Connect calls. No cookie is ever used, so credentials are not allowed."""

from aiohttp import web
from aiohttp.typedefs import Handler

_PREFLIGHT = {
    "Access-Control-Allow-Methods": "POST",
    "Access-Control-Allow-Headers": (
        "authorization, content-type, content-encoding, connect-protocol-version, connect-timeout-ms, x-user-agent, "
        "traceparent, tracestate"
    ),
    "Access-Control-Max-Age": "7200",
}


def with_cors(handle: Handler, origins: list[str]) -> Handler:
    async def handle_with_cors(request: web.Request) -> web.StreamResponse:
        origin = request.headers.get("Origin", "")
        allowed = "*" if "*" in origins else origin if origin in origins else None
        if allowed and request.method == "OPTIONS":
            response: web.StreamResponse = web.Response(status=204, headers=_PREFLIGHT)
        else:
            response = await handle(request)
        response.headers["Vary"] = "Origin"
        if allowed:
            response.headers["Access-Control-Allow-Origin"] = allowed
            response.headers["Access-Control-Expose-Headers"] = "retry-after"
        return response

    return handle_with_cors if origins else handle
