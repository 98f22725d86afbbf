"""The limits on an address, for callers behind a proxy on loopback."""

import asyncio
import base64
import itertools
from functools import partial

import aiohttp
import pytest

from inktable.bots.entrants import find_table
from inktable.protocol import grpc_client, limits
from inktable.v1.player_pb2 import CreateGuestRequest
from inktable.v1.tournament_state_pb2 import TournamentSettings
from tests.support.game import refused
from tests.support.gateways import another_gateway
from tests.support.organizing import organize
from tests.support.platform import mint
from tests.support.process import Process
from tests.support.tables import pictomania_room
from tests.support.waiting import eventually
from tests.support.wire import new_id

ROOM = {"settings": {"game": {"pictomania": {}}}}
CUP = {"settings": {"title": "Cup", "room": ROOM["settings"]}}
pytestmark = pytest.mark.xdist_group("addresses")
_numbers = itertools.count(1)


class Address:
    def __init__(self, url, session):
        self.url, self.session = url, session

    async def call(self, method, token="", **body):
        """The answer, or the refusal's reason and metadata."""
        headers = {"authorization": f"Bearer {token}"}
        async with self.session.post(f"{self.url}/inktable.v1.{method}", json=body, headers=headers) as reply:
            answer = await reply.json()
        if reply.status == 200:
            return answer
        info = answer["details"][0]["debug"]
        if info["reason"] == "RATE_LIMITED":
            assert reply.status == 429
            assert 0 < int(info["metadata"]["retry_after_ms"]) <= int(reply.headers["Retry-After"]) * 1000
        return {"refused": info.get("metadata", {}).get("limit", info["reason"])}

    async def guest(self):
        return (await self.call("PlayerService/CreateGuest", name="Pupil"))["token"]

    async def follow(self, token, room_id):
        """The open socket, and the limit that it met if any."""
        socket = await self.session.ws_connect(f"{self.url}/live")
        await socket.send_json({"hello": {"token": token, "roomId": room_id}})
        while "heartbeat" in (first := await socket.receive_json()):
            pass
        closing = first.get("closing", {})
        return socket, closing.get("metadata", {}).get("limit", closing.get("reason"))


@pytest.fixture(scope="module")
async def proxied(tmp_path_factory):
    async with Process(tmp_path_factory.mktemp("proxied"), "serve", trusted_proxies="127.0.0.1") as process:
        yield process


@pytest.fixture(scope="module")
async def strict(server, tmp_path_factory):
    names = ("guests", "rooms", "tournaments", "uploads", "wrong_codes", "costly_calls", "sockets", "reports")
    settings = {f"{name}_per_address": 2 for name in names} | {"tournament_sockets_per_address": 3}
    folder = tmp_path_factory.mktemp("strict")
    async with another_gateway(server, folder, trusted_proxies="127.0.0.1", **settings) as gateway:
        yield gateway


@pytest.fixture
def behind(held):
    async def address(gateway, forwarded_for=None):
        headers = {"X-Forwarded-For": forwarded_for or f"192.0.2.{next(_numbers)}"}
        session = aiohttp.ClientSession(headers=headers, connector=aiohttp.TCPConnector(limit=0))
        return Address(gateway.url, await held(session))

    return address


async def test_a_class_of_forty_signs_in_mistypes_codes_makes_rooms_and_opens_two_tabs_each(proxied, behind):
    school = await behind(proxied)

    async def pupil():
        token = await school.guest()
        for _ in range(3):
            wrong = await school.call("RoomService/JoinRoom", token, requestId=new_id(), code="AAAAAA")
            assert wrong == {"refused": "ROOM_NOT_FOUND"}
        room = (await school.call("RoomService/CreateRoom", token, requestId=new_id(), **ROOM))["room"]
        assert "room" in await school.call("RoomService/JoinRoom", token, requestId=new_id(), code=room["code"])
        return [await school.follow(token, room["id"]) for _ in range(2)]

    tabs = await asyncio.gather(*(pupil() for _ in range(40)))
    assert [limit for own in tabs for _, limit in own] == [None] * 80


async def test_six_hundred_entrants_in_one_hall_all_reach_their_tables(proxied, behind, guest):
    hall, organizer = await behind(proxied), await guest(url=proxied.url)
    event = await organizer.create_tournament(TournamentSettings(title="Cup", room=pictomania_room(), table_size=6))
    await event.add_entrants("\n".join(f"Entrant {number}" for number in range(600)).encode())
    tokens, few_at_once = {link.player_id: link.token for link in await event.links()}, asyncio.Semaphore(30)
    await event.manage(start_round=1)

    async def as_a_client_would(attempt):
        """Gives the limit that it met, if any."""
        async with few_at_once:
            while (met := await attempt()) == "UNAVAILABLE":
                pass
            return met

    async def attend(token):
        answer = await hall.call("TournamentService/Attend", token, tournamentId=event.id, requestId=new_id())
        return answer.get("refused")

    async def follow(token, room_id):
        return (await hall.follow(token, room_id))[1]

    def all_tables_are_open(now):
        return all(table.games and table.games[0].room_code for table in now.rounds[0].tables)

    met = await asyncio.gather(*(as_a_client_would(partial(attend, token)) for token in tokens.values()))
    assert met == [None] * 600
    # On a slow machine a table gives up on its players, and `GetMyTable` no longer names it. Its room stays.
    games = [table.games[0] for table in (await event.wait_for(all_tables_are_open, every_s=0.5)).rounds[0].tables]
    seats = [(tokens[lineup.player_ids[0]], game.room_id) for game in games for lineup in game.lineups]
    assert await asyncio.gather(*(as_a_client_would(partial(follow, *seat)) for seat in seats)) == [None] * 600


