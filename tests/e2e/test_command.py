"""`inktable serve`, `service` and `demo` as an operator meets them."""

import asyncio
import json
import random
import signal
import socket

import grpc
import psutil
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from inktable.bots.party import gather_party
from inktable.infra.runtime.ports import free_port
from inktable.v1.table_pb2 import OUTCOME_COMPLETED
from inktable_gateway import kernel
from inktable_launcher.programs.children import exited
from tests.support.process import SIGNING_KEY, Process, command_line, http_get, run
from tests.support.proxy import Proxy
from tests.support.tables import pictomania_room, start_drawing
from tests.support.waiting import eventually
from tests.support.wire import open_socket, post

SERVICES = ["gateway", "lobby", "rules", "timer", "scoring", "tournament", "bots"]


def assert_one_line(result, *words):
    assert (result.returncode, result.stdout) == (1, "")
    assert len(result.stderr.splitlines()) == 1, result.stderr
    assert all(str(word) in result.stderr for word in words), result.stderr


def free_ports_in_a_row():
    """Ports below those of outgoing connections, which could take one while its server is down."""
    while True:
        first = random.randrange(20_000, 30_000)
        try:
            for port in range(first, first + len(SERVICES)):
                socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            continue
        return first


async def test_the_server_is_healthy_on_loopback_alone_and_counts_what_it_does(server, party_of):
    assert await http_get(f"{server.url}/healthz") == (200, "ok\n")
    async with grpc.aio.insecure_channel(server.grpc_address) as channel:
        health = await health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
    assert health.status == health_pb2.HealthCheckResponse.SERVING
    listening = [c.laddr.ip for c in psutil.Process(server.popen.pid).net_connections() if c.status == "LISTEN"]
    assert {address.removeprefix("::ffff:") for address in listening} == {"127.0.0.1"}
    assert f"Inktable is ready at {server.url} and {server.grpc_url}\n" in server.log.read_text()
    assert f"Inktable is running {kernel.DESCRIPTION}\n" in server.log.read_text()

    moves = 'inktable_requests_total{method="Play",outcome="OK",service="gateway"}'
    before = await server.metric(moves)
    await start_drawing(await party_of(3, pictomania_room()))
    assert await server.metric(moves) == before + 3
    assert await server.metric("inktable_live_connections") >= 3


@pytest.mark.parametrize("flag", ["--port", "--grpc-port", "--metrics-port"])
async def test_a_taken_port_gets_one_line(tmp_path, flag):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert_one_line(await run("serve", flag, port, port=0, grpc_port=0, data_dir=tmp_path), port, "taken", flag)


async def test_a_data_folder_that_another_server_is_using_gets_one_line(server):
    folder = server.settings["data_dir"]
    assert_one_line(await run("serve", "--data-dir", folder, port=0, grpc_port=0), "another server", folder)
    assert await server.is_ready()


async def test_other_mistakes_get_one_line_and_no_password(server, tmp_path):
    (tmp_path / "file").touch()
    ports, nowhere = {"port": 0, "grpc_port": 0}, f"127.0.0.1:{free_port()}"
    nats_url, redis_url = server.settings["nats_url"], server.settings["redis_url"]
    keyed = ports | {"signing_key": SIGNING_KEY, "nats_url": nats_url}
    cases = [
        (run("serve", port="eighty"), "INKTABLE_PORT"),
        (run("serve", "--port", 70000), "--port"),
        (run("serve", kernel="fast"), "INKTABLE_KERNEL"),
        (run("serve", "--data-dir", tmp_path / "file", **ports), "data folder"),
        (
            run(
                "serve",
                "--nats-url",
                f"nats://me:secret@{nowhere}",
                redis_url=redis_url,
                data_dir=tmp_path / "a",
                **ports,
            ),
            "NATS",
        ),
        (
            run(
                "serve",
                "--redis-url",
                f"redis://:secret@{nowhere}",
                data_dir=tmp_path / "b",
                log_level="error",
                **keyed,
            ),
            "Redis",
        ),
        (run("service", "timer", data_dir=tmp_path, **ports), "signing key"),
        (run("service", "rules", **keyed), "INKTABLE_REDIS_URL"),
        (run("service", "timer", game_streams=2, **keyed), "INKTABLE_GAME_STREAMS"),
        (run("demo", "pictomania", "--players", 7), "3 to 6"),
        (run("demo", "pictomania", "--teams", 2), "no teams"),
        (run("demo", "no-limite", "--players", 5, "--teams", 3), "team"),
        (run("demo", "pictomania", "--server", f"http://{nowhere}"), "no Inktable server"),
        (run("demo", "pictomania", "--server", "localhost:8080"), "http://"),
        (run("replay", "sheet", tmp_path / "missing.ndjson"), "No such file"),
    ]
    results = await asyncio.gather(*(running for running, _ in cases))
    for result, (_, named) in zip(results, cases, strict=True):
        assert_one_line(result, named)
        assert "secret" not in result.stderr


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
async def test_a_graceful_stop_stores_the_ink_says_goodbye_and_leaves_nothing_running(tmp_path, held, number):
    server = await held(Process(tmp_path, "serve", fork=False))
    children = psutil.Process(server.popen.pid).children(recursive=True)
    async with gather_party(server.urls(3), pictomania_room()) as party:
        game_id, drawer = await start_drawing(party), party.lives[0]
        watcher = await held(open_socket(server.url, party.clients[1].token, drawer.room.id))
        await drawer.draw(drawer.my_canvas, [(1, 2, 0)])
        await watcher.first("ink")
        server.popen.send_signal(number)
        assert await exited(server.popen) == 0

    assert watcher.messages[-1]["closing"]["reason"] == "UNAVAILABLE"
    assert [line["service"] for line in server.log_lines() if line["event"] == "stopping"] == [
        "bots",
        "gateway",
        "timer",
        "tournament",
        "scoring",
        "lobby",
        "rules",
    ]
    assert [line for line in server.log_lines() if line["level"] != "info"] == []
    await eventually(lambda: not any(map(command_line, children)))
    await server.start()
    _, ink = await post(server.url, "InkService/ListInk", {"gameId": game_id}, party.clients[0].token)
    assert [chunk["stroke"]["y"] for chunk in ink["chunks"]] == [[2]]


