"""Writes a deck in the format that `text.parse` reads, and as plain JSON."""

import re
from itertools import groupby

from inktable.formats.decks.text import FORMAT_VERSION
from inktable.v1 import deck_pb2

_SPECIAL = re.compile(r"[\\|;#]|^\[")
_KEYWORD = re.compile(r"(?i)((?:also|short|format|game|language|repeats)\s*):")


def deck_text(deck: deck_pb2.Deck) -> str:
    """Returns a deck as the text of a deck file.

    The entries keep their order, which is part of a deck's hash, so a heading may appear more than once.
    """
    entries = [(f"[level {each.level}]", " | ".join(map(_escaped, each.words))) for each in deck.lists]
    entries += [(_heading(word), _word_line(word)) for word in deck.words]
    lines = [f"format: {FORMAT_VERSION}", f"game: {deck.game}", f"language: {deck.language}"]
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


def _word_line(word: deck_pb2.Word) -> str:
    aliases = {"also": word.synonyms, "short": word.short_names}
    fields = [f"{name}: {'; '.join(map(_escaped, texts))}" for name, texts in aliases.items() if texts]
    return " | ".join([_escaped(word.text), *fields])


def _escaped(text: str) -> str:
    return _KEYWORD.sub(r"\1\\:", _SPECIAL.sub(r"\\\g<0>", text))
