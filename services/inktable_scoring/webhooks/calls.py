"""The calls of `WebhookService`, which create, list, retry and delete webhooks."""

import asyncio
import base64
import hashlib
import secrets
from contextlib import suppress

from google.protobuf.message import Message

from inktable.domain.engine.chance import Chance
from inktable.domain.engine.table import is_api_key
from inktable.infra.nats.stream import Conflict
from inktable.infra.rpc.handlers import Handler
from inktable.infra.rpc.paging import number_in, page_of, page_size
from inktable.infra.runtime.clock import now_ms
from inktable.infra.store.store import Store
from inktable.internal.v1.webhooks_pb2 import CreateFilteredWebhookRequest, CreateFilteredWebhookResponse, WebhookRecord
from inktable.protocol import webhook_types
from inktable.protocol.fields import check_request_id, is_id
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1 import webhook_pb2 as api
from inktable.v1.player_pb2 import Actor
from inktable_scoring.reports.index import ReportIndex
from inktable_scoring.webhooks import cursor, limits
from inktable_scoring.webhooks.guard import Guard
from inktable_scoring.webhooks.records import StoredWebhook, Webhooks
from inktable_scoring.webhooks.sources import RESULTS, Occurrence, Sources, all_sources, sources_of, types_of


class WebhookCalls:
    def __init__(self, store: Store, guard: Guard, sources: Sources | None = None) -> None:
        self._webhooks, self._guard = Webhooks(store), guard
        self._sources = sources or all_sources(store, ReportIndex(store.reports), None)
        self._adding = asyncio.Lock()

    def handlers(self) -> dict[type[Message], Handler]:
        return {
            api.CreateWebhookRequest: self._create_unfiltered,
            CreateFilteredWebhookRequest: self._create_filtered,
            api.ListWebhookFailuresRequest: self.list_webhook_failures,
            api.RetryWebhookRequest: self.retry_webhook,
            api.ListWebhooksRequest: self.list_webhooks,
            api.DeleteWebhookRequest: self.delete_webhook,
        }

    async def create_webhook(self, caller: Actor, request: api.CreateWebhookRequest) -> api.CreateWebhookResponse:
        _check_key(caller)
        check_request_id(request.request_id)
        types = _checked_types(request)
        origin = hashlib.sha256(f"{caller.player_id} {request.request_id}".encode()).digest()
        webhook_id, url = Chance(origin, "webhook").new_id(), request.url.strip()
        if not await self._webhooks.get(webhook_id) and not await self._webhooks.deleted_by(webhook_id):
            await self._guard.check(url)
            await self._add(webhook_id, url, types)
        if (found := await self._webhooks.get(webhook_id)) is None:
            raise _not_found()
        if found.record.webhook.url != url or types_of(found.record) != types:
            raise Refusal(
                "REQUEST_ID_REUSED", "This request_id already made a webhook with another URL or other types."
            )
        return api.CreateWebhookResponse(webhook=await self._shown(found.record), secret=found.record.secret)

    async def list_webhooks(self, caller: Actor, request: api.ListWebhooksRequest) -> api.ListWebhooksResponse:
        _check_key(caller)
        ids, token = page_of(await self._webhooks.ids(), request.page_token, page_size(request.page_size))
        page = await asyncio.gather(*map(self._webhooks.get, ids))
        webhooks = await asyncio.gather(*(self._shown(found.record) for found in page if found))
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

    async def list_webhook_failures(
        self, caller: Actor, request: api.ListWebhookFailuresRequest
    ) -> api.ListWebhookFailuresResponse:
        _check_key(caller)
        record = (await self._get(request.webhook_id)).record
        size, seen = page_size(request.page_size, limits.FAILURE_PAGE_SIZE), _place_in(request.page_token)
        rest = sorted((each for each in (*record.retries, *record.given_up) if _place(each) > seen), key=_place)
        failures = [
            api.WebhookFailure(
                event_id=occurrence.event_id,
                type=occurrence.type,
                tries=retry.tries,
                error=retry.error or record.webhook.last_error,
                first_try_at_ms=retry.first_try_at_ms,
                next_try_at_ms=retry.due_at_ms and max(retry.due_at_ms, record.webhook.paused_until_ms),
            )
            for retry, occurrence in await self._with_occurrences(rest[:size])
        ]
        token = "-".join(map(str, _place(rest[size - 1]))) if len(rest) > size else ""
        return api.ListWebhookFailuresResponse(failures=failures, next_page_token=token)

    async def retry_webhook(self, caller: Actor, request: api.RetryWebhookRequest) -> api.RetryWebhookResponse:
        _check_key(caller)
        chosen = None
        if request.event_id:
            record = (await self._get(request.webhook_id)).record
            failed = await self._with_occurrences([*record.retries, *record.given_up])
            chosen = {(retry.source, retry.position) for retry, each in failed if each.event_id == request.event_id}
            if not chosen:
                raise invalid("event_id", "be one that ListWebhookFailures gives")
        while True:
            record, position = await self._get(request.webhook_id)
            cursor.retry_now(record, chosen, now_ms())
            with suppress(Conflict):
                await self._webhooks.replace(position, record)
                return api.RetryWebhookResponse(webhook=await self._shown(record))

    async def _create_unfiltered(self, caller: Actor, request: api.CreateWebhookRequest) -> api.CreateWebhookResponse:
        """Event types come this way only from a gateway of release 0.1.0, which has not checked their scopes."""
        if request.event_types:
            raise Refusal("UNAVAILABLE", "This gateway is too old for event_types. Send the same request again.")
        return await self.create_webhook(caller, request)

    async def _create_filtered(self, caller: Actor, asked: CreateFilteredWebhookRequest) -> Message:
        return CreateFilteredWebhookResponse(response=await self.create_webhook(caller, asked.request))

    async def _add(self, webhook_id: str, url: str, types: tuple[str, ...]) -> None:
        async with self._adding:
            if len(set(await self._webhooks.ids()) - {webhook_id}) >= limits.WEBHOOKS:
                raise Refusal("TOO_LARGE", f"A server may have {limits.WEBHOOKS} webhooks.", max=limits.WEBHOOKS)
            record = WebhookRecord(
                webhook=api.Webhook(id=webhook_id, url=url, created_at_ms=now_ms()),
                secret="whsec_" + base64.b64encode(secrets.token_bytes(32)).decode(),
                # Release 0.1.0 counts `waiting` from this, whatever the types.
                position=await self._sources[RESULTS].last_position(),
            )
            if types != webhook_types.DEFAULT:
                record.webhook.event_types.extend(types)
            cursor.hold(record, 0)
            for number, source in sources_of(record, self._sources).items():
                cursor.advance_past(record, await source.first_position(), number)
            await self._webhooks.add(record)

    async def _get(self, webhook_id: str) -> StoredWebhook:
        if not is_id(webhook_id) or (found := await self._webhooks.get(webhook_id)) is None:
            raise _not_found()
        return found

    async def _shown(self, record: WebhookRecord) -> api.Webhook:
        webhook = api.Webhook(retrying=len(record.retries))
        webhook.MergeFrom(record.webhook)
        webhook.event_types[:] = types_of(record)
        for number, source in sources_of(record, self._sources).items():
            webhook.waiting += await source.count_after(cursor.position_in(record, number), types_of(record))
        return webhook

    async def _with_occurrences(
        self, retries: list[WebhookRecord.Retry]
    ) -> list[tuple[WebhookRecord.Retry, Occurrence]]:
        """Pairs each failure with what it was about. One whose report or event has expired is left out."""
        found: dict[tuple[int, int], Occurrence] = {}
        for number in {retry.source for retry in retries}:
            positions = [retry.position for retry in retries if retry.source == number]
            found |= {(number, each.position): each for each in await self._sources[number].at(positions) if each}
        return [(retry, found[key]) for retry in retries if (key := (retry.source, retry.position)) in found]


def _checked_types(request: api.CreateWebhookRequest) -> tuple[str, ...]:
    """The types that the request asks for, each once and in a fixed order."""
    asked = set(request.event_types or webhook_types.DEFAULT)
    if not asked <= set(webhook_types.ALL):
        raise invalid("event_types", f"be among {', '.join(webhook_types.ALL)}")
    return tuple(each for each in webhook_types.ALL if each in asked)


def _place(retry: WebhookRecord.Retry) -> tuple[int, ...]:
    """A failure's place in the list, which no retry changes."""
    return retry.first_try_at_ms, retry.source, retry.position


def _place_in(page_token: str) -> tuple[int, ...]:
    return tuple(map(number_in, page_token.split("-", 2)))


def _check_key(caller: Actor) -> None:
    if not is_api_key(caller):
        raise Refusal("MISSING_SCOPE", "This needs an API key with the webhooks scope.", scope="webhooks")


def _not_found() -> Refusal:
    return Refusal("WEBHOOK_NOT_FOUND", "There is no such webhook.")
