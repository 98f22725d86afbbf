"""Traces, as a collector receives them from `serve --processes` and a second gateway."""

import asyncio
import os
import signal
from contextlib import AsyncExitStack, asynccontextmanager
from contextvars import ContextVar
from types import SimpleNamespace
from unittest.mock import patch

import psutil
import pytest
from opentelemetry.proto.trace.v1.trace_pb2 import Span, Status

from inktable.bots.party import Party
from inktable.client import Client, pictomania
from inktable.infra.runtime.ports import free_port
from inktable.infra.store.store import open_store
from inktable.v1.game_pb2 import GetGameRequest, GetGameResponse, PlayRequest, PlayResponse
from inktable.v1.ink_pb2 import SendInkRequest, SendInkResponse
from inktable_launcher.programs.children import exited
from tests.support.collector import Caller, running_collector
from tests.support.game import refused
from tests.support.gateways import another_gateway
from tests.support.process import SIGNING_KEY, Process, command_line
from tests.support.servers import nats_server, redis_server
from tests.support.tables import in_step, pictomania_room, start_drawing
from tests.support.waiting import eventually

pytestmark = pytest.mark.xdist_group("tracing")

PLAY = "inktable.v1.GameService/Play"
_carrier = ContextVar("carrier")


def inject(carrier):
    carrier.update(_carrier.get({}))


async def under(traceparent, work, tracestate=""):
    """Does some work as a program whose current span has this context."""
    token = _carrier.set({"traceparent": traceparent, "tracestate": tracestate, "baggage": "kept=private"})
    try:
        return await work
    finally:
        _carrier.reset(token)


@asynccontextmanager
async def started(process, **variables):
    async with AsyncExitStack() as stack:
        with patch.dict(os.environ, {f"OTEL_{name.upper()}": str(value) for name, value in variables.items()}):
            await stack.enter_async_context(process)
        yield process


@asynccontextmanager
async def serving(folder, processes=False, **variables):
    async with nats_server(folder) as nats_url, redis_server(folder) as redis_url:
        settings = {"nats_url": nats_url, "redis_url": redis_url, "signing_key": SIGNING_KEY, "log_level": "debug"}
        async with started(Process(folder, "serve", processes=processes, **settings), **variables) as server:
            # The gateway is ready before some of the other services are.
            await eventually(lambda: "Inktable is ready" in server.log.read_text(), limit_s=120)
            yield server


@pytest.fixture(scope="module")
async def traced(tmp_path_factory):
    """The server exports over gRPC. Its second gateway exports over HTTP, and has a name of its own."""
    folder = tmp_path_factory.mktemp("traced")
    shared = {"bsp_schedule_delay": 50, "exporter_otlp_headers": "x-team=ink%20table", "traces_sampler": ""}
    async with (
        running_collector() as collector,
        serving(
            folder,
            processes=True,
            exporter_otlp_endpoint=collector.grpc_url,
            exporter_otlp_protocol="grpc",
            resource_attributes="deployment.environment.name=test",
            **shared,
        ) as server,
        started(
            another_gateway(server, folder),
            exporter_otlp_traces_endpoint=f"{collector.http_url}/v1/traces",
            service_name="far-gateway",
            **shared,
        ) as far,
    ):
        yield SimpleNamespace(collector=collector, server=server, far=far)
    assert [line for line in server.log_lines() + far.log_lines() if line["level"] == "error"] == []


async def seat(held, urls):
    clients = [await held(Client(url, inject_trace=inject)) for url in urls]
    for client in clients:
        await client.sign_in("Zenobia")
    room = await clients[0].create_room(pictomania_room())
    for client in clients[1:]:
        await client.join_room(room.code)
    return Party(clients, [await held(client.live(room.id)) for client in clients], 0)


@pytest.fixture
async def party(traced, held):
    """Seats 0 and 1 are on the near gateway, by HTTP and by gRPC. Seat 2 is on the far one."""
    return await seat(held, [traced.server.url, traced.server.grpc_url, traced.far.url])


