"""Moves, whichever transport brings them. A move has no task of its own, and its answer is passed on encoded."""

import asyncio
import time
from collections.abc import Callable
from functools import partial

from inktable.eventlog.router import Router
from inktable.infra.rpc.handlers import record_call
from inktable.infra.rpc.tokens import Claims
from inktable.infra.runtime.tasks import resolve
from inktable.internal.v1.hosts_pb2 import CommandReply, CommandRequest
from inktable.protocol import wire
from inktable.protocol.fields import check_request_id
from inktable.protocol.refusal import Refusal
from inktable.v1.game_log_pb2 import GameCommand
from inktable.v1.game_pb2 import PlayRequest, PlayResponse
from inktable.v1.player_pb2 import Actor
from inktable_gateway.auth.quotas import Quotas
from inktable_gateway.overload.signals import Lateness

_MOVE = wire.tag(GameCommand.MOVE_FIELD_NUMBER)

# Takes an encoded `PlayResponse`, or the refusal. It must not raise, because other moves' answers follow it.
OnAnswer = Callable[[bytes | Refusal], None]


class Moves:
    def __init__(self, games: Router, quotas: Quotas, lateness: Lateness) -> None:
        self._games, self._rate, self._lateness = games, quotas.moves, lateness

    def play(self, claims: Claims, request: PlayRequest, on_answer: OnAnswer) -> None:
        """Takes a move from the live channel, and calls `on_answer` exactly once, maybe at once."""
        self._send(claims.actor, request, partial(_record, time.perf_counter(), on_answer))

    async def play_unary(self, caller: Actor, request: PlayRequest) -> PlayResponse:
        answer: asyncio.Future[bytes] = asyncio.get_running_loop().create_future()
        self._send(caller, request, partial(resolve, answer))
        return PlayResponse.FromString(await answer)

    def _send(self, caller: Actor, request: PlayRequest, on_answer: OnAnswer) -> None:
        player_id, request_id = caller.player_id, request.request_id
        try:
            self._rate.spend(player_id)
            check_request_id(request_id)
        except Refusal as refusal:
            on_answer(refusal)
            return
        command = _MOVE + wire.sized(request.move.SerializeToString())
        asked = CommandRequest(id=request.game_id, actor=caller, request_id=request_id, command=command)
        on_reply = partial(self._on_reply, player_id, self._lateness.begin_move(), on_answer)
        self._games.post(asked, on_reply)

    def _on_reply(self, player_id: str, move: object, on_answer: OnAnswer, reply: CommandReply | Refusal) -> None:
        if isinstance(reply, Refusal):
            self._lateness.end_move(move, reply)
            if reply.is_retryable:  # Retries during an outage are free.
                self._rate.refund(player_id)
            on_answer(reply)
        else:
            self._lateness.end_move(move)
            on_answer(reply.answer)


def _record(started: float, on_answer: OnAnswer, answer: bytes | Refusal) -> None:
    record_call("gateway", "Play", answer.reason if isinstance(answer, Refusal) else "OK", started)
    on_answer(answer)
