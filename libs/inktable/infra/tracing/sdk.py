"""Makes and exports spans with OpenTelemetry's SDK. No other module imports that."""

import asyncio
import logging
import threading
from collections.abc import Set
from importlib.metadata import version

import structlog
from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.exporter.otlp.proto.grpc.trace_exporter import OTLPSpanExporter as GrpcExporter
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter as HttpExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import SynchronousMultiSpanProcessor, TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, ConsoleSpanExporter, SpanExporter
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from inktable.infra.runtime.logs import RareWarning
from inktable.infra.tracing import environment
from inktable.infra.tracing.conventions import FAILURES
from inktable.infra.tracing.spans import Attributes, Carrier, Kind, Span, UnsampledSpan
from inktable.protocol import limits

log = structlog.get_logger()

# A stopping process waits this long for the collector to take its last spans.
_FLUSH_WAIT_S = 2.0
_WARN_EVERY_S = 60.0
_W3C = TraceContextTextMapPropagator()


class Pipeline:
    """Takes ended spans to the exporters. Each has a thread and a bounded queue, so no game waits for a collector."""

    def __init__(self, exporters: Set[str]) -> None:
        environment.unset_empty_variables()
        _limit_library_logs()
        self._processor = SynchronousMultiSpanProcessor()  # type: ignore[no-untyped-call]
        for name in sorted(exporters):
            self._processor.add_span_processor(BatchSpanProcessor(_new_exporter(name)))

    def tracer(self, service_name: str) -> "_Tracer":
        release = version("inktable")
        resource = Resource({"service.version": release}).merge(Resource.create({"service.name": service_name}))
        provider = TracerProvider(resource=resource, active_span_processor=self._processor, shutdown_on_exit=False)
        return _Tracer(provider.get_tracer("inktable", release))

    async def close(self) -> None:
        # The SDK would wait 30 s for a silent collector. A daemon thread can be left behind, unlike an executor's.
        flushing = threading.Thread(target=self._processor.shutdown, daemon=True)
        flushing.start()
        await asyncio.to_thread(flushing.join, _FLUSH_WAIT_S)
        if flushing.is_alive():
            log.warning("the collector did not take the last spans in time")


def _new_exporter(name: str) -> SpanExporter:
    if name == "console":
        return ConsoleSpanExporter(formatter=lambda span: span.to_json(indent=None) + "\n")
    return (GrpcExporter if environment.is_over_grpc() else HttpExporter)(timeout=environment.timeout_s())


class _Tracer:
    def __init__(self, tracer: trace.Tracer) -> None:
        self._tracer = tracer

    def start(self, name: str, kind: Kind, attributes: Attributes, parent: Carrier) -> Span:
        bounded = {
            key: value
            for key in ("traceparent", "tracestate")
            if (value := parent.get(key)) and len(value) <= limits.TRACE_CONTEXT_CHARS
        }
        return _start(self._tracer, name, kind, attributes, _W3C.extract(bounded) if bounded else Context())


def _start(tracer: trace.Tracer, name: str, kind: Kind, attributes: Attributes, parent: Context) -> Span:
    span = _Span(tracer, tracer.start_span(name, parent, trace.SpanKind[kind], attributes))
    return span if span.is_sampled else UnsampledSpan(span.carrier())


class _Span:
    def __init__(self, tracer: trace.Tracer, span: trace.Span) -> None:
        self._tracer, self._span = tracer, span
        self._as_parent = trace.set_span_in_context(span, Context())
        self.is_open, self.is_sampled = True, span.get_span_context().trace_flags.sampled

    @property
    def trace_id(self) -> str:
        return trace.format_trace_id(self._span.get_span_context().trace_id)

    def carrier(self) -> dict[str, str]:
        carrier: dict[str, str] = {}
        _W3C.inject(carrier, self._as_parent)
        return carrier

    def describe(self, attributes: Attributes) -> None:
        self._span.set_attributes(attributes)

    def start_child(self, name: str, kind: Kind, attributes: Attributes) -> Span:
        return _start(self._tracer, name, kind, attributes, self._as_parent)

    def end(self, outcome: str) -> None:
        if not self.is_open:
            return
        self.is_open = False
        self._span.set_attribute("inktable.outcome", outcome)
        if outcome in FAILURES:
            self._span.set_attribute("error.type", outcome)
            self._span.set_status(trace.StatusCode.ERROR)
        self._span.end()


def _limit_library_logs() -> None:
    library = logging.getLogger("opentelemetry")
    library.handlers, library.propagate = [_RareWarnings()], False
    # Its reports of a malformed trace context quote the client's text.
    logging.getLogger("opentelemetry.trace").setLevel(logging.CRITICAL)


class _RareWarnings(logging.Handler):
    """Passes on one report a minute from each part of the library, which otherwise logs every try of every export."""

    def __init__(self) -> None:
        super().__init__()
        self._by_logger: dict[str, RareWarning] = {}

    def emit(self, record: logging.LogRecord) -> None:
        # The parser of OTEL_EXPORTER_OTLP_HEADERS quotes a malformed header, which may hold a password.
        cause = "a header is not valid" if record.name == "opentelemetry.util.re" else record.getMessage()
        self._by_logger.setdefault(record.name, RareWarning(_WARN_EVERY_S))("tracing has a problem", cause=cause)
