"""The Python SDK's `tournament(id).wait_for` is woken by the live channel, and polls where it has none."""

import asyncio

import pytest

from inktable.client import Client
from inktable.protocol import limits
from inktable.v1.tournament_pb2 import GetTournamentRequest
from tests.support.game import refused
from tests.support.organizing import organize
from tests.support.tables import pictomania_room

NEVER_S = 3600


async def waiting_for_entrants(calls, count, **options):
    """Starts a wait, and returns its task once it has found too few entrants."""
    has_looked = asyncio.Event()

    def condition(now):
        has_looked.set()
        return len(now.entrants) == count

    waiting = asyncio.create_task(calls.wait_for(condition, **options))
    await has_looked.wait()
    return waiting


@pytest.mark.parametrize("over", ["url", "grpc_url"])
async def test_changes_are_pushed_to_a_wait_and_its_channel_ends_with_it(server, held, over):
    desk = (await organize(held, server.url, "ABC", pictomania_room())).desk
    polls = []

    class Counting(Client):
        async def call(self, request, response_type):
            polls.append(isinstance(request, GetTournamentRequest))
            return await super().call(request, response_type)

    calls = (await held(Counting(getattr(server, over), desk.client.token))).tournament(desk.id)
    waits = limits.SOCKETS_PER_PLAYER + 2
    for count in range(4, 4 + waits):
        waiting = await waiting_for_entrants(calls, count, every_s=NEVER_S)
        await desk.add_entrants(f"name\nPlayer {count}".encode())
        assert await waiting == await desk.get()
    assert polls == [True] * waits


async def test_a_key_has_no_channel_and_polls(server, held, key):
    desk = (await organize(held, server.url, "ABC", pictomania_room())).desk
    waiting = await waiting_for_entrants(key.tournament(desk.id), 4)
    await desk.add_entrants(b"Dora")
    assert (await waiting).entrants[-1].name == "Dora"


async def test_a_player_with_no_connection_to_spare_polls(server, held):
    desk = (await organize(held, server.url, "ABC", pictomania_room())).desk
    for _ in range(limits.SOCKETS_PER_PLAYER):
        await held(desk.client.live_tournament(desk.id))
    waiting = await waiting_for_entrants(desk, 4)
    await desk.add_entrants(b"Dora")
    assert (await waiting).entrants[-1].name == "Dora"


async def test_many_waits_at_once_leave_a_player_connections_for_rooms(server, held):
    desk = (await organize(held, server.url, "ABC", pictomania_room())).desk
    waits = [await waiting_for_entrants(desk, 4) for _ in range(limits.SOCKETS_PER_PLAYER)]
    impatient = await held(Client(server.url, desk.client.token, patience_s=1))
    for _ in range(limits.SOCKETS_PER_PLAYER // 2):
        await held(impatient.live_tournament(desk.id))
    await desk.add_entrants(b"Dora")
    assert {each.entrants[-1].name for each in await asyncio.gather(*waits)} == {"Dora"}


async def test_a_wait_ends_with_its_link(server, held):
    event = await organize(held, server.url, "ABC", pictomania_room())
    waiting = await waiting_for_entrants(event.entrants["A"], 4)
    await event.desk.manage(reissue_link_player_id=(await event.desk.get()).entrants[0].player_id)
    with refused("TOKEN_REVOKED"):
        await waiting
