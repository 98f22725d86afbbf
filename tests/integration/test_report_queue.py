"""The queue of reports against a real NATS: its limits, its expiry, and erasure at the worst moment."""

import asyncio

import pytest

from inktable.infra.nats.bus import connect_bus
from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.quota import Level
from inktable.infra.store.store import open_store
from inktable.infra.store.wiping import WipeBudget
from inktable.internal.v1.erasures_pb2 import Erasure
from inktable.internal.v1.reports_pb2 import Evidence, FileReportRequest
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.v1 import report_pb2 as api
from inktable.v1.player_pb2 import Actor, Player
from inktable_scoring.reports import sweeper
from inktable_scoring.reports.index import ReportIndex
from inktable_scoring.reports.intake import Intake
from inktable_scoring.reports.queue import Queue
from tests.support.backups import back_up, restore_into
from tests.support.game import refused
from tests.support.reports import server_id
from tests.support.servers import nats_server
from tests.support.waiting import eventually

pytestmark = pytest.mark.both_nats

KEY = Actor(player_id="key")


class Replica:
    def __init__(self, store):
        self.store, self.index = store, ReportIndex(store.reports)
        self.intake, self.queue = Intake(store, self.index, b"key"), Queue(store, self.index)

    async def troll(self, name="Troll"):
        await self.store.players.add(player := Player(id=server_id(), name=name))
        return player.id

    async def report(self, author_id=None, reporter="", address=""):
        request = {"content": {"name": {"player_id": author_id or await self.troll()}}}
        asked = FileReportRequest(request=request, address=address)
        return (await self.intake.file_report(Actor(player_id=reporter or server_id()), asked)).report_id

    async def limit_met(self, **who):
        try:
            await self.report(**who)
        except Refusal as refusal:
            return refusal.metadata["limit"]

    async def close(self, report_id):
        await self.queue.close_report(KEY, api.CloseReportRequest(report_id=report_id, status=api.REPORT_STATUS_UPHELD))

    async def page(self, **request):
        return await self.queue.list_reports(KEY, api.ListReportsRequest(**request))

    async def ids(self, **request):
        return [report.id for report in (await self.page(**request)).reports]

    async def sweep(self, keep_days=90):
        await sweeper.Sweeper(self.store, self.index, keep_days).sweep()


@pytest.fixture
async def store(tmp_path, held):
    return await held(open_store(Settings(nats_url=await held(nats_server(tmp_path)))))


@pytest.fixture
def is_on_disk(tmp_path):
    return lambda text: any(text in path.read_bytes() for path in tmp_path.rglob("INKTABLE_REPORT/msgs/*.blk"))


async def erase(store, player_id, *, knows_reports=True):
    await store.erasures.ask(Erasure(player_id=player_id))
    erasure, position = await store.erasures.take(player_id)
    await store.players.erase(player_id)
    if knows_reports:
        async for _ in store.reports.erase(player_id, WipeBudget()):
            pass
    erasure.done = True
    await store.erasures.touch(erasure, position)


async def test_replicas_share_one_queue_whose_pages_skip_nothing_as_reports_are_closed(store):
    one, two = Replica(store), Replica(store)
    troll, reporter = await one.troll(), server_id()
    (first,) = set(await asyncio.gather(one.report(troll, reporter), two.report(troll, reporter)))
    ids = [first, *[await replica.report() for replica in (one, two, one, two)]]
    page = await one.page(page_size=2)
    for report_id in (ids[1], ids[0], ids[4]):
        await two.close(report_id)
    rest = await two.page(page_token=page.next_page_token)
    assert [each.id for each in (*page.reports, *rest.reports)] == ids[:4]
    assert (page.open_count, rest.open_count, rest.next_page_token) == (5, 2, "")
    closed = await Replica(store).page(closed=True, page_size=2)
    assert [each.id for each in closed.reports] == [ids[4], ids[0]]
    assert await one.ids(closed=True, page_token=closed.next_page_token) == [ids[1]]


async def test_a_flood_uses_up_its_own_share_and_leaves_room_for_others(store, monkeypatch):
    small = {"QUEUE_PLACES_PER_REPORTER": 3, "QUEUE_PLACES_PER_ADDRESS": 5, "CROWDED_QUEUE_PLACES": 6}
    for name, value in (small | {"QUEUE_PLACES": 10, "RESERVED_QUEUE_PLACES": 1}).items():
        monkeypatch.setattr(limits, name, value)
    replica = Replica(store)

    async def limits_met(count, **who):
        return [await replica.limit_met(**who) for _ in range(count)]

    assert await limits_met(4, reporter="flooder", address="a") == [None] * 3 + ["open_reports_per_player"]
    assert await limits_met(3, address="a") == [None, None, "open_reports_per_address"]
    assert await limits_met(3, address="b") == [None, None, "open_reports_per_address"]
    with monkeypatch.context() as patch:
        patch.setattr(limits, "EVIDENCE_BYTES_PER_PLACE", 2)
        assert await replica.limit_met(address="c") == "open_reports_per_address"
    assert await limits_met(3, address="c") == [None, None, "open_reports"]
    assert await limits_met(2) == [None, "open_reports"]
    for report_id in (await replica.ids())[:5]:
        await replica.close(report_id)
    assert await replica.limit_met(reporter="flooder", address="a") is None


