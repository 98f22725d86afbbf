"""`inktable tournament`: its commands and their flags. Each imports its work only when it runs."""

import re
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from inktable_cli.common import importing
from inktable_cli.common.options import DEFAULT_GAME, LOCAL_SERVER, GameName, Json, Server, Token

if TYPE_CHECKING:
    from inktable_cli.tournament.organizing import Organizer

tournament = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Run a tournament. People and teams are given by name."
)
rule = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Make a ruling, on record with its reason.")
tournament.add_typer(rule, name="rule")

Id = Annotated[str, typer.Argument(metavar="ID", help="The tournament's id.")]
Roster = Annotated[Path, typer.Argument(help="Names as text, CSV or xlsx, with optional team, seed and club columns.")]
Round = Annotated[int, typer.Option("--round", min=1, max=9999, metavar="N")]
Table = Annotated[int, typer.Option(min=1, max=9999, metavar="N")]
Count = Annotated[int, typer.Option(min=0, max=9999, metavar="N")]
Reason = Annotated[str, typer.Option(metavar="TEXT", help="The ruling's reason, which everyone can read.")]
DeckName = Annotated[str, typer.Option("--deck", metavar="NAME", help="From `inktable deck list` or `deck import`.")]
WordsFile = Annotated[
    Path | None, typer.Option("--words", metavar="FILE", help="Your own word list, which entrants cannot read ahead.")
]
Language = Annotated[str, typer.Option(metavar="TAG", help="The language of --words.  [default: by the file]")]
TeamSize = Annotated[
    int,
    typer.Option(
        min=0,
        max=9999,
        metavar="N",
        help="The size of the teams formed for a team game.  [default: 3]",
        show_default=False,
    ),
]


class Format(StrEnum):
    swiss = "swiss"
    rotation = "rotation"
    knockout = "knockout"


class Broadcast(StrEnum):
    live = "live"
    behind = "behind"


_BROADCAST_HELP = "The broadcast is live as a spectator sees it, or a round behind with the secrets shown."


class Export(StrEnum):
    bundle = "bundle"
    csv = "csv"
    json = "json"
    xlsx = "xlsx"


def _organizer(server: str, token: str, tournament_id: str) -> "Organizer":
    from inktable_cli.tournament.organizing import Organizer

    return Organizer(server, token, tournament_id)


@tournament.command()
def plan(
    roster: Roster,
    rounds: Annotated[int, typer.Option(metavar="R")],
    table_size: Annotated[int, typer.Option(metavar="N", help="The most at a table.")],
    game: GameName = DEFAULT_GAME,
    team_size: TeamSize = 3,
    columns: importing.NameColumns = None,
    separator: importing.Separator = "",
    encoding: importing.Encoding = "",
    heading: importing.Heading = None,
    sheet: importing.SheetName = "",
    preview: importing.Preview = False,
    as_json: Json = False,
) -> None:
    """Seat a rotation with as few repeated opponents as can be. It needs no server."""
    from inktable_cli.tournament.planning import print_plan, print_roster

    choices = importing.choices_of("name", columns, separator, encoding, heading, sheet)
    if preview:
        print_roster(roster, choices, as_json)
    print_plan(roster, choices, rounds, table_size, game, team_size, as_json)


