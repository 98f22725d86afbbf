"""Webhooks through the public API, to receivers on loopback."""

import json
import sys

from google.protobuf import json_format
from redis.asyncio import Redis

from inktable.bots.entrants import play_round
from inktable.client import Client
from inktable.infra.runtime.ports import free_port
from inktable.infra.store.store import open_store
from inktable.v1 import webhook_pb2 as api
from inktable_launcher.programs.children import spawn, stop
from tests.support.examples import examples, output_of, shell
from tests.support.game import refused
from tests.support.keys import make_key
from tests.support.organizing import organize
from tests.support.process import Process
from tests.support.receiver import Receiver
from tests.support.reports import read_report, report
from tests.support.servers import nats_server, redis_server
from tests.support.tables import pictomania_room
from tests.support.waiting import eventually

PAGE = "docs/integrate/webhooks.md"


async def test_by_default_a_loopback_target_is_refused_and_so_is_a_caller_without_the_scope(platform, guest, held):
    request = api.CreateWebhookRequest(url=(await held(Receiver())).url)
    with refused("TARGET_NOT_ALLOWED"):
        await (await platform("webhooks")).call(request, api.CreateWebhookResponse)
    for client in (await guest(), await platform("players")):
        with refused("MISSING_SCOPE"):
            await client.call(request, api.CreateWebhookResponse)


async def test_a_game_its_tournament_a_ruling_and_a_report_arrive_signed_across_a_kill_and_a_flush(tmp_path, held):
    urls = {"nats_url": await held(nats_server(tmp_path)), "redis_url": await held(redis_server(tmp_path))}
    server = await held(
        Process(tmp_path, "serve", webhooks_allow_private=True, public_url="https://play.example/", **urls)
    )
    key = await held(Client(server.url, await make_key(urls["nats_url"], "webhooks")))
    receiver = await held(Receiver(lambda request: 503))
    receiver.secret = (await key.call(api.CreateWebhookRequest(url=receiver.url), api.CreateWebhookResponse)).secret

    moderator = await held(Client(server.url, await make_key(urls["nats_url"], "webhooks", "moderation")))
    inbox = await held(Receiver(lambda request: 503))
    for_reports = api.CreateWebhookRequest(url=inbox.url, event_types=["report.created"])
    with refused("MISSING_SCOPE"):
        await key.call(for_reports, api.CreateWebhookResponse)
    inbox.secret = (await moderator.call(for_reports, api.CreateWebhookResponse)).secret

    port, printed = free_port(), tmp_path / "receiver.log"
    url = f"http://127.0.0.1:{port}/results"
    created = json.loads(output_of(await shell(examples(PAGE, "Setting one up")[0], server, KEY=key.token, URL=url)))
    (tmp_path / "receiver.py").write_text(examples(PAGE, "Receiving")[0])
    as_printed = spawn([sys.executable, str(tmp_path / "receiver.py"), created["secret"], str(port)], log=printed)
    try:
        event = await organize(held, server.url, ["Ana", "Bia", "Zoë"], pictomania_room(), rounds=1)
        store = await held(open_store(server.store_settings))
        (creator_id,) = await store.organizers.by_creator()
        await store.references.set(creator_id, "crm-1")
        await event.desk.manage(start_round=1)
        await play_round(event.entrants.values())
        finished = await event.round_done()
        await eventually(lambda: len(set(receiver.ids)) == 2 and "Won by" in printed.read_text())
    finally:
        await stop(as_printed)

    report_id = await report(event.desk.client, name={"player_id": finished.entrants[0].player_id})
    await server.kill()
    inbox.requests, inbox.answer = [], lambda request: 204
    await (await held(Redis.from_url(urls["redis_url"]))).flushall()
    refused_ids, receiver.requests, receiver.answer = set(receiver.ids), [], lambda request: 204
    await server.start()
    ruled = await event.desk.manage(rule={"void_game": {"round": 1, "table": 1}, "reason": "Wrong deck"})
    await eventually(lambda: len(set(receiver.ids)) == 4)
    assert refused_ids < set(receiver.ids)

    told = json_format.ParseDict(await inbox.first(bool), api.ReportWebhook())
    assert (told.type, set(inbox.ids)) == ("report.created", {f"report_{report_id}"})
    assert told.data.report == (await read_report(moderator, report_id)).report
    assert (told.data.report.text, told.data.url) == ("Ana", f"https://play.example/admin#/reports/{report_id}")

    payloads = dict(zip(receiver.ids, receiver.events(), strict=True))
    ended, amended, first, second = (
        json_format.ParseDict(payloads[name], api.GameWebhook() if name.startswith("game") else api.TournamentWebhook())
        for name in sorted(payloads, key=lambda name: (name[0], int(name.rpartition("_")[2])))
    )
    scoreboard = await event.desk.client.scoreboard(finished.rounds[0].tables[0].games[0].game_id)
    names = {entrant.player_id: entrant.name for entrant in finished.entrants}
    assert (ended.type, ended.data.scoreboard, ended.data.revision) == ("game.ended", scoreboard, 0)
    assert [player.name for player in ended.data.players] == [names[seat.player_id] for seat in scoreboard.seats]
    assert f"Won by {[ended.data.players[s].name for s in scoreboard.ending.winner_seats]}" in printed.read_text()
    assert (amended.type, amended.data.revision, amended.data.scoreboard.ending.standings) == ("game.amended", 1, [])
    for told, tournament in ((first, finished), (second, ruled)):
        assert (told.type, told.data.title, told.data.creator_reference) == ("tournament.finished", "Cup", "crm-1")
        assert (told.data.result.standings, told.data.entrants) == (tournament.standings, tournament.entrants)
    assert ended.timestamp <= first.timestamp < amended.timestamp == second.timestamp
