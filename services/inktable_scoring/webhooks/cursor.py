"""A webhook's cursor: which results it has yet to send, and how each try changes that."""

from inktable.internal.v1.webhooks_pb2 import WebhookRecord
from inktable_scoring.webhooks import limits
from inktable_scoring.webhooks.sender import Delivery


def may_send(record: WebhookRecord, now_ms: int) -> bool:
    return not record.webhook.disabled and record.webhook.paused_until_ms <= now_ms


def due_retry(record: WebhookRecord, now_ms: int) -> int | None:
    """The position of the failed result that has been due for longest."""
    first = min(record.retries, key=lambda retry: retry.due_at_ms, default=None)
    return first.position if first and first.due_at_ms <= now_ms else None


def takes_new(record: WebhookRecord, last_position: int) -> bool:
    return record.position < last_position and len(record.retries) < limits.RETRYING


def has_due(record: WebhookRecord, last_position: int, now_ms: int) -> bool:
    return may_send(record, now_ms) and (takes_new(record, last_position) or due_retry(record, now_ms) is not None)


def note_try(record: WebhookRecord, position: int, delivery: Delivery, now_ms: int) -> str:
    """Records a try, and returns the outcome's name.

    A failed result is set aside for a retry, so that it holds up none behind it.
    """
    webhook = record.webhook
    webhook.last_try_at_ms, webhook.last_error = now_ms, delivery.error
    webhook.disabled, webhook.paused_until_ms = delivery.is_gone, delivery.pause_ms and now_ms + delivery.pause_ms
    retry = advance_past(record, position) or WebhookRecord.Retry(position=position, first_try_at_ms=now_ms)
    if not delivery.error:
        webhook.delivered += 1
        return "delivered"
    if now_ms - retry.first_try_at_ms >= limits.GIVE_UP_AFTER_MS:
        webhook.given_up += 1
        return "given_up"
    retry.due_at_ms = now_ms + min(limits.FIRST_WAIT_MS << retry.tries, limits.LONGEST_WAIT_MS)
    retry.tries += 1
    record.retries.append(retry)
    return "failed"


def advance_past(record: WebhookRecord, position: int) -> WebhookRecord.Retry | None:
    """Moves the cursor past a result. Removes and returns its retry, if it had one."""
    record.position = max(record.position, position)
    index = next((index for index, retry in enumerate(record.retries) if retry.position == position), None)
    return None if index is None else record.retries.pop(index)