async def test_a_store_that_takes_no_new_games_takes_no_new_reports_and_lets_moderators_work(store):
    replica = Replica(store)
    troll, reporter = await replica.troll(), server_id()
    earlier = await replica.report(troll, reporter)
    store.quota.level = Level.NO_NEW_GAMES
    with refused("STORAGE_FULL"):
        await replica.report(troll)
    assert await replica.report(troll, reporter) == earlier
    await replica.close(earlier)
    assert (await replica.ids(), await replica.ids(closed=True)) == ([], [earlier])


async def test_closed_reports_go_by_number_and_by_age_with_their_evidence_and_open_ones_stay(store, monkeypatch):
    monkeypatch.setattr(limits, "CLOSED_REPORT_PLACES", 2)
    replica, behind = Replica(store), Replica(store)
    kept, *closed = [await replica.report() for _ in range(4)]
    await behind.sweep()
    for report_id in closed:
        await replica.close(report_id)
    await replica.sweep()
    assert await replica.ids(closed=True) == closed[:0:-1]
    await replica.sweep(keep_days=0)
    for each in (replica, behind, Replica(store)):
        assert (await each.ids(), await each.ids(closed=True), (await each.page()).open_count) == ([kept], [], 1)
    position, evidence = await store.reports.next_evidence(0)
    assert (evidence.report_id, await store.reports.next_evidence(position)) == (kept, None)


@pytest.mark.parametrize("step", ["last", "append"])
async def test_an_erasure_between_gathering_and_storing_leaves_no_evidence(store, is_on_disk, monkeypatch, step):
    replica, stream = Replica(store), store.reports._stream
    troll, original = await replica.troll("Zuleica"), getattr(stream, step)

    async def after_an_erasure(subject, *arguments, **options):
        if subject.endswith(troll):
            monkeypatch.undo()
            await erase(store, troll)
        return await original(subject, *arguments, **options)

    monkeypatch.setattr(stream, step, after_an_erasure)
    with refused("UNAVAILABLE"):
        await replica.report(troll)
    assert (await replica.ids(), is_on_disk(b"Zuleica")) == ([], False)


async def test_evidence_is_wiped_by_an_erasure_by_one_of_an_old_lobby_and_if_never_filed(
    store, is_on_disk, monkeypatch
):
    replica = Replica(store)
    names = ["Zuleica", "Quirino", "Unfiled", "Stays"]
    erased, by_old_lobby, unfiled, stays = [await replica.troll(name) for name in names]
    for author_id in (erased, erased, by_old_lobby, stays):
        await replica.report(author_id)
    await store.reports.add_evidence(unfiled, Evidence(report_id=server_id(), text="Unfiled"), now_ms())
    await erase(store, erased)
    await erase(store, by_old_lobby, knows_reports=False)

    def on_disk():
        return [name for name in names if is_on_disk(name.encode())]

    await eventually(lambda: on_disk() == names[1:])
    await replica.sweep()
    await eventually(lambda: on_disk() == names[2:])
    monkeypatch.setattr(sweeper, "FILED_WITHIN_MS", -1000)
    await replica.sweep()
    await eventually(lambda: on_disk() == names[3:])
    assert [report.text for report in (await replica.page()).reports] == ["", "", "", "Stays"]


async def test_a_restored_backup_has_the_queue_the_closed_reports_and_their_evidence(tmp_path, held):
    url = await held(nats_server(tmp_path))
    replica = Replica(await held(open_store(Settings(nats_url=url))))
    await replica.report()
    await replica.close(await replica.report())
    await back_up(url, tmp_path / "backup")
    (tmp_path / "new").mkdir()
    url = await held(nats_server(tmp_path / "new"))
    await restore_into(await held(connect_bus(url)), tmp_path / "backup")
    restored = Replica(await held(open_store(Settings(nats_url=url))))
    for closed in (False, True):
        page = await restored.page(closed=closed)
        assert (page, [report.text for report in page.reports]) == (await replica.page(closed=closed), ["Troll"])
