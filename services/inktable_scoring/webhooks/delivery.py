"""Delivers each webhook's events. A replica takes a lease on the webhook, in its record, and the others wait."""

import asyncio
from contextlib import suppress

import structlog
from prometheus_client import Counter

from inktable.infra.nats.stream import Conflict
from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.store import Store
from inktable.protocol.refusal import Refusal
from inktable_scoring.reports.index import ReportIndex
from inktable_scoring.webhooks import cursor, limits
from inktable_scoring.webhooks.events import Event
from inktable_scoring.webhooks.records import StoredWebhook, Webhooks
from inktable_scoring.webhooks.sender import Delivery, Sender
from inktable_scoring.webhooks.sources import Occurrence, SourceId, Sources, all_sources, sources_of, types_of

log = structlog.get_logger()

TRIES = Counter("inktable_webhook_tries", "Tries at posting an event: delivered, failed or given_up.", ["outcome"])
TRIES.labels("given_up")  # An alert sees a series rise only if it was there before.

_READ_AHEAD = 200


class Dispatcher:
    def __init__(self, store: Store, sender: Sender, tasks: Tasks, sources: Sources | None = None) -> None:
        self._sender, self._tasks, self._webhooks = sender, tasks, Webhooks(store)
        self._sources = sources or all_sources(store, ReportIndex(store.reports), None)
        self._busy: set[str] = set()

    async def start_due(self) -> None:
        """Starts a run for each webhook that has something due, and that no replica holds."""
        ends: dict[SourceId, int] = {}
        for webhook_id in set(await self._webhooks.ids()) - self._busy:
            found = await self._webhooks.get(webhook_id)
            if found is None or cursor.held_until_ms(found.record) > now_ms():
                continue
            sources = sources_of(found.record, self._sources)
            for number in sources.keys() - ends.keys():
                ends[number] = await sources[number].last_position()
            if cursor.has_due(found.record, own := {number: ends[number] for number in sources}, now_ms()):
                self._busy.add(webhook_id)
                self._tasks.spawn(self._run(found, own))

    async def _run(self, found: StoredWebhook, ends: dict[SourceId, int]) -> None:
        try:
            with suppress(Conflict):  # The webhook was deleted or retried, or another replica took it first.
                await _Run(self._webhooks, self._sources, self._sender, found).send_all(ends)
        finally:
            self._busy.discard(found.record.webhook.id)


class _Run:
    """One replica's turn at sending for a webhook.

    Each write of the record is conditional on its position, so a replica that has lost its lease finds out and stops.
    """

    def __init__(self, webhooks: Webhooks, sources: Sources, sender: Sender, found: StoredWebhook) -> None:
        self._webhooks, self._sources, self._sender = webhooks, sources, sender
        self._record, self._position = found
        self._ahead: dict[SourceId, list[Occurrence]] = {}

    async def send_all(self, ends: dict[SourceId, int]) -> None:
        """Sends all that is due, taking each source's new events and retries in turn so that none starves another.

        `ends` has the last position of each of the webhook's sources. A position with no event is skipped, because
        a restore can leave gaps and a report can expire.
        """
        await self._save()
        while cursor.has_due(self._record, ends, now_ms()):
            for number in ends:
                await self._send_new(number, ends[number])
                await self._send_retry(number)
                ends[number] = await self._sources[number].last_position()
        await self._save(hold_ms=0)

    async def _send_new(self, number: SourceId, last: int) -> None:
        record = self._record
        if cursor.may_send(record, now_ms()) and cursor.takes_new(record, last, number):
            if not self._ahead.get(number):
                self._ahead[number] = await self._sources[number].read(cursor.position_in(record, number), _READ_AHEAD)
            if ahead := self._ahead[number]:
                # Each try costs a write of the record, so the types that are not wanted are passed over together.
                while len(ahead) > 1 and ahead[0].type not in types_of(record):
                    cursor.advance_past(record, ahead.pop(0).position, number)
                await self._try(number, ahead.pop(0))
            else:
                cursor.advance_past(record, last, number)

    async def _send_retry(self, number: SourceId) -> None:
        record = self._record
        if cursor.may_send(record, now_ms()) and (position := cursor.due_retry(record, now_ms(), number)):
            if occurrence := (await self._sources[number].at([position]))[0]:
                await self._try(number, occurrence)
            else:
                cursor.advance_past(record, position, number)

    async def _try(self, number: SourceId, occurrence: Occurrence) -> None:
        posting = asyncio.create_task(self._post(occurrence))
        try:
            while not (await asyncio.wait([posting], timeout=limits.HOLD_MS / 3000))[0]:
                await self._save()
        finally:
            posting.cancel()
        if (delivery := posting.result()) is None:
            cursor.advance_past(self._record, occurrence.position, number)
        else:
            outcome = cursor.note_try(self._record, occurrence.position, delivery, now_ms(), number)
            TRIES.labels(outcome).inc()
            facts = {"webhook": self._record.webhook.id}
            if outcome == "given_up":
                log.warning("webhook event given up", **facts, event_id=occurrence.event_id, cause=delivery.error)
            if delivery.is_gone:
                log.warning("webhook disabled, because its receiver answered 410 Gone", **facts)
        await self._save()

    async def _post(self, occurrence: Occurrence) -> Delivery | None:
        """Posts an event. Returns None if there is none for this webhook."""
        record = self._record
        try:
            if occurrence.type not in types_of(record) or (body := await occurrence.body()) is None:
                return None
            return await self._sender.send(record.webhook.url, record.secret, Event(occurrence.event_id, body))
        except Refusal:
            raise  # The log is not answering, which is no fault of this event.
        except Exception:
            log.exception("webhook event failed", webhook=record.webhook.id)
            return Delivery("server fault")

    async def _save(self, hold_ms: int = limits.HOLD_MS) -> None:
        cursor.hold(self._record, hold_ms and now_ms() + hold_ms)
        self._position = await self._webhooks.replace(self._position, self._record)
