"""Serves the OpenAPI document, which `make generate` writes beside this file."""

import json
from pathlib import Path

from aiohttp import web

from inktable_gateway.transport.static_file import StaticFile

_PATH = "/openapi.json"
# The document holds nothing private, so a viewer on any origin may read it. Its calls still need `cors_origins`.
_ANY_ORIGIN = {"Access-Control-Allow-Origin": "*"}
_HEADERS = {"Content-Type": "application/json", "Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"}
# The wildcard does not cover `authorization`, which some viewers send with every request.
_PREFLIGHT = {"Access-Control-Allow-Headers": "*, authorization", "Access-Control-Max-Age": "7200"}


def openapi_routes(public_url: str | None) -> list[web.RouteDef]:
    document = json.loads(Path(__file__).with_name("openapi.json").read_bytes())
    if public_url is not None:  # A generated client then has a default address that works.
        document["servers"] = [{"url": public_url.rstrip("/")}]
    file = StaticFile(json.dumps(document, separators=(",", ":")).encode(), _HEADERS | _ANY_ORIGIN)
    return [web.get(_PATH, file.serve), web.options(_PATH, _preflight)]


async def _preflight(request: web.Request) -> web.Response:
    return web.Response(status=204, headers=_PREFLIGHT | _ANY_ORIGIN)
