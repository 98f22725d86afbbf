"""A disk that fills, and a cluster that nears its `max_file_store`."""

import asyncio
import shutil
from functools import partial
from pathlib import Path

import pytest
import yaml

from chaos.cluster.nats import NatsCluster, until_streams_fit
from chaos.cluster.node import Node, answers
from inktable.bots.party import gather_party
from inktable.client import Client, pictomania
from inktable.eventlog.outages import OUTAGE_OVER_MS
from inktable.formats.decks.catalog import shipped_deck
from inktable.infra.nats.bus import connect_bus
from inktable.infra.nats.space import stream_sizes
from inktable.infra.nats.stream import Stream
from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.ports import free_port
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.store import open_store
from inktable.v1.chat_pb2 import ChatMessage
from inktable.v1.game_pb2 import PlayRequest, PlayResponse
from inktable.v1.ink_pb2 import InkBatch
from inktable.v1.tournament_state_pb2 import TournamentSettings
from inktable_launcher.programs import binaries
from inktable_launcher.programs.children import stop
from tests.support.disks import MB, fill, small_disk, write_past_the_quota
from tests.support.game import refused
from tests.support.keys import make_key
from tests.support.platform import alone, call, mint
from tests.support.process import Process, http_get
from tests.support.servers import chosen_binary
from tests.support.tables import assert_one_legal_sequence, logged_commits, pictomania_room, start_drawing
from tests.support.waiting import eventually

pytestmark = pytest.mark.both_nats

COMPOSE = Path(__file__).parents[2] / "deploy" / "compose.yaml"
LIMIT = 16 * MB


@pytest.fixture
async def nats_binary():
    return await binaries.find(binaries.NATS_SERVER, chosen_binary(binaries.NATS_SERVER))


async def used_bytes(bus):
    return sum(filter(None, (await stream_sizes(bus)).values()))


async def until_level(server, level):
    def last_level():
        return ["OPEN", *(line["storage_level"] for line in server.log_lines() if "storage_level" in line)][-1]

    await eventually(lambda: last_level() == level)


async def assert_refuses_changes_and_serves_reads(server, party, held):
    hasty, game_id = await held(Client(server.url, party.clients[1].token, patience_s=0)), party.lives[1].view.game_id
    move = pictomania.finish()
    move.round = 1
    assert await http_get(f"{server.url}/readyz") == (503, "not ready: storage is full\n")
    with refused("STORAGE_FULL"):
        await hasty.create_room("pictomania")
    with refused("STORAGE_FULL"):
        await hasty.call(PlayRequest(game_id=game_id, move=move), PlayResponse)
    assert (await hasty.view(game_id)).game_id == game_id
    assert await hasty.events(game_id)
    assert await hasty.my_rooms()


async def test_play_resumes_unaided_once_a_full_disk_has_space(tmp_path, held):
    disk = await held(small_disk(tmp_path / "disk", 32))
    server = await held(Process(tmp_path, "serve", data_dir=disk / "data"))
    party = await held(gather_party(server.urls(3), pictomania_room()))
    game_id, nats_url = await start_drawing(party), (disk / "data" / "nats.url").read_text()
    bus = await held(connect_bus(nats_url))

    filler = fill(disk)
    assert (await write_past_the_quota(bus, "INKTABLE_GAME_0", "game.0.other")).reason == "STORAGE_FULL"
    await until_level(server, "FULL")
    await assert_refuses_changes_and_serves_reads(server, party, held)
    patient = asyncio.create_task(party.lives[0].play(pictomania.finish()))

    filler.unlink()
    await patient
    await until_level(server, "OPEN")
    await eventually(server.is_ready)
    await held(gather_party(server.urls(3), pictomania_room()))
    commits = await logged_commits(Settings(nats_url=nats_url), game_id)
    assert_one_legal_sequence(commits, shipped_deck("pictomania-en"))
    errors = {line["event"] for line in server.log_lines() if line["level"] == "error"}
    assert errors <= {"exited, and is being started again"}


