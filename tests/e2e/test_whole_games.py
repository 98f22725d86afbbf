"""Whole games through each way in."""

import asyncio
import json
import re

import grpc
import pytest
from google.protobuf import descriptor_pb2
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc

from inktable.domain.decks.deck import Deck
from inktable.formats.archives.archive import parse_archive
from inktable.formats.archives.sheet import score_sheet
from inktable.v1 import (
    game_pb2,
    game_pb2_grpc,
    live_pb2,
    live_pb2_grpc,
    player_pb2,
    player_pb2_grpc,
    room_pb2,
    room_pb2_grpc,
)
from inktable.v1.table_pb2 import GAME_STATUS_ENDED, OUTCOME_COMPLETED
from tests.support.examples import ROOT
from tests.support.process import run
from tests.support.tables import (
    assert_holds_the_acknowledged_moves,
    assert_one_legal_sequence,
    pictomania_room,
    quick_no_limite_room,
)
from tests.support.wire import new_id, post


@pytest.mark.parametrize(
    ("players", "settings"),
    [(6, pictomania_room()), (6, quick_no_limite_room(teams=3)), (4, quick_no_limite_room(spoken=True))],
    ids=["pictomania", "typed", "spoken"],
)
async def test_sdk_clients_play_to_a_winner_and_the_archive_holds_the_game(party_of, players, settings):
    party = await party_of(players, settings)
    game_id = await party.start()
    table = (await party.play(game_id)).public.table

    assert table.ending.outcome == OUTCOME_COMPLETED
    assert table.ending.winner_seats
    archive = parse_archive(await party.clients[1].export(game_id))
    assert_one_legal_sequence(archive.commits, Deck(archive.header.deck).with_lexicon(archive.header.lexicon))
    assert_holds_the_acknowledged_moves(archive.commits, party.stand_ins)
    assert Deck(archive.header.deck).sha256 == table.deck_sha256
    assert archive.ink
    sheet, _ = score_sheet(archive)
    assert sheet["totals"] == [side.score for side in table.sides]
    assert sheet["players"] == [f"Player {number + 1}" for number in range(players)]


async def test_a_game_that_everyone_agreed_to_mime_has_no_ink(party_of):
    party = await party_of(4, quick_no_limite_room(last_space=6))
    for client in party.clients:
        vote = room_pb2.UpdateMemberRequest(room_id=party.lives[0].room.id, change={"agrees_to_mime": True})
        await client.call(vote, room_pb2.UpdateMemberResponse)
    game_id = await party.start()
    view = await party.play(game_id)

    assert view.public.no_limite.mime
    assert view.public.table.ending.winner_seats
    assert parse_archive(await party.clients[0].export(game_id)).ink == []


async def test_pictomania_can_be_played_by_json_calls_alone(server, tmp_path):
    async def call(method, token="", **body):
        status, answer = await post(server.url, method, body, token)
        assert status == 200, answer
        return answer

    tokens = [(await call("PlayerService/CreateGuest", name=name))["token"] for name in ("Ana", "Bia", "Caio")]
    room = (await call("RoomService/CreateRoom", tokens[0], requestId="1", settings={"game": {"pictomania": {}}}))[
        "room"
    ]
    for token in tokens[1:]:
        await call("RoomService/JoinRoom", token, requestId="1", code=room["code"].lower())
    game = (await call("RoomService/StartGame", tokens[0], requestId="2", roomId=room["id"]))["room"]["gameId"]

    async def play(seat, round_number, **move):
        await call(
            "GameService/Play",
            tokens[seat],
            requestId=new_id(),
            gameId=game,
            move={"round": round_number, "pictomania": move},
        )

    for number in range(1, 6):
        for seat in range(3):
            await play(seat, number, ready={})
        view = (await call("GameService/GetGame", tokens[0], gameId=game))["view"]
        assert view["seat"] == 0
        canvas = view["public"]["table"]["canvases"][0]["id"]
        dot = {"canvasId": canvas, "sequence": number, "stroke": {"x": [9], "y": [9], "tMs": [0], "width": 8}}
        await call("InkService/SendInk", tokens[0], gameId=game, chunks=[dot])
        assert [c["canvasId"] for c in (await call("InkService/ListInk", tokens[1], gameId=game))["chunks"]] == [canvas]
        await play(1, number, guess={"pile": 0, "number": view["private"]["pictomania"]["hand"]["number"]})
        await play(0, number, finish={})
        await play(1, number, finish={})
        for seat in range(3 if number < 5 else 0):
            await play(seat, number, ready={})

    (tmp_path / "game.ndjson").write_text((await call("GameService/ExportGame", tokens[2], gameId=game))["text"])
    sheet = json.loads((await run("replay", "sheet", tmp_path / "game.ndjson", "--json")).stdout)
    # Each round Ana keeps a 1 and takes the bonus of 2. Bia gets a 2 and keeps 3, and Caio keeps 3.
    assert (sheet["game"], sheet["totals"], sheet["winners"]) == ("pictomania", [5, -5, -15], [0])
    assert [(played["points"], played["finished"]) for played in sheet["rounds"]] == [([1, -1, -3], [0, 1])] * 5
    assert "5  Ana  (wins)" in (await run("replay", "sheet", tmp_path / "game.ndjson")).stdout


