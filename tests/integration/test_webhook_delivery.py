"""Webhooks against a real NATS, and receivers on loopback."""

import asyncio
import socket
import time
from contextlib import asynccontextmanager
from email.utils import formatdate

import pytest
from aiohttp import web

from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.store import open_store
from inktable.internal.v1.reports_pb2 import ReportRecord
from inktable.v1 import webhook_pb2 as api
from inktable.v1.player_pb2 import AUTHORITY_ORGANIZER, Actor
from inktable.v1.score_pb2 import Amendment, Scoreboard
from inktable.v1.tournament_state_pb2 import TournamentResult
from inktable_scoring.webhooks import limits
from inktable_scoring.webhooks.calls import WebhookCalls
from inktable_scoring.webhooks.delivery import Dispatcher
from inktable_scoring.webhooks.events import Event
from inktable_scoring.webhooks.guard import Guard
from inktable_scoring.webhooks.records import Webhooks
from inktable_scoring.webhooks.sender import open_sender
from tests.support.game import refused
from tests.support.receiver import Receiver
from tests.support.reports import server_id
from tests.support.servers import nats_server
from tests.support.waiting import eventually
from tests.support.wire import new_id

KEY = Actor(player_id="key", authority=AUTHORITY_ORGANIZER)
SECRET, EVENT = "whsec_c2VjcmV0", Event("game_a_0", '{"type": "game.ended"}')


class Scoring:
    def __init__(self, store, held):
        self.store, self.held, self.calls = store, held, WebhookCalls(store, Guard(allow_private=True))

    @asynccontextmanager
    async def replica(self):
        async with open_sender(Guard(allow_private=True)) as sender, Tasks() as tasks:
            tasks.every(0.02, Dispatcher(self.store, sender, tasks).start_due)
            yield

    async def create(self, url, request_id=None, caller=KEY, types=()):
        return await self.calls.create_webhook(
            caller, api.CreateWebhookRequest(request_id=request_id or new_id(), url=url, event_types=types)
        )

    async def delete(self, webhook_id, request_id="delete", caller=KEY):
        await self.calls.delete_webhook(caller, api.DeleteWebhookRequest(request_id=request_id, webhook_id=webhook_id))

    async def page(self, caller=KEY, **request):
        return await self.calls.list_webhooks(caller, api.ListWebhooksRequest(**request))

    async def receiver(self, *answer, types=()):
        receiver = await self.held(Receiver(*answer))
        created = await self.create(receiver.url, types=types)
        receiver.secret, receiver.webhook_id = created.secret, created.webhook.id
        return receiver

    async def status(self, receiver, **expected):
        async def matching():
            (webhook,) = [each for each in (await self.page()).webhooks if each.id == receiver.webhook_id]
            return all(getattr(webhook, name) == value for name, value in expected.items()) and webhook

        return await eventually(matching)

    async def failures(self, receiver, **request):
        asked = api.ListWebhookFailuresRequest(webhook_id=receiver.webhook_id, **request)
        return await self.calls.list_webhook_failures(KEY, asked)

    async def retry(self, receiver, event_id=""):
        asked = api.RetryWebhookRequest(webhook_id=receiver.webhook_id, event_id=event_id)
        return (await self.calls.retry_webhook(KEY, asked)).webhook

    async def report(self):
        report = {"id": server_id(), "status": "REPORT_STATUS_OPEN", "reporter": {"id": "a"}, "author": {"id": "b"}}
        await self.store.reports.add(ReportRecord(report=report, places=1))
        return f"report_{report['id']}"

    async def end(self, *game_ids):
        for game_id in game_ids:
            await self.store.results.add(Scoreboard(game_id=str(game_id), ended_at_ms=1_700_000_000_123))
        return [f"game_{game_id}_0" for game_id in game_ids]


@pytest.fixture
async def scoring(tmp_path, held, monkeypatch):
    monkeypatch.setattr(limits, "FIRST_WAIT_MS", 20)
    return Scoring(await held(open_store(Settings(nats_url=await held(nats_server(tmp_path))))), held)


async def never(request):
    await asyncio.Event().wait()


