"""Judges one guess outside a game, as a new game with the language's deck would."""

from inktable.domain.decks.deck import Deck, JudgedDeck
from inktable.domain.decks.judge import Verdict
from inktable.domain.engine.definition import DeckFormat
from inktable.formats.decks.catalog import shipped_deck, shipped_names
from inktable.games.registry import first_game_dealing
from inktable.v1 import deck_pb2


def match(text: str, guess: str, language: str, precision: deck_pb2.Precision) -> Verdict:
    """Judges `guess` against the word `text`. The word need not be in the deck, nor the language have a deck."""
    game = first_game_dealing(DeckFormat.WORDS)
    deck = (_shipped_deck(game.name, language) or Deck(deck_pb2.Deck(language=language))).judged_by(game.latest.judge)
    return deck.judge.verdict(_entry(deck, text), guess, precision)


def _shipped_deck(game: str, language: str) -> Deck | None:
    """The game's deck in that language, from another region if need be."""
    tag = language.lower().replace("_", "-")
    any_region = f"{game}-{tag.partition('-')[0]}-"
    names = [name for name in shipped_names() if f"{name.lower()}-".startswith(any_region)]
    return shipped_deck(min(names, key=lambda name: name.lower() != f"{game}-{tag}")) if names else None


def _entry(deck: JudgedDeck, text: str) -> deck_pb2.Word:
    """The word as it was given, with the synonyms and short names that the deck has for it."""
    key = deck.judge.key(text)
    alike = [word for word in deck.message.words if deck.judge.key(word.text) == key]
    known = min(alike, key=lambda word: word.text.casefold() != text.casefold(), default=deck_pb2.Word())
    return deck_pb2.Word(text=text, synonyms=known.synonyms, short_names=known.short_names)
