"""A file that is served from memory, compressed and with an ETag."""

import gzip
import hashlib

from aiohttp import web


class StaticFile:
    def __init__(self, data: bytes, headers: dict[str, str]) -> None:
        self.plain, self._gzipped = data, gzip.compress(data)
        self._headers = headers | {"ETag": f'W/"{hashlib.sha256(data).hexdigest()[:16]}"', "Vary": "Accept-Encoding"}

    async def serve(self, request: web.Request) -> web.Response:
        if request.headers.get("If-None-Match") == self._headers["ETag"]:
            return web.Response(status=304, headers=self._headers)
        if "gzip" in request.headers.get("Accept-Encoding", "") and len(self._gzipped) < len(self.plain):
            return web.Response(body=self._gzipped, headers=self._headers | {"Content-Encoding": "gzip"})
        return web.Response(body=self.plain, headers=self._headers)
