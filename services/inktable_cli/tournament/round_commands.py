"""The commands that seat and start a tournament's rounds."""

import sys
from typing import Annotated

import typer

from inktable_cli.common.options import LOCAL_SERVER, Server, Token
from inktable_cli.tournament.options import Id, Table, organizer_of


def seat(
    tournament_id: Id,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask before undoing moves and swaps.")] = False,
    server: Server = LOCAL_SERVER,
    token: Token = "",
) -> None:
    """Seat the next round, to look it over before it starts."""
    organizer = organizer_of(server, token, tournament_id)
    if not yes and sys.stdin.isatty() and organizer.has_moves():
        typer.confirm("Seating the round again undoes your moves and swaps. Go on?", abort=True)
    organizer.advance("seat_round")


def move(tournament_id: Id, name: str, table: Table, server: Server = LOCAL_SERVER, token: Token = "") -> None:
    """Move someone to a smaller table of the round that is seated."""
    organizer_of(server, token, tournament_id).move(name, table=table)


def swap(tournament_id: Id, name: str, other_name: str, server: Server = LOCAL_SERVER, token: Token = "") -> None:
    """Have two change places in the round that is seated."""
    organizer_of(server, token, tournament_id).move(name, other_name=other_name)


def start(tournament_id: Id, server: Server = LOCAL_SERVER, token: Token = "") -> None:
    """Call the next round. All tables start once everyone has come, or the wait is over."""
    organizer_of(server, token, tournament_id).advance("start_round")


def cancel_call(tournament_id: Id, server: Server = LOCAL_SERVER, token: Token = "") -> None:
    """Put the called round back to being seated. Nobody forfeits."""
    organizer_of(server, token, tournament_id).advance("cancel_call_round")


def end_wait(tournament_id: Id, server: Server = LOCAL_SERVER, token: Token = "") -> None:
    """Start the tables now. Those who have not come forfeit."""
    organizer_of(server, token, tournament_id).advance("end_wait_round")
