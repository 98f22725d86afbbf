"""A TCP proxy on loopback that can cut connections and lose what the server says."""

import asyncio
from contextlib import suppress


class Proxy:
    def __init__(self, port, idle_limit_s=None):
        self.connections = 0
        self.loses_answers = False
        self.loses_requests = False
        self._target, self._idle_limit_s = port, idle_limit_s
        self._writers, self._to_server, self._frozen = set(), set(), set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.cut()

    def cut(self):
        """Cuts every connection. New ones work."""
        self.loses_answers = self.loses_requests = False
        for writer in self._writers:
            writer.transport.abort()
        self._writers.clear()
        self._to_server.clear()

    def freeze(self):
        """The open connections carry nothing more, as if their gateway had stopped. New ones work."""
        self._frozen |= self._writers

    def freeze_requests(self):
        """The open connections carry nothing more to the server. New ones work."""
        self._frozen |= self._to_server

    async def _serve(self, from_client, to_client):
        self.connections += 1
        with suppress(OSError):
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self._target)
            self._writers |= {to_client, to_server}
            self._to_server.add(to_server)
            await asyncio.gather(
                self._pipe(from_client, to_server, lambda: self.loses_requests, None),
                self._pipe(from_server, to_client, lambda: self.loses_answers, self._idle_limit_s),
            )
        to_client.close()

    async def _pipe(self, reader, writer, is_lost, idle_limit_s):
        with suppress(OSError):
            while data := await asyncio.wait_for(reader.read(65536), idle_limit_s):
                if not is_lost() and writer not in self._frozen:
                    writer.write(data)
        writer.close()
