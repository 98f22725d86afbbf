"""Guests, guests' tournaments and CORS, on gateways that stand in front of the shared server."""

import aiohttp
import pytest

from inktable.client import Client
from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.settings import load_settings
from inktable.v1.player_pb2 import RefreshTokenRequest, RefreshTokenResponse
from inktable.v1.server_pb2 import GetServerInfoRequest, GetServerInfoResponse
from inktable.v1.tournament_state_pb2 import TournamentSettings
from tests.support.game import refused
from tests.support.gateways import another_gateway
from tests.support.platform import mint
from tests.support.tables import pictomania_room
from tests.support.wire import open_socket

CUP = TournamentSettings(title="Cup", room=pictomania_room())
SITE = "https://play.example"


@pytest.fixture(scope="module")
async def closed(server, tmp_path_factory):
    async with another_gateway(server, tmp_path_factory.mktemp("closed"), guests="off", cors_origins=SITE) as gateway:
        yield gateway


async def test_with_guests_off_only_minted_players_and_tournaments_tokens_work(closed, guest, platform, held):
    visitor, organizer = await guest(), await guest()
    room, event = await visitor.create_room("pictomania"), await organizer.create_tournament(CUP)
    await event.add_entrants(b"Ana\nBia\nCaio\n")
    refreshed = (await visitor.call(RefreshTokenRequest(), RefreshTokenResponse)).token

    with refused("GUESTS_NOT_ALLOWED"):
        await guest(url=closed.grpc_url)
    for token in (visitor.token, refreshed):
        with refused("GUESTS_NOT_ALLOWED"):
            await (await held(Client(closed.url, token))).my_rooms()
    async with open_socket(closed.url, visitor.token, room.id) as socket:
        assert (await socket.first("closing"))["reason"] == "GUESTS_NOT_ALLOWED"

    user = await held(Client(closed.url, (await mint(await platform(url=closed.url), "Ana")).token))
    assert len((await user.join_room(room.code)).members) == 2
    link = (await (await held(Client(closed.url, organizer.token))).tournament(event.id).links())[0]
    entrant = await held(Client(closed.url, link.token))
    assert (await entrant.tournament(event.id).my_table()).entrant.name == "Ana"
    with refused("GUESTS_NOT_ALLOWED"):
        await entrant.create_tournament(CUP)
    info = await user.call(GetServerInfoRequest(), GetServerInfoResponse)
    assert (info.guests_off, info.guest_tournaments_off) == (True, True)


async def test_with_guests_tournaments_off_a_guest_still_plays(server, tmp_path, guest, platform, held):
    url = (await held(another_gateway(server, tmp_path, guest_tournaments="false"))).url
    visitor, key = await guest(url=url), await platform(url=url)
    await visitor.create_room("pictomania")
    with refused("GUESTS_NOT_ALLOWED"):
        await visitor.create_tournament(CUP)
    for client in (await held(Client(url, (await mint(key, "Ana")).token)), key):
        assert (await (await client.create_tournament(CUP)).get()).settings.title == "Cup"
    info = await visitor.call(GetServerInfoRequest(), GetServerInfoResponse)
    assert (info.guests_off, info.guest_tournaments_off) == (False, True)


async def test_only_a_listed_origin_is_allowed_and_it_can_read_errors_too(server, closed, held):
    session = await held(aiohttp.ClientSession())

    async def ask(method, url, origin):
        path = f"{url}/inktable.v1.RoomService/ListRooms"
        async with session.request(method, path, headers={"Origin": origin}, json={}) as reply:
            return reply.status, reply.headers.get("Access-Control-Allow-Origin")

    assert await ask("OPTIONS", closed.url, SITE) == (204, SITE)
    assert await ask("POST", closed.url, SITE) == (401, SITE)
    for url, origin in [(closed.url, f"{SITE}.example"), (closed.url, "null"), (server.url, SITE)]:
        assert [(await ask(method, url, origin))[1] for method in ("OPTIONS", "POST")] == [None, None]


def test_origins_are_read_as_people_write_them():
    written = "HTTPS://Play.example/, https://a.example:443 http://[::1]:5173,capacitor://localhost"
    origins = [SITE, "https://a.example", "http://[::1]:5173", "capacitor://localhost"]
    assert load_settings(cors_origins=written).cors_origins.split() == origins
    for wrong in ("play.example", f"{SITE}/app", "https://*.example"):
        with pytest.raises(StartupError, match="give origins such as"):
            load_settings(cors_origins=wrong)