@pytest.mark.parametrize(
    ("method", "body", "limit"),
    [
        ("RoomService/CreateRoom", ROOM, "rooms"),
        ("MatchService/JoinQueue", {"game": "none"}, "rooms"),
        ("TournamentService/CreateTournament", CUP, "tournaments"),
        ("RoomService/ImportDeck", {"data": base64.b64encode(b"cat").decode()}, "uploads"),
        ("RoomService/JoinRoom", {"code": "AAAAAA"}, "wrong_codes"),
        ("GameService/ExportGame", None, "costly_calls"),
        ("ReplayService/ListFrames", None, "costly_calls"),
        ("ReplayService/PlayBack", None, "costly_calls"),
    ],
)
async def test_a_limit_holds_for_an_addresss_guests_alone(strict, behind, platform, method, body, limit):
    async def limited(address, token):
        answer = await address.call(method, token, **({} if body is None else body | {"requestId": new_id()}))
        return answer.get("refused") == f"{limit}_per_address"

    here, there, key = await behind(strict), await behind(strict), await platform()
    first, second = await here.guest(), await here.guest()
    assert [await limited(here, token) for token in (first, second, first, second)] == [False, False, True, True]
    assert not await limited(there, first)
    assert not await limited(here, (await mint(key, "Ana")).token)
    assert not await limited(here, key.token)


async def test_an_addresss_guests_share_a_rate_of_reports(strict, behind, platform):
    here, there, key = await behind(strict), await behind(strict), await platform()
    first, second, troll = await here.guest(), await here.guest(), await mint(key, "Troll")

    async def met(address, token):
        content = {"name": {"playerId": troll.player.id}}
        return (await address.call("ReportService/CreateReport", token, content=content)).get("refused")

    assert [await met(here, token) for token in (first, second, first)] == [None, None, "reports_per_address"]
    assert (await met(there, first), await met(here, (await mint(key, "Ana")).token)) == (None, None)


async def test_right_codes_are_free_until_the_wrong_ones_are_spent(strict, behind, guest):
    here, code = await behind(strict), (await (await guest()).create_room("pictomania")).code
    token, tries = await here.guest(), [code] * 3 + ["AAAAAA"] * 2 + [code]
    answers = [await here.call("RoomService/JoinRoom", token, requestId=new_id(), code=each) for each in tries]
    assert [each.get("refused") for each in answers] == [
        *[None] * 3,
        *["ROOM_NOT_FOUND"] * 2,
        "wrong_codes_per_address",
    ]


async def test_guests_count_by_ipv6_network_over_http_and_grpc_and_loopback_is_exempt(strict, behind, guest, held):
    channel = await held(grpc_client.open_channel(strict.grpc_address))

    async def by_grpc(address):
        return await grpc_client.call(channel, "It", CreateGuestRequest(name="Ana"), [("x-forwarded-for", address)], 30)

    await (await behind(strict, "2001:db8::1")).guest()
    await by_grpc("2001:db8::2")
    with refused("RATE_LIMITED"):
        await by_grpc("127.0.0.1, 2001:db8::3")
    await by_grpc("2001:db8:0:1::3")
    for url in strict.urls(6):
        await guest(url=url)


async def test_sockets_are_limited_by_address_and_by_player_until_closed(strict, behind, guest, platform, held):
    here, visitor = await behind(strict), await guest()
    room, minted = await visitor.create_room("pictomania"), await mint(await platform(), "Ana")
    sockets = [await here.follow(visitor.token, room.id) for _ in range(3)]
    assert [limit for _, limit in sockets] == [None, None, "sockets_per_address"]

    event = await organize(held, strict.url, "ABC", pictomania_room())
    await event.desk.manage(start_round=1)
    table, *_ = await asyncio.gather(*map(find_table, event.entrants.values()))
    await here.call("RoomService/JoinRoom", minted.token, requestId=new_id(), code=room.code)
    for token, room_id, most, limit in [
        (event.entrants["A"].client.token, table.room_id, 3, "tournament_sockets_per_address"),
        (minted.token, room.id, limits.SOCKETS_PER_PLAYER, "sockets_per_player"),
    ]:
        sockets += (own := [await here.follow(token, room_id) for _ in range(most + 1)])
        assert [met for _, met in own] == [*[None] * most, limit]

    async def is_let_in():
        return (await here.follow(visitor.token, room.id))[1] is None

    await sockets[0][0].close()
    await eventually(is_let_in)
