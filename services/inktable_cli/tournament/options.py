"""What the modules of `inktable tournament`'s commands share: some arguments, and the organizer that they name."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from inktable_cli.tournament.organizing import Organizer

Id = Annotated[str, typer.Argument(metavar="ID", help="The tournament's id.")]
Roster = Annotated[Path, typer.Argument(help="Names as text, CSV or xlsx, with optional team, seed and club columns.")]
Table = Annotated[int, typer.Option(min=1, max=9999, metavar="N")]


def organizer_of(server: str, token: str, tournament_id: str) -> "Organizer":
    from inktable_cli.tournament.organizing import Organizer

    return Organizer(server, token, tournament_id)
