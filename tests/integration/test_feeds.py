"""What lost notifications and new names cost a gateway."""

import asyncio
import string
from collections import Counter
from types import SimpleNamespace

import pytest

from inktable.infra.nats.bus import connect_bus
from inktable.infra.runtime.tasks import Tasks
from inktable.internal.v1.games_pb2 import GameChanged, InkRelay
from inktable.internal.v1.rooms_pb2 import RoomChanged
from inktable.v1.game_pb2 import PublicState
from inktable.v1.player_pb2 import Player
from inktable_gateway.live import feeds as feeds_module
from inktable_gateway.live import reloads
from inktable_gateway.live.feeds import Feeds
from inktable_gateway.live.game_feed import GameFeed
from inktable_gateway.live.room_feed import RoomFeed
from tests.support.readers import new_scheduler
from tests.support.servers import nats_server
from tests.support.waiting import eventually

IDS = [letter * 16 for letter in string.ascii_lowercase[: 3 * reloads.AT_ONCE]]


class Reads:
    """Stands in for the chat and ink streams. It counts reads, and holds them up while `open` is clear."""

    def __init__(self):
        self.begun, self.open = Counter(), asyncio.Event()
        self.open.set()

    async def chat(self, log_id):
        self.begun[log_id] += 1
        await self.open.wait()
        return []

    async def ink(self, log_id, round_number):
        for batch in await self.chat(log_id):
            yield batch


@pytest.fixture(scope="module")
async def bus(tmp_path_factory):
    async with nats_server(tmp_path_factory.mktemp("feeds")) as url, connect_bus(url) as bus:
        yield bus


@pytest.fixture
async def gateway(bus, held, monkeypatch):
    """Rooms and games in each of which the one player has the log's id."""
    monkeypatch.setattr(reloads, "REST_S", 0.01)
    reads, tasks, scheduler = Reads(), await held(Tasks()), await held(new_scheduler())

    async def latest_change(game_id):
        public = PublicState(table={"seats": [{"player_id": game_id}]}).SerializeToString()
        return GameChanged(version=1, public=public, private=[b""], clock={"stopped_at_ms": 0}).SerializeToString()

    async def get_all(player_ids):
        return [Player(id=player_id) for player_id in player_ids]

    store = SimpleNamespace(
        chat=SimpleNamespace(read=reads.chat),
        ink=SimpleNamespace(read_encoded=reads.ink),
        bus=bus,
        takedowns=SimpleNamespace(known=lambda game_id: None),
        players=SimpleNamespace(get_all=get_all),
    )
    backend, paced = SimpleNamespace(store=store, latest_change=latest_change), reloads.Reloads(reloading := Tasks())
    await held(reloading)
    return SimpleNamespace(
        reads=reads,
        reloading=reloading,
        room=Feeds(bus, "room", lambda log_id: RoomFeed(log_id, backend, scheduler, tasks), paced, tasks),
        game=Feeds(bus, "game", lambda log_id: GameFeed(log_id, backend, scheduler, paced, tasks), paced, tasks),
    )


def seat(room, version, *player_ids):
    members = [{"player_id": player_id} for player_id in player_ids]
    room.receive("changed", RoomChanged(room={"version": version, "members": members}).SerializeToString())


@pytest.fixture
def renamed(monkeypatch):
    """The feeds that have been told of a name."""
    told = []
    for kind in (RoomFeed, GameFeed):
        monkeypatch.setattr(kind, "rename", lambda feed, player, do=kind.rename: (told.append(feed), do(feed, player)))
    return told


@pytest.mark.parametrize("kind", ["room", "game"])
async def test_many_losses_reload_a_few_feeds_at_a_time_and_each_once_after_the_last(gateway, held, kind):
    feeds, reads = getattr(gateway, kind), gateway.reads
    for log_id in IDS:
        await held(feeds.use(log_id))
    reads.begun.clear()
    reads.open.clear()
    for _ in range(100):
        feeds.resync()
        await asyncio.sleep(0)
    under_way = list(reads.begun.elements())
    assert len(under_way) == reloads.AT_ONCE
    reads.open.set()
    await eventually(lambda: not len(gateway.reloading))
    assert reads.begun == Counter([*IDS, *under_way])


async def test_many_gaps_in_a_games_ink_share_one_read(gateway, held):
    game = await held(gateway.game.use(IDS[0]))
    for position in range(2, 100, 2):
        game.receive("ink", InkRelay(position=position, previous_position=position - 1).SerializeToString())
    await eventually(lambda: not len(gateway.reloading))
    assert gateway.reads.begun == {IDS[0]: 1}


async def test_a_name_reaches_only_the_feeds_that_have_its_player_and_an_erasure_all(gateway, held, renamed):
    rooms = [await held(gateway.room.use(log_id)) for log_id in IDS]
    games = [await held(gateway.game.use(log_id)) for log_id in IDS]
    for room, player_id in zip(rooms, IDS, strict=True):
        seat(room, 1, player_id)

    def told(player_id, name):
        renamed.clear()
        for feeds in (gateway.room, gateway.game):
            feeds.rename(Player(id=player_id, name=name))
        return renamed

    assert told("a new guest", "Ana") == []
    assert told(IDS[0], "Bia") == [rooms[0], games[0]]
    seat(rooms[0], 2)
    assert told(IDS[0], "Bia") == [games[0]]
    assert told(IDS[1], "") == rooms + games
    seat(rooms[1], 2)
    assert told(IDS[1], "Back again") == [rooms[1], games[1]]


async def test_a_closed_feed_is_told_no_names(gateway, renamed, monkeypatch):
    monkeypatch.setattr(feeds_module, "_KEPT_UNUSED_S", 0)
    async with gateway.room.use(IDS[0]) as room:
        seat(room, 1, "ana")
    await eventually(lambda: not gateway.room.all())
    seat(room, 2, "ana", "bia")
    for player_id in ("ana", "bia"):
        gateway.room.rename(Player(id=player_id, name="New"))
    assert renamed == []
