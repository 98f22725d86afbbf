"""Asks the newest judge outside a game: about one guess, or about a whole deck."""

from inktable.domain.decks.deck import Deck
from inktable.domain.decks.judge import Judge, Verdict
from inktable.domain.decks.lexicon_judge import LexiconJudge
from inktable.domain.engine.definition import DeckFormat
from inktable.formats.decks.catalog import shipped_deck, shipped_names
from inktable.formats.decks.lexicon.building import build_lexicon, with_own_lexicon
from inktable.formats.decks.lexicon.recipe import needs_lexicon
from inktable.games.registry import first_game_dealing
from inktable.v1 import deck_pb2


def match(text: str, guess: str, language: str, precision: deck_pb2.Precision) -> Verdict:
    """Judges `guess` against the word `text`. The word need not be in the deck, nor the language have a deck."""
    game = first_game_dealing(DeckFormat.WORDS)
    shipped = _shipped_deck(game.name, language)
    deck = deck_pb2.Deck(language=language, words=shipped.message.words if shipped else ())
    word = _entry(game.latest.judge(language, []), deck, text)
    deck.words.append(word)
    lexicon = build_lexicon(deck, only_for=word) if needs_lexicon(deck) else deck_pb2.Lexicon()
    return game.latest.judge.of(deck, lexicon).verdict(word, guess, precision)


def kept_apart(message: deck_pb2.Deck) -> list[tuple[str, str]]:
    """Returns the pairs of a deck's words that no round deals together, because one accepts the other's answer."""
    words, lexicon = message.words, with_own_lexicon(Deck(message)).lexicon
    pairs = {(min(pair), max(pair)) for pair in LexiconJudge.of(message, lexicon).related(words)}
    return [(words[first].text, words[second].text) for first, second in sorted(pairs)]


def _shipped_deck(game: str, language: str) -> Deck | None:
    """The game's deck in that language, from another region if need be."""
    tag = language.lower().replace("_", "-")
    any_region = f"{game}-{tag.partition('-')[0]}-"
    names = [name for name in shipped_names() if f"{name.lower()}-".startswith(any_region)]
    return shipped_deck(min(names, key=lambda name: name.lower() != f"{game}-{tag}")) if names else None


def _entry(judge: Judge, deck: deck_pb2.Deck, text: str) -> deck_pb2.Word:
    """The word as it was given, with the pile, synonyms and short names that the deck has for it."""
    key = judge.key(text)
    alike = [word for word in deck.words if judge.key(word.text) == key]
    known = min(alike, key=lambda word: word.text.casefold() != text.casefold(), default=deck_pb2.Word())
    return deck_pb2.Word(text=text, category=known.category, synonyms=known.synonyms, short_names=known.short_names)
