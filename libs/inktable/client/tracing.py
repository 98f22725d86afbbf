"""Passes the program's trace context on to the server."""

from collections.abc import Callable

# Writes the current `traceparent`, and maybe `tracestate`, into a dict. `opentelemetry.propagate.inject` does that.
InjectTrace = Callable[[dict[str, str]], object]


def trace_context(inject: InjectTrace | None) -> dict[str, str]:
    """Returns just the two keys that the server reads, so that baggage stays in the program."""
    carrier: dict[str, str] = {}
    if inject is not None:
        inject(carrier)
    return {key: carrier[key] for key in ("traceparent", "tracestate") if key in carrier}
