"""The schedule of a webhook's retries."""

from inktable.internal.v1.webhooks_pb2 import WebhookRecord
from inktable_scoring.webhooks.cursor import due_retry, note_try, takes_new
from inktable_scoring.webhooks.sender import Delivery


def test_waits_double_from_a_second_to_ten_minutes_and_end_after_72_hours():
    record, now_ms, waits_s = WebhookRecord(), 0, []
    while note_try(record, 1, Delivery("status 500"), now_ms) == "failed":
        due_ms = record.retries[0].due_at_ms
        assert (due_retry(record, due_ms - 1), due_retry(record, due_ms)) == (None, 1)
        waits_s.append((due_ms - now_ms) // 1000)
        now_ms = due_ms
    assert waits_s[:12] == [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 600, 600]
    assert sum(waits_s[:-1]) < 72 * 3600 <= sum(waits_s)
    assert (record.webhook.given_up, list(record.retries), record.position) == (1, [], 1)


def test_a_hundred_failing_events_make_newer_ones_wait_until_one_gets_through():
    record = WebhookRecord()
    while takes_new(record, 500):
        note_try(record, record.position + 1, Delivery("cannot connect"), record.position)
    assert (record.position, due_retry(record, 5_000)) == (100, 1)
    note_try(record, 1, Delivery(""), 5_000)
    assert (record.position, due_retry(record, 5_000), takes_new(record, 500)) == (100, 2, True)
