"""Reads the words out of JSON of any usual shape."""

import json
import re
from collections.abc import Sequence

from inktable.formats.decks.text import LANGUAGE_TAG
from inktable.formats.sheets.cleaning import clean_cell
from inktable.formats.sheets.report import WHOLE_FILE, Place, SheetError, quoted
from inktable.formats.sheets.rows import MOST_CELLS, Budget, Row, Sheet
from inktable.formats.wordlists.headers import MOST_COLUMNS, layout_of
from inktable.formats.wordlists.labels import NO_LABEL, Label, folded, level_value, named_label
from inktable.formats.wordlists.layout import DETAILS, Layout, label_in
from inktable.formats.wordlists.markup import MarkupStripper
from inktable.formats.wordlists.names import Role, role_of
from inktable.formats.wordlists.parsed import Item, ParsedWordList
from inktable.formats.wordlists.tables import read_table
from inktable.games.registry import GAMES

_MOST_DEPTH = 12
# Comments, a code fence, and the "const words =" of a script.
_PREAMBLE = re.compile(r"(?:\s++|(?://|#|```).*+)*+(?:(?:export |const |let |var |default )*+(?:[\w.]++ *= *)?)")
_START = re.compile(r"""\{\s*["'}]|\{\s*\w+\s*:|\[\s*["'{\[\]]|\[\s*-?[\d.]+\s*,|[\[{]\s*(?://|\Z)""")
_BETWEEN = re.compile(r"(?:[\s,;]++|```)*+")
_WRAPPERS = ("lists", "listas", "liste", "data", "deck", "results", "categories", "categorias", "categorie", "levels")


class _Object(tuple[tuple[str, object], ...]):
    """The pairs of a JSON object. Unlike a dict, it keeps both values of a key that comes twice."""


def is_json(text: str) -> bool:
    return _START.match(text, _skip(_PREAMBLE, text, 0)) is not None


def read_json(text: str, parsed: ParsedWordList) -> None:
    """Reads one value, or several in a row as in JSON Lines."""
    if sum(map(text.count, ",[{")) > MOST_CELLS:
        raise SheetError(WHOLE_FILE, f"the file has more than {MOST_CELLS:,} values", too_large=True)
    decoder = json.JSONDecoder(object_pairs_hook=_Object, parse_int=str, parse_float=str, parse_constant=str)
    values, position = [], _skip(_PREAMBLE, text, 0)
    try:
        while position < len(text):
            value, end = decoder.raw_decode(text, position)
            values.append(value)
            position = _skip(_BETWEEN, text, end)
    except json.JSONDecodeError as error:
        hint = "check for a comma too many or too few, and for quotes that are not double"
        cause = f"the JSON is not valid at column {error.colno} ({error.msg.removesuffix(' at')}); {hint}"
        raise SheetError(Place(error.lineno), cause) from None
    except RecursionError:
        raise _too_deep() from None
    _Walker(parsed).walk(values[0] if len(values) == 1 else values, NO_LABEL, "", 0)


