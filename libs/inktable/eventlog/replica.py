"""Serves a command processor over NATS, and announces the replica to the routers."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

from google.protobuf.message import DecodeError
from prometheus_client import Counter

from inktable.eventlog.batches import Batches
from inktable.eventlog.processor import CommandProcessor
from inktable.infra.nats import subjects
from inktable.infra.nats.bus import Bus
from inktable.infra.rpc.faults import as_refusal
from inktable.infra.rpc.observing import ObservedCall, are_calls_observed
from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.logs import RareWarning
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.tracing import conventions, spans
from inktable.internal.v1.hosts_pb2 import Announcement, CommandBatch, CommandReply, CommandRequest, ReplyBatch
from inktable.protocol.refusal import Refusal

EXPIRED = Counter("inktable_commands_expired", "Commands that arrived after their caller had given up.", ["kind"])

ANNOUNCE_EVERY_S = 0.25
_STOP_GRACE_S = 3.0

# Sends an encoded `CommandReply` to the caller.
_Respond = Callable[[bytes], None]


@asynccontextmanager
async def serve_commands(bus: Bus, processor: CommandProcessor[Any, Any, Any]) -> AsyncIterator[None]:
    """Takes commands while the block runs. On exit it announces that it is leaving, and finishes those it has."""
    replica_id, kind, replica = secrets.token_hex(6), processor.logs.kind, _Replica(bus, processor)
    announcement = Announcement(replica_id=replica_id, takes_batches=True)

    def announce() -> None:
        bus.post(subjects.announcements(kind), announcement.SerializeToString())

    async def announce_on_tick() -> None:
        announce()

    subscriptions = [
        await bus.subscribe(subjects.command_batches(kind, replica_id), replica.take_batch),
        await bus.serve(subjects.commands(kind, replica_id), replica.take_alone),
        await bus.subscribe(subjects.announcement_requests(kind), lambda subject, data: announce()),
    ]
    try:
        async with Tasks() as tasks:
            tasks.every(ANNOUNCE_EVERY_S, announce_on_tick)
            yield
    finally:
        announcement.leaving = True
        announce()
        with suppress(Refusal):
            await bus.flush()
        for unsubscribe in subscriptions:
            await unsubscribe()
        await replica.finish()


class _Replica:
    """Answers each request as soon as it is done, so a slow log holds up no other request of its batch."""

    def __init__(self, bus: Bus, processor: CommandProcessor[Any, Any, Any]) -> None:
        self._bus, self._processor = bus, processor
        self._replies = Batches(self._send_replies)
        self._tasks = Tasks()
        self._unanswered = 0
        self._expired, self._warn = EXPIRED.labels(processor.logs.kind), RareWarning()
        self._take = self._take_observed if are_calls_observed() else self._start

    def take_batch(self, subject: str, data: bytes) -> None:
        batch = CommandBatch.FromString(data)
        reply_subject = batch.reply_subject
        for number, request in enumerate(batch.requests[:], batch.first_number):
            self._take(request, partial(self._add_reply, reply_subject, number))

    def take_alone(self, reply_subject: str, data: bytes) -> None:
        """Takes a request from a router of release 0.1.0, which sends no batches."""
        self._take(data, partial(self._bus.post, reply_subject))

    async def finish(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_STOP_GRACE_S):
                while self._unanswered:  # noqa: ASYNC110 (An event would cost every command a little.)
                    await asyncio.sleep(0.01)
        await self._tasks.cancel()
        self._replies.flush()

    def _take_observed(self, data: bytes, respond: _Respond) -> bool:
        observed = _observe(self._processor, CommandRequest.FromString(data))

        def end(reply: bytes) -> None:
            observed.end(CommandReply.FromString(reply).error.reason or "OK")
            respond(reply)

        with observed.as_current():
            if not (is_started := self._start(data, end)):
                observed.end("EXPIRED")
        return is_started

    def _start(self, data: bytes, respond: _Respond) -> bool:
        """Starts on a request, and returns whether it will be answered."""
        request = CommandRequest.FromString(data)
        if (late_ms := now_ms() - request.expires_at_ms) > 0:
            # The caller has given up, as happens when this replica wakes from a freeze.
            self._expired.inc()
            self._warn("dropped a command whose caller had given up", kind=self._processor.logs.kind, late_ms=late_ms)
            return False
        self._unanswered += 1
        try:
            encoded, request_id = request.command, request.request_id
            command = self._processor.machine.command_type.FromString(encoded) if encoded else None
            if encoded and request_id and not request.return_state:
                # A move is by far the most frequent request, so it gets no task.
                on_done = partial(self._answer_move, request.id, respond)
                self._processor.enqueue(request.id, request.actor, request_id, command, on_done)
            else:
                self._tasks.spawn(self._answer_other(respond, request, command))
        except Exception as error:
            self._reply(respond, _refusing(error))
        return True

    def _answer_move(self, log_id: str, respond: _Respond, done: tuple[Any, Any] | Exception) -> None:
        try:
            reply = (
                _refusing(done)
                if isinstance(done, Exception)
                else CommandReply(answer=self._processor.answer(log_id, *done))
            )
        except Exception as error:
            reply = _refusing(error)
        self._reply(respond, reply)

    async def _answer_other(self, respond: _Respond, request: CommandRequest, command: Any) -> None:
        try:
            reply = await _handle(self._processor, request, command)
        except Exception as error:
            reply = _refusing(error)
        self._reply(respond, reply)

    def _reply(self, respond: _Respond, reply: CommandReply) -> None:
        self._unanswered -= 1
        respond(reply.SerializeToString())

    def _add_reply(self, reply_subject: str, number: int, reply: bytes) -> None:
        self._replies.add(reply_subject, (number, reply), len(reply))

    def _send_replies(self, reply_subject: str, numbered: list[tuple[int, bytes]]) -> None:
        numbers, replies = zip(*numbered, strict=True)
        self._bus.post(reply_subject, ReplyBatch(numbers=numbers, replies=replies).SerializeToString())


def _observe(processor: CommandProcessor[Any, Any, Any], request: CommandRequest) -> ObservedCall:
    kind = processor.logs.kind
    span: spans.Span | None = None
    name = "read" if request.read or request.return_state else "apply_deadlines"
    if request.command:
        name = "unknown"
        with suppress(DecodeError):
            name = processor.machine.command_type.FromString(request.command).WhichOneof("kind") or name
    if spans.is_on:
        parent = {"traceparent": request.traceparent, "tracestate": request.tracestate}
        if spans.says_unsampled(request.traceparent):
            span = spans.UnsampledSpan({key: value for key, value in parent.items() if value})
        else:
            about = {"inktable.command": name, **conventions.log_id(kind, request.id)}
            span = spans.start(*conventions.messaging("process", f"commands.{kind}", about), parent)
    observed = ObservedCall(f"{kind}.{name}", "nats", span)
    observed.note_caller(request.actor)
    observed.note_request(request)
    return observed


async def _handle(processor: CommandProcessor[Any, Any, Any], request: CommandRequest, command: Any) -> CommandReply:
    if request.read:
        return CommandReply(answer=await processor.show(request.id, await processor.load(request.id), request.actor))
    state, _ = await processor.submit(request.id, request.actor, request.request_id, command)
    if request.return_state:
        return CommandReply(state=state.SerializeToString())
    if command is None:
        state = await processor.finish(request.id, state)
    return CommandReply(version=state.version, watch=processor.timer_summary(state))


def _refusing(error: Exception) -> CommandReply:
    return CommandReply(error=as_refusal(error).to_error())
