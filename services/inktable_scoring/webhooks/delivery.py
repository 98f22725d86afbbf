"""Delivers each webhook's events. A replica takes a lease on the webhook, in its record, and the others wait."""

import asyncio
from contextlib import aclosing, suppress

import structlog
from prometheus_client import Counter

from inktable.infra.nats.stream import Conflict
from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.store import Store
from inktable.protocol.refusal import Refusal
from inktable_scoring.webhooks import cursor, limits
from inktable_scoring.webhooks.events import Result, event_for
from inktable_scoring.webhooks.records import StoredWebhook, Webhooks
from inktable_scoring.webhooks.sender import Delivery, Sender

log = structlog.get_logger()

TRIES = Counter("inktable_webhook_tries", "Tries at posting an event: delivered, failed or given_up.", ["outcome"])
TRIES.labels("given_up")  # An alert sees a series rise only if it was there before.

_READ_AHEAD = 200


class Dispatcher:
    def __init__(self, store: Store, sender: Sender, tasks: Tasks) -> None:
        self._store, self._sender, self._tasks = store, sender, tasks
        self._webhooks = Webhooks(store)
        self._busy: set[str] = set()

    async def start_due(self) -> None:
        """Starts a run for each webhook that has something due, and that no replica holds."""
        if not (idle := set(await self._webhooks.ids()) - self._busy):
            return
        last = await self._store.results.last_position()
        for webhook_id in idle:
            found = await self._webhooks.get(webhook_id)
            if found is None or found.record.held_until_ms > now_ms():
                continue
            if cursor.has_due(found.record, last, now_ms()):
                self._busy.add(webhook_id)
                self._tasks.spawn(self._run(found, last))

    async def _run(self, found: StoredWebhook, last: int) -> None:
        try:
            with suppress(Conflict):  # The webhook was deleted, or another replica took it first.
                await _Run(self._store, self._sender, found).send_all(last)
        finally:
            self._busy.discard(found.record.webhook.id)


class _Run:
    """One replica's turn at sending for a webhook.

    Each write of the record is conditional on its position, so a replica that has lost its lease finds out and stops.
    """

    def __init__(self, store: Store, sender: Sender, found: StoredWebhook) -> None:
        self._store, self._sender, self._webhooks = store, sender, Webhooks(store)
        self._record, self._position = found
        self._ahead: list[tuple[int, Result]] = []

    async def send_all(self, last: int) -> None:
        """Sends all that is due, taking new results and retries in turn so that neither starves the other.

        A position with no result is skipped, because a restore can leave gaps.
        """
        record = self._record
        await self._save()
        while cursor.has_due(record, last, now_ms()):
            if cursor.takes_new(record, last):
                self._ahead = self._ahead or await self._read(record.position, _READ_AHEAD)
                if self._ahead:
                    await self._try(*self._ahead.pop(0))
                else:
                    cursor.advance_past(record, last)
                last = await self._store.results.last_position()
            if cursor.may_send(record, now_ms()) and (retry := cursor.due_retry(record, now_ms())):
                if (found := await self._read(retry - 1, 1)) and found[0][0] == retry:
                    await self._try(*found[0])
                else:
                    cursor.advance_past(record, retry)
        await self._save(hold_ms=0)

    async def _read(self, after: int, most: int) -> list[tuple[int, Result]]:
        found = []
        async with aclosing(self._store.results.read_all(after)) as results:
            async for result in results:
                found.append(result)
                if len(found) == most:
                    break
        return found

    async def _try(self, position: int, result: Result) -> None:
        posting = asyncio.create_task(self._post(result))
        try:
            while not (await asyncio.wait([posting], timeout=limits.HOLD_MS / 3000))[0]:
                await self._save()
        finally:
            posting.cancel()
        if (delivery := posting.result()) is None:
            cursor.advance_past(self._record, position)
        else:
            outcome = cursor.note_try(self._record, position, delivery, now_ms())
            TRIES.labels(outcome).inc()
            webhook_id = self._record.webhook.id
            if outcome == "given_up":
                log.warning("webhook event given up", webhook=webhook_id, position=position, cause=delivery.error)
            if delivery.is_gone:
                log.warning("webhook disabled, because its receiver answered 410 Gone", webhook=webhook_id)
        await self._save()

    async def _post(self, result: Result) -> Delivery | None:
        """Posts a result's event. Returns None if the result has no event."""
        try:
            event = await event_for(self._store, result)
            return event and await self._sender.send(self._record.webhook.url, self._record.secret, event)
        except Refusal:
            raise  # The log is not answering, which is no fault of this event.
        except Exception:
            log.exception("webhook event failed", webhook=self._record.webhook.id)
            return Delivery("server fault")

    async def _save(self, hold_ms: int = limits.HOLD_MS) -> None:
        self._record.held_until_ms = hold_ms and now_ms() + hold_ms
        self._position = await self._webhooks.replace(self._position, self._record)
