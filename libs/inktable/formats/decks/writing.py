"""Writes a deck in the format that `text.parse` reads, and as plain JSON."""

import re
from itertools import groupby

from inktable.formats.decks.text import FORMAT_VERSION, TRANSLATED_FORMAT_VERSION
from inktable.v1 import deck_pb2

_SPECIAL = re.compile(r"[\\|;#]|^\[")
_KEYWORD = re.compile(r"(?i)((?:also|short|format|game|language|repeats)\s*):")


def deck_text(deck: deck_pb2.Deck, *, repeats: bool = False) -> str:
    """Returns a deck as the text of a deck file.

    The entries keep their order, which is part of a deck's hash, so a heading may appear more than once.
    """
    entries = [(f"[level {each.level}]", _list_lines(each)) for each in deck.lists]
    entries += [(_heading(word), _word_line(word)) for word in deck.words]
    version = TRANSLATED_FORMAT_VERSION if deck.other_languages else FORMAT_VERSION
    lines = [f"format: {version}", f"game: {deck.game}", f"language: {deck.language}"]
    if deck.other_languages:
        lines.append(f"translations: {', '.join(deck.other_languages)}")
    if repeats:
        lines.append("repeats: yes")
    for heading, section in groupby(entries, key=lambda entry: entry[0]):
        lines += ["", heading, *(line for _, line in section)]
    return "\n".join(lines) + "\n"


def deck_fields(deck: deck_pb2.Deck) -> dict[str, object]:
    """Returns a deck as plain JSON.

    In a deck of lists, each word appears once under "words" as well as in its lists.
    """
    listed = dict.fromkeys(text for each in deck.lists for text in each.words)
    words = [*deck.words, *(deck_pb2.Word(text=text) for text in listed)]
    return {
        "game": deck.game,
        "language": deck.language,
        "words": [_word_fields(word) for word in words],
        "lists": [{"level": each.level, "words": list(each.words)} for each in deck.lists],
    }


def _word_fields(word: deck_pb2.Word) -> dict[str, object]:
    aliases = {"synonyms": list(word.synonyms), "short_names": list(word.short_names)}
    fields: dict[str, object] = {"text": word.text, "category": _pile(word), "points": word.points or None}
    return fields | {name: texts for name, texts in aliases.items() if texts}


def _pile(word: deck_pb2.Word) -> str | None:
    return deck_pb2.Category.Name(word.category).removeprefix("CATEGORY_").lower() if word.category else None


def _heading(word: deck_pb2.Word) -> str:
    pile = _pile(word) or "any"
    return f"[{pile} {word.points}]" if word.points else f"[{pile}]"


def _list_lines(listed: deck_pb2.WordList) -> str:
    versions = [("", listed.words), *((f"{other.language}: ", other.words) for other in listed.translations)]
    return "\n".join(label + " | ".join(map(_escaped, words)) for label, words in versions)


def _word_line(word: deck_pb2.Word) -> str:
    aliases = {"also": word.synonyms, "short": word.short_names}
    fields = [f"{name}: {'; '.join(map(_escaped, texts))}" for name, texts in aliases.items() if texts]
    return " | ".join([_escaped(word.text), *fields])


def _escaped(text: str) -> str:
    return _KEYWORD.sub(r"\1\\:", _SPECIAL.sub(r"\\\g<0>", text))