async def test_pictomania_can_be_played_with_plain_generated_grpc_stubs(server):
    async with grpc.aio.insecure_channel(server.grpc_address) as channel:
        players, rooms = player_pb2_grpc.PlayerServiceStub(channel), room_pb2_grpc.RoomServiceStub(channel)
        tokens = [(await players.CreateGuest(player_pb2.CreateGuestRequest(name=name))).token for name in "ABC"]
        host, *others = [[("authorization", f"Bearer {token}")] for token in tokens]
        create = room_pb2.CreateRoomRequest(request_id="create", settings=pictomania_room())
        room = (await rooms.CreateRoom(create, metadata=host)).room
        for metadata in others:
            await rooms.JoinRoom(room_pb2.JoinRoomRequest(request_id="join", code=room.code), metadata=metadata)
        await rooms.StartGame(room_pb2.StartGameRequest(request_id="start", room_id=room.id), metadata=host)

        async def take_part(token):
            """Only listens on the stream, and moves by calls."""
            hello, done = live_pb2.FollowRequest(hello={"token": token, "room_id": room.id}), set()
            stream = live_pb2_grpc.LiveServiceStub(channel).Follow([hello])
            async for message in stream:
                view = message.game.view
                table, phase = view.public.table, view.public.pictomania.phase
                if table.status == GAME_STATUS_ENDED:
                    stream.cancel()
                    return table
                if phase and (table.round, phase) not in done and not (phase == 2 and view.seat == 2):
                    done.add((table.round, phase))
                    move = {"round": table.round, "pictomania": {"finish" if phase == 2 else "ready": {}}}
                    request = game_pb2.PlayRequest(request_id=new_id(), game_id=view.game_id, move=move)
                    await game_pb2_grpc.GameServiceStub(channel).Play(
                        request, metadata=[("authorization", f"Bearer {token}")]
                    )
            return None

        tables = await asyncio.gather(*map(take_part, tokens))
    assert [[side.score for side in table.sides] for table in tables] == [[-15, -15, -15]] * 3
    assert list(tables[0].ending.winner_seats) == [0, 1, 2]


async def test_reflection_lists_and_describes_the_public_services(server):
    async with grpc.aio.insecure_channel(server.grpc_address) as channel:
        questions = [{"list_services": ""}, {"file_containing_symbol": "inktable.v1.GameService"}]
        requests = [reflection_pb2.ServerReflectionRequest(**question) for question in questions]
        listed, described = [
            a async for a in reflection_pb2_grpc.ServerReflectionStub(channel).ServerReflectionInfo(requests)
        ]
    names = {service.name for service in listed.list_services_response.service}
    protos = "".join(file.read_text() for file in (ROOT / "protos/inktable/v1").glob("*.proto"))
    public = {f"inktable.v1.{name}" for name in re.findall(r"^service (\w+)", protos, re.MULTILINE)}
    reflection = {f"grpc.reflection.{version}.ServerReflection" for version in ("v1", "v1alpha")}
    assert names == public | reflection | {"grpc.health.v1.Health"}
    file = descriptor_pb2.FileDescriptorProto.FromString(described.file_descriptor_response.file_descriptor_proto[0])
    assert "Play" in [method.name for method in file.service[0].method]
