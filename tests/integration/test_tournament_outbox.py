"""A tournament's outbox, against a real store."""

from types import SimpleNamespace

from inktable.infra.nats.bus import connect_bus
from inktable.infra.store.store import Store
from inktable.v1.score_pb2 import Amendment, Scoreboard
from inktable.v1.tournament_log_pb2 import TournamentState
from inktable_tournament.outbox import Outbox
from tests.support.servers import nats_server

GAME_ID = "g" * 16


async def test_a_game_that_ends_as_its_round_is_taken_back_is_void_though_its_result_is_stored_late(tmp_path, held):
    store = Store(await held(connect_bus(await held(nats_server(tmp_path)))), 1)
    await store.ensure_stream("result")

    async def finish(game_id):
        await store.results.add(Scoreboard(game_id=game_id))

    void = Amendment(game_id=GAME_ID, revision=1)
    outbox = Outbox(store, None, SimpleNamespace(apply_deadlines=finish))
    await outbox.run_next(TournamentState(errands=[{"number": 1, "amend": void}]))
    await finish(GAME_ID)
    stored = [message async for _, message in store.results.read_all(0)]
    assert stored == [Scoreboard(game_id=GAME_ID), void]
