"""Puts each call by an API key into the audit trail and the log."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Mapping
from functools import partial

import structlog
from cachetools import TTLCache
from google.protobuf.message import Message

from inktable.infra.rpc.handlers import Handler
from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.tasks import Tasks, retrying
from inktable.infra.store.moderation.audit import AuditTrail
from inktable.protocol import limits
from inktable.protocol.methods import Method, method_of
from inktable.protocol.refusal import Refusal
from inktable.v1.audit_pb2 import AuditEntry
from inktable.v1.player_pb2 import Actor
from inktable_gateway.audit.entries import facts_in_request, facts_in_response, reason_in, set_facts
from inktable_gateway.auth.access import current_key, scope_of, scope_used

log = structlog.get_logger()

# The starts of the names of the calls that change nothing. Any other call is an act.
_READS = ("Get", "List", "Inspect", "Export", "PlayBack")
_READS_REMEMBERED = 10_000
# An answer waits this long for its entry. The storing then goes on without it.
_ENTRY_WAIT_S = 2.0
# This is longer than any call, with the retries of its entry.
_ABANDONED_AFTER_MS = 60_000
_SWEEP_EVERY_S = 20.0


class Recorder:
    def __init__(self, trail: AuditTrail, player_id_of: Callable[[str], str], tasks: Tasks) -> None:
        """`player_id_of` gives the player of a platform's user id, which itself is stored nowhere."""
        self._trail, self._player_id_of, self._tasks = trail, player_id_of, tasks
        self._recent_reads: TTLCache[tuple[str, str, str], bool] = TTLCache(_READS_REMEMBERED, limits.AUDIT_READ_S)
        tasks.every(_SWEEP_EVERY_S, self._sweep)
        tasks.spawn(retrying(partial(trail.follow_acts_on_keys, _log)))

    def around(self, handlers: Mapping[type[Message], Handler]) -> dict[type[Message], Handler]:
        return {kind: self._recording(method_of(kind), handler) for kind, handler in handlers.items()}

    def _recording(self, method: Method, handler: Handler) -> Handler:
        if scope_of(method) is None:
            return handler
        record = self._read if method.name.startswith(_READS) else self._act

        async def handle(caller: Actor, request: Message) -> Message:
            if (key := current_key.get(None)) is None:
                return await handler(caller, request)
            scope = scope_used(method, key) or ""
            entry = AuditEntry(at_ms=now_ms(), key_id=key.id, actor_name=key.name, action=method.name, scope=scope)
            entry.reason, facts = reason_in(request), facts_in_request(request)
            if user_id := getattr(request, "user_id", ""):
                facts["player_id"] = self._player_id_of(user_id)
            return await record(entry, facts, partial(handler, caller, request))

        return handle

    async def _act(self, entry: AuditEntry, facts: dict[str, str], call: Callable[[], Awaitable[Message]]) -> Message:
        """An act that cannot be noted beforehand is refused."""
        set_facts(entry, facts)
        pending = await self._trail.begin(entry)
        entry.outcome = "UNKNOWN"  # This stands if the caller gives up.
        try:
            response = await call()
            entry.outcome = "OK"
            set_facts(entry, facts_in_response(response) | facts)
            return response
        except Exception as error:
            entry.outcome = error.reason if isinstance(error, Refusal) else "INTERNAL"
            raise
        finally:
            await self._store(entry, partial(self._trail.finish, pending, entry))

    async def _read(self, entry: AuditEntry, facts: dict[str, str], call: Callable[[], Awaitable[Message]]) -> Message:
        """Records a read of one thing, though not each page or poll of it.

        A read is not refused for want of an entry, because an operator whose disk is full must still be able to export.
        """
        response = await call()
        set_facts(entry, facts or facts_in_response(response))
        if entry.target_id and (read := (entry.key_id, entry.action, entry.target_id)) not in self._recent_reads:
            self._recent_reads[read] = True
            entry.read, entry.outcome = True, "OK"
            await self._store(entry, partial(self._trail.append, entry, once=secrets.token_hex(12)))
        return response

    async def _store(self, entry: AuditEntry, append: Callable[[], Awaitable[None]]) -> None:
        """The append has a task of its own, so that a caller who gives up cannot interrupt it."""
        _log(entry)
        await asyncio.wait([self._tasks.spawn(retrying(append))], timeout=_ENTRY_WAIT_S)

    async def _sweep(self) -> None:
        for entry in await self._trail.finish_abandoned(now_ms() - _ABANDONED_AFTER_MS):
            _log(entry)


def _log(entry: AuditEntry) -> None:
    """The reason is left out, since it may quote a name or a message."""
    target = {"target_kind": entry.target_kind, "target_id": entry.target_id}
    log.info("audit", action=entry.action, key_id=entry.key_id, **target, outcome=entry.outcome)