async def test_three_replicas_send_each_result_since_set_up_once_and_in_order(scoring, held):
    await scoring.end("earlier")
    receivers = [await scoring.receiver(), await scoring.receiver()]
    for _ in range(3):
        await held(scoring.replica())
    ids = await scoring.end(*range(40))
    for receiver in receivers:
        await scoring.status(receiver, delivered=40, waiting=0, retrying=0, last_error="")
        assert receiver.ids == ids
        assert {(e["type"], e["timestamp"]) for e in receiver.events()} == {("game.ended", "2023-11-14T22:13:20.123Z")}


async def test_a_receiver_that_was_down_gets_everything_under_the_same_ids(scoring, held, monkeypatch):
    monkeypatch.setattr(limits, "RETRYING", 3)
    receiver = await scoring.receiver(lambda request: 503)
    await held(scoring.replica())
    ids = await scoring.end(*"abcde")
    await scoring.status(receiver, retrying=3, waiting=2, last_error="status 503")
    await eventually(lambda: receiver.ids.count(ids[0]) > 1)
    receiver.answer = lambda request: 200
    await scoring.status(receiver, delivered=5, retrying=0, waiting=0, given_up=0)
    assert set(receiver.ids) == set(ids)
    assert len(receiver.events()) > 5


async def test_events_that_cannot_be_taken_or_made_hold_up_no_other_and_are_given_up(scoring, held, monkeypatch):
    receiver = await scoring.receiver(lambda request: 500 if "poison" in request.id else 204)
    await scoring.store.results.announce(TournamentResult(tournament_id="without-a-log", revision=1))
    await scoring.store.results.amend(Amendment(game_id="never-played", revision=1))
    await scoring.end("poison", "fine")
    await held(scoring.replica())
    await scoring.status(receiver, delivered=1, retrying=2, waiting=0)
    monkeypatch.setattr(limits, "GIVE_UP_AFTER_MS", 1)
    await scoring.status(receiver, delivered=1, retrying=0, given_up=2)


async def test_a_receiver_that_hangs_delays_no_other_and_a_stopped_replicas_event_is_sent_again(scoring, monkeypatch):
    monkeypatch.setattr(limits, "TRY_S", 900)
    hanging, prompt = await scoring.receiver(never), await scoring.receiver()
    async with scoring.replica():
        ids = await scoring.end(*"abc")
        await scoring.status(prompt, delivered=3)
        await eventually(lambda: hanging.ids == ids[:1])
    hanging.answer = lambda request: 204
    async with scoring.replica():
        await scoring.status(hanging, delivered=3)
    assert (hanging.ids, prompt.ids) == (ids[:1] + ids, ids)


async def test_deleting_a_webhook_cuts_off_its_request_and_nothing_brings_it_back(scoring, held):
    receiver = await held(Receiver(never))
    webhook_id = (await scoring.create(receiver.url, "create")).webhook.id
    await held(scoring.replica())
    await scoring.end("a", "b")
    (request,) = await eventually(lambda: receiver.requests)
    await scoring.delete(webhook_id)
    await eventually(lambda: request.raw.transport is None)
    await scoring.delete(webhook_id)
    for call in (scoring.delete(webhook_id, "again"), scoring.delete("*"), scoring.create(receiver.url, "create")):
        with refused("WEBHOOK_NOT_FOUND"):
            await call
    assert (list((await scoring.page()).webhooks), len(receiver.requests)) == ([], 1)


async def test_creating_is_idempotent_limited_and_for_keys_alone(scoring, held):
    url = (await held(Receiver())).url
    first, second = await asyncio.gather(scoring.create(url, "one"), scoring.create(f" {url}\n", "one"))
    assert first == second
    with refused("REQUEST_ID_REUSED"):
        await scoring.create(f"{url}/other", "one")
    made = await asyncio.gather(*(scoring.create(url) for _ in range(16)), return_exceptions=True)
    assert [each.reason for each in made if isinstance(each, Exception)] == ["TOO_LARGE"]
    page = await scoring.page(page_size=10)
    rest = await scoring.page(page_token=page.next_page_token)
    assert len({each.id for each in [*page.webhooks, *rest.webhooks]}) == 16
    for who in (Actor(player_id="ana"), Actor(player_id="olga", authority=AUTHORITY_ORGANIZER, tournament_id="cup")):
        for call in (scoring.create(url, caller=who), scoring.page(who), scoring.delete(first.webhook.id, caller=who)):
            with refused("MISSING_SCOPE"):
                await call


