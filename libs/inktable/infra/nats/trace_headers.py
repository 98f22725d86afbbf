"""Trace contexts in a NATS message's headers. A message that is for several spans numbers all but the first."""

from collections.abc import Iterable

from inktable.infra.tracing.spans import Carrier, Span


def headers_for(spans: Iterable[Span]) -> dict[str, str]:
    return {
        f"{name}-{number}" if number else name: value
        for number, span in enumerate(spans)
        for name, value in span.carrier().items()
    }


def carriers_in(header_block: bytes) -> list[Carrier]:
    by_number: dict[str, dict[str, str]] = {}
    for line in header_block.decode("ascii", "replace").split("\r\n"):
        header, _, value = line.partition(": ")
        name, _, number = header.partition("-")
        if name in ("traceparent", "tracestate"):
            by_number.setdefault(number, {})[name] = value
    return list(by_number.values())
