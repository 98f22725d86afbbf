"""The protocols, spoken by clients that share no code with the server: grpcurl, buf curl and connect-web."""

import base64
import json
import os
import re
import shlex
import sysconfig
from pathlib import Path

import pytest
from google.rpc.error_details_pb2 import ErrorInfo

from inktable.client import pictomania
from inktable.protocol.methods import FOLLOW, FOLLOW_FEED, PUBLIC_UNARY
from inktable_launcher.programs.children import spawn, stop
from scripts.install_grpcurl import find_grpcurl
from tests.support.examples import GUIDE, ROOT, examples, output_of, shell
from tests.support.tables import everyone, pictomania_room
from tests.support.waiting import eventually

MODULES = ROOT / "clients/node_modules"
TOO_QUICK = {"requestId": "quick", "settings": {"game": {"pictomania": {"drawMs": 1}}}}
WHY = {"reason": "INVALID_FIELD", "domain": "inktable", "metadata": {"field": "draw_ms", "min": "50", "max": "900000"}}


def documents(text):
    """The whole JSON objects in what a tool has printed so far."""
    return [json.loads(found) for found in re.findall(r"^\{.*?^\}", text, re.DOTALL | re.MULTILINE)]


def with_request(token, request):
    return shlex.join(["-H", f"authorization: Bearer {token}", "-d", json.dumps(request)])


@pytest.fixture
def grpcurl():
    if (found := find_grpcurl()) is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("no grpcurl; `make test` installs it")
    return Path(found)


async def test_grpcurl_finds_every_call_by_reflection_and_reads_an_errors_details(server, grpcurl):
    async def run(script):
        return await shell(script, server, first_on_path=[grpcurl.parent])

    printed = output_of(await run(examples(GUIDE, "Stock tools")[0]))
    (guest,), methods = documents(printed), [*PUBLIC_UNARY, FOLLOW, FOLLOW_FEED]
    assert (guest["player"]["name"], "expires_in_seconds" in guest) == ("Ana", True)
    assert {method.service for method in methods} < set(printed.split())
    described = output_of(await run("grpcurl -plaintext $GRPC describe"))
    assert [method.name for method in methods if f"rpc {method.name} (" not in described] == []

    call = f"{with_request(guest['token'], TOO_QUICK)} $GRPC inktable.v1.RoomService/CreateRoom"
    (status,) = documents((await run(f"grpcurl -plaintext -format-error {call}")).stderr)
    assert (status["code"], status["details"]) == (3, [{"@type": "type.googleapis.com/google.rpc.ErrorInfo"} | WHY])


async def test_grpcurl_plays_a_move_and_watches_ink_on_the_live_stream(server, grpcurl, party_of, guest, tmp_path):
    party, client, log = await party_of(2, pictomania_room()), await guest(), tmp_path / "stream.json"
    host = party.lives[0]
    room = await client.join_room(host.room.code)
    await host.wait_for(lambda: len(host.room.members) == 3)
    game_id = await party.start()
    hello = {"hello": {"token": client.token, "roomId": room.id}}
    move = {"play": {"requestId": "ready", "gameId": game_id, "move": {"round": 1, "pictomania": {"ready": {}}}}}
    sent = json.dumps(hello) + json.dumps(move)
    stream = spawn([str(grpcurl), "-plaintext", "-d", sent, server.grpc_address, FOLLOW.path[1:]], log=log)

    def received(kind):
        return [message[kind] for message in documents(log.read_text()) if kind in message]

    try:
        (answer,) = await eventually(lambda: received("answer"))
        await everyone(party.lives, pictomania.ready())
        await eventually(lambda: "private" in (view := received("game")[-1]["view"]) and "hand" in str(view["private"]))
        await host.draw(host.my_canvas, [(5, 6, 0), (7, 8, 9)])
        frames = await eventually(lambda: [frame for frame in received("ink") if "chunks" in frame])
    finally:
        await stop(stream)
    assert (answer["request_id"], "play" in answer, len(received("welcome"))) == ("ready", True, 1)
    assert frames[0]["chunks"][0]["stroke"]["x"] == [5, 7]
    hand = received("game")[-1]["view"]["private"]["pictomania"]["hand"]
    assert hand["word"] == (await client.view(game_id)).private.pictomania.hand.word


async def test_buf_curl_calls_by_grpc_and_by_connect_and_reads_an_errors_details(server):
    guests = documents(output_of(await shell(examples(GUIDE, "Stock tools")[1], server)))
    assert [guest["player"]["name"] for guest in guests] == ["Ana", "Bia"]
    for way in ("--protocol grpc --http2-prior-knowledge http://$GRPC", "--schema protos $SERVER"):
        call = f"buf curl {with_request(guests[0]['token'], TOO_QUICK)} {way}/inktable.v1.RoomService/CreateRoom"
        (error,) = documents((await shell(call, server)).stderr)
        (detail,) = error["details"]
        assert (error["code"], detail["type"]) == ("invalid_argument", "google.rpc.ErrorInfo")
        assert ErrorInfo.FromString(base64.b64decode(detail["value"] + "==")) == ErrorInfo(**WHY)


CONNECT_WEB = """
import { Code, createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { ErrorInfoSchema } from "./google/rpc/error_details_pb.js";
import { PlayerService } from "./inktable/v1/player_pb.js";
import { RoomService } from "./inktable/v1/room_pb.js";

for (const useBinaryFormat of [false, true]) {
  const transport = createConnectTransport({ baseUrl: process.env.SERVER, useBinaryFormat });
  const { token } = await createClient(PlayerService, transport).createGuest({ name: "Zoë" });
  const create = (requestId, value) => createClient(RoomService, transport).createRoom(
    { requestId, settings: { game: { game: { case: "pictomania", value } } } },
    { headers: { authorization: `Bearer ${token}` }, timeoutMs: 60_000 },
  );
  const { room } = await create("fine", {});
  const error = await create("quick", { drawMs: 1 }).catch((error) => error);
  const [{ reason, domain, metadata }] = error.findDetails(ErrorInfoSchema);
  console.log(JSON.stringify([room.members[0].name, Code[error.code], { reason, domain, metadata }]));
}
"""


async def test_connect_web_calls_in_json_and_in_binary_and_reads_an_errors_details(server, tmp_path):
    (tmp_path / "node_modules").symlink_to(MODULES)
    (tmp_path / "package.json").write_text('{"type": "module"}')
    (tmp_path / "client.js").write_text(CONNECT_WEB)
    protos = [*(ROOT / "protos/inktable/v1").glob("*.proto"), "google/rpc/error_details.proto"]
    options = [f"-I{ROOT}/protos", f"-I{sysconfig.get_path('purelib')}", "--es_out=target=js,import_extension=js:."]
    script = f"python -m grpc_tools.protoc {shlex.join(map(str, options + protos))}\nnode client.js"
    printed = output_of(await shell(script, server, tmp_path, [MODULES / ".bin"]))
    assert [json.loads(line) for line in printed.splitlines()] == [["Zoë", "InvalidArgument", WHY]] * 2
