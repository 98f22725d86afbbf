"""What a platform leaves in the set: keys, tokens, a game of its own, a webhook, the feed and the audit trail."""

from unittest.mock import patch

from inktable.infra.runtime.settings import Settings
from inktable.infra.store.store import open_records
from inktable.protocol.scopes import Scope
from inktable.v1.player_pb2 import CreateViewTokenRequest, CreateViewTokenResponse
from inktable_launcher.data_folder import nats_for
from tests.compatibility.answers import ask
from tests.support.feed import cursor_now, so_far
from tests.support.platform import alone, call, mint
from tests.support.receiver import Receiver
from tests.support.tables import pictomania_room
from tests.support.waiting import eventually


async def _make_key(scene, name, scopes):
    settings = Settings(data_dir=scene.server.settings["data_dir"])
    async with nats_for(settings) as url, open_records(Settings(nats_url=url)) as store:
        with (
            patch("secrets.token_hex", lambda size: "test" * (size // 2)),
            patch("inktable.infra.store.people.api_keys.now_ms", lambda: scene.inherited["played_until_ms"]),
        ):
            key, _ = await store.api_keys.create(name, scopes)
    return await scene.client(key)


async def sign_in(scene):
    scene.key = await _make_key(scene, "A public test key", Scope)
    scoped = await _make_key(scene, "A key that only reads", [Scope.events, Scope.audit])
    scene.users = [await scene.client((await mint(scene.key, "", each)).token) for each in scene.facts["users"]]
    scene.facts |= {"api_key": scene.key.token, "scoped_key": scoped.token, "token": scene.users[0].token}
    scene.ask_at_end(scoped, "GetKey")
    scene.ask_at_end(scoped, "ListAuditEntries", without_reads=True, page_size=100)


async def start_feed(scene):
    """The webhook takes only reports. No test makes one, so nothing is ever sent to its address again.

    This set's steps do make reports, so the previous set's webhook is deleted first.
    """
    for inherited in (await ask(scene.key, "ListWebhooks", {}))["webhooks"]:
        await ask(scene.key, "DeleteWebhook", {"webhook_id": inherited["id"]})
    scene.facts["feed"] = {"start": await cursor_now(scene.key)}
    receiver = await scene.held(Receiver())
    await ask(scene.key, "CreateWebhook", {"url": receiver.url, "event_types": ["report.created"]})
    scene.ask_at_end(scene.key, "ListWebhooks")


async def create_game(scene):
    """A game with metadata, which the platform ends. It also gives out a limited token and a view-only one."""
    key, user_ids = scene.key, list(scene.facts["users"])
    sides = alone([await mint(key, "", user_id) for user_id in user_ids[1:]])
    created = await call(key, "CreateGame", settings=pictomania_room(), sides=sides, metadata={"lesson": "7"})
    await call(key, "EndGame", game_id=created.game_id, reason="The lesson is over")
    limited = await mint(key, "", user_ids[1], room_id=created.room.id, permissions={"chat": True})
    request = CreateViewTokenRequest(view={"game_id": scene.facts["games"]["no-limite"]["id"]})
    viewing = await scene.users[0].call(request, CreateViewTokenResponse)
    for token in (limited.token, viewing.token):
        scene.ask_at_end(await scene.client(token), "GetToken")
    scene.ask_at_end(key, "ListFinishedGames")


async def note_results(scene):
    """Waits for all that follows the logs, and then records what it says."""
    key, facts = scene.key, scene.facts

    async def all_events():
        events = await so_far(key, facts["feed"]["start"])
        return events if any(each.game_id == facts["running"]["id"] for each in events) else None

    async def has_sent_the_reports():
        (webhook,) = (await ask(key, "ListWebhooks", {}))["webhooks"]
        return webhook["delivered"] == sum(each.type == "report.created" for each in events)

    events = await eventually(all_events)
    await eventually(has_sent_the_reports)
    facts["feed"] |= {"events": [[each.id, each.type] for each in events], "end": events[-1].cursor}
    history = await scene.users[0].history()
    facts["history"] = [entry.game_id for entry in history]
    facts["played_until_ms"] = max(entry.ended_at_ms for entry in history)
    facts["ratings"] = {row.player.name: row.mu for row in (await key.leaderboard("pictomania")).ratings}
    await scene.record_answers()
