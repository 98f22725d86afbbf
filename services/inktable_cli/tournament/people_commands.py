"""The commands that look after a tournament's entrants and arbiters, and their links."""

from typing import Annotated

import typer

from inktable_cli.common import importing
from inktable_cli.common.option_groups import with_option_groups
from inktable_cli.common.options import LOCAL_SERVER, Json, Server, Token
from inktable_cli.tournament.options import Id, Roster, organizer_of


@with_option_groups
def add(
    tournament_id: Id,
    roster: Roster,
    *,
    reading: importing.RosterOptions,
    preview: importing.Preview = False,
    server: Server = LOCAL_SERVER,
    token: Token = "",
) -> None:
    """Add a roster's names, at the start or as late entries. With - they are read from standard input."""
    choices = reading.choices()
    organizer_of(server, token, tournament_id).add(roster, choices, preview=preview)


def add_users(
    tournament_id: Id,
    user_ids: Annotated[list[str], typer.Argument(metavar="USER_ID...", help="As given to `MintToken`.")],
    team: Annotated[str, typer.Option(metavar="NAME", help="The team of them all.")] = "",
    server: Server = LOCAL_SERVER,
    token: Token = "",
) -> None:
    """Enter a platform's own users. The token must be a key."""
    organizer_of(server, token, tournament_id).add_users(user_ids, team)


def links(tournament_id: Id, server: Server = LOCAL_SERVER, token: Token = "", as_json: Json = False) -> None:
    """Print everyone's personal link."""
    organizer_of(server, token, tournament_id).links(as_json=as_json)


def check_in(
    tournament_id: Id,
    name: Annotated[str | None, typer.Argument()] = None,
    everyone: Annotated[bool, typer.Option("--all", help="Check in everyone but the withdrawn.")] = False,
    server: Server = LOCAL_SERVER,
    token: Token = "",
) -> None:
    """Check an entrant in, or bring them back. While a round is called, they get a seat in it."""
    if everyone == (name is not None):
        raise typer.BadParameter("give either a name or --all")
    if name is None:
        organizer_of(server, token, tournament_id).check_in_all()
    else:
        organizer_of(server, token, tournament_id).set_attendance(name, "ATTENDANCE_CHECKED_IN")


def withdraw(tournament_id: Id, name: str, server: Server = LOCAL_SERVER, token: Token = "") -> None:
    """Leave an entrant out of the coming rounds. Their results stay."""
    organizer_of(server, token, tournament_id).set_attendance(name, "ATTENDANCE_WITHDRAWN")


def remove(
    tournament_id: Id,
    name: str,
    team: Annotated[bool, typer.Option("--team", help="The name is a team's. Its players go too.")] = False,
    server: Server = LOCAL_SERVER,
    token: Token = "",
) -> None:
    """Take someone who has not played off the roster and the standings. Their link stops working."""
    organizer_of(server, token, tournament_id).remove(name, is_team=team)


def rename(
    tournament_id: Id,
    name: str,
    new_name: str,
    team: Annotated[bool, typer.Option("--team", help="The name is a team's.")] = False,
    club: Annotated[bool, typer.Option("--club", help="The name is a club's.")] = False,
    server: Server = LOCAL_SERVER,
    token: Token = "",
) -> None:
    """Give an entrant, a team or a club another name. Links and results stay."""
    if team and club:
        raise typer.BadParameter("give either --team or --club")
    organizer_of(server, token, tournament_id).rename(name, new_name, is_team=team, is_club=club)


def set_club(tournament_id: Id, name: str, club: str, server: Server = LOCAL_SERVER, token: Token = "") -> None:
    """Put an entrant in another club, or with "" in none."""
    organizer_of(server, token, tournament_id).set_club(name, club)


def substitute(tournament_id: Id, name: str, new_name: str, server: Server = LOCAL_SERVER, token: Token = "") -> None:
    """Give an entrant's place and results to someone new, and print their link."""
    organizer_of(server, token, tournament_id).substitute(name, new_name)


def set_team(tournament_id: Id, name: str, team: str, server: Server = LOCAL_SERVER, token: Token = "") -> None:
    """Put an entrant in another team."""
    organizer_of(server, token, tournament_id).set_team(name, team)


def reissue(tournament_id: Id, name: str, server: Server = LOCAL_SERVER, token: Token = "") -> None:
    """Print a new link for an entrant. The old one stops working."""
    organizer_of(server, token, tournament_id).reissue(name)


def add_arbiter(tournament_id: Id, name: str, server: Server = LOCAL_SERVER, token: Token = "") -> None:
    """Name a co-arbiter, and print their link, which ends in their token."""
    organizer_of(server, token, tournament_id).add_arbiter(name)


def revoke_arbiter(tournament_id: Id, name: str, server: Server = LOCAL_SERVER, token: Token = "") -> None:
    """Stop a co-arbiter's token from working."""
    organizer_of(server, token, tournament_id).revoke_arbiter(name)
