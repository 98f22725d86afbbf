"""What a lexicon is made from."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

from inktable.domain.decks import folding
from inktable.domain.decks.languages import code_of
from inktable.v1 import deck_pb2

LANGUAGES = ("en", "pt", "it", "es")
# How many of a deck's answers, and of the different words in them, are looked up.
MOST_LEXICON_WORDS = 60_000

_CREDITS = {
    "simplemma": "by Adrien Barbaresi (MIT), with lemmas from Michal Měchura's lists (ODbL), "
    "Wiktionary through Kaikki, FreeLing, spaCy, UniMorph and Wikinflection, each under its own licence",
    "wordfreq": "by Robyn Speer (Apache 2.0), with frequencies under CC BY-SA 4.0 from the corpora that it credits, "
    "among them the freely available SUBTLEX lists of Marc Brysbaert and others",
    "unicode-rbnf": "by Michael Hansen (MIT), with number rules from the Unicode CLDR (Unicode licence)",
}


def needs_lexicon(deck: deck_pb2.Deck) -> bool:
    return bool(deck.words) and code_of(deck.language) in LANGUAGES


@cache
def sources() -> tuple[str, ...]:
    return tuple(f"{name} {version(name)}, {credit}" for name, credit in _CREDITS.items())


@cache
def recipe() -> str:
    """A hash of the code and the libraries that build lexicons. One recipe and one deck always give the same."""
    folders = (Path(__file__).parent, Path(folding.__file__).parent)
    code = (file.read_bytes() for folder in folders for file in sorted(folder.glob("*.py")))
    return hashlib.sha256(b"".join([*code, *map(str.encode, sources())])).hexdigest()[:16]
