"""What the store refuses as it fills, and how it learns its limit."""

from functools import partial

import pytest

from chaos.cluster.node import Node, answers
from inktable.infra.nats.space import Disk, stream_sizes
from inktable.infra.nats.stream import Stream
from inktable.infra.runtime.ports import free_port
from inktable.infra.runtime.settings import Settings
from inktable.infra.store import monitoring
from inktable.infra.store.quota import Level, disk_level
from inktable.infra.store.store import open_store
from inktable.v1.chat_pb2 import ChatMessage
from inktable.v1.ink_pb2 import InkBatch
from inktable.v1.score_pb2 import Scoreboard
from inktable_launcher.programs import binaries
from tests.support.disks import MB
from tests.support.game import refused
from tests.support.servers import chosen_binary, nats_server
from tests.support.waiting import eventually


@pytest.fixture
async def store(tmp_path, held):
    """On a lone NATS whose limit is 1 MB, which the store is not told."""
    port, monitor, config = free_port(), free_port(), tmp_path / "nats.conf"
    config.write_text(
        f'listen: "127.0.0.1:{port}"\nhttp: "127.0.0.1:{monitor}"\n'
        f'jetstream {{ store_dir: "{tmp_path}", max_file_store: 1MB }}\n'
    )
    binary = await binaries.find(binaries.NATS_SERVER, chosen_binary(binaries.NATS_SERVER))
    is_up = partial(answers, f"http://127.0.0.1:{monitor}/healthz")
    nats = Node(tmp_path / "nats.log", [str(binary), "--config", str(config)], is_up, {})
    try:
        await nats.start()
        async with open_store(Settings(nats_url=f"nats://127.0.0.1:{port}")) as store:
            yield store
    finally:
        await nats.kill()


@pytest.mark.both_nats
async def test_ink_is_refused_before_chat_and_results_and_deletes_never_are(store):
    assert store.quota.limit_bytes == pytest.approx(MB, rel=0.01)
    assert not [name for name in await stream_sizes(store.bus) if "PROBE" in name]

    async def add(share):
        await Stream(store.bus, "INKTABLE_INK").append("ink.old.1", bytes(int(share * MB)))
        await store.quota.measure()

    await add(0.91)
    with refused("STORAGE_FULL"):
        await store.ink.append("game", InkBatch(round=1))
    await store.chat.append("room", "1", ChatMessage(text="still here"))
    assert store.bus.is_healthy

    await add(0.05)
    with refused("STORAGE_FULL"):
        await store.chat.append("room", "2", ChatMessage(text="not now"))
    await store.results.add(Scoreboard(game_id="game"))
    assert not store.bus.is_healthy

    await store.ink.delete("old")
    await store.quota.measure()
    await store.ink.append("game", InkBatch(round=1))
    assert store.bus.is_healthy


async def test_the_services_of_a_process_share_one_measurement_which_outlives_the_first(tmp_path, held, monkeypatch):
    monkeypatch.setattr(monitoring, "MEASURE_EVERY_S", 0.02)
    settings = Settings(nats_url=await held(nats_server(tmp_path)), nats_max_store=MB)
    async with open_store(settings) as first:
        second = await held(open_store(settings))
        assert second.quota is first.quota
        await Stream(first.bus, "INKTABLE_INK").append("ink.old.1", bytes(int(0.96 * MB)))
        await eventually(lambda: not first.bus.is_healthy and not second.bus.is_healthy)

    third = await held(open_store(settings))
    assert not third.bus.is_healthy
    await third.ink.delete("old")
    await eventually(lambda: second.bus.is_healthy and third.bus.is_healthy)


@pytest.mark.parametrize(
    ("used_mb", "free_mb", "level"),
    [
        (1, 65, Level.OPEN),
        (1, 63, Level.NO_NEW_GAMES),
        (1, 31, Level.NO_INK),
        (1, 15, Level.FULL),
        (7_900, 2_100, Level.OPEN),
        (8_100, 1_900, Level.NO_NEW_GAMES),
    ],
)
def test_a_shared_disk_is_judged_by_what_the_store_could_still_take(used_mb, free_mb, level):
    assert disk_level(Disk(500_000 * MB, free_mb * MB), used_mb * MB) is level
