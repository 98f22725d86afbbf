"""Makes a deck from a parsed word list, dropping its duplicates."""

from collections.abc import Iterator, Sequence

from inktable.domain.decks.judge import Judge
from inktable.domain.engine.definition import DeckFormat
from inktable.formats.decks.text import LIST_LENGTH
from inktable.formats.sheets.grid import Grid
from inktable.formats.sheets.report import Warnings
from inktable.formats.wordlists.parsed import Item, ParsedWordList
from inktable.games.registry import GAMES, first_game_dealing
from inktable.v1 import deck_pb2

_MOST_POINTS = 3
_HIGHEST_LEVEL = 4
_DEFAULT_LEVEL = 2


def assemble(parsed: ParsedWordList, grid: Grid) -> deck_pb2.Deck:
    """Also notes in the grid what each row gives."""
    deck = deck_pb2.Deck(game=parsed.game, language=parsed.language)
    if parsed.deck_format is DeckFormat.LISTS:
        deck.lists.extend(_lists(parsed, grid))
    else:
        items = [item for group in parsed.groups for item in group]
        deck.words.extend(_words(items, GAMES[parsed.game].latest.judge(deck.language, []), grid))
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


def _words(items: Sequence[Item], judge: Judge, grid: Grid) -> Iterator[deck_pb2.Word]:
    warnings = grid.warnings
    spelled: dict[str, Item] = {}
    judged: dict[str, Item] = {}
    for item in items:
        if (first := spelled.setdefault(spelling(item.text), item)) is not item:
            warnings.add("DUPLICATE", item.place, text=item.text, first=first.place)
            continue
        if (first := judged.setdefault(judge.key(item.text), item)) is not item:
            warnings.add("WORDS_ALIKE", item.place, text=item.text, other=first.text, first=first.place)
        if item.label.level > _MOST_POINTS:
            warnings.add_once("LEVEL_ADJUSTED", item.place, what="words harder than hard", level=_MOST_POINTS)
        grid.count_entry(item.place, item.text)
        yield word_of(item)


def _lists(parsed: ParsedWordList, grid: Grid) -> Iterator[deck_pb2.WordList]:
    warnings = grid.warnings
    lists: dict[frozenset[str], Item] = {}
    spelled: dict[str, Item] = {}
    for group in (group for group in parsed.groups if _is_whole(group, GAMES[parsed.game].title, warnings)):
        head, texts = group[0], [item.text for item in group]
        if (first := lists.setdefault(frozenset(map(spelling, texts)), head)) is not head:
            warnings.add("DUPLICATE", head.place, text=", ".join(texts), first=first.place)
            continue
        for item in group:
            if (first := spelled.setdefault(spelling(item.text), item)) is not item and not parsed.repeats:
                warnings.add("IN_TWO_LISTS", item.place, text=item.text, first=first.place)
        if not head.label.level:
            warnings.add_once("LEVEL_ADJUSTED", head.place, what="lists with no level", level=_DEFAULT_LEVEL)
        elif head.label.level > _HIGHEST_LEVEL:
            warnings.add_once("LEVEL_ADJUSTED", head.place, what="harder lists", level=_HIGHEST_LEVEL)
        grid.count_entry(head.place, *texts)
        yield list_of(group)


def _is_whole(group: Sequence[Item], title: str, warnings: Warnings) -> bool:
    if len(group) != LIST_LENGTH:
        game = first_game_dealing(DeckFormat.WORDS).name
        warnings.add(
            "WRONG_LIST_LENGTH",
            group[0].place._replace(column=0),
            blocks=True,
            count=len(group),
            game=game,
            title=title,
        )
        return False
    spellings = [spelling(item.text) for item in group]
    repeated = [item for index, item in enumerate(group) if spellings[index] in spellings[:index]]
    for item in repeated:
        warnings.add("DUPLICATE_IN_LIST", item.place, blocks=True, text=item.text)
    return not repeated
