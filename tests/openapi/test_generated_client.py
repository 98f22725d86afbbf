"""A client that a third party's generator makes from the served document, and real calls held to its schemas."""

import base64
import json
import re
import shutil
from pathlib import Path
from types import SimpleNamespace

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as LocalServer

from inktable.bots.entrants import play_round
from inktable.client import Client
from inktable.protocol import webhook_types
from inktable.v1.table_pb2 import OUTCOME_COMPLETED
from tests.support.examples import examples, output_of, shell
from tests.support.keys import make_key
from tests.support.openapi import Strict, body_schema, fetch_document
from tests.support.organizing import organize
from tests.support.process import SIGNING_KEY, Process
from tests.support.receiver import Receiver
from tests.support.servers import nats_server, redis_server
from tests.support.tables import pictomania_room
from tests.support.waiting import eventually
from tests.support.wire import new_id, post

HERE = Path(__file__).parent
pytestmark = pytest.mark.xdist_group("openapi")


@pytest.fixture(scope="module")
async def own_server(tmp_path_factory):
    """The shared server would not post to a receiver on loopback, and its lists hold other tests' games."""
    folder = tmp_path_factory.mktemp("openapi-server")
    async with nats_server(folder) as nats_url, redis_server(folder) as redis_url:
        settings = {"nats_url": nats_url, "redis_url": redis_url, "signing_key": SIGNING_KEY}
        async with Process(folder, "serve", webhooks_allow_private=True, **settings) as process:
            yield process


@pytest.fixture(scope="module")
async def strict(own_server):
    return Strict(await fetch_document(own_server.url))


@pytest.fixture(scope="module")
async def project(own_server, tmp_path_factory):
    """A folder outside the checkout, in which the docs' command has generated the types."""
    folder = tmp_path_factory.mktemp("openapi-client")
    for name in ("package.json", "package-lock.json", ".npmrc", "game.mts"):
        shutil.copy(HERE / name, folder)
    generate, example, _ = examples("docs/integrate/api.md", "OpenAPI")
    (folder / "guest.mts").write_text(example)
    install = "npm ci --include=dev --ignore-scripts --prefer-offline"
    build = "npx tsc game.mts guest.mts --strict --module nodenext --target es2022 --skipLibCheck"
    output_of(await shell(f"{install}\n{generate}{build}", own_server, folder))
    return folder


@pytest.fixture(scope="module")
async def game(own_server, project):
    """The generated client's game, played through a proxy that serves nothing outside its prefix."""

    async def forward(request):
        url, headers = f"{own_server.url}/{request.match_info['path']}", request.headers
        async with aiohttp.request(request.method, url, data=await request.read(), headers=headers) as reply:
            return web.Response(status=reply.status, body=await reply.read(), content_type=reply.content_type)

    app = web.Application()
    app.router.add_route("*", "/portal/games/{path:.*}", forward)
    async with LocalServer(app) as proxy:
        command = f"node game.mjs {proxy.make_url('/portal/games/openapi.json')}"
        *calls, seen = map(json.loads, output_of(await shell(command, own_server, project)).splitlines())
    return SimpleNamespace(calls=calls, **seen)


class Caller:
    """Makes calls by name, and checks each request and answer. It fills in each field that it knows a value for."""

    def __init__(self, url, strict, **known):
        self.url, self.strict, self.known, self.answered = url, strict, known, set()
        self.paths = {path.rpartition("/")[2]: path for path in strict.document["paths"]}

    async def attempt(self, token, name, /, **fields):
        path = self.paths[name]
        takes = self.strict.schemas[body_schema(self.strict.document["paths"][path]["post"]["requestBody"])]
        known = self.known | {"requestId": new_id()}
        request = {field: known[field] for field in takes["properties"] if field in known} | fields
        status, answer = await post(self.url, path.removeprefix("/inktable.v1."), request, token)
        self.strict.check_call(path, request, status, answer)
        if status == 200:
            self.answered.add(name)
        return status, answer

    async def __call__(self, token, name, /, **fields):
        status, answer = await self.attempt(token, name, **fields)
        assert status == 200, (name, answer)
        return answer


def test_the_tools_lock_names_no_registry():
    assert '"resolved": "http' not in (HERE / "package-lock.json").read_text()


async def test_the_docs_example_gets_a_guest_and_reads_an_error(own_server, project):
    command = examples("docs/integrate/api.md", "OpenAPI")[2].splitlines()[-1]
    assert output_of(await shell(command, own_server, project)) == "Ana\nROOM_NOT_FOUND\n"


async def test_a_generated_client_plays_a_whole_game_with_ink_under_a_path_prefix(own_server, game, strict, held):
    reader = await held(Client(own_server.url, game.token))
    scoreboard = await reader.scoreboard(game.gameId)
    assert (scoreboard.ending.outcome, len(scoreboard.rounds)) == (OUTCOME_COMPLETED, 5)
    assert (game.scores, game.refused) == ([side.score for side in scoreboard.sides], "NOT_HOST")
    assert [(chunk["penEpoch"], chunk["stroke"]["x"]) for chunk in game.seen] == [(str(2**53 + 1), [500, 3500])] * 5
    assert (await reader.export(game.gameId)).count('"stroke"') == 5
    for call in game.calls:
        strict.check_call(*call)


