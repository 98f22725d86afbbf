"""The command processor, with a machine whose commits are as large as its commands ask."""

import asyncio

import pytest
from prometheus_client import REGISTRY
from structlog.testing import capture_logs

from inktable.domain.engine.machine import Machine
from inktable.domain.engine.table import game_not_found
from inktable.eventlog import batches, replica, router
from inktable.eventlog.checkpoints import FEWEST_COMMITS
from inktable.eventlog.processor import CommandProcessor
from inktable.eventlog.replica import serve_commands
from inktable.eventlog.router import Router
from inktable.eventlog.timer_summary import TimerSummary
from inktable.infra.nats import subjects
from inktable.infra.nats.bus import connect_bus
from inktable.infra.nats.records import Records
from inktable.infra.nats.stream import Stream
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.logs import Logs
from inktable.internal.v1.hosts_pb2 import Announcement, CommandBatch, CommandReply, CommandRequest, ReplyBatch
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.v1.game_log_pb2 import GameCommand, GameCommit, GameState
from inktable.v1.player_pb2 import Actor
from tests.support.game import refused
from tests.support.servers import nats_server
from tests.support.waiting import eventually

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
    finish = None

    unusable = ()
    # Commands that name this room wait for the event.
    slow_room_id, released = "slow", None

    def not_found(self):
        return game_not_found()

    async def context(self, state, command):
        if command is not None and command.create.room_id in self.unusable:
            raise Refusal("DECK_NOT_FOUND", "There is no such deck.")
        if command is not None and command.create.room_id == self.slow_room_id:
            await self.released.wait()

    def answer(self, log_id, state, commit):
        return commit.request_id.encode()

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
    processor.published, processor.released = [], asyncio.Event()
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


async def test_a_new_router_need_not_wait_for_the_next_announcement(bus, processor, held, monkeypatch):
    monkeypatch.setattr(replica, "ANNOUNCE_EVERY_S", 1e6)
    first = await Router.open(bus, "game")
    await held(serve_commands(bus, processor))
    await eventually(lambda: first._heard_at)

    second = await Router.open(bus, "game")

    await eventually(lambda: second._heard_at)


LOG_IDS = [letter * 16 for letter in "abcdefghijklmnop"]


def send(games, log_id, request_id, room_id=""):
    return games.send(log_id, GameCommand(create={"room_id": room_id}), Actor(player_id="ana"), request_id)


async def announce(bus, games, replica_id, *, takes_batches):
    announcement = Announcement(replica_id=replica_id, takes_batches=takes_batches)
    bus.post(subjects.announcements("game"), announcement.SerializeToString())
    await eventually(lambda: replica_id in games._heard_at)


@pytest.fixture
async def games(bus, monkeypatch):
    """A router that is patient enough for a slow machine."""
    monkeypatch.setattr(router, "_GIVE_UP_AFTER_S", 60.0)
    monkeypatch.setattr(router, "_SILENT_AFTER_S", 60.0)
    return await Router.open(bus, "game")


@pytest.fixture
async def served(bus, games, processor, held):
    await held(serve_commands(bus, processor))
    await eventually(lambda: games.has_replica)


