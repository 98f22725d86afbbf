"""A tournament's changes are pushed over the live channel, to those who may read it."""

import asyncio

import aiohttp
import pytest

from inktable.client import Client
from inktable.v1.live_pb2 import FollowRequest, Hello
from inktable.v1.player_pb2 import CreateViewTokenRequest, CreateViewTokenResponse
from inktable.v1.tournament_pb2 import AddUsersRequest, GetTournamentRequest, GetTournamentResponse
from inktable.v1.tournament_state_pb2 import ATTENDANCE_CHECKED_IN
from tests.support.game import refused
from tests.support.gateways import another_gateway
from tests.support.organizing import organize
from tests.support.platform import call, mint
from tests.support.tables import pictomania_room


def follow(calls):
    return calls.client.live_tournament(calls.id)


async def view_token(desk, **fields):
    request = CreateViewTokenRequest(view={"tournament_id": desk.id}, **fields)
    return (await desk.client.call(request, CreateViewTokenResponse)).token


@pytest.mark.parametrize("over", ["url", "grpc_url"])
async def test_entrants_are_called_and_seated_and_everyone_keeps_the_same_tournament(server, held, guest, over):
    event = await organize(held, getattr(server, over), "ABCDEF", pictomania_room(), table_size=3)
    desk, public = await held(follow(event.desk)), await held((await guest()).live_tournament(event.desk.id))
    pages = [await held(follow(entrant)) for entrant in event.entrants.values()]
    assert [page.my_table.entrant.name for page in pages] == list("ABCDEF")
    assert not public.my_table.HasField("entrant")

    await event.desk.manage(start_round=1)
    for page in pages:
        await page.wait_for(lambda page=page: page.my_table.called and page.wait_left_ms)
        assert not (await page.attend()).called
    for page, entrant in zip(pages, event.entrants.values(), strict=True):
        await page.wait_for(lambda page=page: page.my_table.room_id)
        assert page.my_table == await entrant.my_table()
    now = await event.desk.wait_for(lambda now: all(table.games[0].room_code for table in now.rounds[0].tables))
    for page in (desk, public, *pages):
        await page.wait_for(lambda page=page: page.tournament == now and not page.wait_left_ms)


async def test_a_private_tournament_is_pushed_only_to_its_people_and_its_viewers(server, held, guest, holding, key):
    room = pictomania_room()
    room.private = True
    event, other = [await organize(held, server.url, "ABC", room) for _ in range(2)]
    version = (await held(follow(event.entrants["A"]))).tournament.version
    screen = await held((await holding(await view_token(event.desk))).live_tournament(event.desk.id))
    assert screen.tournament.version == version
    with refused("NOT_PERMITTED"):
        await screen.attend()

    own_room = await (await guest()).create_room(pictomania_room())
    for client, reason in [
        (await guest(), "PRIVATE"),
        (other.desk.client, "PRIVATE"),
        (await holding(await view_token(other.desk)), "NOT_PERMITTED"),
        (await holding((await mint(key, "Ana", room_id=own_room.id)).token), "NOT_PERMITTED"),
    ]:
        with refused(reason):
            await held(client.live_tournament(event.desk.id))
        with refused(reason):
            await client.call(
                GetTournamentRequest(tournament_id=event.desk.id, known_version=version), GetTournamentResponse
            )
    with refused("TOURNAMENT_NOT_FOUND"):
        await held(event.desk.client.live_tournament("a" * 16))


async def test_a_channel_ends_with_its_link(server, held, holding):
    event = await organize(held, server.url, "ABC", pictomania_room())
    page = await held(follow(event.entrants["A"]))
    await event.desk.manage(reissue_link_player_id=page.player_id)
    with refused("TOKEN_REVOKED"):
        await page.wait_for(lambda: False)

    viewer = await holding(await view_token(event.desk, lifetime_seconds=1))
    with refused("TOKEN_EXPIRED"):
        await (await held(viewer.live_tournament(event.desk.id))).wait_for(lambda: False)


