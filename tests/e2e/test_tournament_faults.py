"""What an arbiter is told has been done gets done, whichever service is down."""

import asyncio
from contextlib import suppress

from inktable.bots.entrants import find_table
from inktable.client import Refusal
from inktable.infra.runtime.ports import free_port
from inktable.v1.table_pb2 import OUTCOME_ABANDONED
from tests.support.cluster import running_cluster
from tests.support.game import refused
from tests.support.organizing import organize
from tests.support.process import Process
from tests.support.tables import pictomania_room
from tests.support.waiting import eventually


async def test_changes_are_taken_while_the_lobby_is_down_and_another_replica_drains_their_outbox(tmp_path, held):
    cluster = await held(running_cluster(tmp_path))
    ports = {name: free_port() for name in ("port", "grpc_port", "metrics_port")}
    await held(Process(tmp_path, "service", "tournament", **cluster.tournament.settings | ports))
    event = await organize(held, cluster.gateways[0].url, "ABCDEF", pictomania_room(), table_size=3)
    desk, entrants = event.desk, list(event.entrants.values())

    await desk.manage(start_round=1)
    await cluster.lobby.kill()
    await asyncio.gather(*(entrant.attend() for entrant in entrants))
    tournament = await desk.manage(rule={"replay_game": {"round": 1, "table": 1}, "reason": "A slip"})
    await desk.manage(reissue_link_player_id=tournament.entrants[0].player_id)
    with refused("TOKEN_REVOKED"):
        await entrants[0].wait_for(lambda now: False)

    await cluster.tournament.kill()
    await cluster.lobby.start()
    voided, replayed = tournament.rounds[0].tables[0].games

    async def is_abandoned():
        with suppress(Refusal):  # It may not exist yet.
            return (await desk.client.view(voided.game_id)).public.table.ending.outcome == OUTCOME_ABANDONED

    await eventually(is_abandoned, limit_s=60)
    await cluster.tournament.start()
    tables = await asyncio.gather(*map(find_table, entrants[1:]))
    assert {mine.game_id for mine in tables} == {replayed.game_id, tournament.rounds[0].tables[1].games[0].game_id}
    assert len((await desk.wait_for(lambda now: now.rounds[0].tables[0].games[0].outcome)).rulings) == 1