async def test_with_processes_each_service_has_its_own_and_comes_back_if_it_is_killed(tmp_path, held):
    server = await held(Process(tmp_path, "serve", "--processes", metrics_port=free_ports_in_a_row()))
    said = await eventually(lambda: [line for line in server.log_lines() if "kernel" in line])
    assert [(line["service"], line["kernel"]) for line in said] == [("gateway", kernel.NAME)]
    for offset, name in enumerate(SERVICES):
        await eventually(lambda offset=offset, name=name: server.metric(f'inktable_ready{{service="{name}"}}', offset))
    await eventually(lambda: "Inktable is ready" in server.log.read_text())
    party = await held(gather_party(server.urls(3), pictomania_room(), think_s=0.02))
    game_id = await start_drawing(party)
    playing = asyncio.create_task(party.play(game_id))
    for name in SERVICES:
        server.signal_child(f"service {name}", signal.SIGKILL)

    assert (await playing).public.table.ending.outcome == OUTCOME_COMPLETED
    assert [entry.game_id for entry in await eventually(party.clients[0].history)] == [game_id]
    children = psutil.Process(server.popen.pid).children(recursive=True)
    await server.kill()
    await eventually(lambda: not any(map(command_line, children)))


@pytest.mark.parametrize(
    ("game", "flags"), [("pictomania", ["--players", 5]), ("no-limite", ["--teams", 3, "--players", 7])]
)
async def test_the_demo_plays_concurrent_games_on_a_given_server_and_writes_their_archives(
    server, tmp_path, game, flags
):
    url = server.grpc_url if game == "pictomania" else server.url
    result = await run("demo", game, *flags, "--games", 2, "--server", url, "--out", tmp_path / "new")
    assert (result.returncode, result.stderr) == (0, "")
    assert "2 of 2 played to a winner" in result.stdout

    archives = list((tmp_path / "new").iterdir())
    assert len(archives) == 2
    for archive in archives:
        sheet = json.loads((await run("replay", "sheet", archive, "--json")).stdout)
        assert (archive.name, sheet["game"], len(sheet["players"])) == (f"{sheet['game_id']}.ndjson", game, flags[-1])
        assert sheet["winners"]
        assert sheet["game_id"] in result.stdout


async def test_the_demo_fails_if_an_archive_cannot_be_written(server, tmp_path):
    (tmp_path / "file").touch()
    assert_one_line(await run("demo", "pictomania", "--server", server.url, "--out", tmp_path / "file"), "cannot write")


@pytest.mark.usefixtures("server")  # So that NATS and Redis need no download through this proxy.
async def test_a_web_proxy_in_the_environment_does_not_come_between_the_services(tmp_path, held, monkeypatch):
    proxy = await held(Proxy(free_port()))
    for name in ("no_proxy", "no_grpc_proxy", "grpc_proxy", "https_proxy"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", proxy.url)
    server = await held(Process(tmp_path, "serve", fork=False))
    await held(gather_party(server.urls(2), pictomania_room()))
    assert proxy.connections == 0
