"""The host, with a machine whose commits are as large as its commands ask."""

import asyncio

import pytest

from inktable.domain.engine.machine import Machine
from inktable.eventlog.processor import CommandProcessor
from inktable.eventlog.timer_summary import TimerSummary
from inktable.infra.nats.bus import connect_bus
from inktable.infra.nats.records import Records
from inktable.infra.nats.stream import Stream
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.logs import Logs
from inktable.protocol import limits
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

    def timer_summary(self, state):
        return TimerSummary()

    async def publish(self, log_id, state, commits):
        self.published.append((state.version, [commit.version for commit in commits]))


@pytest.fixture
async def processor(tmp_path, held):
    bus = await held(connect_bus(await held(nats_server(tmp_path))))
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
