"""Makes a deck from a parsed word list, dropping its duplicates."""

from collections.abc import Iterator, Sequence

from inktable.domain.decks.judge import Judge
from inktable.domain.engine.definition import DeckFormat
from inktable.formats.decks.text import LIST_LENGTH
from inktable.formats.sheets.report import SheetError, Warnings, quoted
from inktable.formats.wordlists.parsed import Item, ParsedWordList
from inktable.games.registry import GAMES, first_game_dealing
from inktable.v1 import deck_pb2

_MOST_POINTS = 3
_HIGHEST_LEVEL = 4
_DEFAULT_LEVEL = 2


def assemble(parsed: ParsedWordList) -> deck_pb2.Deck:
    deck = deck_pb2.Deck(game=parsed.game, language=parsed.language)
    if parsed.deck_format is DeckFormat.LISTS:
        deck.lists.extend(_lists(parsed))
    else:
        items = [item for group in parsed.groups for item in group]
        deck.words.extend(_words(items, GAMES[parsed.game].latest.judge(deck.language, []), parsed.warnings))
    return deck


def word_of(item: Item) -> deck_pb2.Word:
    return deck_pb2.Word(
        text=item.text,
        category=item.label.category,
        points=min(item.label.level, _MOST_POINTS),
        synonyms=item.synonyms,
        short_names=item.short_names,
    )


def list_of(group: Sequence[Item]) -> deck_pb2.WordList:
    level = min(group[0].label.level or _DEFAULT_LEVEL, _HIGHEST_LEVEL)
    return deck_pb2.WordList(level=level, words=[item.text for item in group])


def spelling(text: str) -> str:
    """Returns the key by which duplicates are found. Accents count, since "maçã" and "maca" are different words."""
    return text.casefold().replace("’", "'")


def _words(items: Sequence[Item], judge: Judge, warnings: Warnings) -> Iterator[deck_pb2.Word]:
    spelled: dict[str, Item] = {}
    judged: dict[str, Item] = {}
    for item in items:
        if first := spelled.get(spelling(item.text)):
            warnings.add(
                "duplicates", item.place, f"{quoted(item.text)} is a duplicate ({first.place}), and is dropped"
            )
            continue
        spelled[spelling(item.text)] = item
        if (first := judged.setdefault(judge.key(item.text), item)) is not item:
            alike = f"{quoted(item.text)} and {quoted(first.text)} ({first.place}) are one word to the judge"
            warnings.add("words alike", item.place, f"{alike}; both are kept, and a game deals the first")
        if item.label.level > _MOST_POINTS:
            warnings.add_once("levels", item.place, f"words harder than hard are worth {_MOST_POINTS} points too")
        yield word_of(item)


def _lists(parsed: ParsedWordList) -> Iterator[deck_pb2.WordList]:
    warnings = parsed.warnings
    lists: dict[frozenset[str], Item] = {}
    spelled: dict[str, Item] = {}
    for group in parsed.groups:
        _check_list(group, GAMES[parsed.game].title)
        head = group[0]
        if (first := lists.setdefault(frozenset(spelling(item.text) for item in group), head)) is not head:
            warnings.add("duplicates", head.place, f"the list is a duplicate ({first.place}), and is dropped")
            continue
        for item in group:
            if (first := spelled.setdefault(spelling(item.text), item)) is not item and not parsed.repeats:
                message = f"{quoted(item.text)} is a duplicate ({first.place}); rounds avoid showing both lists"
                warnings.add("words in two lists", item.place, message)
        if not head.label.level:
            warnings.add_once("levels", head.place, f"lists with no level get level {_DEFAULT_LEVEL}")
        elif head.label.level > _HIGHEST_LEVEL:
            warnings.add_once("levels", head.place, f"lists above level {_HIGHEST_LEVEL} get that level")
        yield list_of(group)


def _check_list(group: Sequence[Item], title: str) -> None:
    place = group[0].place
    if len(group) != LIST_LENGTH:
        cause = f"a {title} list has {LIST_LENGTH} words, and this one has {len(group)}"
        hint = 'put seven on each row, name any other column in a header such as "theme,words"'
        raise SheetError(place, f"{cause}; {hint}, or import for {first_game_dealing(DeckFormat.WORDS).name}")
    spellings = [spelling(item.text) for item in group]
    for item in group:
        if spellings.count(spelling(item.text)) > 1:
            raise SheetError(place, f"{quoted(item.text)} is a duplicate within its list; replace one of the two")
