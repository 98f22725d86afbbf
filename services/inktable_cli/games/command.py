"""The `inktable games` commands. Each imports its work only when it runs."""

from datetime import datetime
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from inktable.infra.runtime.errors import StartupError
from inktable_cli.common.options import LOCAL_SERVER, GameName, Server
from inktable_cli.games.dates import period_of

if TYPE_CHECKING:
    from inktable.v1.platform_pb2 import ListFinishedGamesRequest

games = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="List and export a server's finished games.")

_DATES = "2026-03-31, '2026-03-31 18:00', 2026-03, yesterday or 7d"
# An export waits this long for a server that is restarting.
_EXPORT_PATIENCE_S = 120

Key = Annotated[
    str, typer.Option("--token", metavar="KEY", envvar="INKTABLE_TOKEN", help="An API key with the scope `games`.")
]
Since = Annotated[str | None, typer.Option(metavar="WHEN", help=f"Only games that ended then or later: {_DATES}.")]
Until = Annotated[
    str | None, typer.Option(metavar="WHEN", help="Only games that had ended by then. A day or a month counts whole.")
]
Game = Annotated[GameName | None, typer.Option(help="Only this game.")]
Player = Annotated[str | None, typer.Option(metavar="ID", help="Only the games of the player with this id.")]
User = Annotated[str | None, typer.Option(metavar="ID", help="Only the games of this user id, as given to MintToken.")]


class Format(StrEnum):
    archive = "archive"
    quickdraw = "quickdraw"


@games.command("list")
def list_games(
    token: Key,
    server: Server = LOCAL_SERVER,
    since: Since = None,
    until: Until = None,
    game: Game = None,
    player: Player = None,
    user: User = None,
    most: Annotated[int, typer.Option("--limit", metavar="N", min=0, help="How many games. 0 prints all.")] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print each game as a line of JSON.")] = False,
) -> None:
    """Print finished games, newest first."""
    from inktable_cli.common.remote import call_server
    from inktable_cli.games.listing import print_games

    request = _request(since, until, game, player, user)
    call_server(server, _given(token), partial(print_games, request=request, most=most, as_json=as_json))


@games.command()
def export(
    token: Key,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder. It is made if need be.", readable=False)],
    server: Server = LOCAL_SERVER,
    since: Since = None,
    until: Until = None,
    game: Game = None,
    player: Player = None,
    user: User = None,
    file_format: Annotated[
        Format, typer.Option("--format", help="Signed archives, or only the drawings and their words.")
    ] = Format.archive,
) -> None:
    """Write GAME_ID.ndjson for each finished game. Run it again to fetch only what is missing."""
    from inktable_cli.common.remote import call_server
    from inktable_cli.games.exporting import Export
    from inktable_cli.games.folder import ExportFolder

    request = _request(since, until, game, player, user)
    work = Export(request, ExportFolder(out, of_drawings=file_format is Format.quickdraw)).run
    if not call_server(server, _given(token), work, patience_s=_EXPORT_PATIENCE_S):
        raise typer.Exit(1)


def _given(token: str) -> str:
    if not token.strip():
        raise StartupError("--token is empty; give an API key with the scope `games`")
    return token


def _request(
    since: str | None, until: str | None, game: str | None, player: str | None, user: str | None
) -> "ListFinishedGamesRequest":
    from inktable.v1.platform_pb2 import ListFinishedGamesRequest

    if player is not None and user is not None:
        raise StartupError("give --player or --user, not both")
    request = ListFinishedGamesRequest(game=game or "")
    try:
        if player is not None:
            request.player_id = player
        if user is not None:
            request.user_id = user
    except UnicodeError:
        raise StartupError("an id must be UTF-8 text") from None
    if since is not None:
        request.since_ms = _bounds_ms("--since", since)[0]
    if until is not None:
        request.until_ms = _bounds_ms("--until", until)[1]
        if request.until_ms < request.since_ms:
            raise StartupError("--until is before --since")
    return request


def _bounds_ms(flag: str, typed: str) -> list[int]:
    """A time before 1970 becomes 1, since to the server 0 means no bound."""
    try:
        return [max(1, round(each.timestamp() * 1000)) for each in period_of(typed, datetime.now())]
    except (ValueError, OverflowError, OSError):
        raise StartupError(f"{flag} takes a time such as {_DATES}, not {typed!a}") from None
