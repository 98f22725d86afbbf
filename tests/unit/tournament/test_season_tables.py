"""A season's table is computed once at a time, however often the season changes meanwhile."""

import asyncio
from types import SimpleNamespace

from inktable.infra.runtime.tasks import Tasks
from inktable.internal.v1.seasons_pb2 import SeasonRecord
from inktable_tournament.seasons.tables import Tables


class SlowSeasons:
    def __init__(self):
        self.record = SeasonRecord(id="league")
        self.started, self.may_finish = asyncio.Queue(), asyncio.Event()

    async def get(self, season_id):
        return self.record

    async def confirmed(self, record):
        self.started.put_nowait(record.revision)
        await self.may_finish.wait()
        return []


async def test_the_changes_made_during_a_slow_computation_share_the_next():
    seasons = SlowSeasons()
    revocations = SimpleNamespace(catch_up=lambda: asyncio.sleep(0), banned=list, own_ban_of=None)
    store = SimpleNamespace(seasons=seasons, revocations=revocations, players=SimpleNamespace(on_change=[]))
    async with Tasks() as tasks:
        tables = Tables(store, None, tasks)
        first = asyncio.create_task(tables.get(seasons.record))
        assert await seasons.started.get() == 0
        later = []
        for revision in (1, 2, 3):
            seasons.record = SeasonRecord(id="league", revision=revision, settings={"title": str(revision)})
            later.append(asyncio.create_task(tables.get(seasons.record, fresh=revision == 2)))
            await asyncio.sleep(0)
        seasons.may_finish.set()
        titles = [each.season.settings.title for each in await asyncio.gather(first, *later)]
        assert titles == ["", "3", "3", "3"]
        assert await tables.get(seasons.record) is later[0].result()
        assert (seasons.started.get_nowait(), seasons.started.empty()) == (3, True)