@tournament.command()
def create(
    title: str,
    game: GameName = DEFAULT_GAME,
    format: Format = Format.swiss,
    rounds: Annotated[
        int, typer.Option(min=0, max=9999, metavar="R", help="[default: 3, or a round robin]", show_default=False)
    ] = 0,
    table_size: Annotated[
        int, typer.Option(min=0, max=9999, metavar="N", help="[default: 4 players, or 2 teams]", show_default=False)
    ] = 0,
    cut: Annotated[
        int, typer.Option(min=0, max=9999, metavar="N", help="How many go on to a final or a knockout.")
    ] = 0,
    team_size: TeamSize = 0,
    points: Annotated[
        str, typer.Option(metavar="LIST", help="Points for each place, such as 5,3,2.  [default: from 1 down to 0]")
    ] = "",
    deck: DeckName = "",
    words: WordsFile = None,
    language: Language = "",
    columns: importing.WordColumns = None,
    separator: importing.Separator = "",
    encoding: importing.Encoding = "",
    heading: importing.Heading = None,
    sheet: importing.SheetName = "",
    wait: Annotated[
        int, typer.Option(min=1, max=3600, metavar="SECONDS", help="The wait before a no-show forfeits.")
    ] = 300,
    check_in: Annotated[bool, typer.Option("--check-in", help="Seat only those who have checked in.")] = False,
    private: Annotated[bool, typer.Option("--private", help="Keep it to its arbiters and entrants.")] = False,
    no_spectators: Annotated[bool, typer.Option("--no-spectators", help="Let only arbiters watch a table.")] = False,
    broadcast: Annotated[Broadcast, typer.Option(help=_BROADCAST_HELP)] = Broadcast.live,
    organizer: Annotated[str, typer.Option(metavar="NAME", help="Your name, for the record of rulings.")] = "Organizer",
    server: Server = LOCAL_SERVER,
    token: Token = "",
    as_json: Json = False,
) -> None:
    """Make a tournament, and print its id and its organizer's token."""
    from inktable_cli.tournament.organizing import create_tournament
    from inktable_cli.tournament.words import own_words

    if not re.fullmatch(r"([0-9]{1,9}( *, *[0-9]{1,9})*)?", points):
        raise typer.BadParameter("give whole numbers with commas between them", param_hint="--points")
    room = {
        "game": {game.replace("-", "_"): {}},
        "deck": deck,
        "private": private,
        "no_spectators": no_spectators,
        "table": {"no_show_ms": wait * 1000},
    }
    settings = {"title": title, "room": room, "format": f"TOURNAMENT_FORMAT_{format.upper()}", "rounds": rounds}
    settings |= {"table_size": table_size, "cut": cut, "team_size": team_size, "check_in": check_in}
    settings |= {"broadcast_behind": broadcast == Broadcast.behind}
    settings |= {"placement_points": [int(each) for each in points.split(",") if each]}
    choices = importing.choices_of("word", columns, separator, encoding, heading, sheet)
    create_tournament(server, token, organizer, settings, own_words(words, deck, language, choices), as_json)


@tournament.command()
def add(
    tournament_id: Id,
    roster: Roster,
    columns: importing.NameColumns = None,
    separator: importing.Separator = "",
    encoding: importing.Encoding = "",
    heading: importing.Heading = None,
    sheet: importing.SheetName = "",
    preview: importing.Preview = False,
    server: Server = LOCAL_SERVER,
    token: Token = "",
) -> None:
    """Add a roster's names, at the start or as late entries. With - they are read from standard input."""
    choices = importing.choices_of("name", columns, separator, encoding, heading, sheet)
    _organizer(server, token, tournament_id).add(roster, choices, preview=preview)


@tournament.command()
def add_users(
    tournament_id: Id,
    user_ids: Annotated[list[str], typer.Argument(metavar="USER_ID...", help="As given to `MintToken`.")],
    team: Annotated[str, typer.Option(metavar="NAME", help="The team of them all.")] = "",
    server: Server = LOCAL_SERVER,
    token: Token = "",
) -> None:
    """Enter a platform's own users. The token must be a key."""
    _organizer(server, token, tournament_id).add_users(user_ids, team)


@tournament.command()
def links(tournament_id: Id, server: Server = LOCAL_SERVER, token: Token = "", as_json: Json = False) -> None:
    """Print everyone's personal link."""
    _organizer(server, token, tournament_id).links(as_json=as_json)


@tournament.command()
def show(tournament_id: Id, server: Server = LOCAL_SERVER, token: Token = "", as_json: Json = False) -> None:
    """Print the roster, the rounds, the rulings and the standings."""
    _organizer(server, token, tournament_id).show(as_json)


@tournament.command()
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
        _organizer(server, token, tournament_id).check_in_all()
    else:
        _organizer(server, token, tournament_id).set_attendance(name, "ATTENDANCE_CHECKED_IN")


@tournament.command()
def withdraw(tournament_id: Id, name: str, server: Server = LOCAL_SERVER, token: Token = "") -> None:
    """Leave an entrant out of the coming rounds. Their results stay."""
    _organizer(server, token, tournament_id).set_attendance(name, "ATTENDANCE_WITHDRAWN")


