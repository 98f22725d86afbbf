"""Sends commands to the replicas of one kind of log."""

import asyncio
import hashlib
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Self

from google.protobuf.message import Message

from inktable.domain.engine.definition import UNKNOWN_RULESET
from inktable.domain.engine.machine import SERVER
from inktable.eventlog.batches import Batches
from inktable.infra.nats import subjects
from inktable.infra.nats.bus import Bus, NoResponders
from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.tasks import Tasks, resolve
from inktable.infra.tracing import conventions, spans
from inktable.internal.v1.hosts_pb2 import Announcement, CommandBatch, CommandReply, CommandRequest, ReplyBatch
from inktable.protocol.refusal import Refusal, unavailable
from inktable.v1.player_pb2 import Actor

# After this long without a reply, the same request goes to the next replica. It keeps its request id, so it is
# committed only once even if both replicas get it.
_NEXT_REPLICA_AFTER_S = 0.5
# The caller gives up after this long, and the request expires with it: a replica that wakes from a freeze drops older
# commands, instead of committing moves that nobody is waiting for.
_GIVE_UP_AFTER_S = 3.0
# A replica that has not announced itself for this long is tried last.
_SILENT_AFTER_S = 1.0
_FORGET_AFTER_S = 10.0
# Requests that have no replica, or no connection to NATS, are tried again this often.
_TRY_AGAIN_S = 0.05

OnReply = Callable[[CommandReply | Refusal], None]


@dataclass(slots=True)
class _Call:
    log_id: str
    # An encoded `CommandRequest`.
    request: bytes
    on_reply: OnReply
    give_up_at: float
    # The replicas to try after the current one.
    untried: list[str] = field(default_factory=list)


