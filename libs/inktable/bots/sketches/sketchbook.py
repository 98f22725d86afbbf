"""The words that bots can draw and recognise."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from inktable.bots.sketches import features, recogniser
from inktable.bots.sketches.features import Dashes
from inktable.bots.sketches.pages import LANGUAGES, built_in_pages
from inktable.bots.sketches.quickdraw import folded, read_folder
from inktable.bots.sketches.recogniser import ExampleBuilder, Examples
from inktable.bots.sketches.strokes import Drawing, Stroke, to_strokes, wobbled

LEARNT_A_WORD = 100
LEARNT_IN_ALL = 50_000
DRAWN_A_WORD = 8

# Stands for every language in which the built-in things have no names.
_OTHER = ""


@dataclass(frozen=True)
class _Word:
    text: str
    drawings: list[Drawing]
    examples: Examples

    def joined(self, other: "_Word") -> "_Word":
        return _Word(self.text, self.drawings + other.drawings, self.examples.joined(other.examples))


@dataclass(frozen=True)
class _FolderWord:
    """The drawings of one word that were read from a folder."""

    text: str
    first: Drawing
    inks: list[Dashes] = field(default_factory=list)
    to_draw: list[Drawing] = field(default_factory=list)


class Sketchbook:
    """The known words, with their drawings and examples.

    It is immutable, so bots and threads can share one. Words match in any case, and languages in any region.
    """

    def __init__(self, things: list[dict[str, _Word]], builder: ExampleBuilder) -> None:
        """`things` has an entry for each thing that can be drawn, which maps languages to its word."""
        self._things = things
        self._builder = builder
        self._words: dict[str, dict[str, _Word]] = {language: {} for language in (*LANGUAGES, _OTHER)}
        for thing in things:
            for language, word in thing.items():
                known = self._words[language].get(key := folded(word.text))
                self._words[language][key] = known.joined(word) if known else word

    @staticmethod
    @cache
    def built_in() -> "Sketchbook":
        pages = built_in_pages()
        inks = (map(features.dashes, page.drawings + page.only_recognised) for page in pages)
        builder = ExampleBuilder([[ink for ink in each if ink is not None] for each in inks])
        things = [
            {language: _Word(name, page.drawings, examples) for language, name in page.names.items()}
            for page, examples in zip(pages, builder.built_in, strict=True)
        ]
        return Sketchbook(things, builder)

    @staticmethod
    def load(folder: Path | None) -> "Sketchbook":
        """Returns the built-in sketchbook extended with a folder in the Quick, Draw! format. Raises SketchesError.

        Drawings of a built-in thing's English name count for all its names. Any other word is known in every language.
        """
        book = Sketchbook.built_in()
        if folder is None:
            return book
        things = {folded(thing["en"].text): thing for thing in book._things}
        for key, added in _read(folder).items():
            known = things[key]["en"] if key in things else None
            examples = book._builder.learn(added.inks, known.examples if known else None)
            drawings = (known.drawings if known else []) + added.to_draw or [added.first]
            # A built-in thing keeps its names.
            names = dict.fromkeys((*LANGUAGES, _OTHER), added.text)
            names |= {language: word.text for language, word in things.get(key, {}).items()}
            things[key] = {language: _Word(name, drawings, examples) for language, name in names.items()}
        return Sketchbook(list(things.values()), book._builder)

    def knows(self, word: str, language: str) -> bool:
        return folded(word) in self._in(language)

    def words(self, language: str) -> list[str]:
        return [word.text for word in self._in(language).values()]

    def drawing(self, word: str, language: str, rng: random.Random) -> list[Stroke] | None:
        """Returns a randomly varied drawing of the word, in the unit square with y down, or None if it is unknown."""
        known = self._in(language).get(folded(word))
        return to_strokes(wobbled(rng.choice(known.drawings), rng)) if known else None

    def look(self, strokes: Sequence[Stroke], words: Sequence[str], language: str) -> list[float]:
        """Returns, for each word, a rough probability that the strokes are a drawing of it, or the start of one.

        Size and position do not matter. Unknown words get 0, and the others add up to 1. They are all equal until the
        pen has moved.
        """
        known, keys = self._in(language), [folded(word) for word in words]
        choices = [key for key in dict.fromkeys(keys) if key in known]
        ink = features.dashes_of_strokes(strokes)
        if ink is None or not choices:
            found = [1 / len(choices) for _ in choices]
        else:
            found = recogniser.probabilities(ink, [known[key].examples for key in choices])
        by_key = dict(zip(choices, found, strict=True))
        return [by_key.get(key, 0.0) for key in keys]

    def _in(self, language: str) -> dict[str, _Word]:
        return self._words.get(language.lower().replace("_", "-").partition("-")[0], self._words[_OTHER])


def _read(folder: Path) -> dict[str, _FolderWord]:
    words: dict[str, _FolderWord] = {}
    for sketch in read_folder(folder, LEARNT_A_WORD, LEARNT_IN_ALL):
        if (ink := features.dashes(sketch.drawing)) is not None:
            word = words.setdefault(folded(sketch.word), _FolderWord(sketch.word, sketch.drawing))
            word.inks.append(ink)
            if sketch.recognized and len(word.to_draw) < DRAWN_A_WORD:
                word.to_draw.append(sketch.drawing)
    return words