class ToLoopback:
    """Stands for a name that was public at set-up."""

    async def resolve(self, host, port, family):
        return [{"hostname": host, "host": "127.0.0.1", "port": port, "family": socket.AF_INET, "proto": 0, "flags": 0}]

    async def close(self):
        pass


@pytest.mark.parametrize("host", ["127.0.0.1", "hooks.test"])
@pytest.mark.parametrize(("allowed", "error"), [(False, "address not allowed"), (True, "")])
async def test_the_address_that_is_really_connected_to_is_checked(held, host, allowed, error):
    receiver, sender = (
        await held(Receiver()),
        await held(open_sender(Guard(allow_private=allowed, resolver=ToLoopback()))),
    )
    assert (await sender.send(f"http://{host}:{receiver.port}/", SECRET, EVENT)).error == error
    assert len(receiver.requests) == allowed


async def test_no_redirect_or_proxy_is_followed_no_body_is_awaited_and_no_wait_is_endless(held, monkeypatch):
    receiver, elsewhere = await held(Receiver()), await held(Receiver())
    monkeypatch.setenv("http_proxy", elsewhere.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    sender = await held(open_sender(Guard(allow_private=True)))

    async def endless(request):
        await web.StreamResponse().prepare(request.raw)
        await never(request)

    async def error_if(answer, url=receiver.url):
        receiver.answer = answer
        return (await sender.send(url, SECRET, EVENT)).error

    assert await error_if(lambda request: web.Response(status=307, headers={"location": elsewhere.url})) == "status 307"
    assert await error_if(endless) == ""
    assert await error_if(lambda request: web.Response(headers={"long": "x" * 20_000})) == "no valid answer"
    assert await error_if(never, receiver.url.replace("http", "https")) == "TLS failed"
    monkeypatch.setattr(limits, "TRY_S", 0.05)
    assert await error_if(never) == "no answer in time"
    assert elsewhere.requests == []


async def test_a_receiver_that_is_gone_gets_nothing_more(scoring, held):
    gone, other = await scoring.receiver(lambda request: 410), await scoring.receiver()
    ids = await scoring.end(*range(3))
    await held(scoring.replica())
    await scoring.status(gone, disabled=True, last_error="status 410")

    await scoring.end(*range(3, 20))
    await scoring.status(other, delivered=20)
    await scoring.status(gone, waiting=19, retrying=1)
    assert gone.ids == ids[:1]


async def test_retry_after_holds_back_every_event_of_that_webhook_and_loses_none(scoring, held):
    times = []

    def busy_at_first(request):
        times.append(time.monotonic())
        return web.Response(status=503, headers={"Retry-After": "1"}) if len(times) == 1 else 204

    receiver = await scoring.receiver(busy_at_first)
    await scoring.end(*range(5))
    await held(scoring.replica())
    await scoring.status(receiver, delivered=5, waiting=0, retrying=0, paused_until_ms=0)
    assert len(times) == 6
    assert times[1] - times[0] >= 0.9


async def test_retry_after_is_seconds_or_a_date_and_has_a_limit(held):
    receiver, sender = await held(Receiver()), await held(open_sender(Guard(allow_private=True)))

    async def pause_s(status, retry_after):
        receiver.answer = lambda request: web.Response(status=status, headers={"Retry-After": retry_after})
        return (await sender.send(receiver.url, SECRET, EVENT)).pause_ms / 1000

    assert await pause_s(429, "120") == 120
    assert 500 < await pause_s(503, formatdate(time.time() + 600, usegmt=True)) <= 600
    assert await pause_s(503, "9" * 5_000) == await pause_s(503, "Fri, 31 Dec 9999 23:59:59 GMT") == 3_600
    for useless in ("", "soon", "-5", "1.5", "Mon, 01 Jan 2001 00:00:00 GMT"):
        assert (await pause_s(500, useless), await pause_s(429, useless)) == (0, 1)
    assert await pause_s(204, "120") == 0


async def test_each_webhook_gets_only_its_types_and_looks_held_to_release_0_1_0_if_it_names_any(scoring, held):
    await scoring.report()
    plain, reports = await scoring.receiver(), await scoring.receiver(types=["report.created"])
    both = await scoring.receiver(types=["report.created", "game.ended", "game.ended"])
    neither = await scoring.receiver(types=["game.amended"])
    games, made = await scoring.end("a", "b"), [await scoring.report() for _ in range(3)]
    await scoring.status(both, waiting=5, event_types=["game.ended", "report.created"])
    await scoring.status(plain, waiting=2, event_types=["game.ended", "game.amended", "tournament.finished"])
    for _ in range(2):
        await held(scoring.replica())
    for receiver, ids in ((plain, games), (reports, made), (both, games + made), (neither, [])):
        await scoring.status(receiver, waiting=0, delivered=len(ids))
        assert sorted(receiver.ids) == sorted(ids)
        record = (await Webhooks(scoring.store).get(receiver.webhook_id)).record
        assert (record.held_until_ms > now_ms() + limits.GIVE_UP_AFTER_MS) == (receiver is not plain)

    with refused("INVALID_FIELD"):
        await scoring.create(plain.url, types=["game.began"])
    await scoring.create(plain.url, "one")
    with refused("REQUEST_ID_REUSED"):
        await scoring.create(plain.url, "one", types=["report.created"])
    from_old_gateway = api.CreateWebhookRequest(request_id="old", url=plain.url, event_types=["report.created"])
    with refused("UNAVAILABLE"):
        await scoring.calls.handlers()[api.CreateWebhookRequest](KEY, from_old_gateway)


async def test_given_up_events_are_kept_up_to_a_limit_listed_and_retried_singly_or_all(scoring, held, monkeypatch):
    monkeypatch.setattr(limits, "GIVE_UP_AFTER_MS", 0)
    monkeypatch.setattr(limits, "GIVEN_UP_KEPT", 3)
    receiver = await scoring.receiver(lambda request: 500, types=["game.ended", "report.created"])
    await held(scoring.replica())
    _, *games = await scoring.end(*"abc")
    await scoring.status(receiver, given_up=3)
    made = await scoring.report()
    await scoring.status(receiver, given_up=4)
    page = await scoring.failures(receiver, page_size=2)
    failures = [*page.failures, *(await scoring.failures(receiver, page_token=page.next_page_token)).failures]
    assert [each.event_id for each in failures] == [*games, made]
    assert [each.type for each in failures] == ["game.ended", "game.ended", "report.created"]
    assert {(each.tries, each.error, each.next_try_at_ms) for each in failures} == {(1, "status 500", 0)}

    receiver.answer, receiver.requests = lambda request: 204, []
    with refused("INVALID_FIELD"):
        await scoring.retry(receiver, "game_a_0")
    await scoring.retry(receiver, made)
    await scoring.status(receiver, delivered=1, retrying=0, given_up=3)
    await scoring.retry(receiver)
    await scoring.status(receiver, delivered=3, retrying=0, given_up=1)
    assert (receiver.ids, list((await scoring.failures(receiver)).failures)) == ([made, *games], [])


async def test_a_retry_resumes_a_disabled_or_paused_webhook(scoring, held, monkeypatch):
    monkeypatch.setattr(limits, "FIRST_WAIT_MS", limits.LONGEST_WAIT_MS)
    gone = await scoring.receiver(lambda request: 410)
    paused = await scoring.receiver(lambda request: web.Response(status=503, headers={"Retry-After": "3600"}))
    await scoring.end("a", "b")
    await held(scoring.replica())
    for receiver in (gone, paused):
        await scoring.status(receiver, retrying=1, waiting=1)
        assert (await scoring.failures(receiver)).failures[0].next_try_at_ms > now_ms()
        receiver.answer = lambda request: 204
        resumed = await scoring.retry(receiver)
        assert (resumed.disabled, resumed.paused_until_ms) == (False, 0)
        await scoring.status(receiver, delivered=2, retrying=0, waiting=0)