class Router:
    def __init__(self, bus: Bus, kind: str) -> None:
        self._bus = bus
        self._kind = kind
        self._reply_subject = subjects.replies(kind, secrets.token_hex(8))
        self._heard_at: dict[str, float] = {}
        self._takes_batches: set[str] = set()
        self._batches = Batches(self._send_batch)
        # The calls that wait for a reply. Each try has a new number, so only the reply to the latest one counts.
        self._waiting: dict[int, _Call] = {}
        self._next_number = 0
        self._unsendable: list[_Call] = []
        self._tasks = Tasks()

    @classmethod
    async def open(cls, bus: Bus, kind: str) -> Self:
        router = cls(bus, kind)
        await bus.subscribe(router._reply_subject, router._on_replies)
        await bus.subscribe(subjects.announcements(kind), router._on_announcement)
        bus.post(subjects.announcement_requests(kind), b"")
        return router

    @property
    def silence_s(self) -> float:
        """Seconds since any replica last announced itself."""
        return time.monotonic() - max(self._heard_at.values(), default=float("-inf"))

    @property
    def has_replica(self) -> bool:
        return self.silence_s < _SILENT_AFTER_S

    async def apply_deadlines(self, log_id: str) -> CommandReply:
        """Asks a replica to apply the log's overdue deadlines and finish its pending work, such as its outbox."""
        return await self.send(log_id, None)

    async def read(self, log_id: str, actor: Actor) -> bytes:
        """Returns the current state as the command processor shows it to this actor."""
        return (await self._ask(CommandRequest(id=log_id, actor=actor, read=True))).answer

    async def send(
        self,
        log_id: str,
        command: Message | None,
        actor: Actor = SERVER,
        request_id: str = "",
        *,
        return_state: bool = False,
    ) -> CommandReply:
        """Sends a command and returns the reply. After an UNAVAILABLE refusal, it may or may not be committed."""
        encoded = b"" if command is None else command.SerializeToString()
        return await self._ask(
            CommandRequest(id=log_id, actor=actor, request_id=request_id, command=encoded, return_state=return_state)
        )

    def post(self, request: CommandRequest, on_reply: OnReply) -> None:
        """Tries the replicas in turn with the same request, and calls `on_reply` once, which must not raise.

        The requests of one turn of the event loop reach each replica in one message.
        """
        if spans.is_on:
            on_reply = self._trace(request, on_reply)
        request.expires_at_ms = now_ms() + int(_GIVE_UP_AFTER_S * 1000)
        self._try_next(_Call(request.id, request.SerializeToString(), on_reply, time.monotonic() + _GIVE_UP_AFTER_S))

    def _trace(self, request: CommandRequest, on_reply: OnReply) -> OnReply:
        """Starts a span that covers all tries, and names it in the request, since a batch mixes many traces."""
        about = conventions.log_id(self._kind, request.id)
        span = spans.start_under_current(*conventions.messaging("send", f"commands.{self._kind}", about))
        carrier = span.carrier()
        request.traceparent, request.tracestate = carrier["traceparent"], carrier.get("tracestate", "")

        def end(reply: CommandReply | Refusal) -> None:
            span.end(reply.reason if isinstance(reply, Refusal) else "OK")
            on_reply(reply)

        return end

    async def _ask(self, request: CommandRequest) -> CommandReply:
        reply: asyncio.Future[CommandReply] = asyncio.get_running_loop().create_future()
        self.post(request, partial(resolve, reply))
        return await reply

    def _try_next(self, call: _Call) -> None:
        if time.monotonic() >= call.give_up_at:
            call.on_reply(unavailable(f"The {self._kind}'s service"))
            return
        call.untried = call.untried or self._in_order(call.log_id)
        if not call.untried:
            self._try_later(call)
        elif (replica := call.untried.pop(0)) in self._takes_batches:
            self._batches.add(replica, call, len(call.request))
        else:
            self._tasks.spawn(self._send_alone(replica, call))

    def _try_later(self, call: _Call) -> None:
        if not self._unsendable:
            asyncio.get_running_loop().call_later(_TRY_AGAIN_S, self._try_unsendable)
        self._unsendable.append(call)

    def _try_unsendable(self) -> None:
        calls, self._unsendable = self._unsendable, []
        for call in calls:
            self._try_next(call)

    def _send_batch(self, replica: str, calls: list[_Call]) -> None:
        if not self._bus.is_connected:
            for call in calls:
                call.untried.insert(0, replica)
                self._try_later(call)
            return
        numbers = range(self._next_number, self._next_number + len(calls))
        self._next_number = numbers.stop
        self._waiting.update(zip(numbers, calls, strict=True))
        batch = CommandBatch(
            reply_subject=self._reply_subject, first_number=numbers.start, requests=[call.request for call in calls]
        )
        self._bus.post(
            subjects.command_batches(self._kind, replica),
            batch.SerializeToString(),
            if_unheard=partial(self._on_gone, replica, numbers),
        )
        asyncio.get_running_loop().call_later(_NEXT_REPLICA_AFTER_S, self._on_slow, numbers)

    async def _send_alone(self, replica: str, call: _Call) -> None:
        """Sends a request to a replica of release 0.1.0, which takes no batches."""
        wait_s = _NEXT_REPLICA_AFTER_S if call.untried else max(call.give_up_at - time.monotonic(), 0.01)
        try:
            reply = await self._bus.request(subjects.commands(self._kind, replica), call.request, wait_s)
        except NoResponders:
            self._heard_at.pop(replica, None)
            self._try_next(call)
        except Refusal:
            await asyncio.sleep(0.01)  # Without a connection the failure is instant.
            self._try_next(call)
        else:
            self._conclude(call, reply)

    def _on_replies(self, subject: str, data: bytes) -> None:
        batch = ReplyBatch.FromString(data)
        for number, reply in zip(batch.numbers[:], batch.replies[:], strict=True):
            if (call := self._waiting.pop(number, None)) is not None:
                self._conclude(call, reply)

    def _conclude(self, call: _Call, encoded_reply: bytes) -> None:
        reply = CommandReply.FromString(encoded_reply)
        if not reply.HasField("error"):
            call.on_reply(reply)
        elif UNKNOWN_RULESET in reply.error.metadata and call.untried:
            self._try_next(call)  # During a rolling upgrade, the next replica may have the ruleset that this one lacks.
        else:
            call.on_reply(Refusal.from_error(reply.error))

    def _on_gone(self, replica: str, numbers: range) -> None:
        self._heard_at.pop(replica, None)
        for number in numbers:
            self._stop_waiting(number)

    def _on_slow(self, numbers: range) -> None:
        """Moves a batch's unanswered calls on. One with no other replica to try waits until its caller gives up."""
        for number in filter(self._waiting.__contains__, numbers):
            call = self._waiting[number]
            wait_s = 0 if call.untried else call.give_up_at - time.monotonic()
            asyncio.get_running_loop().call_later(wait_s, self._stop_waiting, number)

    def _stop_waiting(self, number: int) -> None:
        if (call := self._waiting.pop(number, None)) is not None:
            self._try_next(call)

    def _in_order(self, log_id: str) -> list[str]:
        """Orders the replicas to try for a log, with the silent ones last.

        Rendezvous hashing makes every caller pick the same replica first, so its cache is warm.
        """
        if len(self._heard_at) < 2:
            return list(self._heard_at)
        now = time.monotonic()
        return sorted(
            self._heard_at,
            key=lambda replica: (
                now - self._heard_at[replica] > _SILENT_AFTER_S,
                hashlib.blake2s(f"{replica}{log_id}".encode()).digest(),
            ),
        )

    def _on_announcement(self, subject: str, data: bytes) -> None:
        announcement, now = Announcement.FromString(data), time.monotonic()
        self._heard_at = {replica: at for replica, at in self._heard_at.items() if now - at < _FORGET_AFTER_S}
        if announcement.leaving:
            self._heard_at.pop(announcement.replica_id, None)
        else:
            self._heard_at[announcement.replica_id] = now
        if announcement.takes_batches:
            self._takes_batches.add(announcement.replica_id)
        self._takes_batches.intersection_update(self._heard_at)
        self._try_unsendable()