async def test_a_turns_commands_share_messages_of_limited_size_and_each_gets_its_own_answer(bus, games, served):
    sizes = []
    await bus.subscribe(
        subjects.command_batches("game", "*"), lambda _, data: sizes.append(len(CommandBatch.FromString(data).requests))
    )
    names = [str(number) for number in range(batches.PARTS_PER_BATCH + 2)]
    replies = await asyncio.gather(*(send(games, LOG_IDS[int(name) % 3], name) for name in names))
    large = "x" * (batches.BYTES_PER_BATCH // 2 - 1000)
    await asyncio.gather(*(send(games, log_id, "large", large) for log_id in LOG_IDS[:5]))

    assert [reply.answer.decode() for reply in replies] == names
    assert sizes == [batches.PARTS_PER_BATCH, 2, 2, 2, 1]


async def test_a_slow_log_and_a_refusal_hold_up_no_other_answer_of_their_batch(games, served, processor):
    asked = [(LOG_IDS[0], "slow", "slow"), ("no id", "refused"), (LOG_IDS[1], "quick")]
    slow, wrong, quick = [asyncio.create_task(send(games, *each)) for each in asked]

    assert (await quick).answer == b"quick"
    with refused("GAME_NOT_FOUND"):
        await wrong
    assert not slow.done()
    processor.released.set()
    assert (await slow).answer == b"slow"


async def test_only_a_batchs_unanswered_commands_go_to_the_next_replica(bus, games, served, processor, monkeypatch):
    monkeypatch.setattr(router, "_NEXT_REPLICA_AFTER_S", 2.0)
    heard = []

    def answer_the_first(subject, data):
        heard.append(batch := CommandBatch.FromString(data))
        replies = ReplyBatch(numbers=[batch.first_number], replies=[CommandReply(answer=b"other").SerializeToString()])
        bus.post(batch.reply_subject, replies.SerializeToString())

    await bus.subscribe(subjects.command_batches("game", "other"), answer_the_first)
    await announce(bus, games, "other", takes_batches=True)
    candidates = (first + second * 15 for first in "abcdefghijklmnop" for second in "abcdefghijklmnop")
    log_ids = [log_id for log_id in candidates if games._in_order(log_id)[0] == "other"][:3]

    replies = await asyncio.gather(*(send(games, log_id, "move") for log_id in log_ids))

    assert [reply.answer for reply in replies] == [b"other", b"move", b"move"]
    assert [len(batch.requests) for batch in heard] == [3]
    assert [len([commit async for commit in processor.commits(log_id)]) for log_id in log_ids] == [0, 1, 1]


async def test_a_batch_for_a_replica_that_is_gone_goes_to_the_next_without_a_wait(bus, games, served, monkeypatch):
    monkeypatch.setattr(router, "_NEXT_REPLICA_AFTER_S", 3600)
    await announce(bus, games, "gone", takes_batches=True)
    replies = await asyncio.gather(*(send(games, log_id, log_id) for log_id in LOG_IDS))
    assert [reply.answer.decode() for reply in replies] == LOG_IDS


async def test_a_replica_that_announces_no_batches_gets_each_command_alone(bus, games):
    def answer(reply_subject, data):
        bus.post(reply_subject, CommandReply(answer=CommandRequest.FromString(data).id.encode()).SerializeToString())

    await bus.serve(subjects.commands("game", "old"), answer)
    await announce(bus, games, "old", takes_batches=False)
    replies = await asyncio.gather(*(send(games, log_id, "move") for log_id in LOG_IDS))
    assert [reply.answer.decode() for reply in replies] == LOG_IDS


async def test_an_idle_state_is_kept_encoded_and_the_next_command_follows_it(processor):
    def submit(name):
        return processor.submit(LOG_IDS[0], Actor(player_id="ana"), name, GameCommand())

    first, _ = await submit("first")
    await eventually(lambda: processor._slots[LOG_IDS[0]].state == first.SerializeToString())
    assert [(await submit(name))[1].version for name in ("second", "first")] == [2, 1]


@pytest.mark.parametrize(
    ("keeps", "folded"),
    [
        pytest.param([True] * (2 * FEWEST_COMMITS), 0, id="the last entry has one"),
        pytest.param([True] * (2 * FEWEST_COMMITS + 3), 3, id="the last entry names one"),
        pytest.param([True] * 3, 3, id="a short log"),
        pytest.param([True] * FEWEST_COMMITS + [False], FEWEST_COMMITS + 1, id="an older release wrote the last entry"),
    ],
)
async def test_without_redis_a_log_is_folded_from_its_checkpoint_to_the_same_state(processor, held, keeps, folded):
    log_id, ana, applied = "a" * 16, Actor(player_id="ana"), []
    processor.keeps_checkpoints = lambda state: keeps[state.version - 1]
    for number in range(len(keeps)):
        await processor.submit(log_id, ana, str(number), GameCommand(create={}))

    class Counting(Echo):
        def apply(self, state, *commits):
            applied.extend(commits)
            super().apply(state, *commits)

    successor = EchoProcessor(Counting(), processor.logs, NoCache(), await held(Tasks()))
    successor.published = []
    assert await successor.load(log_id) == Echo().fold([commit async for commit in processor.commits(log_id)])
    assert len(applied) == folded
    (_, repeat), (_, new) = [await successor.submit(log_id, ana, name, GameCommand(create={})) for name in ("0", "new")]
    assert (repeat.version, new.version) == (1, len(keeps) + 1)


async def test_a_checkpoint_gives_way_to_a_commit_that_nearly_fills_a_message(processor):
    processor.keeps_checkpoints = lambda state: True
    for number in range(FEWEST_COMMITS):
        size = limits.COMMIT_BYTES - 100_000 if number == FEWEST_COMMITS - 1 else 1
        await processor.submit(
            "a" * 16, Actor(player_id="ana"), str(number), GameCommand(create={"room_id": "x" * size})
        )
    assert await processor.logs.checkpoint("a" * 16) is None
