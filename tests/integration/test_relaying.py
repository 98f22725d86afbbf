"""One game's ink at two gateways, over a real NATS."""

import asyncio
import random
import secrets
from types import SimpleNamespace

import pytest

from inktable.infra.nats import subjects
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.store import open_store
from inktable.internal.v1.games_pb2 import InkRelay
from inktable.protocol import limits
from inktable.protocol.ink.chunks import key_of
from inktable.protocol.ink.encoded_chunks import encode_chunks
from inktable.protocol.refusal import Refusal
from inktable.v1.ink_pb2 import InkBatch, InkChunk
from inktable.v1.live_pb2 import FollowResponse
from inktable.v1.table_pb2 import GAME_STATUS_PLAYING, Table
from inktable_gateway.auth.quotas import Quotas
from inktable_gateway.ink.relayer import InkRelayer
from inktable_gateway.live.drawer import Drawer
from tests.support.game import refused
from tests.support.readers import Reader, new_scheduler
from tests.support.servers import nats_server
from tests.support.waiting import eventually


def table(round_number=1, is_open=True):
    """Ana draws on canvas 1 and Bia on 2, and in the second round on 3 and 4."""
    canvases = [{"id": 2 * round_number - 1 + seat, "pen_seat": seat, "open": is_open} for seat in (0, 1)]
    seats = [{"player_id": "ana"}, {"player_id": "bia"}]
    return Table(status=GAME_STATUS_PLAYING, round=round_number, seats=seats, canvases=canvases)


def chunk(sequence, canvas_id=1, points=1, pen_epoch=1):
    stroke = {"x": [1] * points, "y": [1] * points, "t_ms": [1] * points, "width": 1}
    return encode_chunks([InkChunk(canvas_id=canvas_id, pen_epoch=pen_epoch, sequence=sequence, stroke=stroke)])[0]


@pytest.fixture(scope="module")
async def stores(tmp_path_factory):
    async with (
        nats_server(tmp_path_factory.mktemp("relaying")) as url,
        open_store(Settings(nats_url=url), echo=False) as first,
        open_store(Settings(nats_url=url), echo=False) as second,
    ):
        yield first, second


@pytest.fixture
async def follow(stores, held, monkeypatch):
    """Has one of the gateways follow the game."""
    game_id, scheduler, tasks = secrets.token_hex(8), await held(new_scheduler()), await held(Tasks())

    async def follow(number, *, announces=True):
        store, shown, posted = stores[number], [], []
        relayer = InkRelayer(game_id, store, shown.extend, lambda: tasks.spawn(relayer.read_store()), scheduler, tasks)
        subject, post = subjects.notifications("game", game_id, "ink"), store.bus.post

        def note_and_post(to, data, **options):
            if to == subject:
                posted.extend(InkBatch.FromString(InkRelay.FromString(data).batch).chunks)
            post(to, data, **options)

        monkeypatch.setattr(store.bus, "post", note_and_post)
        unsubscribe = await store.bus.subscribe(subject, lambda _, data: relayer.receive(InkRelay.FromString(data)))
        await store.bus.flush()
        relayer.follow(table())
        if announces:
            relayer.peers.announce()
        await relayer.read_store()

        def connect(player_id):
            """Returns the connection, with a `draw` that does what a session does."""
            client = Reader(scheduler)
            drawer = Drawer(player_id, game_id, client, quotas)

            def draw(*chunks):
                if client.pen is None or not client.pen.draw(game_id, chunks):
                    drawer.pay_for(chunks)
                    drawer.draw(relayer, chunks)

            client.draw = draw
            client.stored = lambda: [key_of(key) for each in client.all("ink_stored") for key in each.keys]
            return client

        async def stored():
            await eventually(lambda: relayer.writer.flush_soon() or not relayer.writer.is_busy)
            return [key_of(each) async for _, batch in store.ink.read(game_id, None) for each in batch.chunks]

        quotas = Quotas(Settings())
        return SimpleNamespace(
            relayer=relayer, shown=shown, posted=posted, connect=connect, stored=stored, unsubscribe=unsubscribe
        )

    return follow


@pytest.mark.both_nats
async def test_ink_goes_to_nats_for_other_gateways_only_while_one_follows_the_game(follow):
    here = await follow(0)
    ana = here.connect("ana")

    async def posted_after_drawing(sequence):
        here.posted.clear()
        ana.draw(chunk(sequence))
        here.relayer.relay_now()
        await here.stored()
        return [each.sequence for each in here.posted]

    await eventually(lambda: not here.relayer.peers.exist)
    assert await posted_after_drawing(1) == []
    there = await follow(1)
    await eventually(lambda: here.relayer.peers.exist)
    assert await posted_after_drawing(2) == [2, 2]
    await eventually(lambda: [each.sequence for each in there.shown] == [1, 2])
    await there.unsubscribe()
    for sequence in range(3, 1000):
        if not await posted_after_drawing(sequence):
            break
    assert not here.posted


