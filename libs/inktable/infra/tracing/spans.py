"""Spans, as the server's code makes them. This module does not import OpenTelemetry.

Test `is_on` before anything else here, so that a server without tracing pays for that test alone.
"""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal, Protocol

from inktable.protocol.refusal import Refusal

Kind = Literal["SERVER", "CLIENT", "PRODUCER", "CONSUMER"]
Attributes = Mapping[str, str | int]
# Holds a W3C trace context under the keys `traceparent` and `tracestate`. It may come from anyone.
Carrier = Mapping[str, str]


class Span(Protocol):
    is_open: bool
    is_sampled: bool

    @property
    def trace_id(self) -> str: ...

    def carrier(self) -> dict[str, str]: ...

    def describe(self, attributes: Attributes) -> None: ...

    def start_child(self, name: str, kind: Kind, attributes: Attributes) -> "Span": ...

    def end(self, outcome: str) -> None:
        """`outcome` is OK, a refusal's reason or the like. Only the first call counts."""


class UnsampledSpan:
    """Only passes on the decision not to sample its trace. The SDK's own such span costs many times as much."""

    is_sampled = False

    def __init__(self, carrier: dict[str, str]) -> None:
        self._carrier, self.is_open = carrier, True

    @property
    def trace_id(self) -> str:
        return self._carrier["traceparent"].split("-")[1]

    def carrier(self) -> dict[str, str]:
        return self._carrier

    def describe(self, attributes: Attributes) -> None:
        pass

    def start_child(self, name: str, kind: Kind, attributes: Attributes) -> Span:
        return UnsampledSpan(self._carrier)

    def end(self, outcome: str) -> None:
        self.is_open = False


def says_unsampled(traceparent: str) -> bool:
    """Reads the flags of a `traceparent` that another service wrote. A client's is for the sampler to judge."""
    return bool(traceparent) and not int(traceparent[-2:], 16) & 1


class Tracer(Protocol):
    def start(self, name: str, kind: Kind, attributes: Attributes, parent: Carrier) -> Span: ...


is_on = False
_tracers: Mapping[str, Tracer] = {}
# Several services may share a process. Each one's tasks and callbacks inherit its name from its start.
_service: ContextVar[str] = ContextVar("service")
# Work can be for several spans at once, as an append is for each of its commands.
_current: ContextVar[Sequence[Span]] = ContextVar("spans", default=())


def use_tracers(by_service: Mapping[str, Tracer]) -> None:
    global is_on, _tracers
    is_on, _tracers = bool(by_service), by_service


@contextmanager
def as_service(name: str) -> Iterator[None]:
    token = _service.set(name)
    try:
        yield
    finally:
        _service.reset(token)


def start(name: str, kind: Kind, attributes: Attributes, parent: Carrier) -> Span:
    """Starts a span under one of another process, or a new trace if `parent` names no valid one."""
    return _tracers[_service.get()].start(name, kind, attributes, parent)


def start_under_current(name: str, kind: Kind, attributes: Attributes) -> Span:
    """Starts a span under the first current one, or else a new trace."""
    return (
        parents[0].start_child(name, kind, attributes) if (parents := current()) else start(name, kind, attributes, {})
    )


def current() -> list[Span]:
    """Returns the spans that the running code works for. A task that outlives them no longer does."""
    return [span for span in _current.get() if span.is_open]


def sampled() -> list[Span]:
    """Returns those of the current spans that are recorded."""
    return [span for span in _current.get() if span.is_sampled and span.is_open]


def work_for(spans: Sequence[Span]) -> None:
    """Makes these the current spans for the rest of the task."""
    _current.set(spans)


@contextmanager
def working_for(spans: Sequence[Span]) -> Iterator[None]:
    token = _current.set(spans)
    try:
        yield
    finally:
        _current.reset(token)


@contextmanager
def ending(spans: Sequence[Span]) -> Iterator[Sequence[Span]]:
    """Ends the spans with the block's outcome. No span is current in the block, so they have no children."""
    outcome = "OK"
    try:
        with working_for(()):
            yield spans
    except BaseException as error:
        outcome = outcome_of(error)
        raise
    finally:
        for span in spans:
            span.end(outcome)


def outcome_of(error: BaseException | None) -> str:
    """Names how some work ended. An error's text is left out, because it may quote a user's."""
    if error is None:
        return "OK"
    if isinstance(error, Refusal):
        return error.reason
    return "CANCELLED" if isinstance(error, asyncio.CancelledError) else "INTERNAL"