class _Walker:
    """Walks parsed JSON and collects its words. A `path` locates a value in messages, as in `words[3]`."""

    def __init__(self, parsed: ParsedWordList) -> None:
        self._parsed = parsed
        self._budget = Budget()
        self._stripper = MarkupStripper([], parsed.warnings)
        self._layouts: dict[tuple[str, ...], Layout | None] = {}

    def walk(self, value: object, label: Label, path: str, depth: int) -> None:
        if depth > _MOST_DEPTH:
            raise _too_deep()
        if isinstance(value, list):
            self._array(value, label, path, depth)
        elif isinstance(value, _Object) and value:
            self._budget.spend_row(_place(path), len(value))
            if _is_record(value, is_top=depth == 0):
                self._record(value, label, path)
            elif all(_is_plain(each) for _, each in value):
                self._table([[key, each] for key, each in value], label, path)
            else:
                self._branches(value, label, path, depth)

    def _array(self, values: list[object], label: Label, path: str, depth: int) -> None:
        arrays = [each for each in values if isinstance(each, list) and all(map(_is_plain, each))]
        if values and len(arrays) == len(values):
            self._table(arrays, label, path)
            return
        self._parsed.check_capacity(_place(path), len(values))
        items = []
        for index, value in enumerate(values):
            if not _is_plain(value):
                self.walk(value, label, f"{path}[{index}]", depth + 1)
            elif isinstance(value, bool):
                raise SheetError(_place(f"{path}[{index}]"), "true and false are not words; put a word in quotes")
            elif text := self._text(value, place := _place(f"{path}[{index}]")):
                items.append(Item(place, text, label))
        if items:
            stripper = MarkupStripper([items], self._parsed.warnings)
            self._parsed.add([item for item in map(stripper.strip, items) if item.text])

    def _table(self, arrays: Sequence[Sequence[object]], label: Label, path: str) -> None:
        rows = []
        for index, values in enumerate(arrays):
            place = _place(f"{path}[{index}]")
            self._budget.spend_row(place, len(values))
            cells = [re.sub("^#", r"\\#", self._text(value, place)) for value in values]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                rows.append(Row(place, tuple(cells)))
        read_table(Sheet(rows), label, self._parsed)

    def _record(self, record: _Object, label: Label, path: str) -> None:
        place, warnings = _place(path), self._parsed.warnings
        keys = tuple(key for key, _ in record)
        if keys not in self._layouts:
            self._layouts[keys] = layout_of(keys, place, warnings)
        layout = self._layouts[keys]
        if layout is None:
            raise SheetError(place, f'none of the keys {quoted(", ".join(keys))} is for the word; name that one "word"')
        items = layout.items(place, [self._text(value, place) for _, value in record], label, warnings)
        if not items:
            warnings.add("rows with no word", place, "the entry has no word, and is left out")
        self._parsed.add([item for item in map(self._stripper.strip, items) if item.text])

    def _branches(self, node: _Object, label: Label, path: str, depth: int) -> None:
        for key, value in node:
            if isinstance(value, str):
                label = self._setting(key, self._text(value, _place(path)), _place(path)).over(label)
        branches = [(key, value) for key, value in node if value and not _is_plain(value)]
        # The output of `deck import --json` has each word of its lists under "words" too.
        if {"words", "lists"} <= {key for key, _ in branches}:
            branches = [(key, value) for key, value in branches if key != "words"]
        has_words = any(_holds_words(key) for key, _ in branches)
        for key, value in branches:
            inner = f"{path}.{quoted(key)[1:-1]}".removeprefix(".")
            named = level_value(key) if key.isdigit() else named_label(key)
            if isinstance(value, _Object) and _describes_its_key(value):
                self._record(_Object((("word", key), *value)), label, inner)
            elif named or _holds_words(key) or not has_words:
                self.walk(value, (named or NO_LABEL).over(label), inner, depth + 1)
                if not (named or _holds_words(key)):
                    message = f"the key {quoted(key)} is no pile or level, so its words get none from it"
                    self._parsed.warnings.add_once("unknown categories", _place(inner), message)
            elif role_of(key) is not Role.UNUSED:
                self._parsed.warnings.add_once("unused columns", _place(inner), f"the key {quoted(key)} is left out")

    def _setting(self, key: str, text: str, place: Place) -> Label:
        """Reads a scalar that stands beside an object's lists: a game, a language, or a label, which it returns."""
        role, name = role_of(key), folded(key)
        if role is not None and role in (Role.CATEGORY, Role.LEVEL, Role.POINTS):
            return label_in(role, text, place, self._parsed.warnings)
        if name == "game" and text in GAMES:
            self._parsed.game = self._parsed.game or text
        elif name in ("language", "lang", "idioma", "lingua") and LANGUAGE_TAG.fullmatch(text):
            self._parsed.language = self._parsed.language or text
        elif named_label(key):
            self._parsed.warnings.add("unused columns", place, f"the key {quoted(key)} holds no array, and is left out")
        return (named_label(text) if role is Role.MAYBE_WORD else None) or NO_LABEL

    def _text(self, value: object, place: Place) -> str:
        if isinstance(value, list):
            value = "; ".join(each for each in value if isinstance(each, str))
        return clean_cell(value, place, self._parsed.warnings) if isinstance(value, str) else ""


def _is_plain(value: object) -> bool:
    return not isinstance(value, list | _Object)


def _holds_words(key: str) -> bool:
    return role_of(key) in (Role.WORD, Role.MAYBE_WORD) or folded(key) in _WRAPPERS


def _is_record(node: _Object, *, is_top: bool) -> bool:
    """Whether the object is one word or one card, and neither a group of lists nor a map from words to levels."""
    if len(node) > MOST_COLUMNS:
        return False
    plain = [role_of(key) for key, value in node if _is_plain(value)]
    nested = [role_of(key) for key, value in node if not _is_plain(value)]
    if nested:
        only_details = all(role is Role.UNUSED or role in DETAILS for role in nested)
        return Role.WORD in plain or (only_details and Role.MAYBE_WORD in plain and not is_top)
    if not any(plain):
        return not is_top and not all(level_value(str(value)) or key.isdigit() for key, value in node)
    return not is_top or all(plain)


def _describes_its_key(node: _Object) -> bool:
    """Whether the object is like the value in `"kite": {"points": 1}`."""
    roles = [role_of(key) for key, _ in node[:MOST_COLUMNS]]
    has_details = any(role in DETAILS for role in roles) and Role.WORD not in roles and Role.MAYBE_WORD not in roles
    return (
        has_details
        and len(node) < MOST_COLUMNS
        and all(
            _is_plain(value) or role in (Role.SYNONYMS, Role.SHORT_NAMES)
            for role, (_, value) in zip(roles, node, strict=True)
        )
    )


def _place(path: str) -> Place:
    return Place(name=f"at {path}" if path else "")


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position


def _too_deep() -> SheetError:
    return SheetError(WHOLE_FILE, f"the JSON is nested more than {_MOST_DEPTH} deep")
