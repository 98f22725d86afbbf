"""What the server's log holds, and what it is spared."""

import asyncio
import re
from contextlib import suppress

import pytest

from inktable.bots.party import gather_party
from inktable.client import Refusal, no_limite, pictomania, table
from inktable.eventlog.router import Router
from inktable.infra.store.store import open_store
from inktable.protocol import limits
from inktable.v1.game_pb2 import PlayRequest, PlayResponse
from inktable.v1.room_pb2 import ROOM_STATUS_OPEN, StartGameRequest, StartGameResponse
from tests.support.game import refused
from tests.support.gateways import another_gateway
from tests.support.process import http_get
from tests.support.tables import no_limite_room, pictomania_room, start_drawing
from tests.support.waiting import eventually
from tests.support.wire import new_id, open_socket, post

UPGRADE = b"upgrade: websocket\r\nconnection: upgrade\r\nsec-websocket-version: 13\r\nsec-websocket-key: %b==\r\n"


async def send(server, data, *, hang_up=False):
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    writer.write(data)
    answer = b"" if hang_up else await reader.read()
    writer.transport.abort()
    return answer


async def test_broken_http_and_clients_that_hang_up_leave_no_error_and_no_token(server):
    call = b"POST /inktable.v1.PlayerService/CreateGuest HTTP/1.1\r\nhost: x\r\ncontent-type: application/json\r\n"
    for broken in (
        b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n",
        call + b"authorization: Bearer a-players-token" + b"x" * 9_000 + b"\r\n\r\n",
        call + b"connection: close\r\ncontent-encoding: gzip\r\ncontent-length: 4\r\n\r\nnope",
    ):
        assert b" 400 " in await send(server, broken)
    for _ in range(20):
        await send(server, b"GET /live HTTP/1.1\r\nhost: x\r\n" + UPGRADE % (b"A" * 22) + b"\r\n", hang_up=True)

    assert (await http_get(f"{server.url}/readyz"))[0] == 200
    assert [line for line in server.log_lines() if line["level"] == "error"] == []
    assert "a-players-token" not in server.log.read_text()


def calls(server, **wanted):
    return [line for line in server.log_lines() if line["event"] == "call" and wanted.items() <= line.items()]


async def test_a_game_has_one_line_for_its_start_and_one_for_its_end_however_often_they_are_asked_for(server, party_of):
    party = await party_of(3, pictomania_room())
    host, live = party.clients[0], party.lives[0]
    start = StartGameRequest(request_id=new_id(), room_id=live.room.id)
    (game_id,) = {(await host.call(start, StartGameResponse)).room.game_id for _ in range(2)}
    await live.wait_for(lambda: live.view.game_id == game_id)
    abandon = PlayRequest(request_id=new_id(), game_id=game_id, move=table.abandon())
    for _ in range(2):
        await host.call(abandon, PlayResponse)
    await live.wait_for(lambda: live.room.status == ROOM_STATUS_OPEN)
    async with open_store(server.store_settings) as store:
        await (await Router.open(store.bus, "game")).apply_deadlines(game_id)

    started, ended = [line for line in server.log_lines() if line.get("game_id") == game_id]
    seats = [each.player_id for each in party.lives]
    both = {"level": "info", "service": "rules", "game": "pictomania", "room_id": live.room.id, "seats": seats}
    assert started.items() >= (both | {"event": "game started"}).items()
    assert ended.items() >= (both | {"event": "game ended", "outcome": "ABANDONED", "rounds": 0}).items()
    assert 0 <= ended["played_ms"] < 360_000


@pytest.mark.parametrize(("seat", "transport"), [(0, "connectrpc"), (1, "grpc")])
async def test_at_debug_each_service_has_a_line_for_each_call(server, party_of, seat, transport):
    party = await party_of(3, pictomania_room())
    client, live, request_id = party.clients[seat], party.lives[seat], new_id()
    await live.say("Hello")
    await start_drawing(party)
    with refused("NOT_HOST" if seat else "GAME_IN_PROGRESS"):
        await client.call(StartGameRequest(request_id=request_id, room_id=live.room.id), StartGameResponse)
    with refused("OWN_PILE"):
        await live.play(pictomania.guess(seat, 1))

    lines = calls(server, request_id=request_id, caller=live.player_id)
    assert {(line["service"], line["transport"], line["method"]) for line in lines} == {
        ("gateway", transport, "StartGame"),
        ("lobby", "grpc", "StartGame"),
        ("lobby", "nats", "room.start"),
    }
    assert all(line["level"] == "debug" and line["duration_ms"] > 0 and "trace_id" not in line for line in lines)
    on_channel = calls(server, caller=live.player_id, transport="inktable.live")
    assert [(line["method"], line["outcome"]) for line in on_channel] == [
        ("Follow", "OK"),
        ("SendChat", "OK"),
        ("Play", "OK"),
        ("Play", "OWN_PILE"),
    ]
    (decided,) = calls(server, request_id=on_channel[-1]["request_id"], service="rules")
    assert (decided["method"], decided["outcome"]) == ("game.move", "OWN_PILE")


async def test_a_call_with_a_bad_token_or_request_id_has_a_bounded_line(server, guest):
    client, mark = await guest(), new_id()
    room = await client.create_room("pictomania")
    before = len(calls(server, outcome="UNAUTHENTICATED", method="CreateRoom"))
    await post(server.url, "RoomService/CreateRoom", {}, "no-such-token")
    assert len(calls(server, outcome="UNAUTHENTICATED", method="CreateRoom")) == before + 1

    request_id = f"{mark}\n\x1b[2J é" + "x" * 50_000
    await post(server.url, "RoomService/StartGame", {"requestId": request_id, "roomId": room.id}, client.token)
    async with open_socket(server.url, client.token, room.id) as socket:
        await socket.first("welcome")
        await socket.ask("play", requestId=request_id)
    logged = f"{mark}??[2J??".ljust(limits.REQUEST_ID_CHARS, "x")
    assert {line["method"] for line in calls(server, request_id=logged, outcome="INVALID_FIELD")} == {
        "StartGame",
        "Play",
    }


async def test_the_debug_log_has_no_words_names_chat_codes_or_tokens(server, party_of, guest):
    party = await party_of(4, no_limite_room())
    watcher = await guest("Zenobia Quill")
    await watcher.join_room(party.lives[0].room.code, spectator=True)
    await party.lives[0].say("Marmalade skies")
    game_id = await start_drawing(party)
    for live in party.lives:
        with suppress(Refusal):  # Not every seat may guess.
            await live.play(no_limite.guess("Tangerine trees"))
    other = await party_of(3, pictomania_room())
    await start_drawing(other)
    await party.lives[0].play(table.abandon())
    await eventually(lambda: [line for line in server.log_lines() if line.get("game_id") == game_id][1:])

    # A card's words are matched as whole values, since a short one may well be part of the log's own wording.
    words = set(re.findall(r': "([^"]+)"', str(other.lives[0].view.public.pictomania)))
    assert len(words) > 10
    assert not words & {value for line in server.log_lines() for value in line.values() if isinstance(value, str)}
    text = server.log.read_text()
    for secret in ("Zenobia", "Player 1", "Marmalade", "Tangerine", party.lives[0].room.code, watcher.token):
        assert secret not in text


async def test_at_info_calls_have_no_lines(server, held, tmp_path):
    gateway = await held(another_gateway(server, tmp_path))
    await start_drawing(await held(gather_party(gateway.urls(3), pictomania_room())))
    assert calls(gateway) == []
