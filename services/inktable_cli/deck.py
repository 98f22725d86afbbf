"""The `inktable deck` commands. Each imports its work only when it runs."""

import json
import os
import sys
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from inktable.domain.engine.definition import DeckFormat
from inktable.games.registry import GAMES
from inktable.infra.runtime.errors import StartupError
from inktable.v1.deck_pb2 import Deck
from inktable.v1.preview_pb2 import ImportChoices, RowRange
from inktable_cli.common import importing
from inktable_cli.common.files import read_sheet_file, write_out
from inktable_cli.common.option_groups import with_option_groups
from inktable_cli.common.options import LOCAL_SERVER, Json
from inktable_cli.common.output import counted, print_safely, warn

deck = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="List, check and import decks, and try the judge.")

Game = Annotated[str | None, typer.Option(metavar="G", help=f"{' or '.join(GAMES)}.  [default: by the file]")]
Language = Annotated[str | None, typer.Option(metavar="L", help="Such as en, pt-BR or it.  [default: by the file]")]

_PAIRS_SHOWN = 100
_SWITCHES = {"synonyms": "synonyms", "short": "short_names", "typos": "typos"}


@deck.command("list")
def list_decks(as_json: Json = False) -> None:
    """List the decks that come with Inktable."""
    from inktable.formats.decks.catalog import shipped_deck, shipped_names
    from inktable.formats.decks.text import DeckFileError

    try:
        decks = [each.message for name in shipped_names() if (each := shipped_deck(name))]
    except DeckFileError as error:
        raise StartupError(str(error)) from None
    sized = [(each, len(each.words) + sum(len(one.words) for one in each.lists), len(each.lists)) for each in decks]
    if as_json:
        keys = ("name", "game", "language", "words", "lists")
        rows = [(each.name, each.game, each.language, words, lists) for each, words, lists in sized]
        print(json.dumps({"decks": [dict(zip(keys, row, strict=True)) for row in rows]}))
    else:
        print("\n".join(f"{each.name:<36}{_size(words, lists)}" for each, words, lists in sized))


@deck.command()
@with_option_groups
def check(
    source: Annotated[str, typer.Argument(metavar="NAME|FILE", help="A deck's name, or a file that import reads.")],
    game: Game = None,
    language: Language = None,
    *,
    reading: importing.WordListOptions,
    as_json: Json = False,
) -> None:
    """Count a deck's words, and report what would spoil a game. Exits with 1 if anything would."""
    from inktable.formats.decks.catalog import shipped_file, shipped_names
    from inktable.formats.decks.text import DeckFileError
    from inktable.formats.sheets.report import SheetError
    from inktable.formats.wordlists import checking
    from inktable.formats.wordlists.assembling import word_of
    from inktable.formats.wordlists.importing import parse_word_list
    from inktable_cli.deck_languages import check_each_language, translated_text

    data = read_sheet_file(shipped_file(source) or Path(source), hint=f"; the decks are {', '.join(shipped_names())}")
    choices = reading.choices()
    warnings: list[str] = []
    try:
        if text := translated_text(data):
            findings = check_each_language(text, source)
        else:
            parsed = parse_word_list(data, game=game, language=language, choices=choices)
            findings, warnings = checking.check(parsed), parsed.warnings.lines()
            if not (findings.lists or findings.problems):
                words = [word_of(item) for group in parsed.groups for item in group]
                warnings += _kept_apart(Deck(language=parsed.language, words=words))
    except SheetError as error:
        raise StartupError(f"cannot check {source}: {error}") from None
    except DeckFileError as error:
        raise StartupError(f"cannot check {error}") from None
    if as_json:
        print(json.dumps(asdict(findings) | {"warnings": warnings}))
    else:
        warn(warnings)
        problems = counted(len(findings.problems), "problem")
        print(*findings.problems, f"{source}: {_size(findings.words, findings.lists)}, {problems}", sep="\n")
    raise typer.Exit(1 if findings.problems else 0)


def _kept_apart(words: Deck) -> list[str]:
    from inktable.formats.decks.judging import kept_apart

    pairs = kept_apart(words)
    listed = "; ".join(f'"{one}" and "{other}"' for one, other in pairs[:_PAIRS_SHOWN])
    more = f"; and {len(pairs) - _PAIRS_SHOWN:,} more" if len(pairs) > _PAIRS_SHOWN else ""
    return [f"never dealt together, since one passes for a form of the other: {listed}{more}"] if pairs else []


