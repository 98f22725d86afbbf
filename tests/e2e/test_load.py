"""The load generator against a real server. Counts are asserted, and no times."""

import json

from inktable.client import Client
from inktable.infra.runtime.ports import free_port
from inktable.load.pictomania.generator import Generator
from inktable.load.pictomania.workloads import MOVES_A_GAME, Moving, Playing
from inktable.load.strokes import read_chunks
from inktable.v1.table_pb2 import OUTCOME_ABANDONED, OUTCOME_COMPLETED
from tests.support.gateways import another_gateway
from tests.support.keys import make_key
from tests.support.process import run
from tests.support.waiting import eventually

CHUNKS = read_chunks(None)


def load(url, *arguments):
    return run("load", "--server", url, "--seconds", 1, "--warm-up", 0, *arguments)


async def test_the_ink_workload_is_seen_by_each_table_and_stored(server):
    result = await load(server.url, "--workload", "ink", "--games", 2, "--json")
    assert result.returncode == 0, result.stdout + result.stderr
    found = json.loads(result.stdout)
    assert found["chunks_stored"] == found["chunks_sent"] >= found["ink"]["due"] >= 12
    assert (found["ink"]["missed"], found["moves"]["due"], found["problems"]) == (0, 0, {})


async def test_the_moves_counted_are_those_of_whole_games_and_their_rematches(server, held):
    generator = await held(Generator(server.url, Moving(moves_per_s=100), CHUNKS))
    await generator.open_games(1)
    await generator.connect()
    (table,), first_id = generator.tables, generator.tables[0].room.game_id
    async with generator.window() as window:
        generator.start()
        await eventually(lambda: generator.meter.moves.due > MOVES_A_GAME, limit_s=90)
        generator.stop()
        await eventually(lambda: not generator.meter.moves.awaited, limit_s=90)
    await generator.end_games()
    host = await held(Client(server.url, table.tokens[0]))
    games = [await host.view(entry.game_id) for entry in await eventually(host.history) if entry.game_id == first_id]
    assert [game.public.table.ending.outcome for game in games] == [OUTCOME_COMPLETED]
    events = await host.events(first_id)
    kinds = [event.pictomania.WhichOneof("kind") for event in events]
    assert sum(map(kinds.count, ("readied", "card_placed", "finished"))) == MOVES_A_GAME
    assert window.summary.moves.done == window.summary.moves.due > MOVES_A_GAME
    assert window.summary.problems == {}
    assert (await host.view(table.room.game_id)).public.table.ending.outcome == OUTCOME_ABANDONED
    assert await host.my_rooms() == []


async def test_moves_that_come_faster_than_the_server_takes_them_are_late_and_none_is_lost(server, held):
    generator = await held(Generator(server.url, Moving(moves_per_s=100_000), CHUNKS))
    await generator.open_games(1)
    await generator.connect()
    async with generator.window(patience_s=0) as window:
        generator.start()
        await eventually(lambda: generator.meter.moves.failed)
    await generator.end_games()
    assert window.summary.moves.late > MOVES_A_GAME
    assert window.summary.moves.lost == 0


async def test_a_move_that_one_seat_never_gets_is_lost(server, held, monkeypatch):
    monkeypatch.setattr("inktable.load.pictomania.generator._DRAIN_SILENCE_S", 0.1)
    generator = await held(Generator(server.url, Moving(moves_per_s=100), CHUNKS))
    await generator.open_games(1)
    await generator.connect()
    generator.tables[0].links[-1].close()
    async with generator.window(patience_s=0) as window:
        generator.start()
        await eventually(lambda: generator.meter.moves.due)
    await generator.end_games()
    assert window.summary.moves.lost == window.summary.moves.due > 0


async def test_the_play_workload_draws_moves_and_meets_deadlines(server, held):
    generator = await held(Generator(server.url, Playing(round_s=3), CHUNKS))
    await generator.open_games(2)
    await generator.connect()
    async with generator.window() as window:
        generator.start()
        await eventually(lambda: generator.meter.deadlines.count >= 2 and generator.meter.ink.done, limit_s=90)
    await generator.end_games()
    assert window.summary.deadlines.count >= 2
    assert window.summary.moves.done >= 10
    assert window.summary.ink.done > 0


async def test_a_limit_on_the_address_asks_for_a_key_which_lifts_it(server, tmp_path):
    async with another_gateway(server, tmp_path, exempt_networks="none", sockets_per_address=3) as gateway:
        refused = await load(gateway.url, "--games", 1)
        key = await make_key(server.settings["nats_url"], "players")
        allowed = await load(gateway.url, "--games", 1, "--workload", "moves", "--key", key)
    assert refused.returncode == 1
    assert "limit sockets_per_address. Pass --key" in refused.stderr.splitlines()[-1]
    assert allowed.returncode == 0, allowed.stdout + allowed.stderr
    assert " 0 missed" in allowed.stdout


async def test_a_server_that_is_not_there_is_said_in_one_line():
    url = f"http://127.0.0.1:{free_port()}"
    assert (await load(url)).stderr == f"inktable: no Inktable server answers at {url}\n"
