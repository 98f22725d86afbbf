"""Judges one guess outside a game, as a game with the language's deck would."""

from inktable.domain.decks.deck import Deck
from inktable.domain.decks.judge import Judge, Verdict
from inktable.formats.decks.catalog import shipped_deck, shipped_names
from inktable.v1 import deck_pb2


def match(text: str, guess: str, language: str, precision: deck_pb2.Precision) -> Verdict:
    """The word need not be in the deck, and the language need not have one."""
    deck = _deck_for(language)
    if deck is None:
        return Judge(language, []).verdict(deck_pb2.Word(text=text), guess, precision)
    return deck.judge.verdict(_entry(deck, text), guess, precision)


def _deck_for(language: str) -> Deck | None:
    """The No Limite deck of that language, from another region if need be."""
    wanted = f"no-limite-{language}".lower().replace("_", "-").split("-")
    names = [name for name in shipped_names() if name.lower().split("-")[:3] == wanted[:3]]
    return shipped_deck(min(names, key=lambda name: name.lower().split("-") != wanted)) if names else None


def _entry(deck: Deck, text: str) -> deck_pb2.Word:
    """The word as it was given, with the synonyms and short names that the deck has for it."""
    key = deck.judge.key(text)
    alike = [word for word in deck.message.words if deck.judge.key(word.text) == key]
    known = min(alike, key=lambda word: word.text.casefold() != text.casefold(), default=deck_pb2.Word())
    return deck_pb2.Word(text=text, synonyms=known.synonyms, short_names=known.short_names)
