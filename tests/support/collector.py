"""A small OTLP receiver on loopback, which takes spans over both gRPC and HTTP."""

import secrets
from contextlib import asynccontextmanager
from dataclasses import dataclass

import grpc
from aiohttp import web
from aiohttp.test_utils import TestServer
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import (
    ExportTraceServiceRequest,
    ExportTraceServiceResponse,
)
from opentelemetry.proto.collector.trace.v1.trace_service_pb2_grpc import add_TraceServiceServicer_to_server
from opentelemetry.proto.trace.v1.trace_pb2 import Span


class Caller:
    """A span in a client's own program."""

    def __init__(self, flags="01"):
        self.trace_id, self.span_id = secrets.token_hex(16), secrets.token_hex(8)
        self.traceparent = f"00-{self.trace_id}-{self.span_id}-{flags}"


@dataclass
class Received:
    span: Span
    resource: dict
    protocol: str
    headers: dict

    @property
    def label(self):
        return f"{self.resource['service.name']}: {self.span.name}"

    @property
    def attributes(self):
        return _as_dict(self.span.attributes)


class Collector:
    def __init__(self):
        self.received = []
        self.http_url = self.grpc_url = ""

    def of(self, caller):
        return [each for each in self.received if each.span.trace_id.hex() == caller.trace_id]

    def chains(self, caller):
        """The labels from the caller's span down to each span whose parents have all arrived."""
        spans = self.of(caller)

        def below(parent_id, chain):
            for each in spans:
                if each.span.parent_span_id.hex() == parent_id:
                    yield (longer := (*chain, each.label))
                    yield from below(each.span.span_id.hex(), longer)

        return set(below(caller.span_id, ()))

    async def Export(self, request, context):
        self._take(request, "grpc", dict(context.invocation_metadata()))
        return ExportTraceServiceResponse()

    async def take_http(self, request):
        self._take(ExportTraceServiceRequest.FromString(await request.read()), "http/protobuf", request.headers)
        return web.Response(content_type="application/x-protobuf")

    def _take(self, request, protocol, headers):
        for group in request.resource_spans:
            resource = _as_dict(group.resource.attributes)
            self.received += [
                Received(span, resource, protocol, headers) for scope in group.scope_spans for span in scope.spans
            ]


def _as_dict(attributes):
    return {each.key: getattr(each.value, each.value.WhichOneof("value")) for each in attributes}


@asynccontextmanager
async def running_collector():
    collector, app, server = Collector(), web.Application(client_max_size=2**24), grpc.aio.server()
    app.router.add_post("/v1/traces", collector.take_http)
    add_TraceServiceServicer_to_server(collector, server)
    collector.grpc_url = f"http://127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    await server.start()
    try:
        async with TestServer(app, host="127.0.0.1") as site:
            collector.http_url = f"http://127.0.0.1:{site.port}"
            yield collector
    finally:
        await server.stop(None)
