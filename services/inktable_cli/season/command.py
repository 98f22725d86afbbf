"""`inktable season`: its commands and their flags. Each imports its work only when it runs."""

import re
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from inktable_cli.common.options import LOCAL_SERVER, Json, Server, Token

if TYPE_CHECKING:
    from inktable_cli.season.organizing import SeasonOrganizer

season = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Join tournaments in a season with one table.")

Id = Annotated[str, typer.Argument(metavar="ID", help="The season's id.")]
TournamentId = Annotated[str, typer.Argument(metavar="TOURNAMENT_ID")]
Best = Annotated[
    int | None, typer.Option(min=0, max=9999, metavar="N", help="Count only each player's N best results. 0 for all.")
]
Points = Annotated[
    str | None,
    typer.Option(metavar="LIST", help="Points for each rank, such as 25,18,15. Empty for 100 down in even steps."),
]
Private = Annotated[
    bool | None, typer.Option("--private/--public", help="Keep it to its tournaments' arbiters and entrants.")
]
Teams = Annotated[bool, typer.Option("--teams", help="The table of teams, and not of players.")]


class Export(StrEnum):
    csv = "csv"
    xlsx = "xlsx"
    json = "json"
    roster = "roster"


def _organizer(server: str, token: str, season_id: str) -> "SeasonOrganizer":
    from inktable_cli.season.organizing import SeasonOrganizer

    return SeasonOrganizer(server, token, season_id)


def _settings(title: str | None, best: int | None, points: str | None, private: bool | None) -> dict[str, Any]:
    """The settings that were given."""
    if not re.fullmatch(r"([0-9]{1,9}( *, *[0-9]{1,9})*)?", points or ""):
        raise typer.BadParameter("give whole numbers with commas between them", param_hint="--points")
    if title is not None and title.encode(errors="ignore").decode() != title:
        raise typer.BadParameter("the title is not text")
    listed = None if points is None else [int(each) for each in points.split(",") if each]
    given = {"title": title, "best_results": best, "rank_points": listed, "private": private}
    return {name: value for name, value in given.items() if value is not None}


@season.command()
def create(
    title: str,
    tournament: Annotated[
        str, typer.Option(metavar="ID", help="Its first tournament, whose organizer you are. A key needs none.")
    ] = "",
    best: Best = None,
    points: Points = None,
    private: Private = None,
    server: Server = LOCAL_SERVER,
    token: Token = "",
    as_json: Json = False,
) -> None:
    """Make a season, and print its id. The token that makes it runs it."""
    from inktable_cli.season.organizing import create_season

    create_season(server, token, _settings(title, best, points, private), tournament, as_json)


@season.command("set")
def set_settings(
    season_id: Id,
    title: Annotated[str | None, typer.Option(metavar="TEXT")] = None,
    best: Best = None,
    points: Points = None,
    private: Private = None,
    server: Server = LOCAL_SERVER,
    token: Token = "",
) -> None:
    """Change the settings that you give."""
    _organizer(server, token, season_id).set_settings(_settings(title, best, points, private))


@season.command()
def add(
    season_id: Id,
    tournament_id: TournamentId,
    organizer_token: Annotated[
        str,
        typer.Option(metavar="TOKEN", envvar="INKTABLE_ORGANIZER_TOKEN", help="That tournament's. A key needs none."),
    ] = "",
    server: Server = LOCAL_SERVER,
    token: Token = "",
) -> None:
    """Add a tournament, whether it is to come, running or over."""
    _organizer(server, token, season_id).add(tournament_id, organizer_token)


@season.command()
def remove(season_id: Id, tournament_id: TournamentId, server: Server = LOCAL_SERVER, token: Token = "") -> None:
    """Take a tournament out."""
    _organizer(server, token, season_id).remove(tournament_id)


@season.command()
def delete(
    season_id: Id,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    server: Server = LOCAL_SERVER,
    token: Token = "",
) -> None:
    """Delete a season for good. Its tournaments stay as they are."""
    if not yes and sys.stdin.isatty():
        typer.confirm("The season's settings and matches cannot be brought back. Delete it?", abort=True)
    _organizer(server, token, season_id).delete()


@season.command()
def show(
    season_id: Id, teams: Teams = False, server: Server = LOCAL_SERVER, token: Token = "", as_json: Json = False
) -> None:
    """Print the tournaments and the table."""
    organizer = _organizer(server, token, season_id)
    if as_json:
        organizer.export("json", teams, None)
    else:
        organizer.show(teams)


@season.command()
def match(
    season_id: Id,
    entrant: Annotated[str, typer.Argument(metavar="T:NAME", help="An entrant, such as '2:Jhon Smith'.")],
    same_as: Annotated[str, typer.Option(metavar="T:NAME", help="The same person in another tournament.")] = "",
    apart: Annotated[bool, typer.Option("--apart", help="They are a player of their own.")] = False,
    server: Server = LOCAL_SERVER,
    token: Token = "",
) -> None:
    """Say whose a result is. T is a tournament's number in `show`. With neither flag, the name decides again."""
    if same_as and apart:
        raise typer.BadParameter("give only one of --same-as and --apart")
    _organizer(server, token, season_id).match(entrant, same_as, apart)


@season.command()
def export(
    season_id: Id,
    format: Annotated[Export, typer.Option(help="The table, or the players for `tournament add`.")] = Export.csv,
    teams: Teams = False,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="By default, standard output.")] = None,
    server: Server = LOCAL_SERVER,
    token: Token = "",
) -> None:
    """Fetch the table, or a roster that is seeded by rating."""
    _organizer(server, token, season_id).export(format, teams, out)
