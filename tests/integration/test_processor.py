"""The command processor, with a machine whose commits are as large as its commands ask."""

import asyncio

import pytest
from prometheus_client import REGISTRY
from structlog.testing import capture_logs

from inktable.domain.engine.machine import Machine
from inktable.eventlog import router
from inktable.eventlog.processor import CommandProcessor
from inktable.eventlog.replica import serve_commands
from inktable.eventlog.router import Router
from inktable.eventlog.timer_summary import TimerSummary
from inktable.infra.nats.bus import connect_bus
from inktable.infra.nats.records import Records
from inktable.infra.nats.stream import Stream
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.logs import Logs
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.v1.game_log_pb2 import GameCommand, GameCommit, GameState
from inktable.v1.player_pb2 import Actor
from tests.support.game import refused
from tests.support.servers import nats_server

pytestmark = pytest.mark.both_nats


class Echo(Machine):
    state_type, command_type, commit_type = GameState, GameCommand, GameCommit

    def decide(self, draft, actor, command, context):
        return []

    def evolve(self, state, event):
        pass

    def next_deadline(self, state):
        return None


class NoCache:
    async def get(self, log_id):
        return None

    def put(self, *state):
        pass

    async def write(self):
        pass


class EchoProcessor(CommandProcessor):
    not_found = finish = None

    unusable = ()

    async def context(self, state, command):
        if command is not None and command.create.room_id in self.unusable:
            raise Refusal("DECK_NOT_FOUND", "There is no such deck.")

    def timer_summary(self, state):
        return TimerSummary()

    async def publish(self, log_id, state, commits):
        self.published.append((state.version, [commit.version for commit in commits]))


@pytest.fixture
async def bus(tmp_path, held):
    return await held(connect_bus(await held(nats_server(tmp_path))))


@pytest.fixture
async def processor(bus, held):
    await (active_index := Stream(bus, "MARKS")).ensure(["record.>"])
    await (logs := Logs("game", [Stream(bus, "GAMES")], Records(active_index, "live"))).ensure()
    processor = EchoProcessor(Echo(), logs, NoCache(), await held(Tasks()))
    processor.published = []
    return processor


async def test_commands_that_wait_together_never_overfill_a_message_and_one_too_large_fails_alone(processor):
    log_id, sizes = "a" * 16, [100_000] * 20 + [limits.COMMIT_BYTES - 100, 10]

    def submit(number, size):
        return processor.submit(
            log_id, Actor(player_id="ana"), str(number), GameCommand(create={"room_id": "x" * size})
        )

    too_large = asyncio.create_task(submit(-1, limits.COMMIT_BYTES))
    await asyncio.gather(*(submit(number, size) for number, size in enumerate(sizes)))
    with refused("TOO_LARGE"):
        await too_large
    assert [len(commit.command.create.room_id) async for commit in processor.commits(log_id)] == sizes
    assert processor.published == [*((n + 1, [n, n + 1]) for n in range(1, 20, 2)), (21, [21]), (22, [22])]


async def test_a_command_whose_context_fails_fails_alone_and_a_repeat_needs_no_context(processor):
    def submit(name):
        return processor.submit("a" * 16, Actor(player_id="ana"), name, GameCommand(create={"room_id": name}))

    await submit("repeated")
    processor.unusable = ("bad", "repeated")
    before, bad, repeated, after = await asyncio.gather(
        *map(submit, ["before", "bad", "repeated", "after"]), return_exceptions=True
    )

    assert bad.reason == "DECK_NOT_FOUND"
    assert [commit.version for _, commit in (repeated, before, after)] == [1, 2, 3]


async def test_an_expired_command_is_dropped_counted_and_logged(bus, processor, held, monkeypatch):
    games = await Router.open(bus, "game")
    await held(serve_commands(bus, processor))
    before = REGISTRY.get_sample_value("inktable_commands_expired_total", {"kind": "game"})
    monkeypatch.setattr(router, "now_ms", lambda: 0)
    monkeypatch.setattr(router, "_GIVE_UP_AFTER_S", 1.0)

    with capture_logs() as logged, refused("UNAVAILABLE"):
        await games.send("a" * 16, GameCommand(create={}), Actor(player_id="ana"), "late")

    assert REGISTRY.get_sample_value("inktable_commands_expired_total", {"kind": "game"}) > before
    assert [line["event"] for line in logged] == ["dropped a command whose caller had given up"]
    assert [commit async for commit in processor.commits("a" * 16)] == []
