"""What an operator sees of a single call: its span, and its line in the debug log."""

import re
import time
from contextlib import AbstractContextManager
from typing import Self

import structlog
from google.protobuf.message import Message

from inktable.infra.runtime import logs
from inktable.infra.tracing import conventions, spans
from inktable.protocol import limits
from inktable.protocol.methods import Method
from inktable.v1.ink_pb2 import SendInkRequest
from inktable.v1.player_pb2 import Actor

log = structlog.get_logger()

_NOT_VISIBLE_ASCII = re.compile("[^!-~]")


def are_calls_observed() -> bool:
    """Neither tracing nor the log level changes while a service runs, so ask once, and keep the answer as a flag."""
    return spans.is_on or logs.is_debug


class ObservedCall:
    """As a context manager, it is the current call in the block, and ends with the block's outcome."""

    def __init__(self, method: str, transport: str, span: spans.Span | None) -> None:
        self._method, self._transport, self._span = method, transport, span
        # The span, if it is worth describing.
        self._recorded = span if span is not None and span.is_sampled else None
        self._caller = self._request_id = ""
        self._started = time.perf_counter()

    def __enter__(self) -> Self:
        self._as_current = self.as_current()
        self._as_current.__enter__()
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._as_current.__exit__(None, None, None)
        self.end(spans.outcome_of(error))

    def as_current(self) -> AbstractContextManager[None]:
        return spans.working_for(() if self._span is None else (self._span,))

    def note_caller(self, caller: Actor) -> None:
        self._caller = caller.player_id
        if self._recorded is not None and self._caller:
            self._recorded.describe({"inktable.caller.id": self._caller})

    def note_request(self, request: Message) -> None:
        """The request has not been checked yet, so its ids may be any text."""
        self._request_id = getattr(request, "request_id", "")[: limits.REQUEST_ID_CHARS]
        if self._recorded is not None:
            for kind in ("game", "room", "tournament"):
                if text := getattr(request, f"{kind}_id", ""):
                    self._recorded.describe(conventions.log_id(kind, text))

    def end(self, outcome: str) -> None:
        if self._span is not None:
            self._span.end(outcome)
        if logs.is_debug:
            log.debug(
                "call",
                method=self._method,
                transport=self._transport,
                caller=self._caller,
                request_id=_NOT_VISIBLE_ASCII.sub("?", self._request_id),
                outcome=outcome,
                duration_ms=round((time.perf_counter() - self._started) * 1000, 2),
                **({} if self._span is None else {"trace_id": self._span.trace_id}),
            )


class ObservedRpc(ObservedCall):
    def __init__(self, method: Method, system: conventions.RpcSystem, parent: spans.Carrier) -> None:
        # Ink is far too frequent to trace.
        is_traced = spans.is_on and method.request_type is not SendInkRequest
        span = spans.start(*conventions.rpc("SERVER", system, method), parent) if is_traced else None
        super().__init__(method.name, system, span)
        self._system = system

    def end(self, outcome: str) -> None:
        if self._recorded is not None:
            self._recorded.describe(conventions.rpc_status(self._system, outcome))
        super().end(outcome)
