"""A gRPC proxy on loopback. Like nginx or Envoy, it ends HTTP/2 itself, so it answers the server's keepalives."""

import asyncio

import grpc

from inktable.protocol.methods import FOLLOW


class GrpcProxy(grpc.GenericRpcHandler):
    def __init__(self, address):
        self.connections = self._frozen = 0
        self._address = address

    async def __aenter__(self):
        self._upstream = grpc.aio.insecure_channel(self._address, [("grpc.enable_http_proxy", 0)])
        self._server = grpc.aio.server(handlers=[self])
        self.address = f"127.0.0.1:{self._server.add_insecure_port('127.0.0.1:0')}"
        self.url = f"grpc://{self.address}"
        await self._server.start()
        return self

    async def __aexit__(self, *_):
        await self._server.stop(None)
        await self._upstream.close()

    def freeze_requests(self):
        """Nothing more comes from the clients of the open live streams, as if they had frozen. New streams work."""
        self._frozen = self.connections

    def thaw(self):
        self._frozen = 0

    def service(self, details):
        async def call(request, context):
            metadata = [(key, value) for key, value in context.invocation_metadata() if key == "authorization"]
            return await self._upstream.unary_unary(details.method)(request, metadata=metadata)

        if details.method == FOLLOW.path:
            return grpc.stream_stream_rpc_method_handler(self._follow)
        return grpc.unary_unary_rpc_method_handler(call)

    async def _follow(self, requests, context):
        async def forward():
            async for request in requests:
                if number > self._frozen:
                    await stream.write(request)

        number = self.connections = self.connections + 1
        stream = self._upstream.stream_stream(FOLLOW.path)()
        forwarding = asyncio.create_task(forward())
        try:
            async for response in stream:
                await context.write(response)
        finally:
            forwarding.cancel()
            stream.cancel()
