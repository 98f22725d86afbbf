"""`inktable replay`. Each command imports its work only when it runs."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from inktable.infra.runtime.errors import StartupError
from inktable.protocol import limits
from inktable_cli.common.files import write_out
from inktable_cli.common.options import LOCAL_SERVER, Json, Server, Token
from inktable_cli.common.output import print_safely

if TYPE_CHECKING:
    from inktable.formats.archives.archive import Archive

replay = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Export, read and verify finished games.")

Game = Annotated[str | None, typer.Option("--game", metavar="GAME_ID", help="Which game of a tournament's bundle.")]


class Format(StrEnum):
    SVG = "svg"
    PNG = "png"
    GIF = "gif"


@contextmanager
def _one_line_on_failure(doing: str) -> Iterator[None]:
    from inktable.formats.archives.archive import ArchiveError

    try:
        yield
    except ArchiveError as error:
        raise StartupError(f"cannot {doing}: {error}") from None
    except OSError as error:
        raise StartupError(f"cannot write {error.filename}: {error.strerror}") from None


@replay.command()
def export(
    game_id: str,
    server: Server = LOCAL_SERVER,
    token: Token = "",
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="By default, standard output.")] = None,
) -> None:
    """Fetch a finished game's signed archive."""
    from inktable.client import Client, Refusal
    from inktable_cli.common.remote import call_server

    async def fetch(client: Client) -> str:
        try:
            return await client.export(game_id)
        except Refusal as refusal:
            # Only a running game is closed to those outside its room.
            cause = "it has not ended" if refusal.reason == "NOT_IN_ROOM" else refusal.message
            raise StartupError(f"cannot export {game_id}: {cause}") from None

    write_out(call_server(server, token, fetch), out)


@replay.command()
def key(server: Server = LOCAL_SERVER) -> None:
    """Print the public key that signs a server's archives."""
    from inktable_cli.common.remote import server_info
    from inktable_cli.common.signals import run_until_stopped

    if (info := run_until_stopped(server_info(server))) is None:
        raise typer.Exit(130)
    print(info.archive_key.hex())


@replay.command()
def verify(
    archive: Path,
    key: Annotated[
        str | None, typer.Option("--key", metavar="KEY", help="The server's key, in hex or base64, or its fingerprint.")
    ] = None,
) -> None:
    """Check the signatures, seeds and commands of an archive or a tournament's bundle. It needs no server."""
    from inktable.formats.archives.archive import is_bundle, read_text
    from inktable.formats.archives.bundle import finished_games, verify_bundle, withheld_in
    from inktable.formats.archives.playback import final_state
    from inktable.formats.archives.sheet import PRACTICE_NOTE
    from inktable.formats.archives.signature import fingerprint
    from inktable.formats.archives.verify import verify_archive
    from inktable.formats.archives.withheld import describe_withheld

    with _one_line_on_failure(f"verify {archive}"):
        if is_bundle(text := read_text(archive)):
            event, signer = verify_bundle(text, key)
            print_safely(f"Verified tournament {event.id}: {len(finished_games(event))} games and the standings.")
            withheld = {f"Game {each.game_id}. ": each for each in withheld_in(text)}
        else:
            game, signer = verify_archive(text, key)
            print_safely(f"Verified {game.header.game} {game.header.game_id}: {len(game.commits)} commands.")
            if final_state(game).public.table.practice:
                print(PRACTICE_NOTE)
            withheld = {"": game.header.withheld}
    for prefix, each in withheld.items():
        for line in describe_withheld(each):
            print_safely(prefix + line)
    if any(each.guess_ids for each in withheld.values()):
        print("Whether a withheld guess was right, close or wrong is taken on trust.")
    if key is None:
        print(f"The signer is unchecked: {fingerprint(signer)}. Pass the server's key with --key to check it.")
    else:
        print(f"The signer is the one given: {fingerprint(signer)}.")


