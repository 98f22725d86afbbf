"""The commands that plan a tournament, make it, change its settings and report on it."""

import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from inktable_cli.common import importing
from inktable_cli.common.option_groups import with_option_groups
from inktable_cli.common.options import DEFAULT_GAME, LOCAL_SERVER, GameName, Json, Server, Token
from inktable_cli.tournament.options import Id, Roster, organizer_of

Count = Annotated[int, typer.Option(min=0, max=9999, metavar="N")]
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
_BROADCAST_HELP = "The broadcast is live as a spectator sees it, or a round behind with the secrets shown."


class Format(StrEnum):
    swiss = "swiss"
    rotation = "rotation"
    knockout = "knockout"


class Broadcast(StrEnum):
    live = "live"
    behind = "behind"


class Export(StrEnum):
    bundle = "bundle"
    csv = "csv"
    json = "json"
    xlsx = "xlsx"


@with_option_groups
def plan(
    roster: Roster,
    rounds: Annotated[int, typer.Option(metavar="R")],
    table_size: Annotated[int, typer.Option(metavar="N", help="The most at a table.")],
    game: GameName = DEFAULT_GAME,
    team_size: TeamSize = 3,
    *,
    reading: importing.RosterOptions,
    preview: importing.Preview = False,
    as_json: Json = False,
) -> None:
    """Seat a rotation with as few repeated opponents as can be. It needs no server."""
    from inktable_cli.tournament.planning import print_plan, print_roster

    choices = reading.choices()
    if preview:
        print_roster(roster, choices, as_json)
    print_plan(roster, choices, rounds, table_size, game, team_size, as_json)


@with_option_groups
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
    *,
    reading: importing.WordListOptions,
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
    choices = reading.choices()
    create_tournament(server, token, organizer, settings, own_words(words, deck, language, choices), as_json)


def show(tournament_id: Id, server: Server = LOCAL_SERVER, token: Token = "", as_json: Json = False) -> None:
    """Print the roster, the rounds, the rulings and the standings."""
    organizer_of(server, token, tournament_id).show(as_json)


def set_length(tournament_id: Id, rounds: Count, cut: Count, server: Server = LOCAL_SERVER, token: Token = "") -> None:
    """Change the number of rounds and the cut."""
    organizer_of(server, token, tournament_id).set_length(rounds, cut)


def broadcast(
    tournament_id: Id,
    mode: Annotated[Broadcast | None, typer.Option(help=_BROADCAST_HELP)] = None,
    server: Server = LOCAL_SERVER,
    token: Token = "",
) -> None:
    """Print the links of the page for a stream or a hall. --mode changes what it shows."""
    organizer_of(server, token, tournament_id).broadcast(None if mode is None else mode == Broadcast.behind)


@with_option_groups
def set_words(
    tournament_id: Id,
    deck: DeckName = "",
    words: WordsFile = None,
    language: Language = "",
    *,
    reading: importing.WordListOptions,
    server: Server = LOCAL_SERVER,
    token: Token = "",
) -> None:
    """Change the words of the coming rounds, to a deck or to your own list."""
    from inktable_cli.tournament.words import own_words

    if not deck and words is None:
        raise typer.BadParameter("give --deck or --words")
    choices = reading.choices()
    organizer_of(server, token, tournament_id).set_words(deck, own_words(words, deck, language, choices))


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
    organizer_of(server, token, tournament_id).export(format, out)
