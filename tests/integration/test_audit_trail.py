"""The audit trail's store and recorder, against a real NATS."""

import asyncio
import random

import pytest

from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.moderation import audit
from inktable.infra.store.store import open_store
from inktable.internal.v1.keys_pb2 import ApiKey
from inktable.protocol.refusal import Refusal, unavailable
from inktable.v1.audit_pb2 import AuditEntry
from inktable.v1.platform_pb2 import BanPlayerRequest, BanPlayerResponse
from inktable.v1.player_pb2 import Actor
from inktable_gateway.audit.recorder import Recorder
from inktable_gateway.auth.access import current_key
from tests.support.servers import nats_server
from tests.support.waiting import eventually

pytestmark = pytest.mark.both_nats

TROLL = "t" * 16


@pytest.fixture
async def trail(tmp_path, held):
    return (await held(open_store(Settings(nats_url=await held(nats_server(tmp_path)))))).audit


@pytest.fixture
def ban_with(trail, held):
    async def ban(handler):
        recorder = Recorder(trail, lambda user_id: TROLL, await held(Tasks()))
        current_key.set(ApiKey(id="k" * 16, name="Moderators", scopes=["moderation"]))
        recorded = recorder.around({BanPlayerRequest: handler})[BanPlayerRequest]
        return await recorded(Actor(), BanPlayerRequest(user_id="troll", reason="Spam"))

    return ban


async def all_pages(trail, size=200, **filters):
    entries, before = await trail.page(size, **filters)
    while before:
        page, before = await trail.page(size, before, **filters)
        assert len(page) <= size
        entries += page
    return entries


async def test_every_filter_and_page_size_lists_its_entries_once_newest_first(trail, monkeypatch):
    monkeypatch.setattr(audit, "_TARGET_HASHES", 2)
    monkeypatch.setattr(audit, "_READ_PER_PAGE", 20)
    chance, written = random.Random(1), []
    # A key that is busy, then quiet for long, makes the ranges grow and then shrink.
    for key_id in ["early"] * 60 + ["busy"] * 200 + ["early"]:
        entry = AuditEntry(key_id=key_id, scope=chance.choice(["games", "players"]), target_id=chance.choice("abcde"))
        await trail.append(entry, once=str(len(written)))
        entry.id = len(written) + 1
        written.append(entry)
    for filters in (
        {},
        {"key_id": "early"},
        {"target_id": "a"},
        {"scope": "games", "key_id": "early"},
        {"key_id": "x"},
    ):
        expected = [entry for entry in reversed(written) if all(getattr(entry, k) == v for k, v in filters.items())]
        for size in (7, 200):
            assert await all_pages(trail, size, **filters) == expected
    assert await all_pages(trail, 1, key_id="early", target_id="b") == [
        entry for entry in reversed(written) if (entry.key_id, entry.target_id) == ("early", "b")
    ]


async def test_entries_expire_by_age_and_ids_go_on(trail):
    for at_ms in range(1, 12):
        await trail.append(AuditEntry(at_ms=at_ms, scope="games"), once=str(at_ms))
    for before_ms, kept in [(1, 11), (5, 7), (11, 1), (99, 0)]:
        await trail.expire(before_ms)
        assert [entry.at_ms for entry in await all_pages(trail)] == list(range(11, 11 - kept, -1))
    await trail.append(AuditEntry(at_ms=100, scope="games"), once="last")
    assert [entry.id for entry in await all_pages(trail)] == [12]


async def test_an_act_whose_gateway_died_is_entered_once_with_its_target(trail, ban_with):
    async def die_midway(caller, request):
        assert await trail.finish_abandoned(now_ms() - 60_000) == []
        await asyncio.gather(*(trail.finish_abandoned(now_ms() + 1) for _ in range(2)))
        return BanPlayerResponse()

    await ban_with(die_midway)
    (entry,) = await all_pages(trail)
    assert (entry.action, entry.target_id, entry.reason, entry.outcome) == ("BanPlayer", TROLL, "Spam", "UNKNOWN")
    assert await trail.finish_abandoned(now_ms() + 1) == []


async def test_an_act_whose_caller_gives_up_is_entered(trail, ban_with):
    begun = asyncio.Event()

    async def hang(caller, request):
        begun.set()
        await asyncio.Event().wait()

    call = asyncio.create_task(ban_with(hang))
    await begun.wait()
    call.cancel()
    await eventually(lambda: all_pages(trail))
    assert [entry.outcome for entry in await all_pages(trail)] == ["UNKNOWN"]


async def test_an_act_that_cannot_be_noted_is_not_done(trail, ban_with, monkeypatch):
    async def fail(entry):
        raise unavailable("The log")

    async def ban(caller, request):
        pytest.fail("The act was done.")

    monkeypatch.setattr(trail, "begin", fail)
    with pytest.raises(Refusal, match="UNAVAILABLE"):
        await ban_with(ban)
