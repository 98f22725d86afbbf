"""Timer replicas as processes over scripted logs: they share the work, and take over from each other."""

import asyncio
import signal
from collections import Counter
from types import SimpleNamespace

import pytest

from chaos.cluster.nats_client import jetstream_of
from inktable.infra.nats import subjects
from inktable.infra.runtime.ports import free_port
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.logs import SHARDS
from inktable.infra.store.store import open_store
from inktable.internal.v1.hosts_pb2 import PresenceReport
from inktable_gateway.live import presence
from inktable_gateway.live.presence import PresenceReporter
from tests.support.process import SIGNING_KEY, Process
from tests.support.scripted_logs import ScriptedLogs
from tests.support.servers import nats_server
from tests.support.waiting import eventually

pytestmark = pytest.mark.both_nats

ALLOWANCE_MS = 2_000


@pytest.fixture
async def store(tmp_path, held):
    url = await held(nats_server(tmp_path))
    store = await held(open_store(Settings(nats_url=url, game_streams=2)))
    store.url = url
    return store


@pytest.fixture
async def stage(store, tmp_path, held):
    """Three timers, and games in which each seat is seen in another way."""
    script, tasks = await held(ScriptedLogs(store, deadline_every_ms=700)), await held(Tasks())
    await script.add(30, players=4, away_after_ms=ALLOWANCE_MS, unary_away_after_ms=ALLOWANCE_MS)
    seats = [list(room.summary.present_player_ids) for room in script.rooms]
    reporter, unseen = PresenceReporter(store.bus, tasks), set()

    async def report():
        by_old_gateway = PresenceReport()
        for room, game, (connected, calling, old, old_calling) in zip(script.rooms, script.games, seats, strict=True):
            if connected not in unseen:
                reporter.saw_connection(room.id, connected)
            reporter.saw_call(game.id, calling)
            by_old_gateway.places.add(id=room.id, connected_player_ids=[old])
            by_old_gateway.places.add(id=game.id, calling_player_ids=[old_calling])
        reporter.report()
        store.bus.post(subjects.ALL_PRESENCE_REPORTS, by_old_gateway.SerializeToString())

    tasks.every(0.2, report)
    settings = {"nats_url": store.url, "signing_key": SIGNING_KEY, "game_streams": 2}
    timers = [Process(tmp_path, "service", "timer", metrics_port=free_port(), **settings) for _ in range(3)]
    await asyncio.gather(*map(held, timers))
    await until_divided(timers)
    return SimpleNamespace(script=script, timers=timers, unseen=unseen, connected={ids[0] for ids in seats})


async def until_divided(timers):
    async def have_divided():
        shares = [await timer.metric("inktable_timer_shards") for timer in timers]
        return sum(shares) == SHARDS and max(shares) - min(shares) <= 2

    await eventually(have_divided)


async def until_each_game_has_had(script, deadlines):
    before = [len(game.lateness_ms) for game in script.games]
    await eventually(
        lambda: all(len(g.lateness_ms) >= n + deadlines for g, n in zip(script.games, before, strict=True))
    )


async def test_the_others_take_over_from_a_frozen_or_killed_timer_and_call_only_the_absent_away(stage, store):
    script, (frozen, killed, last) = stage.script, stage.timers
    announced = Counter()
    await store.bus.subscribe(
        subjects.notifications("*", "*", "version"), lambda subject, _: announced.update([subject])
    )

    async def counts_every_game():
        return await last.metric('inktable_live{kind="game"}') == len(script.games)

    await eventually(counts_every_game)
    frozen.popen.send_signal(signal.SIGSTOP)
    try:
        await until_each_game_has_had(script, 2)
    finally:
        frozen.popen.send_signal(signal.SIGCONT)
    await until_divided(stage.timers)
    await killed.kill()
    await until_divided([frozen, last])
    await until_each_game_has_had(script, 1)

    stage.unseen |= stage.connected
    logs = [*script.games, *script.rooms]
    await eventually(lambda: all(log.summary.away_player_ids for log in logs))
    stage.unseen.clear()
    await eventually(lambda: not any(log.summary.away_player_ids for log in logs))
    assert script.called_away == stage.connected
    await eventually(lambda: len(announced) == len(logs))


async def test_reports_go_to_every_timer_while_one_of_the_release_runs(store, held, monkeypatch):
    monkeypatch.setattr(presence, "_LOOK_FOR_OLD_TIMER_EVERY_S", 0.02)
    monkeypatch.setattr(presence, "_OLD_TIMER_COUNTS_S", 0.2)
    jetstream, heard = await held(jetstream_of(store.bus)), []
    for subject in ("sightings", "sightings.>"):
        await store.bus.subscribe(subject, lambda subject, _: heard.append(subject))
    reporter = PresenceReporter(store.bus, await held(Tasks()))

    async def next_report_is_for_all():
        reporter.saw_connection("room", "ana")
        reporter.report()
        await eventually(lambda: heard)
        return heard.pop() == "sightings"

    async def next_report_is_for_one():
        return not await next_report_is_for_all()

    assert await next_report_is_for_all()
    await eventually(next_report_is_for_one)
    await jetstream.add_consumer("INKTABLE_TOURNAMENT", name="NamedByNats")
    await eventually(next_report_is_for_all)
    await jetstream.delete_consumer("INKTABLE_TOURNAMENT", "NamedByNats")
    await eventually(next_report_is_for_one)