def chains_of_a_move(gateway="inktable-gateway", prefix="inktable", fan_outs=("inktable-gateway", "far-gateway")):
    trunk = (f"{gateway}: {PLAY}", f"{gateway}: send commands.game", f"{prefix}-rules: process commands.game")
    leaves = [f"{prefix}-rules: send INKTABLE_GAME_0", *(f"{each}: process news.game.changed" for each in fan_outs)]
    return {trunk[:1], trunk[:2], trunk, *((*trunk, leaf) for leaf in leaves)}


async def arrived(collector, caller, chains):
    try:
        await eventually(lambda: chains <= collector.chains(caller))
    except TimeoutError:
        pytest.fail(f"{chains - collector.chains(caller)} are not among {collector.chains(caller)}")
    return {each.label: each for each in collector.of(caller)}


@pytest.mark.parametrize(
    ("number", "system"),
    [(0, "connectrpc"), (1, "grpc"), (0, "inktable.live"), (1, "inktable.live")],
    ids=["connect", "grpc", "websocket", "grpc-stream"],
)
async def test_a_move_is_followed_from_its_caller_to_the_append_and_both_fan_outs(traced, party, number, system):
    game_id, caller, move = await start_drawing(party), Caller(), pictomania.guess(2, 1)
    move.round = 1
    if system == "inktable.live":
        work = party.lives[number].play(move)
    else:
        work = party.clients[number].call(PlayRequest(game_id=game_id, move=move), PlayResponse)
    await under(caller.traceparent, work, "vendor=kept")

    spans = await arrived(traced.collector, caller, chains_of_a_move())
    assert len(traced.collector.of(caller)) == len(chains_of_a_move())
    call, append = spans[f"inktable-gateway: {PLAY}"], spans["inktable-rules: send INKTABLE_GAME_0"]
    assert call.span.kind == Span.SPAN_KIND_SERVER
    assert call.attributes == {
        "rpc.system.name": system,
        "rpc.method": PLAY,
        **({} if system == "connectrpc" else {"rpc.status_code": "OK"}),
        "inktable.game.id": game_id,
        "inktable.caller.id": party.lives[number].player_id,
        "inktable.outcome": "OK",
    }
    assert (append.attributes["messaging.system"], append.span.kind) == ("nats", Span.SPAN_KIND_PRODUCER)
    assert append.resource["deployment.environment.name"] == "test"
    assert {(each.span.trace_state, each.headers["x-team"]) for each in spans.values()} == {
        ("vendor=kept", "ink table")
    }
    assert {each.protocol for each in spans.values()} == {"grpc", "http/protobuf"}
    logged = [line for line in traced.server.log_lines() if line.get("trace_id") == caller.trace_id]
    assert {(line["service"], line["method"]) for line in logged} == {("gateway", "Play"), ("rules", "game.move")}

    async with open_store(traced.server.store_settings) as store:
        stored = b"".join([commit async for _, commit in store.games.read(game_id)])
    assert caller.trace_id.encode() not in stored + party.lives[2].view.SerializeToString()


async def test_moves_that_share_an_append_each_have_a_whole_trace(traced, held):
    party = await seat(held, [traced.server.url] * 5 + [traced.far.url])
    await start_drawing(party)
    children = psutil.Process(traced.server.popen.pid).children()
    (gateway,) = [child for child in children if command_line(child).endswith("service gateway")]

    # A gateway that wakes to several moves sends them in one batch, though a busy machine can still part them.
    for number in range(1, 6):
        callers = [Caller() for _ in range(5)]
        gateway.send_signal(signal.SIGSTOP)
        try:
            playing = [
                asyncio.create_task(under(caller.traceparent, live.play(pictomania.guess((at + number) % 6, number))))
                for at, (caller, live) in enumerate(zip(callers, party.lives, strict=False))
            ]
            await party.clients[5].view(party.lives[5].view.game_id)
        finally:
            gateway.send_signal(signal.SIGCONT)
        await asyncio.gather(*playing)
        traces = [await arrived(traced.collector, caller, chains_of_a_move()) for caller in callers]
        positions = {each["inktable-rules: send INKTABLE_GAME_0"].attributes["messaging.message.id"] for each in traces}
        if len(positions) < len(callers):
            return
    pytest.fail("no two moves shared an append")


