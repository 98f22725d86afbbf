"""Passes on the moves, chat messages and attendance that a live connection sends, and answers each."""

from collections.abc import Callable, Coroutine
from contextlib import nullcontext
from functools import partial
from typing import Any

from inktable.infra.rpc.observing import ObservedRpc
from inktable.infra.rpc.tokens import Claims
from inktable.protocol import limits
from inktable.protocol.methods import FOLLOW, method_of
from inktable.protocol.refusal import Refusal
from inktable.v1.game_pb2 import PlayRequest
from inktable.v1.live_pb2 import Answer, FollowRequest, Hello
from inktable_gateway.auth.meters import rate_limited
from inktable_gateway.connections.connection import Connection
from inktable_gateway.connections.outgoing import outgoing
from inktable_gateway.live.framing import move_answer
from inktable_gateway.live.gateway import Gateway


class Requests:
    """`run` starts a task that ends with the connection."""

    __slots__ = ("_connection", "_gateway", "_run", "_unanswered")

    def __init__(
        self, gateway: Gateway, connection: Connection, run: Callable[[Callable[[], Coroutine[Any, Any, None]]], object]
    ) -> None:
        self._gateway, self._connection, self._run = gateway, connection, run
        self._unanswered = 0

    def take(self, claims: Claims, sent: FollowRequest, kind: str, *, is_allowed_move: bool = False) -> None:
        """Makes the unary call that the request's field `kind` stands for.

        A move that the token is known to be allowed skips that call's checks, and so takes no task.
        """
        request = getattr(sent, kind)
        if self._unanswered >= limits.REQUESTS_IN_FLIGHT_PER_CONNECTION:
            if self._gateway.is_observed:
                observe(claims, sent).end("RATE_LIMITED")
            self.refuse(request.request_id, rate_limited("unanswered_requests", 0.1))
            return
        self._unanswered += 1
        if not is_allowed_move:
            self._run(partial(self._call_and_answer, claims, sent, kind))
        elif self._gateway.is_observed:
            self._play_observed(claims, request, observe(claims, sent))
        else:
            self._gateway.play(claims, request, partial(self._answer_move, request.request_id))

    def refuse(self, request_id: str, refusal: Refusal) -> None:
        self._connection.put(outgoing(answer=Answer(request_id=request_id, error=refusal.to_error())))

    def _play_observed(self, claims: Claims, move: PlayRequest, observed: ObservedRpc) -> None:
        def answer(response: bytes | Refusal) -> None:
            observed.end(response.reason if isinstance(response, Refusal) else "OK")
            self._answer_move(move.request_id, response)

        with observed.as_current():
            self._gateway.play(claims, move, answer)

    def _answer_move(self, request_id: str, response: bytes | Refusal) -> None:
        self._unanswered -= 1
        if isinstance(response, Refusal):
            self.refuse(request_id, response)
        else:
            self._connection.put(move_answer(request_id, response))

    async def _call_and_answer(self, claims: Claims, sent: FollowRequest, kind: str) -> None:
        request = getattr(sent, kind)
        try:
            with observe(claims, sent) if self._gateway.is_observed else nullcontext():
                response = await self._gateway.call(claims, request)
        except Refusal as refusal:
            self.refuse(request.request_id, refusal)
        else:
            self._connection.put(outgoing(answer={"request_id": request.request_id, kind: response}))
        self._unanswered -= 1


def observe(claims: Claims, request: FollowRequest) -> ObservedRpc:
    """Begins to observe a move or a chat message as the call that it stands for, or a `hello` as `Follow`."""
    inner = getattr(request, request.WhichOneof("kind") or "")
    parent = {"traceparent": request.traceparent, "tracestate": request.tracestate}
    observed = ObservedRpc(FOLLOW if isinstance(inner, Hello) else method_of(type(inner)), "inktable.live", parent)
    observed.note_caller(claims.actor)
    observed.note_request(inner)
    return observed
