"""Serves a command processor over NATS, and announces the replica to the routers."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from prometheus_client import Counter

from inktable.eventlog.processor import CommandProcessor
from inktable.infra.nats import subjects
from inktable.infra.nats.bus import Bus
from inktable.infra.rpc.faults import as_refusal
from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.logs import RareWarning
from inktable.infra.runtime.tasks import Tasks
from inktable.internal.v1.hosts_pb2 import Announcement, CommandReply, CommandRequest
from inktable.protocol.refusal import Refusal

EXPIRED = Counter("inktable_commands_expired", "Commands that arrived after their caller had given up.", ["kind"])

ANNOUNCE_EVERY_S = 0.25


@asynccontextmanager
async def serve_commands(bus: Bus, processor: CommandProcessor[Any, Any, Any]) -> AsyncIterator[None]:
    """Takes commands while the block runs. On exit it announces that it is leaving, and finishes those it has."""
    replica_id, kind = secrets.token_hex(6), processor.logs.kind
    answering, expired, warn = Tasks(), EXPIRED.labels(kind), RareWarning()

    async def announce(leaving: bool = False) -> None:
        announcement = Announcement(replica_id=replica_id, leaving=leaving)
        await bus.publish(subjects.announcements(kind), announcement.SerializeToString())

    async def answer(reply_to: str, data: bytes) -> None:
        request = CommandRequest.FromString(data)
        if (late_ms := now_ms() - request.expires_at_ms) > 0:
            # The caller has given up, as happens when this replica wakes from a freeze.
            expired.inc()
            warn("dropped a command whose caller had given up", kind=kind, late_ms=late_ms)
            return
        try:
            reply = await _handle_request(processor, request)
        except Exception as error:
            reply = CommandReply(error=as_refusal(error).to_error())
        await bus.publish(reply_to, reply.SerializeToString())

    def receive(reply_to: str, data: bytes) -> None:
        answering.spawn(answer(reply_to, data))

    unsubscribe = await bus.serve(subjects.commands(kind, replica_id), receive)
    try:
        async with Tasks() as tasks:
            tasks.every(ANNOUNCE_EVERY_S, announce)
            yield
    finally:
        await announce(leaving=True)
        with suppress(Refusal):
            await bus.flush()
        await unsubscribe()
        await answering.finish(grace_s=3.0)


async def _handle_request(processor: CommandProcessor[Any, Any, Any], request: CommandRequest) -> CommandReply:
    if request.read:
        return CommandReply(answer=await processor.show(request.id, await processor.load(request.id), request.actor))
    command = processor.machine.command_type.FromString(request.command) if request.command else None
    state, commit = await processor.submit(request.id, request.actor, request.request_id, command)
    if request.return_state:
        return CommandReply(state=state.SerializeToString())
    if command is None:
        state = await processor.finish(request.id, state)
    elif request.request_id:
        return CommandReply(answer=processor.answer(state, commit))
    return CommandReply(version=state.version, watch=processor.timer_summary(state))
