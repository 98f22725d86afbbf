"""Divides a sheet into its titles, header and body, and gives each column its role."""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from typing import TypeAlias

from inktable.formats.sheets.entries import LIST_MARKER
from inktable.formats.sheets.grid import Grid
from inktable.formats.sheets.report import WHOLE_FILE, SheetError, bad_choice, quoted
from inktable.formats.sheets.rows import MOST_COLUMNS, NameCounter, Row
from inktable.v1 import preview_pb2 as api

Role: TypeAlias = api.ColumnRole.ValueType
UNUSED = api.COLUMN_ROLE_UNUSED
HEADER_ROWS = 30
SAMPLE_ROWS = 500
# A number, a date, an address, a picture's file or a bullet.
_NOT_TEXT = re.compile(
    r"[-+#]?\d[\d\s.,:/)º°-]*(?:[AP]M.*|GMT.*|T\d.*|[eE][-+]?\d+)?|[^\s@]++@\S+|https?://\S+"
    r"|\S+\.(?:png|jpe?g|svg|gif|webp)|[-*•·–]"
)

_NUMBERING = re.compile(r"#?(\d{1,6})(?:\.0|[.)º°])?")
# A capital, no small letter, a number after a word, a question, one word, and three words or more.
_HEADING_TRAITS = [
    re.compile(pattern) for pattern in ("^[A-ZÀ-Þ]", "^[A-ZÀ-Þ][^a-zß-ÿ]+$", r"\D \d", r"\?$", r"^\S+$", r"^\S+ \S+ ")
]
_TOTAL = re.compile(r"(?:total[es]?|sum|soma)(?: \d+)+")
_COMMENT = re.compile(r"#[ #]|// |#[a-z ]+:")


def folded(text: str) -> str:
    """Normalizes a column's name to lower-case, unaccented words with spaces between."""
    return _folded(text[:200])


@lru_cache(maxsize=1024)
def _folded(text: str) -> str:
    text = unicodedata.normalize("NFKD", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)).casefold()
    return " ".join(re.findall(r"[^\W\d_]+|\d+", "".join(char for char in text if not unicodedata.combining(char))))


def is_comment(row: Row) -> bool:
    """A lone "#" before other cells is none: it heads a column of numbers."""
    return row.cells == ("#",) or _COMMENT.match(row.cells[0]) is not None


def is_text(cell: str) -> bool:
    return _NOT_TEXT.fullmatch(cell[:200]) is None


def mostly(test: Callable[[str], object], values: Sequence[str]) -> bool:
    return sum(bool(test(value)) for value in values) * 2 > len(values)


def find_header(rows: Sequence[Row], count_names: NameCounter) -> Row | None:
    """The row that names the most columns wins, since a title such as "Players" names one too."""
    rows = [row for row in rows[:HEADER_ROWS] if not is_comment(row)]
    wide = [row for row in rows if len(row.filled) > 1]
    # Over a table, a lone cell is a title. In a list it may be the header, on top or just under a title.
    lone = rows[:2] + [row for row in rows[2:4] if row.after_gap or " " in rows[0].filled[0]]
    lines = [row.place.line for row in rows]
    lone = [row for row in lone if row not in wide and (not row.place.line or lines.count(row.place.line) == 1)]
    tops = wide[:1] + (lone[::-1] if len(wide) * 2 < len(rows) else [])
    counts = {row: count for row in tops + wide if (count := count_names(row.cells)) > (row not in tops)}
    return max(counts, key=counts.__getitem__, default=None)


def is_numbering(values: Sequence[str]) -> bool:
    numbers = [int(found[1]) for value in values if (found := _NUMBERING.fullmatch(value))]
    counts_up = numbers in (list(range(len(values))), list(range(1, len(values) + 1)))
    return counts_up or set(values) <= set("-*•·–")


def role_name(role: Role) -> str:
    return api.ColumnRole.Name(role).removeprefix("COLUMN_ROLE_").lower().replace("_", "-")


