"""Moves, whichever transport brings them."""

from collections.abc import Callable

from inktable.infra.rpc.handlers import Handlers
from inktable.infra.rpc.tokens import Claims
from inktable.infra.runtime.tasks import Tasks
from inktable.protocol.refusal import Refusal
from inktable.v1.game_pb2 import PlayRequest


class Moves:
    def __init__(self, handlers: Handlers, tasks: Tasks) -> None:
        self._handlers, self._tasks = handlers, tasks

    def play(self, claims: Claims, request: PlayRequest, answer: Callable[[bytes | Refusal], None]) -> None:
        """Calls `answer` exactly once, maybe at once, with the encoded `PlayResponse` or the refusal. Never raises."""

        async def call() -> None:
            try:
                response = await self._handlers.call(claims.actor, request)
            except Refusal as refusal:
                answer(refusal)
            else:
                answer(response.SerializeToString())

        self._tasks.spawn(call())
