"""Tells a list's words from its comments, title and headings."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from inktable.formats.sheets.report import Warnings, quoted
from inktable.formats.sheets.rows import Row
from inktable.formats.wordlists.labels import NO_LABEL, Label, folded, named_label
from inktable.formats.wordlists.names import Role, role_of
from inktable.games.registry import GAMES

_LONGEST_HEADING = 200
_MARKED = re.compile(r"##+ *(.+)|\[([^\[\]]+)\]:?|(.+):|[-=*_~]{2,} *(.*?[^-=*_~ ]):? *[-=*_~]{2,}")
_GAME_TITLES = "|".join(re.escape(folded(game.title)) for game in GAMES.values())
_TITLE = re.compile(
    rf"\b(words|word list|wordlist|palavras|parole|pictionary|skribbl|imagem (e )?acao|{_GAME_TITLES})\b"
)
_NEVER_A_WORD = re.compile(
    r"(level|nivel|livello) \d|\d (points?|pontos?|punt[oi])|actions|objects|acoes|objetos|azioni|oggetti"
)


def without_comments(rows: Sequence[Row], warnings: Warnings) -> list[Row]:
    """Drops comment rows, but keeps Markdown's "## Heading". A gap above a comment passes to the row below it."""
    kept: list[Row] = []
    gap = False
    for row in rows:
        text = row.cells[0]
        if not row.is_comment or (text.startswith("##") and named_label(text)):
            kept.append(row._replace(after_gap=True) if gap else row)
            gap = False
            continue
        gap = gap or row.after_gap
        if text[1:2].isalnum():
            warnings.add("comments", row.place, f'{quoted(text)} is read as a comment; for a word, write "\\#"')
        elif named_label(text):
            warnings.add("comments", row.place, f'{quoted(text)} is read as a comment; a heading ends with ":"')
        elif text.startswith("##"):
            kept.append(row)
    return kept


def labelled_rows(
    rows: Sequence[Row], outer: Label, warnings: Warnings, *, has_header: bool
) -> Iterator[tuple[Row, Label]]:
    """Yields the rows that hold words, each with the label that the headings above it give."""
    unmarked = _unmarked_headings(rows, warnings, has_header)
    sections = _Sections()
    has_prefixes = sum(len(row.cells) > 2 and ": " in row.cells[0] for row in rows) > max(1, len(rows) / 2)
    for index, row in enumerate(rows):
        heading = _marked_heading(row)
        if heading is None and index in unmarked:
            heading = row.filled[0]
            message = f"{quoted(heading)} is read as a heading; if it is a word, move it down among the others"
            warnings.add("headings", row.place, message)
        elif heading is not None and row.cells[0].startswith("[") and named_label(heading) is None:
            warnings.add(
                "headings", row.place, f"{quoted(row.cells[0])} is read as a heading; a word has no [brackets]"
            )
        if heading is not None:
            sections.enter(named_label(heading))
            continue
        prefix, colon, first = row.cells[0].partition(": ")
        if colon and len(row.cells) > 2 and (has_prefixes or named_label(prefix)):
            sections.enter(named_label(prefix))
            yield row._replace(cells=(first, *row.cells[1:])), sections.label.over(outer)
        else:
            yield row, sections.label.over(outer)


class _Sections:
    """Tracks the current label as headings go by.

    Piles may have levels under them, or levels piles. The kind of heading that comes first is the outer one.
    """

    def __init__(self) -> None:
        self.label = NO_LABEL
        self._levels_are_outer: bool | None = None

    def enter(self, heading: Label | None) -> None:
        if heading is None:
            self.label = Label(level=self.label.level if self._levels_are_outer else 0)
            return
        if self._levels_are_outer is None:
            self._levels_are_outer = not heading.category
        is_outer = heading.level if self._levels_are_outer else heading.category
        self.label = heading if is_outer else heading.over(self.label)


def _marked_heading(row: Row) -> str | None:
    filled = row.filled
    if len(filled) > 1 or len(filled[0]) > _LONGEST_HEADING:
        return None
    name, _, value = filled[0].partition(":")
    if value and role_of(name) in (Role.CATEGORY, Role.LEVEL, Role.POINTS):
        return filled[0] if named_label(filled[0]) else value
    found = _MARKED.fullmatch(filled[0])
    return found[found.lastindex or 0] if found else None


def _unmarked_headings(rows: Sequence[Row], warnings: Warnings, has_header: bool) -> set[int]:
    """Returns the indexes of one-cell rows that are headings only by their position and appearance."""
    margin = min((row.cells.index(row.filled[0]) for row in rows), default=0)
    lone = {index: row.cells[margin] for index, row in enumerate(rows) if len(row.cells) == margin + 1}
    if len(rows) < 2 or not lone:
        return set()
    starts = {index for index, row in enumerate(rows) if index == 0 or row.after_gap}
    if len(starts) * 2 > len(rows) + 1:
        starts = {0}
    is_table = len(lone) * 2 <= len(rows)
    found = _headings_in_table(rows, lone, starts) if is_table else _headings_in_one_column(lone, starts)
    if not has_header and 0 in lone and " " in lone[0] and _TITLE.search(folded(lone[0])):
        found.add(0)
    for index in sorted(starts.intersection(lone) - found):
        if _marked_heading(rows[index]) is None and (is_table or _may_be_heading(lone[index], index, starts)):
            message = f'{quoted(lone[index])} is read as a word; if it is a heading, end it with ":"'
            warnings.add("possible headings", rows[index].place, message)
    if not has_header and 1 in lone and 1 not in found and role_of(lone[1]) is Role.WORD:
        message = f"{quoted(lone[1])} is read as a word; if it is a header, put a blank line above it"
        warnings.add("possible headings", rows[1].place, message)
    return found


def _headings_in_table(rows: Sequence[Row], lone: dict[int, str], starts: set[int]) -> set[int]:
    found = {index for index, text in lone.items() if named_label(text)}
    found |= {index for index in starts if index + 1 < len(rows) and len(rows[index + 1].filled) > 3}
    if 0 in lone and (1 in starts or role_of(lone[0]) is Role.WORD):
        found.add(0)
    return found.intersection(lone)


def _headings_in_one_column(lone: dict[int, str], starts: set[int]) -> set[int]:
    usual = Counter(map(_emphasis, lone.values())).most_common(1)[0][0]
    named = {index for index, text in lone.items() if "#" not in text and named_label(text)}
    emphasized = {index for index, text in lone.items() if _emphasis(text) > usual}
    found = {index for index in named if _NEVER_A_WORD.fullmatch(folded(lone[index]))}
    at_starts = (named | emphasized).intersection(starts)
    if len(at_starts) > 1 and len(at_starts) * 3 >= len(starts) * 2:
        found |= at_starts
    found |= named & emphasized if 0 in named and len(named & emphasized) > 1 else named & emphasized & starts
    # With no gaps and no capitals to go by, "easy" at the top and "hard" further down are still headings.
    levels = {index for index in named if (named_label(lone[index]) or NO_LABEL).level}
    if 0 in levels and len(levels) > 1 and not any(index + 1 in levels for index in levels):
        found |= levels
    return found


def _emphasis(text: str) -> int:
    return 2 if text.isupper() and len(text) > 3 else int(text[0].isupper())


def _may_be_heading(text: str, index: int, starts: set[int]) -> bool:
    return named_label(text) is not None or (
        index == 0 and (starts == {0, 1} or (" " not in text and role_of(text) is Role.MAYBE_WORD))
    )