async def test_real_answers_errors_and_webhooks_fit_their_schemas(own_server, game, strict, held):
    key, ana = await make_key(own_server.settings["nats_url"]), game.token
    call, receiver = Caller(own_server.url, strict, gameId=game.gameId, roomId=game.roomId), await held(Receiver())
    created = await call(key, "CreateWebhook", url=receiver.url, eventTypes=list(webhook_types.ALL))
    receiver.secret, call.known["webhookId"] = created["secret"], created["webhook"]["id"]

    event = await organize(held, own_server.url, ["Ana", "Bia", "Zoë"], pictomania_room(), rounds=1)
    await event.desk.manage(start_round=1)
    await play_round(event.entrants.values())
    call.known["tournamentId"] = (await event.round_done()).id
    entrant = event.entrants["Ana"].client.token

    users = [await call(key, "MintToken", userId=f"user-{n}", name=f"User {n}", roomId="") for n in range(4)]
    user, call.known["playerId"] = users[0]["token"], users[0]["player"]["id"]
    room = (await call(ana, "UpdateSettings", settings={"game": {"noLimite": {}}, "listed": True}))["room"]
    await call(user, "JoinRoom", code=room["code"])
    await call(ana, "UpdateMember", change={"agreesToMime": True})
    await call(ana, "PreviewDeck", data=base64.b64encode(b"cat\ndog\n").decode())
    await call(ana, "ImportDeck", data=base64.b64encode(b"cat\ndog\n").decode())
    message = (await call(user, "SendChat", text="Olá"))["message"]
    name = {"name": {"playerId": call.known["playerId"], "roomId": game.roomId}}
    call.known["reportId"] = (await call(ana, "CreateReport", content=name, cause="REPORT_CAUSE_OFFENSIVE"))["reportId"]
    call.known["ticketId"] = (await call(user, "JoinQueue", game="pictomania", roomId=""))["ticket"]["id"]

    reads = [name for name in call.paths if re.match("Get|List|Inspect|Export", name)]
    required = {"ListLeaderboard": {"game": "pictomania"}, "ExportStandings": {"format": "csv"}}
    for name in reads:
        for token in (key, user, entrant):
            await call.attempt(token, name, **required.get(name, {}))

    lines = map(json.loads, (await call(key, "ExportGame"))["text"].splitlines())
    assert (await call(key, "PlayBack", commits=[line["commit"] for line in lines if "commit" in line]))["frames"]

    sides = [{"playerIds": [each["player"]["id"] for each in pair]} for pair in (users[:2], users[2:])]
    await call(user, "LeaveQueue")
    await call(user, "RefreshToken")
    await call(ana, "ChangeName", name="Ana Maria")
    await call(ana, "CreateViewToken", view={"gameId": game.gameId})
    for other in users[1:3]:
        await call(other["token"], "JoinRoom", code=room["code"])
    await call(ana, "RemovePlayer", playerId=users[1]["player"]["id"])
    await call(users[2]["token"], "LeaveRoom")
    await call(users[2]["token"], "JoinRoom", code=room["code"])
    await call(ana, "FreeSeat", playerId=users[2]["player"]["id"])
    await call(ana, "UpdateAccess", locked=False, newCode=True)
    await call(ana, "UpdateTeam", change={"pawn": "PAWN_BLUE"})
    await call(ana, "StartGame")
    seated = (await call(key, "CreateGame", settings={"game": {"noLimite": {}}}, sides=sides))["room"]
    call.known["gameId"] = (await call(user, "GetRoom"))["room"]["gameId"]
    for name in ("PauseGame", "ResumeGame", "InspectGame", "ListEvents", "ListLiveGames", "EndGame"):
        await call(key, name)
    await call(user, "GetGame", gameId=seated["gameId"])
    await call(key, "CloseReport", status="REPORT_STATUS_UPHELD")
    await call(key, "RenamePlayer", name="Renamed")
    await call(key, "RetryWebhook")
    for name in ("KickPlayer", "MutePlayer", "BanPlayer", "InspectPlayer", "UnbanPlayer", "UnmutePlayer"):
        await call(key, name)

    await call(key, "RevokeTokens")
    await call(key, "TakeDown", content={"message": {"roomId": game.roomId, "messageId": message["id"]}})
    call.known["roomId"] = (await call(ana, "CreateRoom", settings={"game": {"pictomania": {}}}))["room"]["id"]
    await call(ana, "AddBot")
    settings = {"title": "Cup", "room": {"game": {"pictomania": {}}}}
    call.known["tournamentId"] = (await call(key, "CreateTournament", settings=settings))["tournament"]["id"]
    await call(key, "PreviewRoster", roster=base64.b64encode(b"Ana\nAna\n").decode())
    await call(key, "AddEntrants", roster=base64.b64encode(b"Ana\nBia\nCaio\n").decode())
    await call(key, "ManageTournament", action={"addArbiterName": "Dora"})

    expected = {"game.ended", "tournament.finished", "report.created"}
    await eventually(lambda: expected <= {event["type"] for event in receiver.events()})
    for request, event in zip(receiver.requests, receiver.events(), strict=True):
        operation = strict.callback_for(event["type"])
        strict.check(body_schema(operation["requestBody"]), event)
        assert {header["name"] for header in operation["parameters"]} <= request.headers.keys()
    await call(key, "DeleteWebhook")
    assert len(call.answered) >= 70, call.paths.keys() - call.answered
