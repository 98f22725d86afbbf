"""`inktable demo`: its flags. It imports its work only when it runs."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from inktable.games.registry import GAMES
from inktable.infra.runtime.errors import StartupError

_TOURNAMENT = "tournament"
_CHOICES = [*(name for name, game in GAMES.items() if game.demo), _TOURNAMENT]
DemoName = StrEnum("DemoName", _CHOICES)  # type: ignore[misc]


def demo(
    game: DemoName,
    players: Annotated[
        int | None,
        typer.Option(
            min=1, max=256, metavar="N", help="Players in each game.  [default: 4, or 2 a team; 24 in a tournament]"
        ),
    ] = None,
    teams: Annotated[
        int | None,
        typer.Option(min=2, max=64, metavar="N", help="Teams in a team game, or in a tournament of one.  [default: 2]"),
    ] = None,
    games: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="Games to play, up to 25 at once.")] = 1,
    server: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            envvar="INKTABLE_SERVER",
            help="The server's http:// or grpc:// URL. By default a temporary server.",
        ),
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write the archives, or the bundle, here.")] = None,
) -> None:
    """Have scripted players play whole games, or a tournament, on fast clocks."""
    from inktable_cli.common.signals import run_or_exit
    from inktable_cli.demo.games import plan_demo, run_demo
    from inktable_cli.demo.tournament import run_tournament_demo

    if game != _TOURNAMENT:
        all_won = run_or_exit(run_demo(plan_demo(GAMES[game], players, teams, games), server, out))
    elif games == 1:
        all_won = run_or_exit(run_tournament_demo(players or 24, teams, server, out))
    else:
        raise StartupError("a tournament's games follow from its players; leave --games out")
    raise typer.Exit(not all_won)
