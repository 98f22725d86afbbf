"""A bad request gets a typed error that names the cause, by every way in."""

import base64
import time

import grpc
import jwt
import pytest
from google.rpc.error_details_pb2 import ErrorInfo
from grpc_status import rpc_status

from inktable.infra.runtime.keys import derive_key
from inktable.infra.runtime.settings import Settings
from inktable.protocol import limits
from inktable.protocol.methods import PUBLIC_UNARY
from inktable.v1 import room_pb2
from inktable.v1.live_pb2 import FollowRequest, FollowResponse
from inktable.v1.player_pb2 import CreateGuestRequest, ExchangeIdTokenRequest
from inktable.v1.server_pb2 import GetServerInfoRequest
from tests.support.game import refused
from tests.support.process import SIGNING_KEY
from tests.support.tables import pictomania_room
from tests.support.waiting import eventually
from tests.support.wire import open_socket, post, reason_of

CREATE_ROOM = "RoomService/CreateRoom"


def room_with(**settings):
    return {"requestId": "1", "settings": {"game": {"pictomania": {}}} | settings}


@pytest.mark.parametrize(
    ("method", "body", "status", "reason", "named"),
    [
        (CREATE_ROOM, b"{not json", 400, "MALFORMED", "CreateRoomRequest"),
        (CREATE_ROOM, b"[1]", 400, "MALFORMED", "object"),
        (CREATE_ROOM, b"\xff\xfe\xfd", 400, "MALFORMED", "JSON"),
        (CREATE_ROOM, b"[" * 100_000, 400, "MALFORMED", "JSON"),
        (CREATE_ROOM, b'{"requestId": "\\ud800"}', 400, "MALFORMED", "requestId"),
        (CREATE_ROOM, b'{"\\ud800": 1}', 400, "MALFORMED", "JSON"),
        (CREATE_ROOM, b'{"settings": "\\ud800"}', 400, "MALFORMED", "JSON"),
        (CREATE_ROOM, b" " * (limits.REQUEST_BYTES + 1), 429, "TOO_LARGE", "262144"),
        (CREATE_ROOM, {"settings": {"game": {"pictomania": {}}}}, 400, "INVALID_FIELD", "request_id"),
        (CREATE_ROOM, {"requestId": "1"}, 400, "INVALID_FIELD", "settings.game"),
        (CREATE_ROOM, room_with(game={"pictomania": {"drawTime": 5}}), 400, "MALFORMED", "drawTime"),
        (CREATE_ROOM, room_with(game={"pictomania": {"drawMs": -5}}), 400, "MALFORMED", "drawMs"),
        (CREATE_ROOM, room_with(game={"pictomania": {"drawMs": 0}}), 400, "INVALID_FIELD", "draw_ms"),
        (CREATE_ROOM, room_with(game={"noLimite": {"teams": 5}}), 400, "INVALID_FIELD", "teams"),
        (CREATE_ROOM, room_with(table={"awayAfterMs": 1}), 400, "INVALID_FIELD", "away_after_ms"),
        (CREATE_ROOM, room_with(deck="../pictomania-en"), 404, "DECK_NOT_FOUND", "pictomania-en"),
        (CREATE_ROOM, room_with(deck="no-limite-en"), 400, "DECK_UNSUITABLE", "no-limite"),
        ("PlayerService/CreateGuest", {"name": " \u200b "}, 400, "INVALID_FIELD", "name"),
        ("PlayerService/CreateGuest", {"name": "x" * 33}, 400, "INVALID_FIELD", "32"),
        ("PlayerService/CreateGuest", {"name": "two\nlines"}, 400, "INVALID_FIELD", "one line"),
        ("RoomService/JoinRoom", {"requestId": "1", "code": ">"}, 404, "ROOM_NOT_FOUND", "code"),
        ("RoomService/GetRoom", {"roomId": "* >\r\n"}, 404, "ROOM_NOT_FOUND", "room"),
        ("GameService/GetGame", {"gameId": "a" * 16}, 404, "GAME_NOT_FOUND", "game"),
        ("GameService/Play", {"requestId": "1", "gameId": "*"}, 404, "GAME_NOT_FOUND", "game"),
        ("ScoreService/ListHistory", {"pageToken": "²"}, 400, "INVALID_FIELD", "page_token"),
        ("RoomService/Explode", {}, 501, "UNKNOWN_METHOD", "no such"),
    ],
    ids=lambda value: str(value)[:30],
)
async def test_over_connect(server, guest, method, body, status, reason, named):
    client = await guest()
    got, error = await post(server.url, method, body, client.token)
    info = ErrorInfo.FromString(base64.b64decode(error["details"][0]["value"] + "=="))
    assert (got, info.reason, info.domain, reason_of(error)) == (status, reason, "inktable", reason)
    assert named in error["message"]
    assert await client.my_rooms() == []


async def test_curls_default_content_type_is_refused_by_name(server):
    status, error = await post(
        server.url, "PlayerService/CreateGuest", {}, content_type="application/x-www-form-urlencoded"
    )
    assert (status, reason_of(error)) == (415, "MALFORMED")
    assert "application/json" in error["message"]