@replay.command()
def sheet(archive: Path, as_json: Json = False, game: Game = None) -> None:
    """Print a game's score sheet."""
    from inktable.formats.archives.archive import read_archive
    from inktable.formats.archives.sheet import score_sheet

    with _one_line_on_failure(f"read {archive}"):
        fields, lines = score_sheet(read_archive(archive, game))
    print_safely(json.dumps(fields) if as_json else "\n".join(lines))


@replay.command()
def show(
    archive: Path,
    at: Annotated[int | None, typer.Option(metavar="VERSION", help="The version to show. By default the last.")] = None,
    seat: Annotated[
        int | None,
        typer.Option(
            "--as", metavar="SEAT", help="Show only this seat's view, counting from 0. By default all is shown."
        ),
    ] = None,
    game: Game = None,
) -> None:
    """Print the game at one version, in JSON."""
    from inktable.formats.archives.archive import read_archive
    from inktable.formats.archives.playback import moment

    with _one_line_on_failure(f"show {archive}"):
        print(json.dumps(moment(read_archive(archive, game), at, seat), indent=2))


@replay.command()
def render(
    archive: Path,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The output folder. It is made if missing.")],
    game: Game = None,
    file_format: Annotated[
        Format,
        typer.Option("--format", help="PNG also gives a picture of each round. GIF gives an animation of each round."),
    ] = Format.SVG,
    only_round: Annotated[
        int | None, typer.Option("--round", metavar="NUMBER", min=1, help="The one round to write as a GIF.")
    ] = None,
    width: Annotated[
        int, typer.Option(metavar="PIXELS", min=1, max=limits.PICTURE_WIDTH, help="The width of a drawing's PNG.")
    ] = 1024,
    fonts: Annotated[
        list[Path] | None,
        typer.Option(
            "--font",
            metavar="FILE",
            exists=True,
            dir_okay=False,
            help="A font to try first in a PNG or GIF. It may be repeated.",
        ),
    ] = None,
) -> None:
    """Write each drawing as SVG or PNG, or each round as an animated GIF, with a page that shows them all."""
    from inktable.formats.archives.archive import read_archive
    from inktable.formats.archives.gallery import gallery
    from inktable.formats.archives.withheld import describe_withheld

    if only_round and file_format is not Format.GIF:
        raise StartupError("--round needs --format gif")
    with _one_line_on_failure(f"render {archive}"):
        played, written = read_archive(archive, game), 0
        if file_format is not Format.SVG:
            files = _painted_files(played, file_format, width, only_round, fonts or [])
        else:
            files = ((name, text.encode()) for name, text in gallery(played).items())
        out.mkdir(parents=True, exist_ok=True)
        for name, data in files:
            written += "-seat-" in name or name.endswith(".gif")
            if only_round and not written:
                raise StartupError(f"cannot render {archive}: it has no drawing in round {only_round}")
            (out / name).write_bytes(data)
    print(f"Wrote {written} {'animations' if file_format is Format.GIF else 'drawings'}. Open {out / 'index.html'}")
    for line in describe_withheld(played.header.withheld):
        print(line)


def _painted_files(
    archive: "Archive", file_format: Format, width: int, only_round: int | None, fonts: list[Path]
) -> Iterator[tuple[str, bytes]]:
    from inktable_gateway.transport.web_app import font_files

    try:
        # The SDK's module goes first, because its error says how to get Pillow.
        import inktable.client.pictures  # noqa: F401
        from inktable.formats.archives.gif_gallery import gif_gallery
        from inktable.formats.archives.lettering import Lettering
        from inktable.formats.archives.png_gallery import png_gallery
    except ModuleNotFoundError as error:
        raise StartupError(f"cannot write {file_format.name}. {error}") from None
    # The app's font has the accents of our languages, even on a system with no fonts.
    lettering = Lettering(fonts, font_files())
    if file_format is Format.GIF:
        return gif_gallery(archive, lettering, only_round)
    return png_gallery(archive, width, lettering)
