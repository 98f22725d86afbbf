"""The list of commands. Each imports its work only when it runs, so that the others start quickly."""

import os
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.open_files import raise_open_file_limit
from inktable_cli.audit import audit
from inktable_cli.backup import backup, restore
from inktable_cli.bots.command import bots
from inktable_cli.deck import deck
from inktable_cli.demo.command import demo
from inktable_cli.events import events
from inktable_cli.games.command import games
from inktable_cli.key import key
from inktable_cli.load.command import load
from inktable_cli.replay import replay
from inktable_cli.season.command import season
from inktable_cli.serve import serve, service
from inktable_cli.signing_key import signing_key
from inktable_cli.tournament.command import tournament

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
app.add_typer(replay, name="replay")
app.add_typer(games, name="games")
app.add_typer(tournament, name="tournament")
app.add_typer(season, name="season")
app.add_typer(bots, name="bots")
app.add_typer(deck, name="deck")
app.add_typer(key, name="key")
app.add_typer(signing_key, name="signing-key")
app.command()(serve)
app.command()(service)
app.command()(demo)
app.command()(backup)
app.command()(restore)
app.command()(audit)
app.command()(events)
app.command()(load)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"inktable {version('inktable')}")
        raise typer.Exit


@app.callback()
def inktable(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """An event-sourced server for drawing party games."""


def main() -> None:
    # gRPC's core would otherwise write lines of its own among the JSON logs.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    raise_open_file_limit()
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="inktable")
    except StartupError as error:
        sys.exit(f"inktable: {error}")