async def test_composes_health_check_restarts_a_nats_that_a_full_disk_has_stuck(tmp_path, held, nats_binary):
    if shutil.which("wget") is None:
        pytest.skip("the health check needs wget")
    disk, port, monitor = await held(small_disk(tmp_path / "disk", 32)), free_port(), free_port()
    command = [nats_binary, "-js", "-a", "127.0.0.1", "-p", port, "-m", monitor, "-sd", disk]
    is_up = partial(answers, f"http://127.0.0.1:{monitor}/healthz")
    nats = Node(tmp_path / "nats.log", list(map(str, command)), is_up, {})
    script = yaml.safe_load(COMPOSE.read_text())["services"]["nats"]["healthcheck"]["test"][1]
    assert script.count("127.0.0.1:8222") == script.count("http:")
    script = "kill() { echo restart; }; " + script.replace(":8222", f":{monitor}")

    async def check():
        shell = await asyncio.create_subprocess_shell(script, stdout=asyncio.subprocess.PIPE)
        return (await shell.communicate())[0].decode().strip(), shell.returncode

    assert await check() == ("", 1)
    try:
        await nats.start()
        store = await held(open_store(Settings(nats_url=f"nats://127.0.0.1:{port}")))
        await store.chat.append("room", "first", ChatMessage(text="before"))
        assert await check() == ("", 0)

        filler = fill(disk)
        assert (await write_past_the_quota(store.bus, "INKTABLE_INK", "ink.game.1")).reason == "STORAGE_FULL"
        if store.bus.server_version >= (2, 11):  # NATS 2.10 needs no restart.
            await eventually(lambda: not store.bus.is_healthy)
            assert await check() == ("restart", 1)
            filler.unlink()
            await nats.restart()
        filler.unlink(missing_ok=True)

        await eventually(lambda: store.bus.is_healthy)
        await store.ink.append("game", InkBatch(round=1))
        assert [message.text for message in await store.chat.read("room")] == ["before"]
        assert await check() == ("", 0)
    finally:
        await nats.kill()


@pytest.fixture
async def small_cluster(tmp_path, nats_binary):
    cluster = NatsCluster(tmp_path, nats_binary)
    for config in tmp_path.glob("nats-*.conf"):
        config.write_text(config.read_text().replace("jetstream {", f"jetstream {{ max_file_store: {LIMIT},"))
    try:
        await asyncio.gather(*(node.start() for node in cluster.nodes))
        await until_streams_fit(cluster.url(), [node.restart for node in cluster.nodes])
        yield cluster
    finally:
        await asyncio.gather(*(node.kill() for node in cluster.nodes))


async def test_a_filling_cluster_refuses_new_games_first_and_retention_frees_it(small_cluster, tmp_path, held):
    url = small_cluster.url()
    # The server is not told the limit.
    server = await held(Process(tmp_path, "serve", nats_url=url, stream_replicas=3))
    bus, key = (
        await held(connect_bus(url, replicas=3)),
        await held(Client(server.url, await make_key(url), patience_s=0)),
    )
    short, long, waiting = [await held(gather_party(server.urls(3), pictomania_room())) for _ in range(3)]
    short_id, long_id = await start_drawing(short), await start_drawing(long)
    minted = [await mint(key, name, name) for name in ("Ana", "Bia", "Caio")]
    hasty, room_id = await held(Client(server.url, waiting.clients[0].token, patience_s=0)), waiting.lives[0].room.id

    async def fill_to(share):
        ballast = InkBatch(round=9, chunks=[{"stroke": {"x": [1] * 100_000}}]).SerializeToString()
        for _ in range(int(share * LIMIT - await used_bytes(bus)) // len(ballast)):
            await Stream(bus, "INKTABLE_INK").append(f"ink.{short_id}.9", ballast)

    await fill_to(0.83)
    await until_level(server, "NO_NEW_GAMES")
    for growth in (
        mint(key, "New"),
        hasty.create_tournament(TournamentSettings()),
        (await held(Client(server.url, patience_s=0))).sign_in("New"),
        hasty.create_room("pictomania"),
        hasty.start_game(room_id),
        hasty.add_bot(room_id),
        hasty.import_deck(room_id, b"cat\ndog\n"),
        hasty.join_queue("pictomania"),
        call(key, "CreateGame", settings=pictomania_room(), sides=alone(minted)),
    ):
        with refused("STORAGE_FULL"):
            await growth
    await mint(key, "Ana", "Ana")
    await short.lives[0].draw(short.lives[0].my_canvas, [(1, 1, 0)])
    await short.lives[0].ink_stored()
    await short.play(short_id)
    assert await server.is_ready()

    await fill_to(0.97)
    await until_level(server, "FULL")
    full_since_ms = now_ms()
    await assert_refuses_changes_and_serves_reads(server, long, held)

    await stop(server.popen)
    # An operator's next steps: a start on the full store, and one that keeps less.
    server.settings["nats_max_store"] = LIMIT
    server.log.write_text("")
    server.is_ready = lambda: "Inktable is ready" in server.log.read_text()
    await server.start()
    await assert_refuses_changes_and_serves_reads(server, long, held)
    await stop(server.popen)
    await eventually(lambda: now_ms() - full_since_ms > OUTAGE_OVER_MS)  # A shorter stop earns the clocks no credit.
    del server.is_ready
    server.settings["keep_ink_days"] = 1e-8
    server.log.write_text("")
    await server.start()
    await until_level(server, "OPEN")
    await until_level(server, "OPEN")
    await long.lives[0].play(pictomania.finish())
    await waiting.start()
    assert await used_bytes(bus) < LIMIT / 2
    assert any(event.table.HasField("clock_credited") for event in await long.clients[0].events(long_id))
