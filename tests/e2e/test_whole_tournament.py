"""Three Swiss rounds and a final, through a no-show, a ruling, a killed tournament service and a flushed Redis."""

import asyncio
import csv
import io
from collections import defaultdict
from fractions import Fraction

import pytest
from openskill.models import BradleyTerryFull
from redis.asyncio import Redis

from inktable.bots.entrants import find_table, play_round, play_tables
from inktable.v1.score_pb2 import ListLeaderboardRequest, ListLeaderboardResponse
from inktable.v1.tournament_state_pb2 import TOURNAMENT_STATUS_FINISHED
from tests.support.cluster import running_cluster
from tests.support.organizing import organize
from tests.support.process import run
from tests.support.tables import pictomania_room

NAMES = [f"Player {number}" for number in range(1, 25)]


def share(name, scores):
    """A win against each one behind, and half against each one level."""
    beaten = sum(Fraction(1 + (scores[name] > theirs) - (scores[name] < theirs), 2) for theirs in scores.values())
    return (beaten - Fraction(1, 2)) / (len(scores) - 1)


def worked_out(games, penalties):
    """From each game's scores by name: everyone's points, margin and opponents' strength, best first."""
    points, margin, met = defaultdict(Fraction), defaultdict(Fraction, penalties), defaultdict(list)
    for scores in games:
        for name, score in scores.items():
            points[name] += share(name, scores)
            margin[name] += score - Fraction(sum(scores.values()), len(scores))
            met[name] += set(scores) - {name}
    figures = {name: (points[name], margin[name], sum(map(points.get, met[name])) / len(met[name])) for name in NAMES}
    return dict(sorted(figures.items(), key=lambda each: each[1], reverse=True))


@pytest.mark.timeout(400)
async def test_the_standings_the_ratings_and_the_bundle_are_those_worked_out_from_the_games(tmp_path, held):
    cluster = await held(running_cluster(tmp_path))
    redis, gateway = await held(Redis.from_url(cluster.redis_url)), cluster.gateways[0]
    event = await organize(held, gateway.url, NAMES, pictomania_room(), rounds=3, cut=4)
    desk, everyone = event.desk, list(event.entrants.values())
    names = {entrant.player_id: entrant.name for entrant in (await desk.get()).entrants}

    async def scores_of(players):
        """As the players' own histories and the games' scoreboards have them."""
        latest = {(await player.client.history())[0].game_id for player in players}
        boards = sorted([await desk.client.scoreboard(each) for each in latest], key=lambda board: board.ended_at_ms)
        return [{names[seat.player_id]: b.sides[seat.side].score for seat in b.seats} for b in boards]

    # Round 1: the last player does not come.
    await desk.manage(start_round=1)
    await asyncio.gather(*(entrant.attend() for entrant in everyone[:-1]))
    await desk.manage(end_wait_round=1)
    await play_round(everyone[:-1])
    tournament = await event.round_done()
    games = await scores_of(everyone[:-1])
    assert sorted(map(len, games)) == [3, 4, 4, 4, 4, 4]

    # A ruling makes the winner of a table its loser.
    table = tournament.rounds[0].tables[0]
    fined = next(c for c, result in zip(table.competitors, table.results, strict=True) if result.place == 1)
    fine = {"game": {"round": 1, "table": 1}, "competitor": fined, "points": -100}
    await desk.manage(rule={"adjust": fine, "reason": "Wrote letters"})
    next(scores for scores in games if NAMES[fined - 1] in scores)[NAMES[fined - 1]] -= 100
    worst_margin = min(min(scores.values()) - Fraction(sum(scores.values()), len(scores)) for scores in games)

    # Round 2: the service is killed during the call, and is down while the games end.
    await everyone[-1].attend()
    await desk.manage(start_round=2)
    await asyncio.gather(*(entrant.attend() for entrant in everyone[:12]))
    await cluster.tournament.kill()
    await redis.flushall()
    await cluster.tournament.start()
    tables = await asyncio.gather(*map(find_table, everyone))
    await cluster.tournament.kill()
    await play_tables(everyone, tables)
    await redis.flushall()
    await cluster.tournament.start()
    await event.round_done()
    games += await scores_of(everyone)

    await desk.manage(start_round=3)
    await play_round(everyone)
    await event.round_done()
    games += await scores_of(everyone)

    expected = worked_out(games, {NAMES[-1]: worst_margin})
    finalists = list(expected)[:4]
    await desk.manage(start_round=4)
    await play_round(event.entrants[name] for name in finalists)
    tournament = await event.round_done()
    (final,) = await scores_of(event.entrants[name] for name in finalists)
    order = [*sorted(finalists, key=lambda name: -final[name]), *list(expected)[4:]]
    assert (tournament.status, len(games)) == (TOURNAMENT_STATUS_FINISHED, 18)
    assert [(line.name, line.points, line.margin, line.opponents_strength) for line in tournament.standings] == [
        (name, *map(float, expected[name])) for name in order
    ]
    assert [row["name"] for row in csv.DictReader(io.StringIO(await desk.standings("csv")))] == order

    model, ratings = BradleyTerryFull(), defaultdict(BradleyTerryFull().rating)
    for scores in [*games, final]:
        rated = model.rate([[ratings[name]] for name in scores], scores=list(scores.values()))
        ratings |= {name: team[0] for name, team in zip(scores, rated, strict=True)}
    board = await desk.client.call(ListLeaderboardRequest(game="pictomania"), ListLeaderboardResponse)
    assert {each.player.name: each.mu for each in board.ratings} == pytest.approx({n: r.mu for n, r in ratings.items()})

    bundle = tmp_path / "cup.ndjson"
    await run("tournament", "export", desk.id, "--server", gateway.grpc_url, "--out", bundle)
    key = (await run("replay", "key", "--server", gateway.url)).stdout
    assert "19 games and the standings" in (await run("replay", "verify", bundle, "--key", key)).stdout