@tournament.command()
def remove(
    tournament_id: Id,
    name: str,
    team: Annotated[bool, typer.Option("--team", help="The name is a team's. Its players go too.")] = False,
    server: Server = LOCAL_SERVER,
    token: Token = "",
) -> None:
    """Take someone who has not played off the roster and the standings. Their link stops working."""
    _organizer(server, token, tournament_id).remove(name, is_team=team)


@tournament.command()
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
    _organizer(server, token, tournament_id).rename(name, new_name, is_team=team, is_club=club)


@tournament.command()
def set_club(tournament_id: Id, name: str, club: str, server: Server = LOCAL_SERVER, token: Token = "") -> None:
    """Put an entrant in another club, or with "" in none."""
    _organizer(server, token, tournament_id).set_club(name, club)


@tournament.command()
def substitute(tournament_id: Id, name: str, new_name: str, server: Server = LOCAL_SERVER, token: Token = "") -> None:
    """Give an entrant's place and results to someone new, and print their link."""
    _organizer(server, token, tournament_id).substitute(name, new_name)


@tournament.command()
def set_team(tournament_id: Id, name: str, team: str, server: Server = LOCAL_SERVER, token: Token = "") -> None:
    """Put an entrant in another team."""
    _organizer(server, token, tournament_id).set_team(name, team)


@tournament.command()
def reissue(tournament_id: Id, name: str, server: Server = LOCAL_SERVER, token: Token = "") -> None:
    """Print a new link for an entrant. The old one stops working."""
    _organizer(server, token, tournament_id).reissue(name)


@tournament.command()
def add_arbiter(tournament_id: Id, name: str, server: Server = LOCAL_SERVER, token: Token = "") -> None:
    """Name a co-arbiter, and print their link, which ends in their token."""
    _organizer(server, token, tournament_id).add_arbiter(name)


@tournament.command()
def revoke_arbiter(tournament_id: Id, name: str, server: Server = LOCAL_SERVER, token: Token = "") -> None:
    """Stop a co-arbiter's token from working."""
    _organizer(server, token, tournament_id).revoke_arbiter(name)


@tournament.command()
def set_length(tournament_id: Id, rounds: Count, cut: Count, server: Server = LOCAL_SERVER, token: Token = "") -> None:
    """Change the number of rounds and the cut."""
    _organizer(server, token, tournament_id).set_length(rounds, cut)


@tournament.command()
def broadcast(
    tournament_id: Id,
    mode: Annotated[Broadcast | None, typer.Option(help=_BROADCAST_HELP)] = None,
    server: Server = LOCAL_SERVER,
    token: Token = "",
) -> None:
    """Print the links of the page for a stream or a hall. --mode changes what it shows."""
    _organizer(server, token, tournament_id).broadcast(None if mode is None else mode == Broadcast.behind)


@tournament.command()
def set_words(
    tournament_id: Id,
    deck: DeckName = "",
    words: WordsFile = None,
    language: Language = "",
    columns: importing.WordColumns = None,
    separator: importing.Separator = "",
    encoding: importing.Encoding = "",
    heading: importing.Heading = None,
    sheet: importing.SheetName = "",
    server: Server = LOCAL_SERVER,
    token: Token = "",
) -> None:
    """Change the words of the coming rounds, to a deck or to your own list."""
    from inktable_cli.tournament.words import own_words

    if not deck and words is None:
        raise typer.BadParameter("give --deck or --words")
    choices = importing.choices_of("word", columns, separator, encoding, heading, sheet)
    _organizer(server, token, tournament_id).set_words(deck, own_words(words, deck, language, choices))


@tournament.command()
def seat(
    tournament_id: Id,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask before undoing moves and swaps.")] = False,
    server: Server = LOCAL_SERVER,
    token: Token = "",
) -> None:
    """Seat the next round, to look it over before it starts."""
    organizer = _organizer(server, token, tournament_id)
    if not yes and sys.stdin.isatty() and organizer.has_moves():
        typer.confirm("Seating the round again undoes your moves and swaps. Go on?", abort=True)
    organizer.advance("seat_round")


