"""The commands and their flags. Each imports its work only when it runs, so that the others start quickly."""

import os
import sys
from enum import StrEnum
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

from inktable.infra.runtime.errors import StartupError
from inktable_cli.backup.command import backup, restore
from inktable_cli.bots.command import bots
from inktable_cli.bots.evaluating import Sketches
from inktable_cli.common.options import DataDir, NatsUrl
from inktable_cli.deck import deck
from inktable_cli.key import key
from inktable_cli.load.command import load
from inktable_cli.replay import replay
from inktable_cli.signing_key import signing_key
from inktable_cli.tournament.command import tournament

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
app.add_typer(replay, name="replay")
app.add_typer(tournament, name="tournament")
app.add_typer(bots, name="bots")
app.add_typer(deck, name="deck")
app.add_typer(key, name="key")
app.add_typer(signing_key, name="signing-key")
app.command()(backup)
app.command()(restore)
app.command()(load)


class ServiceName(StrEnum):
    gateway = "gateway"
    lobby = "lobby"
    rules = "rules"
    timer = "timer"
    scoring = "scoring"
    tournament = "tournament"
    bots = "bots"


class DemoName(StrEnum):
    pictomania = "pictomania"
    no_limite = "no-limite"
    tournament = "tournament"


Host = Annotated[str | None, typer.Option(metavar="H", help="The address to bind.  [default: 127.0.0.1]")]
Port = Annotated[
    int | None, typer.Option(metavar="N", help="For the web app, Connect, the WebSocket and health.  [default: 8080]")
]
GrpcPort = Annotated[int | None, typer.Option(metavar="N", help="For gRPC.  [default: 50051]")]
MetricsPort = Annotated[int | None, typer.Option(metavar="N", help="Serve Prometheus metrics on this port.")]
RedisUrl = Annotated[str | None, typer.Option(metavar="URL", help="Use this Redis server.")]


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
    """A game server for Pictomania and Imagem & Ação: No Limite."""


@app.command()
def serve(
    host: Host = None,
    port: Port = None,
    grpc_port: GrpcPort = None,
    metrics_port: MetricsPort = None,
    data_dir: DataDir = None,
    nats_url: NatsUrl = None,
    redis_url: RedisUrl = None,
    processes: Annotated[bool, typer.Option("--processes", help="Give each service its own process.")] = False,
    sketches: Sketches = None,
) -> None:
    """Run the whole server. It starts its own NATS and Redis unless it is given some.

    Each flag is also a variable: --grpc-port is INKTABLE_GRPC_PORT.
    """
    flags = locals() | {"processes": processes or None}
    from inktable.infra.runtime.settings import load_settings
    from inktable_cli.common.signals import run_until_stopped
    from inktable_launcher.serve import serve_all

    run_until_stopped(serve_all(load_settings(**flags)))


@app.command()
def service(
    name: ServiceName,
    host: Host = None,
    port: Port = None,
    grpc_port: GrpcPort = None,
    metrics_port: MetricsPort = None,
    data_dir: DataDir = None,
    nats_url: NatsUrl = None,
    redis_url: RedisUrl = None,
    sketches: Sketches = None,
) -> None:
    """Run one service, against NATS and Redis servers that are already running."""
    flags = locals() | {"name": None}
    from inktable.infra.runtime.settings import load_settings
    from inktable_cli.common.signals import run_until_stopped
    from inktable_launcher.service import serve_one

    run_until_stopped(serve_one(name, load_settings(**flags)))


@app.command()
def demo(
    game: DemoName,
    players: Annotated[
        int | None,
        typer.Option(min=1, max=256, metavar="N", help="In each game.  [default: 4, or 2 a team; 24 in a tournament]"),
    ] = None,
    teams: Annotated[
        int | None, typer.Option(min=2, max=64, metavar="N", help="For No Limite, or a tournament of it.  [default: 2]")
    ] = None,
    games: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="How many, up to 25 at once.")] = 1,
    server: Annotated[
        str | None,
        typer.Option(metavar="URL", envvar="INKTABLE_SERVER", help="http:// or grpc://. By default a temporary one."),
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write the archives, or the bundle, here.")] = None,
) -> None:
    """Have scripted players play whole games, or a tournament, on fast clocks."""
    from inktable_cli.common.signals import run_until_stopped
    from inktable_cli.demo.games import plan_demo, run_demo
    from inktable_cli.demo.tournament import run_tournament_demo

    if game != DemoName.tournament:
        all_won = run_until_stopped(run_demo(plan_demo(game, players, teams, games), server, out))
    elif games == 1:
        all_won = run_until_stopped(run_tournament_demo(players or 24, teams, server, out))
    else:
        raise StartupError("a tournament's games follow from its players; leave --games out")
    raise typer.Exit(130 if all_won is None else not all_won)


def main() -> None:
    # gRPC's core would otherwise write lines of its own among the JSON logs.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="inktable")
    except StartupError as error:
        sys.exit(f"inktable: {error}")
