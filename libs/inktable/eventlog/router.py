"""Sends commands to the replicas of one kind of log."""

import asyncio
import hashlib
import time
from contextlib import suppress
from typing import Self

from google.protobuf.message import Message

from inktable.domain.engine.definition import UNKNOWN_RULESET
from inktable.domain.engine.machine import SERVER
from inktable.infra.nats import subjects
from inktable.infra.nats.bus import Bus, NoResponders
from inktable.infra.runtime.clock import now_ms
from inktable.internal.v1.hosts_pb2 import Announcement, CommandReply, CommandRequest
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


class Router:
    def __init__(self, bus: Bus, kind: str) -> None:
        self._bus = bus
        self._kind = kind
        self._heard_at: dict[str, float] = {}
        self._announced = asyncio.Event()

    @classmethod
    async def open(cls, bus: Bus, kind: str) -> Self:
        router = cls(bus, kind)
        await bus.subscribe(subjects.announcements(kind), router._on_announcement)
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

    async def _ask(self, asked: CommandRequest) -> CommandReply:
        """Tries the replicas in turn with the same request."""
        asked.expires_at_ms = now_ms() + int(_GIVE_UP_AFTER_S * 1000)
        log_id, request = asked.id, asked.SerializeToString()
        give_up_at = time.monotonic() + _GIVE_UP_AFTER_S
        while (left_s := give_up_at - time.monotonic()) > 0:
            replicas = self._in_order(log_id)
            if not replicas:
                self._announced.clear()
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._announced.wait(), left_s)
            for replica in replicas:
                wait_s = _NEXT_REPLICA_AFTER_S if replica != replicas[-1] else max(give_up_at - time.monotonic(), 0.01)
                if (reply := await self._try(replica, request, wait_s)) is None:
                    continue
                if not reply.HasField("error"):
                    return reply
                refusal = Refusal.from_error(reply.error)
                # During a rolling upgrade, the next replica may have the ruleset that this one lacks.
                if UNKNOWN_RULESET not in refusal.metadata or replica == replicas[-1]:
                    raise refusal
        raise unavailable(f"The {self._kind}'s service")

    async def _try(self, replica: str, request: bytes, wait_s: float) -> CommandReply | None:
        try:
            return CommandReply.FromString(
                await self._bus.request(subjects.commands(self._kind, replica), request, wait_s)
            )
        except NoResponders:
            self._heard_at.pop(replica, None)
        except Refusal:
            await asyncio.sleep(0.01)  # Without a connection the failure is instant.
        return None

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
            self._announced.set()