@tournament.command()
def move(tournament_id: Id, name: str, table: Table, server: Server = LOCAL_SERVER, token: Token = "") -> None:
    """Move someone to a smaller table of the round that is seated."""
    _organizer(server, token, tournament_id).move(name, table=table)


@tournament.command()
def swap(tournament_id: Id, name: str, other_name: str, server: Server = LOCAL_SERVER, token: Token = "") -> None:
    """Have two change places in the round that is seated."""
    _organizer(server, token, tournament_id).move(name, other_name=other_name)


@tournament.command()
def start(tournament_id: Id, server: Server = LOCAL_SERVER, token: Token = "") -> None:
    """Call the next round. All tables start once everyone has come, or the wait is over."""
    _organizer(server, token, tournament_id).advance("start_round")


@tournament.command()
def cancel_call(tournament_id: Id, server: Server = LOCAL_SERVER, token: Token = "") -> None:
    """Put the called round back to being seated. Nobody forfeits."""
    _organizer(server, token, tournament_id).advance("cancel_call_round")


@tournament.command()
def end_wait(tournament_id: Id, server: Server = LOCAL_SERVER, token: Token = "") -> None:
    """Start the tables now. Those who have not come forfeit."""
    _organizer(server, token, tournament_id).advance("end_wait_round")


@tournament.command()
def export(
    tournament_id: Id,
    format: Annotated[
        Export, typer.Option(help="The whole event for `replay verify`, or the standings.")
    ] = Export.bundle,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="By default, standard output.")] = None,
    server: Server = LOCAL_SERVER,
    token: Token = "",
) -> None:
    """Fetch the signed bundle, or the standings as CSV, JSON or an Excel workbook."""
    _organizer(server, token, tournament_id).export(format, out)


@rule.command()
def adjust(
    tournament_id: Id,
    name: str,
    round_number: Round,
    points: Annotated[
        int, typer.Option(min=-9999, max=9999, metavar="N", help="Points to add, or if negative to take away.")
    ],
    reason: Reason,
    server: Server = LOCAL_SERVER,
    token: Token = "",
) -> None:
    """Change someone's score in a finished game."""
    _organizer(server, token, tournament_id).rule_on_side(reason, "adjust", name, round_number, points=points)


@rule.command()
def forfeit(
    tournament_id: Id, name: str, round_number: Round, reason: Reason, server: Server = LOCAL_SERVER, token: Token = ""
) -> None:
    """Make someone lose their game of a round."""
    _organizer(server, token, tournament_id).rule_on_side(reason, "forfeit", name, round_number)


@rule.command()
def void(
    tournament_id: Id,
    round_number: Round,
    table: Table,
    reason: Reason,
    server: Server = LOCAL_SERVER,
    token: Token = "",
) -> None:
    """Make a game count for nobody."""
    _organizer(server, token, tournament_id).rule(reason, void_game={"round": round_number, "table": table})


@rule.command()
def replay(
    tournament_id: Id,
    round_number: Round,
    reason: Reason,
    table: Annotated[int | None, typer.Option(min=1, max=9999, metavar="N")] = None,
    server: Server = LOCAL_SERVER,
    token: Token = "",
) -> None:
    """Have a table play a new game in place of its last. With no table, take back a round with no results."""
    decision = {"replay_game": {"round": round_number, "table": table}} if table else {"replay_round": round_number}
    _organizer(server, token, tournament_id).rule(reason, **decision)


@rule.command()
def disqualify(tournament_id: Id, name: str, reason: Reason, server: Server = LOCAL_SERVER, token: Token = "") -> None:
    """Make someone forfeit all their games, and leave them unranked."""
    _organizer(server, token, tournament_id).disqualify(reason, name)


@rule.command()
def lift(
    tournament_id: Id,
    ruling: Annotated[int, typer.Argument(min=1, max=9999, help="Its number, from `show`.")],
    reason: Reason,
    play_again: Annotated[
        bool, typer.Option("--replay", help="Also play again the game that it took someone out of, or abandoned.")
    ] = False,
    server: Server = LOCAL_SERVER,
    token: Token = "",
) -> None:
    """Stop an earlier ruling from counting. That does not put anyone back into a game, or resume an abandoned one."""
    _organizer(server, token, tournament_id).lift(reason, ruling, play_again=play_again)