async def test_an_erased_name_goes_from_open_pages(server, held, key):
    event = await organize(held, server.url, "ABC", pictomania_room())
    desk = await held(follow(event.desk))
    await call(key, "ErasePlayer", player_id=desk.tournament.entrants[1].player_id)
    await desk.wait_for(lambda: [each.name for each in desk.tournament.entrants] == ["A", "", "C"])


async def test_a_page_catches_up_after_its_gateway_was_killed(server, held, tmp_path):
    event = await organize(held, server.url, "ABC", pictomania_room())
    gateway = await held(another_gateway(server, tmp_path))
    client = await held(Client(gateway.url, event.entrants["A"].client.token))
    page = await held(client.live_tournament(event.desk.id))

    await gateway.kill()
    called = await event.desk.manage(start_round=1)
    await gateway.start()
    await page.wait_for(lambda: page.tournament == called and page.my_table.called)
    await page.attend()
    await page.wait_for(lambda: page.tournament.entrants[0].attendance == ATTENDANCE_CHECKED_IN)


async def test_a_client_that_has_the_tournament_is_not_sent_it_again(server, held):
    desk = (await organize(held, server.url, "ABC", pictomania_room())).desk
    session = await held(aiohttp.ClientSession())

    async def opening(**fields):
        socket, got = await held(session.ws_connect(f"{server.url}/live")), {}
        await socket.send_json({"hello": {"token": desk.client.token, "tournamentId": desk.id, **fields}})
        while "callWait" not in got:
            got |= await socket.receive_json()
        return got

    first = (await opening())["tournament"]
    assert [each["name"] for each in first["tournament"]["entrants"]] == ["A", "B", "C"]
    assert "tournament" not in await opening(tournamentTag=first["tag"])
    await desk.add_entrants(b"Dora")
    later = (await opening(tournamentTag=first["tag"]))["tournament"]
    assert (len(later["tournament"]["entrants"]), later["kept"]) == (4, [])


async def test_a_tournaments_channel_takes_no_moves(server, held):
    desk = (await organize(held, server.url, "ABC", pictomania_room())).desk
    channel = await held(desk.client.transport.open_channel())
    await channel.send(FollowRequest(hello=Hello(token=desk.client.token, tournament_id=desk.id)))
    await channel.send(FollowRequest(play={"request_id": "move"}))
    while not (message := await channel.receive()).HasField("answer"):
        pass
    assert (message.answer.request_id, message.answer.error.reason) == ("move", "INVALID_FIELD")


async def test_polls_share_reads_and_still_see_every_change_before_them(server, held):
    event = await organize(held, server.url, "ABC", pictomania_room())
    ana, version = event.entrants["A"], (await event.desk.get()).version

    def reads():
        return sum(line.get("method", "").endswith("ReadSnapshot") for line in server.log_lines())

    async def poll():
        request = GetTournamentRequest(tournament_id=ana.id, known_version=version)
        return (await ana.client.call(request, GetTournamentResponse)).HasField("tournament")

    before = reads()
    assert await asyncio.gather(*(poll() for _ in range(100))) == [False] * 100
    assert 0 < reads() - before < 50
    await event.desk.manage(start_round=1)
    assert (await ana.my_table()).called
    assert await poll()


async def test_a_user_follows_a_private_tournament_only_while_on_its_roster(server, held, holding, key):
    room = pictomania_room()
    room.private = True
    desk, ana = (await organize(held, server.url, "BCD", room)).desk, await mint(key, "Ana")
    await key.tournament(desk.id).add_users(AddUsersRequest.User(player_id=ana.player.id))
    page = await held((await holding(ana.token)).live_tournament(desk.id))
    assert page.my_table.entrant.name == "Ana"

    await desk.manage(remove_player_id=ana.player.id)
    with refused("PRIVATE"):
        await page.wait_for(lambda: False)
