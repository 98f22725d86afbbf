"""Webhooks: a record each, which holds its cursor too."""

from contextlib import suppress
from typing import NamedTuple

from inktable.infra.nats.stream import Conflict
from inktable.infra.store.store import Store
from inktable.internal.v1.webhooks_pb2 import WebhookRecord


class StoredWebhook(NamedTuple):
    record: WebhookRecord
    # Where the record itself is stored.
    position: int


class Webhooks:
    def __init__(self, store: Store) -> None:
        self._records = store.records("webhook")
        # The id of the request that deleted each.
        self._deleted = store.records("deleted-webhook")

    async def ids(self) -> list[str]:
        return await self._records.keys()

    async def get(self, webhook_id: str) -> StoredWebhook | None:
        stored = await self._records.get(webhook_id)
        return None if stored is None else StoredWebhook(WebhookRecord.FromString(stored.data), stored.position)

    async def add(self, record: WebhookRecord) -> None:
        """Does nothing if there is one with its id."""
        with suppress(Conflict):
            await self._records.put(record.webhook.id, record.SerializeToString(), after=0)

    async def replace(self, position: int, record: WebhookRecord) -> int:
        """Gives the new position. Raises `Conflict` if the record has been changed or deleted."""
        return await self._records.put(record.webhook.id, record.SerializeToString(), after=position)

    async def delete(self, webhook_id: str, request_id: str) -> None:
        await self._deleted.put(webhook_id, request_id.encode())
        await self._records.delete(webhook_id)

    async def deleted_by(self, webhook_id: str) -> str | None:
        stored = await self._deleted.get(webhook_id)
        return None if stored is None else stored.data.decode()
