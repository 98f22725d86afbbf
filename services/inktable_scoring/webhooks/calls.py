"""The calls of `WebhookService`, which create, list and delete webhooks."""

import asyncio
import base64
import hashlib
import secrets

from google.protobuf.message import Message

from inktable.domain.engine.chance import Chance
from inktable.domain.engine.table import governs
from inktable.infra.rpc.handlers import Handler
from inktable.infra.rpc.paging import page_of, page_size
from inktable.infra.runtime.clock import now_ms
from inktable.infra.store.store import Store
from inktable.internal.v1.webhooks_pb2 import WebhookRecord
from inktable.protocol.fields import check_request_id, is_id
from inktable.protocol.refusal import Refusal
from inktable.v1 import webhook_pb2 as api
from inktable.v1.player_pb2 import Actor
from inktable_scoring.webhooks import limits
from inktable_scoring.webhooks.guard import Guard
from inktable_scoring.webhooks.records import Webhooks


class WebhookCalls:
    def __init__(self, store: Store, guard: Guard) -> None:
        self._results, self._webhooks, self._guard = store.results, Webhooks(store), guard
        self._adding = asyncio.Lock()

    def handlers(self) -> dict[type[Message], Handler]:
        return {
            api.CreateWebhookRequest: self.create_webhook,
            api.ListWebhooksRequest: self.list_webhooks,
            api.DeleteWebhookRequest: self.delete_webhook,
        }

    async def create_webhook(self, caller: Actor, request: api.CreateWebhookRequest) -> api.CreateWebhookResponse:
        _check_key(caller)
        check_request_id(request.request_id)
        origin = hashlib.sha256(f"{caller.player_id} {request.request_id}".encode()).digest()
        webhook_id, url = Chance(origin, "webhook").new_id(), request.url.strip()
        if not await self._webhooks.get(webhook_id) and not await self._webhooks.deleted_by(webhook_id):
            await self._guard.check(url)
            await self._add(webhook_id, url)
        if (found := await self._webhooks.get(webhook_id)) is None:
            raise _not_found()
        if found.record.webhook.url != url:
            raise Refusal("REQUEST_ID_REUSED", "This request_id already made a webhook with another URL.")
        webhook = _shown(found.record, await self._results.last_position())
        return api.CreateWebhookResponse(webhook=webhook, secret=found.record.secret)

    async def list_webhooks(self, caller: Actor, request: api.ListWebhooksRequest) -> api.ListWebhooksResponse:
        _check_key(caller)
        ids, token = page_of(await self._webhooks.ids(), request.page_token, page_size(request.page_size))
        page = await asyncio.gather(*map(self._webhooks.get, ids))
        last = await self._results.last_position()
        webhooks = [_shown(found.record, last) for found in page if found]
        return api.ListWebhooksResponse(webhooks=webhooks, next_page_token=token)

    async def delete_webhook(self, caller: Actor, request: api.DeleteWebhookRequest) -> api.DeleteWebhookResponse:
        _check_key(caller)
        check_request_id(request.request_id)
        if not is_id(request.webhook_id):
            raise _not_found()
        if await self._webhooks.get(request.webhook_id):
            await self._webhooks.delete(request.webhook_id, request.request_id)
        elif await self._webhooks.deleted_by(request.webhook_id) != request.request_id:
            raise _not_found()
        return api.DeleteWebhookResponse()

    async def _add(self, webhook_id: str, url: str) -> None:
        async with self._adding:
            if len(set(await self._webhooks.ids()) - {webhook_id}) >= limits.WEBHOOKS:
                raise Refusal("TOO_LARGE", f"A server may have {limits.WEBHOOKS} webhooks.", max=limits.WEBHOOKS)
            record = WebhookRecord(
                webhook=api.Webhook(id=webhook_id, url=url, created_at_ms=now_ms()),
                secret="whsec_" + base64.b64encode(secrets.token_bytes(32)).decode(),
                position=await self._results.last_position(),
            )
            await self._webhooks.add(record)


def _shown(record: WebhookRecord, last_position: int) -> api.Webhook:
    webhook = api.Webhook(waiting=last_position - record.position, retrying=len(record.retries))
    webhook.MergeFrom(record.webhook)
    return webhook


def _check_key(caller: Actor) -> None:
    if not governs(caller, ""):
        raise Refusal("MISSING_SCOPE", "This needs an API key with the webhooks scope.", scope="webhooks")


def _not_found() -> Refusal:
    return Refusal("WEBHOOK_NOT_FOUND", "There is no such webhook.")