async def test_a_call_is_followed_through_grpc_between_services(traced, party):
    caller, start = Caller(), "inktable.v1.RoomService/StartGame"
    await under(caller.traceparent, party.start())

    room = (
        *(f"inktable-{service}: {start}" for service in ("gateway", "gateway", "lobby")),
        "inktable-lobby: send commands.room",
        "inktable-lobby: process commands.room",
    )
    game = (*room, "inktable-lobby: send commands.game", "inktable-rules: process commands.game")
    ends = {
        (*room, "inktable-lobby: send INKTABLE_ROOM"),
        (*room, "far-gateway: process news.room.changed"),
        (*game, "inktable-rules: send INKTABLE_GAME_0"),
    }
    await arrived(traced.collector, caller, ends)


async def test_chat_is_followed_and_no_span_holds_a_players_text(traced, party):
    caller, send = Caller(), "inktable-gateway: inktable.v1.ChatService/SendChat"
    await under(caller.traceparent, party.lives[0].say("Marmalade"))
    with refused("GAME_NOT_FOUND"):
        await under(caller.traceparent, party.clients[0].call(GetGameRequest(game_id="Marmalade"), GetGameResponse))

    ends = [
        "inktable-gateway: send INKTABLE_CHAT",
        *(f"{at}-gateway: process news.room.chat" for at in ("inktable", "far")),
    ]
    read = ("inktable-gateway: inktable.v1.GameService/GetGame", "inktable-gateway: send commands.game")
    await arrived(
        traced.collector, caller, {(*read, "inktable-rules: process commands.game"), *((send, end) for end in ends)}
    )
    everything = b"".join(each.span.SerializeToString() for each in traced.collector.received)
    for text in ("Marmalade", "Zenobia", party.clients[0].token, party.lives[0].room.code, "private"):
        assert text.encode() not in everything


async def test_a_refusal_is_an_outcome_and_a_failure_is_an_error(traced, party, held, tmp_path):
    await start_drawing(party)
    caller = Caller()
    with refused("OWN_PILE"):
        await under(caller.traceparent, party.lives[0].play(pictomania.guess(0, 1)))
    spans = await arrived(traced.collector, caller, {chain for chain in chains_of_a_move() if len(chain) < 4})
    assert {(each.attributes["inktable.outcome"], each.span.status.code) for each in spans.values()} == {
        ("OWN_PILE", Status.STATUS_CODE_UNSET)
    }

    lacking = another_gateway(traced.server, tmp_path, scoring_address=f"127.0.0.1:{free_port()}")
    await held(started(lacking, exporter_otlp_endpoint=traced.collector.http_url, bsp_schedule_delay=50))
    client = await held(Client(lacking.url, party.clients[0].token, patience_s=0, inject_trace=inject))
    caller, call = Caller(), "inktable-gateway: inktable.v1.ScoreService/ListLeaderboard"
    with refused("UNAVAILABLE"):
        await under(caller.traceparent, client.leaderboard("pictomania"))
    await arrived(traced.collector, caller, {(call, call)})
    assert {
        (each.attributes["rpc.status_code"], each.attributes["error.type"], each.span.status.code)
        for each in traced.collector.of(caller)
    } == {(code, "UNAVAILABLE", Status.STATUS_CODE_ERROR) for code in ("unavailable", "UNAVAILABLE")}


