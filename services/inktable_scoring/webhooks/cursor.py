"""A webhook's cursor: which of each source's events it has yet to send, and how each try changes that."""

from collections.abc import Container, Mapping

from inktable.internal.v1.webhooks_pb2 import WebhookRecord
from inktable_scoring.webhooks import limits
from inktable_scoring.webhooks.sender import Delivery
from inktable_scoring.webhooks.sources import RESULTS, SourceId

_NEVER_MS = 2**62


def position_in(record: WebhookRecord, source: SourceId) -> int:
    return record.position if source == RESULTS else record.positions.get(source, 0)


def held_until_ms(record: WebhookRecord) -> int:
    return record.filtered_held_until_ms if record.webhook.event_types else record.held_until_ms


def hold(record: WebhookRecord, until_ms: int) -> None:
    """Sets the lease. To release 0.1.0, which knows no event types, a webhook that has any looks held for ever."""
    if record.webhook.event_types:
        record.held_until_ms, record.filtered_held_until_ms = _NEVER_MS, until_ms
    else:
        record.held_until_ms = until_ms


def may_send(record: WebhookRecord, now_ms: int) -> bool:
    return not record.webhook.disabled and record.webhook.paused_until_ms <= now_ms


def due_retry(record: WebhookRecord, now_ms: int, source: SourceId = RESULTS) -> int | None:
    """The position of the source's failed event that has been due for longest."""
    retries = (retry for retry in record.retries if retry.source == source)
    first = min(retries, key=lambda retry: retry.due_at_ms, default=None)
    return first.position if first and first.due_at_ms <= now_ms else None


def takes_new(record: WebhookRecord, last_position: int, source: SourceId = RESULTS) -> bool:
    """Each source has its own allowance of retries, so a receiver that refuses one kind still gets the rest."""
    retrying = sum(retry.source == source for retry in record.retries)
    return position_in(record, source) < last_position and retrying < limits.RETRYING


def has_due(record: WebhookRecord, last_positions: Mapping[SourceId, int], now_ms: int) -> bool:
    return may_send(record, now_ms) and any(
        takes_new(record, last, source) or due_retry(record, now_ms, source) for source, last in last_positions.items()
    )


def note_try(record: WebhookRecord, position: int, delivery: Delivery, now_ms: int, source: SourceId = RESULTS) -> str:
    """Records a try, and returns the outcome's name.

    A failed event is set aside for a retry, so that it holds up none behind it.
    """
    webhook = record.webhook
    webhook.last_try_at_ms, webhook.last_error = now_ms, delivery.error
    webhook.disabled, webhook.paused_until_ms = delivery.is_gone, delivery.pause_ms and now_ms + delivery.pause_ms
    retry = advance_past(record, position, source)
    if not delivery.error:
        webhook.delivered += 1
        return "delivered"
    retry = retry or WebhookRecord.Retry(source=source, position=position, first_try_at_ms=now_ms)
    retry.due_at_ms = now_ms + min(limits.FIRST_WAIT_MS << retry.tries, limits.LONGEST_WAIT_MS)
    retry.tries, retry.error = retry.tries + 1, delivery.error
    if now_ms - retry.first_try_at_ms < limits.GIVE_UP_AFTER_MS:
        record.retries.append(retry)
        return "failed"
    webhook.given_up, retry.due_at_ms = webhook.given_up + 1, 0
    record.given_up.append(retry)
    del record.given_up[: -limits.GIVEN_UP_KEPT]
    return "given_up"


def advance_past(record: WebhookRecord, position: int, source: SourceId = RESULTS) -> WebhookRecord.Retry | None:
    """Moves the cursor past an event. Removes and returns its retry, if it had one."""
    if source == RESULTS:
        record.position = max(record.position, position)
    else:
        record.positions[source] = max(record.positions[source], position)
    keys = [(retry.source, retry.position) for retry in record.retries]
    return record.retries.pop(keys.index((source, position))) if (source, position) in keys else None


def retry_now(record: WebhookRecord, chosen: Container[tuple[SourceId, int]] | None, now_ms: int) -> None:
    """Resumes the webhook, and makes the failed events with these sources and positions due, or with None all.

    A given-up event keeps the time of its first try, so one more failure gives it up again.
    """
    record.webhook.disabled, record.webhook.paused_until_ms = False, 0

    def is_chosen(retry: WebhookRecord.Retry) -> bool:
        return chosen is None or (retry.source, retry.position) in chosen

    for index in reversed(range(len(record.given_up))):
        if is_chosen(record.given_up[index]):
            record.retries.insert(0, record.given_up.pop(index))
            record.webhook.given_up -= 1
    for retry in filter(is_chosen, record.retries):
        retry.due_at_ms = min(retry.due_at_ms or now_ms, now_ms)
