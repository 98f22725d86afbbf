"""Ink over several streams: a game keeps its stream, whatever a replica's setting says."""

import pytest

from chaos.cluster.nats_client import jetstream_of
from inktable.infra.nats.bus import connect_bus
from inktable.infra.nats.stream import Conflict, Stream
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.backup.file import open_backup
from inktable.infra.store.backup.restoring import restore
from inktable.infra.store.backup.saving import back_up
from inktable.infra.store.store import open_store
from inktable.infra.store.wiping import WipeBudget
from inktable.internal.v1.hosts_pb2 import LogEntry
from inktable.v1.ink_pb2 import InkBatch
from tests.support.process import SIGNING_KEY
from tests.support.servers import nats_server
from tests.support.waiting import eventually

pytestmark = pytest.mark.both_nats

GAME_IDS = [f"game{number}" for number in range(12)]
STREAMS = ["INKTABLE_INK", "INKTABLE_INK_1", "INKTABLE_INK_2"]


@pytest.fixture
async def replica(tmp_path, held):
    url = await held(nats_server(tmp_path))
    return lambda ink_streams: held(open_store(Settings(nats_url=url, ink_streams=ink_streams)))


async def create(store, game_ids=GAME_IDS):
    for game_id in game_ids:
        await store.games.append(game_id, LogEntry(version=1, commits=[b""]), 0)


async def draw(store, *canvas_ids):
    batch = InkBatch(round=1, chunks=[{"canvas_id": canvas_id} for canvas_id in canvas_ids])
    return [await store.ink.append(game_id, batch) for game_id in GAME_IDS]


async def canvases(store, game_id, after=0):
    return [chunk.canvas_id async for _, batch in store.ink.read(game_id, 1, after) for chunk in batch.chunks]


async def games_in(store, stream):
    return {subject.split(".")[1] for subject in await Stream(store.bus, stream).subjects(">")}


@pytest.mark.parametrize(("before", "after"), [(1, 3), (3, 1), (3, 2)])
async def test_running_games_keep_their_ink_and_its_positions_when_the_setting_changes(replica, before, after):
    await create(earlier := await replica(before))
    positions = await draw(earlier, 1)
    await draw(later := await replica(after), 2)
    await draw(earlier, 3)

    for game_id, position in zip(GAME_IDS, positions, strict=True):
        assert await canvases(earlier, game_id) == [1, 2, 3]
        assert await canvases(later, game_id, position) == [2, 3]
    assert [bool(await games_in(later, stream)) for stream in STREAMS] == [True, before == 3, before == 3]


async def test_a_late_second_try_to_create_a_game_does_not_move_its_ink(replica):
    await create(first := await replica(1))
    second = await replica(3)
    for game_id in GAME_IDS:
        with pytest.raises(Conflict):
            await create(second, [game_id])
    await draw(second, 1)
    assert await games_in(first, "INKTABLE_INK") == set(GAME_IDS)


async def test_ink_is_erased_and_deleted_in_every_stream_even_once_its_log_is_gone(replica):
    await create(store := await replica(3))
    await draw(store, 1, 2)
    for game_id in GAME_IDS[::2]:
        await store.games.delete(game_id)
    lobby = await replica(1)

    for game_id in GAME_IDS[1::2]:
        assert await lobby.ink.erase(game_id, {1}, WipeBudget(0))
        assert await canvases(store, game_id) == [2]
    for game_id in GAME_IDS:
        await lobby.ink.delete(game_id)
    assert [await games_in(store, stream) for stream in STREAMS] == [set()] * 3


async def test_ink_is_spread_only_once_the_last_replica_of_the_release_has_gone(replica, held):
    jetstream = await held(jetstream_of((await replica(1)).bus))
    await jetstream.add_consumer("INKTABLE_RECORD", name="NamedByNats", filter_subject="record.player.*")
    await create(store := await replica(3))
    await draw(store, 1)
    assert await games_in(store, "INKTABLE_INK") == set(GAME_IDS)
    assert (await store.records("server").get("format")).data == b"1"

    await jetstream.delete_consumer("INKTABLE_RECORD", "NamedByNats")

    await eventually(lambda: store.ink.spread == 3)
    assert (await store.records("server").get("format")).data == b"2"


async def test_a_backup_has_every_stream_of_ink(replica, tmp_path, held):
    await create(store := await replica(3))
    await draw(store, 1)
    with (tmp_path / "backup").open("wb") as out:
        await back_up(store.bus, [SIGNING_KEY], out, tmp_path)
    (tmp_path / "restored").mkdir()
    url = await held(nats_server(tmp_path / "restored"))
    with open_backup(tmp_path / "backup") as (manifest, archive):
        await restore(await held(connect_bus(url)), manifest, archive, lambda: None)

    restored = await held(open_store(Settings(nats_url=url)))
    assert [await canvases(restored, game_id) for game_id in GAME_IDS] == [[1]] * len(GAME_IDS)


async def test_records_are_counted_without_their_keys(replica):
    store = await replica(1)
    assert await store.games.active_index.count() == 0
    await create(store)
    assert await store.games.active_index.count() == len(GAME_IDS)
