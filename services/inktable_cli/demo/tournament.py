"""`inktable demo tournament`: stand-ins play three Swiss rounds and a final through the public API."""

import asyncio
import time
from contextlib import AsyncExitStack
from pathlib import Path

from inktable.bots.entrants import play_round
from inktable.client import Client, Refusal
from inktable.games.registry import first_game_with_teams
from inktable.infra.runtime.errors import StartupError
from inktable.v1.table_pb2 import OUTCOME_COMPLETED
from inktable.v1.tournament_state_pb2 import ROUND_STATUS_DONE, Tournament, TournamentSettings
from inktable_cli.common.output import print_safely
from inktable_cli.demo.games import demo_server, plan_demo
from inktable_cli.tournament.text import round_lines, standings_lines

_RETRY_FOR_S = 30.0


async def run_tournament_demo(players: int, teams: int | None, server: str | None, out: Path | None) -> bool:
    """Plays a tournament, of a team game if `teams` is given. Returns whether every game was played to a winner."""
    game = first_game_with_teams(teams is not None)
    sides = game.tables.usual_sides
    if teams is None:
        demo = plan_demo(game, None, None, 1, in_tournament=True)
        cut = min(sides, max(game.tables.side_counts[0], players))
    elif players < 2 * teams or players % teams:
        raise StartupError(f"{players} players do not make {teams} even teams of two or more")
    else:
        demo, cut = plan_demo(game, sides * players // teams, sides, teams // sides, in_tournament=True), sides
    settings = TournamentSettings(
        title="Demo", room=demo.settings, rounds=3, cut=cut, team_size=players // (teams or players)
    )
    async with demo_server(server, out) as url:
        started = time.monotonic()
        try:
            tournament = await _run(url, settings, players, demo.think_s, out)
        except Refusal as refusal:
            raise StartupError(refusal.message) from None
        except OSError as error:
            raise StartupError(f"cannot write to {out}: {error.strerror}") from None
        outcomes = [game.outcome for played in tournament.rounds for table in played.tables for game in table.games]
        won = outcomes.count(OUTCOME_COMPLETED)
        print_safely(*standings_lines(tournament))
        print(f"{won} of {len(outcomes)} games played to a winner, in {time.monotonic() - started:.1f} s")
    return won == len(outcomes)


async def _run(url: str, settings: TournamentSettings, players: int, think_s: float, out: Path | None) -> Tournament:
    async with AsyncExitStack() as stack:
        client = await stack.enter_async_context(Client(url, patience_s=_RETRY_FOR_S))
        await client.sign_in("Organizer")
        organizer = await client.create_tournament(settings)
        roster = "\n".join(["name", *(f"Player {number}" for number in range(1, players + 1))])
        tournament = (await organizer.add_entrants(roster.encode())).tournament
        print(f"Tournament {tournament.id}, with {players} players", flush=True)
        entrants = [
            (await stack.enter_async_context(Client(url, link.token, patience_s=_RETRY_FOR_S))).tournament(organizer.id)
            for link in await organizer.links()
        ]
        while tournament.next_round:
            await organizer.manage(start_round=tournament.next_round)
            await play_round(entrants, think_s)
            tournament = await organizer.wait_for(lambda now: now.rounds[-1].status == ROUND_STATUS_DONE)
            print_safely(*round_lines(tournament, tournament.rounds[-1]))
        if out is not None:
            files = {"ndjson": await organizer.export(), "csv": await organizer.standings("csv")}
            for suffix, text in files.items():
                await asyncio.to_thread((out / f"{tournament.id}.{suffix}").write_bytes, text.encode())
        return tournament