class Table:
    """One sheet. `main` is the role that it cannot do without: that of the words, or of the names."""

    def __init__(self, grid: Grid, rows: list[Row], main: Role, header: Row | None, title: re.Pattern[str]) -> None:
        """`header` is the proposed one, and `title` finds the words that titles have."""
        self.grid, self.main, choices = grid, main, grid.choices
        self.kept = set(choices.kept_rows)
        self.rows = [row for row in rows if row is header or row.place.row in self.kept or not is_comment(row)]
        grid.uses |= {row.place.row: api.ROW_USE_HEADING for row in rows if is_comment(row)}
        names = {folded(each.column) for each in choices.columns if not each.column.isdecimal()}
        header = header or next(
            (row for row in self.rows[:HEADER_ROWS] if names.intersection(map(folded, row.cells[:MOST_COLUMNS]))), None
        )
        titles = self.rows.index(header) if header else _count_titles(self.rows, title)
        if not (header or titles) and self.rows and choices.heading:
            header = self.rows[0]
        if (choices.HasField("heading") and not choices.heading) or (header and header.place.row in self.kept):
            grid.uses.pop(header.place.row if header else 0, None)
            header, titles = None, 0
            self.kept.update(row.place.row for row in self.rows[:1])
        self.header, self.titles = header, [row for row in self.rows[:titles] if row.place.row not in self.kept]
        for row in self.titles:
            is_sure = header and titles <= 2 and len(row.filled) == 1 and (len(header.filled) > 1 or header.after_gap)
            self.leave_out(row, warn=not (is_sure or (main == api.COLUMN_ROLE_WORD and row.cells[-1].endswith(":"))))
        if header:
            grid.uses |= {row.place.row: api.ROW_USE_HEADER for row in self.rows if row.cells == header.cells}
        for row in self.rows[1:][-1:]:
            if len(row.filled) > 1 and row.place.row not in self.kept and _TOTAL.fullmatch(folded(" ".join(row.cells))):
                self.leave_out(row)
        self.drop_headings()
        self.names = header.cells[:MOST_COLUMNS] if header else ()
        self.width = min(MOST_COLUMNS, max([len(self.names), *(len(row.cells) for row in self.rows)]))
        self.is_chosen = any(each.role == main for each in choices.columns)
        self.is_first = not grid.summary.columns
        grid.summary.heading |= self.is_first and bool(header or self.titles)

    def leave_out(self, row: Row, *, warn: bool = True) -> None:
        self.grid.uses[row.place.row] = api.ROW_USE_HEADING
        if warn:
            self.grid.warnings.add("READ_AS_HEADING", row.place, text=", ".join(row.filled))

    def drop_headings(self) -> None:
        """Takes the rows that were left out from the body, unless the caller keeps them."""
        self.rows = [row for row in self.rows if row.place.row not in self.grid.uses or row.place.row in self.kept]

    def values(self) -> dict[int, list[str]]:
        """Returns a sample of each column that has any values."""
        columns = {index: [row.cell(index) for row in self.rows[:SAMPLE_ROWS]] for index in range(self.width)}
        return {index: list(filter(None, cells)) for index, cells in columns.items() if any(cells)}

    def settle(self, proposed: dict[int, Role], allowed: Collection[Role], doubt: str = "") -> dict[int, Role]:
        """Returns the used columns' roles by index: the caller's choices, and otherwise the proposed ones.

        `doubt` is the code of a warning about the proposal. A column that has no proposed role is reported as left out.
        """
        samples = {index: values[0] for index, values in self.values().items()}
        labels = samples | {index: name for index, name in enumerate(self.names) if name}
        listed = ", ".join(f"{index + 1} {quoted(labels[index])}" for index in sorted(labels)[:40])
        shown = self.grid.summary.columns
        if not shown:
            shown.extend(api.PreviewColumn(number=index + 1, role=UNUSED) for index in range(self.width))
        chosen = {self._index_of(each.column, listed): each.role for each in self.grid.choices.columns}
        if not set(chosen.values()) <= {*allowed, UNUSED}:
            raise bad_choice(f"a column's role is one of {', '.join(map(role_name, [*allowed, UNUSED]))}")
        roles = {index: UNUSED if role in chosen.values() else role for index, role in proposed.items()} | chosen
        for index, column in enumerate(shown if self.is_first else []):
            column.name, column.role = "".join(self.names[index : index + 1])[:200], roles.get(index, UNUSED)
        mains = [index for index, role in roles.items() if role == self.main]
        place, role = (self.header or self.rows[0]).place if labels else WHOLE_FILE, role_name(self.main)
        if self.rows and not mains:
            raise SheetError(place, code="COLUMN_NEEDED", role=role, columns=listed)
        if doubt and mains and not self.is_chosen:
            self.grid.warnings.add(
                doubt, place.at(mains[0]), role=role, column=labels.get(mains[0], ""), columns=listed
            )
        elif not self.is_chosen:
            for index in sorted(samples.keys() - roles.keys()):
                if not self.header or index < len(self.names):
                    self.grid.warnings.add_once("COLUMN_LEFT_OUT", place.at(index), column=labels[index])
        return {index: role for index, role in sorted(roles.items()) if role != UNUSED}

    def _index_of(self, column: str, listed: str) -> int:
        if column.isdecimal() and len(column) < 4 and 1 <= int(column) <= MOST_COLUMNS:
            found = [int(column) - 1] if int(column) <= self.width or not self.is_first else []
        else:
            names = [f" {folded(name)} " for name in self.names]
            found = [index for index, name in enumerate(names) if name == f" {folded(column)} "][:1]
            found = found or [index for index, name in enumerate(names) if f" {folded(column)} " in name]
        if len(found) != 1:
            raise bad_choice(f"{quoted(column)} does not name one column; the columns are {listed}")
        return found[0]

    def warn_of_first_row(self, is_likely: bool) -> None:
        """Warns if the first row may be a heading, because the caller says so or it stands out from the others."""
        if self.header or self.titles or len(self.rows) < 3 or self.rows[0].place.row in self.kept:
            return
        first, *others = (re.sub(r"(?<=.) ?#.*", "", row.filled[0][:200]) for row in self.rows[:SAMPLE_ROWS])
        is_apart = [row.after_gap for row in self.rows[1:SAMPLE_ROWS]].count(True) == 1 and self.rows[1].after_gap
        stands_out = any(
            trait.search(first) and sum(bool(trait.search(text)) for text in others) * 8 < len(others)
            for trait in _HEADING_TRAITS
        )
        all_text = [all(map(is_text, row.filled[:MOST_COLUMNS])) for row in self.rows[:20]]
        if is_likely or is_apart or stands_out or (all_text[0] and all_text.count(False) * 2 > len(all_text)):
            self.grid.warnings.add("POSSIBLE_HEADING", self.rows[0].place, text=first, role=role_name(self.main))


def _count_titles(rows: Sequence[Row], title: re.Pattern[str]) -> int:
    """Counts the lone cells at the top that stand above a table or a list with bullets, or that read as a title."""
    sample = rows[:SAMPLE_ROWS]
    in_body = [len(row.filled) > 1 or bool(LIST_MARKER.match(row.filled[0])) for row in sample]
    if True in in_body[1:4] and (start := in_body.index(True)) and all(in_body[start:]):
        return start
    if len(sample) < 2 or in_body[0] or sample[0].place.line == sample[1].place.line is not None:
        return 0
    first = sample[0].filled[0]
    if first.endswith(":") or (title.search(folded(first)) and (" " in first or sample[1].after_gap or in_body[1])):
        return 1
    # A line of entries under a title has become a run of rows, all from that line.
    return int(len(sample) > 4 and sample[0].place.line != sample[1].place.line == sample[-1].place.line)