async def test_a_call_with_no_valid_context_starts_its_own_trace(traced, party):
    game_id, valid = await start_drawing(party), Caller()
    bad = ["", "Marmalade", f"00-{'0' * 32}-{valid.span_id}-01", "01" + valid.traceparent[2:] + "-" + "x" * 4_000]
    for traceparent in bad:
        for client in party.clients[:2]:
            await under(traceparent, client.view(game_id))
    await under("é\r\n" * 10_000, party.lives[0].play(pictomania.guess(1, 1)))
    for tracestate in ("Marmalade?", "a=" + "x" * 4_000):
        await under(valid.traceparent, party.clients[0].view(game_id), tracestate)

    def roots():
        about = [each for each in traced.collector.received if each.attributes.get("inktable.game.id") == game_id]
        return [each.span.name for each in about if not each.span.parent_span_id]

    await eventually(lambda: roots().count("inktable.v1.GameService/GetGame") == 2 * len(bad))
    await eventually(lambda: roots().count(PLAY) == len(party.lives) + 1)
    await eventually(lambda: len(traced.collector.of(valid)) == 6)
    assert {each.span.trace_state for each in traced.collector.of(valid)} == {""}
    assert "Marmalade" not in traced.server.log.read_text()


async def test_a_clean_stop_flushes_the_services_of_one_process_and_ink_has_no_spans(held, tmp_path):
    collector = await held(running_collector())
    variables = {"service_name": "night", "bsp_schedule_delay": 600_000, "traces_sampler": "parentbased_always_off"}
    server = await held(serving(tmp_path, exporter_otlp_endpoint=collector.http_url, **variables))
    party, caller, drawer = await seat(held, server.urls(3)), Caller(), Caller()
    game_id, live = await start_drawing(party), party.lives[0]
    await under(caller.traceparent, live.play(pictomania.guess(1, 1)))
    await under(Caller(flags="00").traceparent, live.play(pictomania.guess(2, 2)))
    await under(drawer.traceparent, live.draw(live.my_canvas, [(1, 1, 0), (9, 9, 10)]))
    await live.ink_stored()
    await eventually(lambda: live.ink)
    await under(
        drawer.traceparent, party.clients[0].call(SendInkRequest(game_id=game_id, chunks=live.ink), SendInkResponse)
    )
    await in_step(party.lives)
    assert collector.received == []

    server.popen.terminate()
    assert await exited(server.popen) == 0
    assert collector.chains(caller) == chains_of_a_move("night-gateway", "night", ["night-gateway"])
    assert collector.received == collector.of(caller)


@pytest.mark.parametrize("protocol", ["grpc", "http/protobuf"])
async def test_a_silent_collector_stalls_no_game_floods_no_log_and_lets_the_server_stop(
    traced, held, tmp_path, protocol
):
    unanswered = []
    silent = await held(await asyncio.start_server(lambda _, writer: unanswered.append(writer), "127.0.0.1", 0))
    gateway = another_gateway(traced.server, tmp_path, fork=False)
    variables = {
        "exporter_otlp_endpoint": f"http://127.0.0.1:{silent.sockets[0].getsockname()[1]}",
        "exporter_otlp_protocol": protocol,
        "exporter_otlp_timeout": 600_000,
        "exporter_otlp_headers": "Bearer hunter2",
        "bsp_max_queue_size": 4,
        "bsp_max_export_batch_size": 2,
    }
    await held(started(gateway, **variables))
    try:
        await start_drawing(await seat(held, gateway.urls(3)))
        await eventually(lambda: unanswered)
        gateway.popen.terminate()
        assert await asyncio.wait_for(exited(gateway.popen), 25) == 0  # The SDK by itself would wait for 30 s.
    finally:
        for writer in unanswered:
            writer.close()

    causes = [line["cause"] for line in gateway.log_lines() if line["event"] == "tracing has a problem"]
    assert "Queue full, dropping Span." in causes
    assert len(causes) <= 4
    assert "hunter2" not in gateway.log.read_text()