@deck.command("import")
@with_option_groups
def import_list(
    file: Annotated[Path, typer.Argument(help="Text, CSV, TSV, JSON, xlsx or a deck.", readable=False)],
    game: Game = None,
    language: Language = None,
    *,
    reading: importing.WordListOptions,
    preview: importing.Preview = False,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the deck here.", readable=False)] = None,
    as_json: Json = False,
    server: Annotated[
        str | None, typer.Option(metavar="URL", help="Send the list to this server, and print the deck's name there.")
    ] = None,
    token: Annotated[
        str | None, typer.Option(metavar="KEY", help="An API key with the scope `games`.  [default: INKTABLE_TOKEN]")
    ] = None,
) -> None:
    """Read a word list. Unless it goes to a file or a server, print it as a deck."""
    from inktable.formats.decks.writing import deck_fields, deck_text
    from inktable.formats.sheets.report import SheetError, quoted
    from inktable.formats.wordlists.importing import import_words, read_grid

    choices = reading.choices()
    data = read_sheet_file(file)
    if preview:
        choices.language = _as_typed(language or "")
        shown = read_grid(data, game, choices).preview(RowRange())
        has_lists = shown.game in GAMES and GAMES[shown.game].deck_format is DeckFormat.LISTS
        importing.print_preview(shown, "list" if has_lists else "word", as_json)
    try:
        imported = import_words(data, game=game, language=language, choices=choices)
    except SheetError as error:
        raise StartupError(f"cannot import {file}: {error}") from None
    made, is_guess = imported.deck, imported.grid.summary.language_guessed
    if out is not None:
        _write(out, deck_text(made, repeats=imported.repeats), source=file)
    # The variables alone send nothing, since they are set for other commands too.
    name = None if server is None and token is None else _send(data, made.game, language, choices, server, token)
    if as_json:
        notes = {"language_guessed": is_guess, "warnings": imported.warnings}
        print(json.dumps(deck_fields(made) | notes | ({"deck": name} if name else {})))
        return
    if name:
        print_safely(name)
    elif out is None:
        sys.stdout.buffer.write(deck_text(made, repeats=imported.repeats).encode())
        sys.stdout.flush()
    warn(imported.warnings)
    size = _size(len(made.words) + sum(len(each.words) for each in made.lists), len(made.lists))
    # A heading that looks like the words under it gets no warning, so the first word of a bare list is always shown.
    summary = imported.grid.summary
    is_bare = made.words and summary.columns and not summary.heading and reading.heading is None
    first = f"; the first is {quoted(made.words[0].text)} (--heading leaves it out)" if is_bare else ""
    print(
        f"{out or file}: {size}, for {made.game} in {made.language}{' (a guess)' * is_guess}{first}",
        file=sys.stdout if out and not name else sys.stderr,
    )


def _send(
    data: bytes, game: str, language: str | None, choices: ImportChoices, server: str | None, token: str | None
) -> str:
    """Imports the list on a server, and returns the name by which games can use it."""
    from inktable.infra.store.people.api_keys import PREFIX
    from inktable_cli.common.remote import call_server

    if not (key := os.environ.get("INKTABLE_TOKEN", "") if token is None else token).strip():
        raise StartupError("sending a deck needs --token, with an API key that has the scope `games`")
    if not key.strip().startswith(PREFIX):
        raise StartupError("--token is not an API key")
    url = os.environ.get("INKTABLE_SERVER", LOCAL_SERVER) if server is None else server
    sent = call_server(
        url, key, lambda client: client.import_deck(None, data, language=language or "", game=game, choices=choices)
    )
    return sent.deck.name


@deck.command(context_settings={"ignore_unknown_options": True})
def match(
    word: str,
    guess: str,
    language: Annotated[str, typer.Option(metavar="L", help="Such as en, pt-BR or it.")] = "en",
    allow: Annotated[
        str, typer.Option(metavar="LIST", help="Some of synonyms,short,typos, or none.")
    ] = "synonyms,short,typos",
) -> None:
    """Judge a guess as a game would: right, close or wrong."""
    from inktable.formats.decks import judging
    from inktable.formats.decks.text import LANGUAGE_TAG
    from inktable.v1.deck_pb2 import Precision

    allowed = {name.strip().lower() for name in allow.split(",")}
    if allowed != {"none"} and not allowed <= _SWITCHES.keys():
        raise StartupError(f"--allow takes some of synonyms,short,typos or else none, not {allow!r}")
    if not LANGUAGE_TAG.fullmatch(language.replace("_", "-")):
        raise StartupError(f"--language takes a tag such as en or pt-BR, not {language!r}")
    precision = Precision(**{field: name in allowed for name, field in _SWITCHES.items()})
    print(judging.match(_as_typed(word), _as_typed(guess), language, precision).value)


def _as_typed(argument: str) -> str:
    """Decodes an argument as UTF-8. Under an ASCII locale, Python leaves the bytes of an accent undecoded."""
    return argument.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def _write(out: Path, text: str, source: Path) -> None:
    with suppress(OSError):
        if out.samefile(source):
            raise StartupError(f"--out names the list that is being read, {source}; choose another file")
    write_out(text, out)


def _size(words: int, lists: int) -> str:
    return counted(words, "word") + (f" in {counted(lists, 'list')}" if lists else "")
