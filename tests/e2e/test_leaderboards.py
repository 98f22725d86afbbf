"""Ratings through the API."""

from openskill.models import BradleyTerryFull

from inktable.v1.score_pb2 import ListLeaderboardRequest, ListLeaderboardResponse
from tests.support.platform import call
from tests.support.tables import pictomania_room
from tests.support.waiting import eventually


async def test_a_finished_game_puts_its_players_on_that_games_leaderboard_until_they_are_banned(party_of, platform):
    party = await party_of(3, pictomania_room())
    table = (await party.play(await party.start())).public.table
    await eventually(party.clients[0].history)

    model, places = BradleyTerryFull(), {standing.side: standing.place for standing in table.ending.standings}
    expected = model.rate([[model.rating()] for _ in range(3)], ranks=[places[side] for side in range(3)])
    for seat, client in enumerate(party.clients):
        pages = [
            page async for page in client.pages(ListLeaderboardRequest(game="pictomania"), ListLeaderboardResponse)
        ]
        yours, (rating,) = pages[0].yours, expected[table.seats[seat].side]
        assert (yours.player.id, yours.player.name) == (table.seats[seat].player_id, f"Player {seat + 1}")
        assert (yours.mu, yours.sigma, yours.rating) == (rating.mu, rating.sigma, rating.ordinal())
        assert (yours.games, yours.wins) == (1, seat in table.ending.winner_seats)
        assert yours.player in [row.player for page in pages for row in page.ratings]
        other = await client.call(ListLeaderboardRequest(game="no-limite"), ListLeaderboardResponse)
        assert not other.HasField("yours")

    key, player_id = await platform(), table.seats[0].player_id
    for method, listed in (("BanPlayer", False), ("UnbanPlayer", True)):
        await call(key, method, player_id=player_id)
        pages = key.pages(ListLeaderboardRequest(game="pictomania"), ListLeaderboardResponse)
        assert (player_id in [row.player.id async for page in pages for row in page.ratings]) == listed