async def test_a_gateway_whose_announcement_is_lost_gets_all_the_ink_nonetheless(follow):
    here = await follow(0)
    await eventually(lambda: not here.relayer.peers.exist)
    there = await follow(1, announces=False)
    here.connect("ana").draw(chunk(1))
    await eventually(lambda: there.shown and here.relayer.peers.exist)


async def test_a_chunk_that_a_dead_gateway_relayed_but_never_stored_is_stored_when_sent_again(follow):
    here, dead = await follow(0), await follow(1)
    dead.relayer.peers.relay(1, [chunk(1)])
    await eventually(lambda: here.shown)
    here.connect("ana").draw(chunk(1), chunk(1))
    assert (await here.stored(), len(here.shown)) == ([(1, 1, 1)], 1)


@pytest.mark.parametrize(
    "end",
    [
        lambda relayer: relayer.follow(table(is_open=False)),
        lambda relayer: relayer.follow(table(2)),
        lambda relayer: relayer.receive(InkRelay(batch=InkBatch(round=2).SerializeToString())),
    ],
)
async def test_a_pen_stops_drawing_when_its_canvas_closes_and_what_it_drew_is_stored(follow, end):
    here = await follow(0)
    ana = here.connect("ana")
    ana.draw(chunk(1))
    assert ana.pen is not None
    ana.draw(chunk(2))
    end(here.relayer)
    with refused("CANVAS_CLOSED"):
        ana.draw(chunk(3))
    assert await here.stored() == [(1, 1, 1), (1, 1, 2)]


async def test_a_pen_does_not_draw_on_anothers_canvas_and_an_erasure_drops_what_it_drew(follow):
    here = await follow(0)
    ana = here.connect("ana")
    ana.draw(chunk(1))
    with refused("NOT_YOUR_PEN"):
        ana.draw(chunk(2, canvas_id=2))
    ana.draw(chunk(2))
    ana.draw(chunk(3))
    here.relayer.drop({1}, "Erased.")
    with refused("CANVAS_CLOSED"):
        ana.draw(chunk(4))
    assert (await here.stored(), here.shown, here.relayer.frames_on({1})) == ([], [], [])


@pytest.mark.parametrize(("points", "most"), [(1, limits.CHUNKS_PER_CANVAS), (100, limits.POINTS_PER_CANVAS // 100)])
async def test_pens_fill_a_canvas_exactly_to_its_limit(follow, points, most):
    here = await follow(0)
    ana = here.connect("ana")
    for sequence in range(most):
        ana.draw(chunk(sequence, points=points))
    with refused("CANVAS_FULL"):
        ana.draw(chunk(most, points=points))
    assert len(await here.stored()) == most


@pytest.mark.parametrize("seed", range(4))
async def test_however_ink_comes_each_chunk_is_shown_stored_and_held_once_and_always_acknowledged(follow, seed):
    chance, here = random.Random(seed), await follow(0)
    clients = [
        (here.connect(player_id), canvas_id, []) for player_id, canvas_id in [("ana", 1), ("ana", 1), ("bia", 2)]
    ]
    sequence = 0
    for _ in range(1500):
        client, canvas_id, taken = clients[0] if chance.random() < 0.7 else chance.choice(clients)
        chunks = []
        for _ in range(chance.choice([1, 1, 1, 3])):
            sequence = max(0, sequence + chance.choice([1] * 20 + [0, -4, 9]))
            chunks.append(chunk(sequence, canvas_id, pen_epoch=1 if chance.random() < 0.99 else 0))
        try:
            client.draw(*chunks)
            taken += map(key_of, chunks)
        except Refusal as refusal:
            assert refusal.reason == "CANVAS_CLOSED"  # noqa: PT017
        if (roll := chance.random()) < 0.04:
            here.relayer.follow(table(is_open=roll > 0.005))
        elif roll < 0.06:
            here.relayer.writer.flush_soon()
        elif roll < 0.3:
            await asyncio.sleep(0)
    here.relayer.relay_now()
    frames = [FollowResponse.FromString(each.binary).ink for each in here.relayer.frames_on({1, 2})]
    wanted = sorted({key for _, _, taken in clients for key in taken})
    assert sorted(key_of(each) for frame in frames for each in frame.chunks) == wanted
    assert sorted(await here.stored()) == sorted(map(key_of, here.shown)) == wanted
    await eventually(lambda: all(client.stored() == taken for client, _, taken in clients))
