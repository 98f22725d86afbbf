"""Finds the problems in a word list that would spoil a game."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from inktable.domain.decks import folding
from inktable.domain.decks.answer import Answer
from inktable.domain.decks.deck import Deck
from inktable.domain.decks.languages import Language, code_of, language_of
from inktable.domain.decks.phrase import Grammar
from inktable.domain.engine.definition import DeckFormat, GameDefinition
from inktable.formats.decks.lexicon.building import WITH_FALSE_PLURALS, build_lexicon
from inktable.formats.decks.text import LIST_LENGTH
from inktable.formats.sheets.report import quoted
from inktable.formats.wordlists.assembling import list_of, spelling, word_of
from inktable.formats.wordlists.parsed import Item, ParsedWordList
from inktable.games.registry import GAMES
from inktable.protocol.refusal import Refusal
from inktable.v1 import deck_pb2

_Plurals = Callable[[str], Collection[str]]


@dataclass(frozen=True)
class Findings:
    # The number of distinct words.
    words: int
    lists: int
    problems: list[str]


def check(parsed: ParsedWordList) -> Findings:
    problems = []
    different: dict[str, Item] = {}
    for group in parsed.groups:
        seen = {} if parsed.repeats else different
        for item in group:
            if (first := seen.setdefault(spelling(item.text), item)) is not item:
                problems.append(item.place.says(f"{quoted(item.text)} is a duplicate ({first.place})"))
            different.setdefault(spelling(item.text), item)
    items = list(different.values())
    game, language = GAMES[parsed.game], language_of(parsed.language)
    confusable = list(_confusable(items, language, language.either_number))
    if confusable and game.deck_format is DeckFormat.WORDS and code_of(parsed.language) in WITH_FALSE_PLURALS:
        # Only the dictionary, which is slow to load, knows that "pesce" is no plural of "pesca".
        lexicon = build_lexicon(deck_pb2.Deck(language=parsed.language, words=map(word_of, items)))
        confusable = list(_confusable(items, language, Grammar(parsed.language, lexicon).plurals))
    problems += confusable
    if game.deck_format is DeckFormat.LISTS:
        whole = [list_of(group) for group in parsed.groups if len(group) == LIST_LENGTH]
        problems += [*_length_problems(parsed.groups), *_game_problems(game, deck_pb2.Deck(lists=whole))]
        return Findings(len(items), len(parsed.groups), problems)
    problems += _game_problems(game, deck_pb2.Deck(language=parsed.language, words=map(word_of, items)))
    return Findings(len(items), 0, problems)


def _length_problems(groups: Sequence[Sequence[Item]]) -> Iterator[str]:
    for group in groups:
        if len(group) != LIST_LENGTH:
            yield group[0].place.says(f"a list has {LIST_LENGTH} words, and this one has {len(group)}")


def _game_problems(game: GameDefinition, message: deck_pb2.Deck) -> list[str]:
    deck = Deck(message)
    try:
        game.latest.check_deck(deck)
    except Refusal as refusal:
        return [refusal.message]
    return list(game.deck_problems(deck.judged_by(game.latest.judge)))


def _confusable(items: Sequence[Item], language: Language, plurals: _Plurals) -> Iterator[str]:
    """Yields a problem for each word that accepts another word's answer, naming the first such word.

    The judge forgives no typo that spells another word of the deck, so only equal answers and plurals need checking.
    """
    answers = [(index, text) for index, item in enumerate(items) for text in _answers(item)]
    owners: dict[str, list[tuple[int, str]]] = {}
    for index, text in answers:
        for form in folding.forms(folding.readings(text, language, typed=True)):
            known = owners.setdefault(form, [])
            # Two owners are enough: at least one of them is not the word being checked.
            if len(known) < 2 and all(owner != index for owner, _ in known):
                known.append((index, text))
    forms, reported = sorted(owners), set()
    for index, text in answers:
        others = [
            each for form in _accepted(text, language, plurals, forms) for each in owners[form] if each[0] != index
        ]
        if others and (pair := frozenset((index, min(others)[0]))) not in reported:
            reported.add(pair)
            other, other_text = min(others)
            ours, theirs = _named(items[index], text), _named(items[other], other_text)
            yield items[index].place.says(f"the judge cannot tell {ours} from {theirs} ({items[other].place})")


def _accepted(text: str, language: Language, plurals: _Plurals, forms: Sequence[str]) -> Iterator[str]:
    """Yields those of the sorted `forms` that spell the answer, with each of its words in singular or plural."""
    for words in Answer(text, language).phrases:
        starts = {""}
        for choices in map(plurals, words):
            starts = {
                longer
                for start in starts
                for choice in choices
                if _at(forms, longer := start + choice).startswith(longer)
            }
        yield from (start for start in starts if _at(forms, start) == start)


def _at(forms: Sequence[str], start: str) -> str:
    index = bisect_left(forms, start)
    return forms[index] if index < len(forms) else ""


def _answers(item: Item) -> tuple[str, ...]:
    return (item.text, *item.synonyms, *item.short_names)


def _named(item: Item, text: str) -> str:
    return quoted(text) if text == item.text else f"{quoted(item.text)}, as {quoted(text)},"
