"""A server that is offered more games than it has room for. Its limits are scaled down, so that two games fill it."""

import json
import sys

from inktable.bots.party import gather_party
from inktable.client import Client, pictomania
from inktable.infra.runtime.ports import free_port
from inktable.v1.match_pb2 import JoinQueueRequest, JoinQueueResponse
from inktable.v1.player_pb2 import CreateGuestRequest, CreateGuestResponse
from tests.support.game import refused
from tests.support.gateways import another_gateway
from tests.support.process import run
from tests.support.tables import pictomania_room, start_drawing
from tests.support.waiting import eventually

# A game is in play for as long as it is followed, so that a slow machine changes nothing. Most ink has to wait.
SCALED_DOWN = """
import runpy
from inktable.protocol import limits
limits.BUSY_SHARE, limits.GAMES_IN_PLAY_TO_SHED = 0.0001, 2
limits.STARTING_GAME_SHARE, limits.STARTING_GAME_S = 0.00008, 600
from inktable_gateway.connections import scheduler
from inktable_gateway.live import feeds
from inktable_gateway.overload import shedding
scheduler.READING_S, feeds._KEPT_UNUSED_S, shedding._IN_PLAY_S = 0, 0, 600
runpy.run_module("inktable_cli", run_name="__main__")
"""


def small_gateway(server, folder, **settings):
    gateway = another_gateway(server, folder, fork=False, metrics_port=free_port(), **settings)
    gateway.command = [sys.executable, "-c", SCALED_DOWN]
    return gateway


def load(url, games):
    return run("load", "--server", url, "--workload", "ink", "--games", games, "--seconds", 1, "--warm-up", 0, "--json")


async def test_load_measures_the_games_that_got_in_and_reports_the_rest(server, tmp_path, held):
    gateway = await held(small_gateway(server, tmp_path))
    # This game's start counts until it draws, which leaves room for one more.
    await start_drawing(await held(gather_party(gateway.urls(3), pictomania_room())))
    result = await load(gateway.url, 5)
    found = json.loads(result.stdout)
    assert (result.returncode, found["games"], found["games_refused"]) == (1, 1, 4)
    assert found["chunks_stored"] == found["chunks_sent"] >= found["ink"]["due"] > 0
    assert found["problems"] == {}
    assert await gateway.metric('inktable_limit_refusals_total{limit="starting_games"}')


async def test_newcomers_are_refused_while_a_running_game_goes_on(server, tmp_path, held):
    gateway = await held(small_gateway(server, tmp_path))
    running, other = [await held(gather_party(each.urls(3), pictomania_room())) for each in (gateway, server)]
    for party in (running, other):
        await start_drawing(party)
    drawer, watcher = running.lives[:2]
    hasty = await held(Client(gateway.url, other.clients[0].token, patience_s=0))

    async with hasty.live(other.lives[0].room.id) as second_game:
        await second_game.wait_for(lambda: second_game.view.game_id)
        await second_game.play(pictomania.finish())
        await eventually(lambda: gateway.metric("inktable_shedding"))
        for call in (
            hasty.call(CreateGuestRequest(name="Late"), CreateGuestResponse),
            hasty.create_room("pictomania"),
            hasty.start_game(second_game.room.id),
            hasty.call(JoinQueueRequest(game="pictomania"), JoinQueueResponse),
        ):
            with refused("OVERLOADED") as caught:
                await call
            assert caught.value.metadata["limit"] == "shed_after_ms"

        for number in range(20):
            await drawer.draw(drawer.my_canvas, [(number, 1, 0)])
        await watcher.play(pictomania.guess(0, 1))
        await drawer.ink_stored()
        returned = await held(running.clients[2].live(drawer.room.id))
        for live in (watcher, returned):
            await live.wait_for(lambda live=live: len(live.ink) == 20)

    async def has_stopped_shedding():
        return not await gateway.metric("inktable_shedding")

    await eventually(has_stopped_shedding)
    await hasty.create_room("pictomania")


async def test_with_shedding_off_every_game_gets_in(server, tmp_path):
    async with small_gateway(server, tmp_path, shed_after_ms=0) as gateway:
        result = await load(gateway.url, 3)
    assert result.returncode == 0, result.stdout + result.stderr
    assert json.loads(result.stdout)["games"] == 3
