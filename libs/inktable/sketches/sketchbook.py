"""The words that bots can draw and recognise."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from inktable.sketches import features, recogniser
from inktable.sketches.features import Dashes, Floats
from inktable.sketches.pages import LANGUAGES, built_in_pages
from inktable.sketches.quickdraw import folded, read_folder
from inktable.sketches.strokes import Drawing, Stroke, fitted, from_strokes, to_strokes, wobbled

LEARNT_A_WORD = 100
LEARNT_IN_ALL = 50_000
DRAWN_A_WORD = 8

# Stands for every language in which the built-in things have no names.
_OTHER = ""


@dataclass(frozen=True)
class _Word:
    text: str
    drawings: list[Drawing]
    examples: Floats

    def joined(self, other: "_Word") -> "_Word":
        return _Word(self.text, self.drawings + other.drawings, np.concatenate([self.examples, other.examples]))


class Sketchbook:
    """Never changes, so bots and threads can share one. Words match in any case, and languages in any region."""

    def __init__(self, things: list[dict[str, _Word]]) -> None:
        """Each thing has a word in some languages."""
        self._things = things
        self._words: dict[str, dict[str, _Word]] = {language: {} for language in (*LANGUAGES, _OTHER)}
        for thing in things:
            for language, word in thing.items():
                known = self._words[language].get(key := folded(word.text))
                self._words[language][key] = known.joined(word) if known else word

    @staticmethod
    @cache
    def built_in() -> "Sketchbook":
        things = []
        for page in built_in_pages():
            examples = recogniser.learn([ink for each in page.drawings if (ink := features.dashes(each)) is not None])
            things.append({language: _Word(name, page.drawings, examples) for language, name in page.names.items()})
        return Sketchbook(things)

    @staticmethod
    def load(folder: Path | None) -> "Sketchbook":
        """The built-in sketchbook and a folder in the Quick, Draw! format. Raises SketchesError.

        Drawings of a built-in thing's English name serve all its names. Any other word is known in every language.
        """
        if folder is None:
            return Sketchbook.built_in()
        added = _learn_folder(folder)
        things = []
        for thing in Sketchbook.built_in()._things:
            if more := added.pop(folded(thing["en"].text), None):
                both = thing["en"].joined(more)
                things.append({key: _Word(word.text, both.drawings, both.examples) for key, word in thing.items()})
            else:
                things.append(thing)
        return Sketchbook(things + [dict.fromkeys((*LANGUAGES, _OTHER), word) for word in added.values()])

    def knows(self, word: str, language: str) -> bool:
        return folded(word) in self._in(language)

    def words(self, language: str) -> list[str]:
        return [word.text for word in self._in(language).values()]

    def drawing(self, word: str, language: str, rng: random.Random) -> list[Stroke] | None:
        """One of the word's drawings, never quite the same, within the unit square and with y down."""
        known = self._in(language).get(folded(word))
        return to_strokes(wobbled(rng.choice(known.drawings), rng)) if known else None

    def look(self, strokes: Sequence[Stroke], words: Sequence[str], language: str) -> list[float]:
        """A rough probability for each word that the strokes, of any size and anywhere, are all or the start of it.

        Unknown words get 0, and the others add up to 1. They are all alike until the pen has moved.
        """
        known, keys = self._in(language), [folded(word) for word in words]
        choices = [key for key in dict.fromkeys(keys) if key in known]
        drawing = from_strokes(strokes)
        ink = features.dashes(drawing) if drawing else None
        if ink is None or not choices:
            found = [1 / len(choices) for _ in choices]
        else:
            found = recogniser.probabilities(ink, [known[key].examples for key in choices])
        by_key = dict(zip(choices, found, strict=True))
        return [by_key.get(key, 0.0) for key in keys]

    def _in(self, language: str) -> dict[str, _Word]:
        return self._words.get(language.lower().replace("_", "-").partition("-")[0], self._words[_OTHER])


def _learn_folder(folder: Path) -> dict[str, _Word]:
    found: dict[str, tuple[str, list[Dashes], list[tuple[bool, Drawing]]]] = {}
    for sketch in read_folder(folder, LEARNT_A_WORD, LEARNT_IN_ALL):
        if (ink := features.dashes(sketch.drawing)) is not None:
            _, inks, drawings = found.setdefault(folded(sketch.word), (sketch.word, [], []))
            inks.append(ink)
            if sum(recognized for recognized, _ in drawings) < DRAWN_A_WORD and (sketch.recognized or not drawings):
                drawings.append((sketch.recognized, fitted(sketch.drawing)))
    return {
        key: _Word(text, [each for good, each in drawings if good] or [drawings[0][1]], recogniser.learn(inks))
        for key, (text, inks, drawings) in found.items()
    }
