"""What keys do, and what is done to them, as the audit trail and the log show it."""

import getpass
import json
import time

import pytest

from inktable.client import Client, Refusal
from inktable.infra.store.people.api_keys import id_in
from inktable.protocol import limits
from inktable.v1.audit_pb2 import ListAuditEntriesRequest, ListAuditEntriesResponse
from inktable.v1.room_pb2 import RoomSettings
from inktable.v1.webhook_pb2 import CreateWebhookRequest, CreateWebhookResponse
from tests.support.platform import alone, call, mint, new_user_id
from tests.support.process import run
from tests.support.waiting import eventually

PICTOMANIA = RoomSettings(game={"pictomania": {}})


async def trail(key, **filters):
    """The entries, oldest first."""
    pages = key.pages(ListAuditEntriesRequest(**filters), ListAuditEntriesResponse)
    return [entry async for page in pages for entry in page.entries][::-1]


def audit_lines(server, **fields):
    return [line for line in server.log_lines() if line["event"] == "audit" and fields.items() <= line.items()]


@pytest.mark.parametrize("transport", ["url", "grpc_url"])
async def test_an_entry_says_who_did_what_to_whom_when_and_why(server, platform, transport):
    key, user_id, began_ms = await platform(url=getattr(server, transport)), new_user_id(), time.time() * 1000
    key_id, troll = id_in(key.token), (await mint(key, "Trollface", user_id)).player.id
    await call(key, "BanPlayer", user_id=user_id, reason=" Drew rude things ", duration_seconds=60)
    with pytest.raises(Refusal, match="PLAYER_BANNED"):
        await mint(key, "Trollface", user_id)

    entries = await trail(key, key_id=key_id)
    assert [(each.action, each.scope, each.outcome, each.reason, dict(each.details)) for each in entries] == [
        ("MintToken", "players", "OK", "", {}),
        ("BanPlayer", "moderation", "OK", "Drew rude things", {"duration_seconds": "60"}),
        ("MintToken", "players", "PLAYER_BANNED", "", {}),
    ]
    assert {(each.actor_name, each.target_kind, each.target_id) for each in entries} == {
        ("A platform", "player", troll)
    }
    assert all(began_ms - 2000 < each.at_ms < time.time() * 1000 + 2000 for each in entries)
    assert await trail(key, target_id=troll, scope="moderation", page_size=1) == entries[1:2]

    lines = audit_lines(server, key_id=key_id, target_id=troll, level="info")
    assert [(line["action"], line["outcome"]) for line in lines] == [(each.action, each.outcome) for each in entries]
    for private in ("Trollface", user_id):
        assert private not in str(entries) + str(lines)
    assert "rude" not in str(lines)


async def test_reading_one_thing_is_entered_once_and_listing_is_not(platform, held, server):
    key = await platform()
    minted = [await mint(key, name) for name in "ABC"]
    created = await call(key, "CreateGame", settings=PICTOMANIA, sides=alone(minted))
    await (await held(Client(server.url, minted[0].token))).view(created.game_id)
    for _ in range(3):
        await call(key, "InspectGame", game_id=created.game_id)
        await call(key, "ListLiveGames")
    await call(key, "EndGame", game_id=created.game_id, reason="A test")

    entries = await trail(key, key_id=id_in(key.token), scope="games")
    assert entries == await trail(key, target_id=created.game_id)
    assert [(each.action, dict(each.details)) for each in entries] == [
        ("CreateGame", {"room_id": created.room.id}),
        ("InspectGame", {}),
        ("EndGame", {}),
    ]
    assert await trail(key, target_id=created.game_id, without_reads=True) == [entries[0], entries[2]]


async def test_a_webhooks_entry_has_its_host_and_not_its_path(platform):
    key = await platform()
    with pytest.raises(Refusal, match="TARGET_NOT_ALLOWED"):
        await key.call(CreateWebhookRequest(url="http://127.0.0.1:9/secret-path"), CreateWebhookResponse)
    (entry,) = await trail(key, key_id=id_in(key.token))
    assert (entry.outcome, dict(entry.details)) == ("TARGET_NOT_ALLOWED", {"host": "127.0.0.1"})


@pytest.mark.parametrize("reason", ["x" * (limits.REASON_CHARS + 1), "two\nlines"])
async def test_an_act_with_a_bad_reason_is_refused_and_not_done(platform, reason):
    key, user_id = await platform(), new_user_id()
    await mint(key, "Ana", user_id)
    with pytest.raises(Refusal, match="INVALID_FIELD: reason"):
        await call(key, "BanPlayer", user_id=user_id, reason=reason)
    assert (await mint(key, "", user_id)).player.name == "Ana"


@pytest.mark.parametrize("filters", [{"key_id": "*"}, {"target_id": "a.>"}, {"scope": ">"}, {"page_token": "x"}])
async def test_a_bad_filter_is_refused_by_name(platform, filters):
    with pytest.raises(Refusal, match=f"INVALID_FIELD: {next(iter(filters))}"):
        await trail(await platform(), **filters)


async def test_the_commands_enter_and_print_acts_on_keys(server, platform):
    place = "--nats-url", server.settings["nats_url"]
    made = await run("key", "create", "Night shift", "--scope", "moderation", "--reason", "New hire", "--json", *place)
    key_id = json.loads(made.stdout)["id"]
    await run("key", "revoke", key_id, "--reason", "Leaked", *place)

    asking = "audit", "--server", server.url, "--token", (await platform("audit")).token, "--target", key_id
    entries = [json.loads(line) for line in (await run(*asking, "--json")).stdout.splitlines()]
    assert [(each["action"], each["actorName"], each["reason"], each["details"]["scopes"]) for each in entries] == [
        ("RevokeKey", getpass.getuser(), "Leaked", "moderation"),
        ("CreateKey", getpass.getuser(), "New hire", "moderation"),
    ]
    (line,) = (await run(*asking, "--limit", "1")).stdout.splitlines()
    assert line.endswith(f'RevokeKey key {key_id}  OK  name=Night shift  scopes=moderation  "Leaked"')
    await eventually(lambda: len(audit_lines(server, target_id=key_id)) == 2)
