"""A service's call handlers, shared by every transport."""

import time
from collections.abc import Awaitable, Callable, Mapping
from functools import cache
from typing import Any

from google.protobuf.message import Message
from prometheus_client import Counter, Histogram

from inktable.infra.rpc.faults import as_refusal
from inktable.infra.rpc.observing import ObservedRpc, are_calls_observed
from inktable.infra.tracing.conventions import RpcSystem
from inktable.protocol.methods import Method, method_of
from inktable.v1.player_pb2 import Actor

Handler = Callable[[Actor, Any], Awaitable[Message]]
# Authenticates a call from its headers: returns the caller, or raises a `Refusal`. Header names are in lower case.
Identify = Callable[[Method, Mapping[str, str]], Awaitable[Actor]]

REQUESTS = Counter(
    "inktable_requests", "Calls, by outcome: OK or a refusal's reason.", ["service", "method", "outcome"]
)
_BUCKETS_S = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)
DURATION = Histogram("inktable_request_seconds", "How long calls take.", ["service", "method"], buckets=_BUCKETS_S)


class Handlers:
    def __init__(self, service: str, identify: Identify, by_request_type: Mapping[type[Message], Handler]) -> None:
        self._service = service
        self._identify = identify
        self._is_observed = are_calls_observed()
        self._by_request_type = dict(by_request_type)
        self.by_path = {method_of(kind).path: method_of(kind) for kind in by_request_type}

    async def serve(
        self, method: Method, system: RpcSystem, headers: Mapping[str, str], read: Callable[[], Awaitable[Message]]
    ) -> Message:
        """Answers a unary call. `read` returns its request, and is called only once the caller is known."""
        if not self._is_observed:
            return await self.call(await self._identify(method, headers), await read())
        with ObservedRpc(method, system, headers) as observed:
            observed.note_caller(caller := await self._identify(method, headers))
            observed.note_request(request := await read())
            return await self.call(caller, request)

    async def call(self, caller: Actor, request: Message) -> Message:
        """Runs the request's handler and records its metrics. Any error is raised as a `Refusal`."""
        method, outcome, started = method_of(type(request)), "OK", time.perf_counter()
        try:
            return await self._by_request_type[type(request)](caller, request)
        except Exception as error:
            refusal = as_refusal(error)
            outcome = refusal.reason
            raise refusal from None
        finally:
            record_call(self._service, method.name, outcome, started)


def record_call(service: str, method: str, outcome: str, started: float) -> None:
    """Adds a finished call to the metrics. `started` is a reading of `time.perf_counter`."""
    count, duration = _metrics(service, method, outcome)
    count.inc()
    duration.observe(time.perf_counter() - started)


@cache
def _metrics(service: str, method: str, outcome: str) -> tuple[Counter, Histogram]:
    return REQUESTS.labels(service, method, outcome), DURATION.labels(service, method)
