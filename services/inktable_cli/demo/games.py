"""`inktable demo`: stand-ins play whole games through the public API."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from inktable.bots.party import gather_party
from inktable.client import Refusal
from inktable.domain.engine.definition import DemoLoad, GameDefinition
from inktable.games.registry import first_game_with_teams
from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.tasks import Tasks
from inktable.v1.room_pb2 import RoomSettings
from inktable.v1.table_pb2 import OUTCOME_COMPLETED
from inktable_cli.common.remote import server_info
from inktable_cli.demo.progress import ProgressDisplay
from inktable_launcher.temporary import temporary_server

_GAMES_AT_ONCE = 25
_RETRY_FOR_S = 30.0


@dataclass(frozen=True)
class Demo:
    settings: RoomSettings
    players: int
    games: int
    think_s: float


def plan_demo(
    game: GameDefinition, players: int | None, teams: int | None, games: int, *, in_tournament: bool = False
) -> Demo:
    assert game.demo is not None
    if game.tables.has_teams:
        teams = teams or game.tables.usual_sides
        players = players or teams * game.tables.side_sizes[0]
        sizes = [len(range(team, players, teams)) for team in range(teams)]
    elif teams is None:
        players = players or game.tables.usual_sides
        sizes = [1] * players
    else:
        raise StartupError(f"{game.title} has no teams; --teams is for {first_game_with_teams().name}")
    settings, think_s = game.demo(DemoLoad(players, teams or 0, min(games, _GAMES_AT_ONCE), in_tournament))
    try:
        game.latest.apply_defaults(settings)
        game.latest.check_sides(settings, sizes)
    except Refusal as refusal:
        raise StartupError(refusal.message) from None
    return Demo(RoomSettings(game=settings), players, games, think_s)


async def run_demo(demo: Demo, server: str | None, out: Path | None) -> bool:
    """Returns whether every game was played to a winner."""
    async with demo_server(server, out) as url:
        semaphore = asyncio.Semaphore(_GAMES_AT_ONCE)
        with ProgressDisplay(demo.games) as display:
            won = await asyncio.gather(
                *(_play(demo, url, out, display, n, semaphore) for n in range(1, demo.games + 1))
            )
            display.sum_up(sum(won))
    return all(won)


@asynccontextmanager
async def demo_server(server: str | None, out: Path | None) -> AsyncIterator[str]:
    """Makes the output folder, and yields the URL of a server that answers: the given one, or a temporary one."""
    if out is not None:
        try:
            await asyncio.to_thread(out.mkdir, parents=True, exist_ok=True)
        except OSError as error:
            raise StartupError(f"cannot write to {out}: {error.strerror}") from None
    async with temporary_server() if server is None else nullcontext(server) as url:
        await server_info(url)
        yield url


async def _play(
    demo: Demo, url: str, out: Path | None, display: ProgressDisplay, number: int, semaphore: asyncio.Semaphore
) -> bool:
    try:
        async with (
            semaphore,
            gather_party([url] * demo.players, demo.settings, think_s=demo.think_s, patience_s=_RETRY_FOR_S) as party,
            Tasks() as tasks,
        ):
            game_id, host = await party.start(), party.lives[0]
            tasks.spawn(display.follow(number, host))
            view = await party.play(game_id)
            display.show_result(number, view, host.players)
            if out is not None:
                archive = await party.clients[0].export(game_id)
                await asyncio.to_thread((out / f"{game_id}.ndjson").write_text, archive, encoding="utf-8")
            for client in reversed(party.clients):
                await client.leave_room(host.room.id)
    except (Refusal, OSError) as error:
        display.show_failure(number, str(error))
        return False
    ending = view.public.table.ending
    return ending.outcome == OUTCOME_COMPLETED and bool(ending.winner_seats)