async def test_every_call_but_three_needs_a_token_of_this_server(server):
    claims = {"sub": "a" * 16, "exp": time.time() + 600}
    key = derive_key(Settings(signing_key=SIGNING_KEY), "tokens")
    tokens = {
        "": "UNAUTHENTICATED",
        "nonsense": "UNAUTHENTICATED",
        jwt.encode(claims, "another server's key, long enough too"): "UNAUTHENTICATED",
        jwt.encode(claims, None, "none"): "UNAUTHENTICATED",
        jwt.encode(claims | {"exp": 1}, key): "TOKEN_EXPIRED",
    }
    for method in PUBLIC_UNARY:
        for token, reason in (
            tokens.items()
            if method.request_type not in (CreateGuestRequest, ExchangeIdTokenRequest, GetServerInfoRequest)
            else ()
        ):
            status, error = await post(server.url, method.path.removeprefix("/inktable.v1."), {}, token)
            assert (status, reason_of(error)) == (401, reason)


async def test_no_empty_request_makes_the_server_fail(server, guest):
    token = (await guest()).token
    for method in PUBLIC_UNARY:
        status, answer = await post(server.url, method.path.removeprefix("/inktable.v1."), {}, token)
        assert status in (200, 400, 403, 404), (method.name, answer)


@pytest.mark.parametrize(
    ("data", "code", "reason"),
    [
        (b"\xff\xff\xff", grpc.StatusCode.INVALID_ARGUMENT, "MALFORMED"),
        (b"\n\x02\xff\xfe", grpc.StatusCode.INVALID_ARGUMENT, "MALFORMED"),
        (CreateGuestRequest(name="x" * 1_000_000).SerializeToString(), grpc.StatusCode.RESOURCE_EXHAUSTED, "TOO_LARGE"),
        (b"", grpc.StatusCode.INVALID_ARGUMENT, "INVALID_FIELD"),
    ],
    ids=["garbage", "not-utf-8", "oversized", "empty"],
)
async def test_over_grpc(server, data, code, reason):
    async with grpc.aio.insecure_channel(server.grpc_address) as channel:
        call = channel.unary_unary("/inktable.v1.PlayerService/CreateGuest")(data)
        with pytest.raises(grpc.aio.AioRpcError) as caught:
            await call
        status, info = await rpc_status.aio.from_call(call), ErrorInfo()
    assert status.details[0].Unpack(info)
    assert (caught.value.code(), info.reason) == (code, reason)


async def test_the_websocket_answers_what_it_cannot_read_and_stays_open(server, guest, held):
    client = await guest()
    room = await client.create_room(pictomania_room())
    socket = await held(open_socket(server.url, client.token, room.id))
    for frame in ("{", '{"plya": {}}', "{}", '{"hello": {}}', " " * (limits.REQUEST_BYTES + 1)):
        await socket.raw.send_str(frame)
    await socket.raw.send_bytes(b"\xff\xff")
    assert "chat" in await socket.ask("chat", roomId=room.id, text="still here")
    reasons = [answer["error"]["reason"] for answer in socket.all("answer")[:-1]]
    assert reasons == ["MALFORMED", "MALFORMED", "INVALID_FIELD", "INVALID_FIELD", "TOO_LARGE", "MALFORMED"]


async def test_the_websocket_says_why_it_will_not_open(server, guest):
    member, stranger = await guest(), await guest()
    room = await member.create_room(pictomania_room())
    for first, reason in [
        ({"chat": {}}, "UNAUTHENTICATED"),
        ({"hello": {"token": "x", "roomId": room.id}}, "UNAUTHENTICATED"),
        ({"hello": {"token": member.token, "roomId": ">"}}, "ROOM_NOT_FOUND"),
        ({"hello": {"token": stranger.token, "roomId": room.id}}, "NOT_IN_ROOM"),
        (None, "TOO_SLOW"),
    ]:
        async with open_socket(server.url) as socket:
            if first is not None:
                await socket.raw.send_json(first)
            await eventually(lambda socket=socket: socket.raw.closed)
            assert [message["closing"]["reason"] for message in socket.messages] == [reason]


async def test_the_grpc_stream_ends_with_the_same_refusal(server):
    async with grpc.aio.insecure_channel(server.grpc_address) as channel:
        call = channel.stream_stream("/inktable.v1.LiveService/Follow")([FollowRequest(hello={}).SerializeToString()])
        assert FollowResponse.FromString(await call.read()).closing.reason == "UNAUTHENTICATED"
        assert await call.code() == grpc.StatusCode.UNAUTHENTICATED


async def test_settings_out_of_range_leave_the_room_as_it_was(guest):
    host = await guest()
    room = await host.create_room(pictomania_room())
    with refused("INVALID_FIELD") as caught:
        request = room_pb2.UpdateSettingsRequest(room_id=room.id, settings=pictomania_room(study_ms=10**7))
        await host.call(request, room_pb2.UpdateSettingsResponse)
    assert caught.value.metadata == {"field": "study_ms", "min": "50", "max": "900000"}
    assert await host.my_rooms() == [room]
