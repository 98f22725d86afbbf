"""`inktable load`: its flags."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from inktable_cli.common.options import LOCAL_SERVER, Json


class WorkloadName(StrEnum):
    play = "play"
    ink = "ink"
    moves = "moves"


def load(
    server: Annotated[
        str, typer.Option(metavar="URL", envvar="INKTABLE_SERVER", help="The server's http:// or https:// URL.")
    ] = LOCAL_SERVER,
    games: Annotated[int, typer.Option(min=1, max=5000, metavar="N", help="Games to play, of six players each.")] = 20,
    seconds: Annotated[int, typer.Option(min=1, max=3600, metavar="S", help="How long to measure.")] = 60,
    workload: Annotated[
        WorkloadName, typer.Option(help="Rounds as people play them, nothing but ink, or nothing but moves.")
    ] = WorkloadName.play,
    warm_up: Annotated[int, typer.Option(min=0, max=600, metavar="S", help="How long to play before measuring.")] = 3,
    key: Annotated[
        str,
        typer.Option(
            "--key",
            metavar="KEY",
            envvar="INKTABLE_KEY",
            help="An API key with the scope `players`. By default, guests.",
            show_default=False,
        ),
    ] = "",
    sketches: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Draw strokes from these Quick, Draw! files.", readable=False)
    ] = None,
    as_json: Json = False,
) -> None:
    """Play many six-player games at once on your server, and time them.

    It exits with 1 if anything was lost, refused or not stored.
    """
    from inktable_cli.common.signals import run_or_exit
    from inktable_cli.load.running import LoadOptions, run_load

    went_well = run_or_exit(
        run_load(LoadOptions(server, games, seconds, workload, warm_up, key.strip(), sketches, as_json))
    )
    raise typer.Exit(not went_well)
