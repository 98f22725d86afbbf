"""Checks a deck of several languages, as one word list for each."""

from dataclasses import replace

from inktable.formats.decks.text import DeckFileError, Reader
from inktable.formats.sheets.decoding import decode_text
from inktable.formats.sheets.report import Place, SheetError, Warnings
from inktable.formats.wordlists.checking import Findings, check
from inktable.formats.wordlists.labels import Label
from inktable.formats.wordlists.parsed import Item, ParsedWordList
from inktable.v1.deck_pb2 import Translation, WordList


def translated_text(data: bytes) -> str | None:
    """Returns a file's text if it is a deck whose first lines name several languages."""
    reader, text = Reader(), ""
    try:
        text, _ = decode_text(data, Warnings())
        next((entry for _, entry in reader.entries_and_translations(text) if entry is not None), None)
    except (SheetError, DeckFileError):
        pass
    return text if reader.other_languages else None


def check_each_language(text: str, name: str) -> Findings:
    """Returns the first language's counts, and every language's problems. Raises DeckFileError."""
    reader, label = Reader(name), Label()
    lists: dict[str, list[list[Item]]] = {}
    for line, entry in reader.entries_and_translations(text):
        if isinstance(entry, WordList):
            label = Label(level=entry.level)
        if isinstance(entry, WordList | Translation):
            language = entry.language if isinstance(entry, Translation) else reader.language
            lists.setdefault(language, []).append([Item(Place(line), word, label) for word in entry.words])
    found = {
        language: check(ParsedWordList(reader.game, language, reader.repeats == "yes", lists.get(language, [])))
        for language in (reader.language, *reader.other_languages)
    }
    problems = [f"{language}: {problem}" for language, findings in found.items() for problem in findings.problems]
    return replace(found[reader.language], problems=problems)
