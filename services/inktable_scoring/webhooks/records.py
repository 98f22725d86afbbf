"""Stores each webhook in one record, together with its cursor."""

from contextlib import suppress
from typing import NamedTuple

from inktable.infra.nats.stream import Conflict
from inktable.infra.store.store import Store
from inktable.internal.v1.webhooks_pb2 import WebhookRecord


class StoredWebhook(NamedTuple):
    record: WebhookRecord
    # The position of the record itself, for conditional writes. `record.position` is the cursor in the results.
    position: int


class Webhooks:
    def __init__(self, store: Store) -> None:
        self._records = store.records("webhook")
        # For each deleted webhook, the id of the request that deleted it.
        self._deleted = store.records("deleted-webhook")

    async def ids(self) -> list[str]:
        return await self._records.keys()

    async def get(self, webhook_id: str) -> StoredWebhook | None:
        stored = await self._records.get(webhook_id)
        return None if stored is None else StoredWebhook(WebhookRecord.FromString(stored.data), stored.position)

    async def add(self, record: WebhookRecord) -> None:
        """Stores a new webhook, unless there is one with its id."""
        with suppress(Conflict):
            await self._records.put(record.webhook.id, record.SerializeToString(), after=0)

    async def replace(self, position: int, record: WebhookRecord) -> int:
        """Stores the record and returns its new position. Raises `Conflict` if it was changed or deleted meanwhile."""
        return await self._records.put(record.webhook.id, record.SerializeToString(), after=position)

    async def delete(self, webhook_id: str, request_id: str) -> None:
        await self._deleted.put(webhook_id, request_id.encode())
        await self._records.delete(webhook_id)

    async def deleted_by(self, webhook_id: str) -> str | None:
        stored = await self._deleted.get(webhook_id)
        return None if stored is None else stored.data.decode()
