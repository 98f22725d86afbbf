"""Lays JSON of any usual shape out as a table: a row for each entry, and a column for each key."""

import json
import re
from collections.abc import Iterator
from itertools import islice, zip_longest

from inktable.formats.decks.text import LANGUAGE_TAG, LIST_LENGTH
from inktable.formats.sheets.report import WHOLE_FILE, Place, SheetError, quoted
from inktable.formats.sheets.rows import MOST_COLUMNS, MOST_ROWS, RowMaker, Sheet, check_counts
from inktable.formats.sheets.tables import folded
from inktable.formats.wordlists.columns import DETAILS, kind_of
from inktable.formats.wordlists.labels import named_label
from inktable.formats.wordlists.parsed import ParsedWordList
from inktable.games.registry import GAMES

Record = dict[str, object]

_MOST_DEPTH = 12
# Comments, a code fence, and the "const words =" of a script.
_PREAMBLE = re.compile(r"(?:\s++|(?://|#|```).*+)*+(?:(?:export |const |let |var |default )*+(?:[\w.]++ *= *)?)")
_START = re.compile(r"""\{\s*["'}]|\{\s*\w+\s*:|\[\s*["'{\[\]]|\[\s*-?[\d.]+\s*,|[\[{]\s*(?://|\Z)""")
_BETWEEN = re.compile(r"(?:[\s,;]++|```)*+")
_WRAPPERS = re.compile(r"list|lists|listas?|liste|data|decks?|results|categor(?:ies|ias|ie)|levels")


def is_json(text: str) -> bool:
    return _START.match(text, _skip(_PREAMBLE, text, 0)) is not None


def json_sheet(text: str, parsed: ParsedWordList) -> tuple[Sheet, bool]:
    """Returns the table, and whether its first row holds keys. A game and a language in the file go into `parsed`."""
    value = _parse(text)
    if isinstance(value, dict):
        game, tag = value.get("game"), next(filter(None, map(value.get, ("language", "lang", "idioma", "lingua"))), "")
        parsed.game = parsed.game or (game if isinstance(game, str) and game in GAMES else "")
        parsed.language = parsed.language or (tag if isinstance(tag, str) and LANGUAGE_TAG.fullmatch(tag) else "")
    maker = RowMaker(parsed.warnings)
    if isinstance(value, list) and all(isinstance(each, list) and not any(map(_is_nested, each)) for each in value):
        return Sheet(maker.rows((WHOLE_FILE, list(map(_text, each))) for each in value)), False
    records = list(islice(_records(value, {}, 0), MOST_ROWS + 1))
    check_counts(len(records))
    keys = list(dict.fromkeys(key for record in records for key in record))[:MOST_COLUMNS]
    check_counts(0, len(keys) * len(records) // 4)
    rows = [keys, *([_text(record.get(key)) for key in keys] for record in records)]
    return Sheet(maker.rows((WHOLE_FILE, row) for row in rows)), True


def _parse(text: str) -> object:
    """Reads one value, or several in a row as in JSON Lines."""
    check_counts(0, sum(map(text.count, ",[{")))
    # A hook in Python lets other threads run while a large file is parsed.
    decoder = json.JSONDecoder(object_pairs_hook=_merged, parse_int=str, parse_float=str, parse_constant=str)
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
    return values[0] if len(values) == 1 else values


def _merged(pairs: list[tuple[str, object]]) -> Record:
    """Makes an object, in which a key that comes twice keeps both of its arrays."""
    merged: Record = {}
    for key, value in pairs:
        if isinstance(earlier := merged.get(key), list) and isinstance(value, list):
            earlier += value
        elif _is_nested(earlier):
            raise SheetError(WHOLE_FILE, f"the JSON has the key {quoted(key)} twice in one object; join the two")
        else:
            merged[key] = value
    return merged


def _records(value: object, context: Record, depth: int, *, in_array: bool = False) -> Iterator[Record]:
    """`context` has what the objects around the value say of it: their categories and levels, and their keys."""
    if depth > _MOST_DEPTH:
        raise _too_deep()
    if isinstance(value, list) and depth and len(value) == LIST_LENGTH and not any(map(_is_nested, value)):
        yield {f"word {number}".removesuffix(" 1"): word for number, word in enumerate(value, 1)} | context
    elif isinstance(value, list):
        for each in value:
            yield from _records(each, context, depth + 1, in_array=True)
    elif not isinstance(value, dict):
        yield {"word": value} | context
    elif len(value) > 1 and all(isinstance(each, list) and kind_of(key) == "language" for key, each in value.items()):
        for words in zip_longest(*islice(value.values(), MOST_COLUMNS)):
            yield dict(zip(value, words, strict=False)) | context
    elif in_array and not any(isinstance(each, list) and _is_group(key) for key, each in value.items()):
        # This is one entry. What an object inside it holds becomes columns such as "name.en".
        inner = {key: each for key, each in value.items() if isinstance(each, dict)}
        record = {f"{key}.{name}": part for key, each in inner.items() for name, part in each.items()}
        record = {key: each for key, each in value.items() if key not in inner} | record
        yield record | {key: each for key, each in context.items() if key not in record}
    else:
        yield from _branches(value, context, depth)


def _branches(node: Record, context: Record, depth: int) -> Iterator[Record]:
    """The keys are those of groups, or else they are the words, as in `"kite": 1` and `"kite": {"points": 1}`."""
    nested = {key: each for key, each in node.items() if _is_nested(each)}
    if not nested:
        for key, each in node.items():
            is_plain = key.isdigit() or (kind_of(key) == "word" and len(node) == 1)
            yield ({"word": each} if is_plain else {"word": key, "value": each}) | context
        return
    for key in [key for key in node if key not in nested][:MOST_COLUMNS]:
        if kind_of(key) in ("category", "level") or (kind_of(key) == "text" and named_label(_text(node[key]))):
            context = context | {key if kind_of(key) in DETAILS else f"group {depth}": node[key]}
    # The output of `deck import --json` has each word of its lists under "words" too.
    if nested.get("lists"):
        nested.pop("words", None)
    has_words = any(map(_holds_words, nested))
    for key, each in nested.items():
        if _holds_words(key):
            yield from _records(each, context, depth + 1)
        elif not has_words and isinstance(each, dict) and _describes_a_word(each):
            yield {"word": key} | each | context
        elif not has_words or named_label(key) or (isinstance(each, list) and kind_of(key) != "unused"):
            yield from _records(each, context | {f"group {depth + 1}": key}, depth + 1)


def _describes_a_word(node: Record) -> bool:
    return bool(node) and all(kind_of(key) in (*DETAILS, "unused") and not _holds_words(key) for key in node)


def _is_group(key: str) -> bool:
    return _holds_words(key) or named_label(key) is not None


def _holds_words(key: str) -> bool:
    return kind_of(key) in ("word", "text") or _WRAPPERS.fullmatch(folded(key)) is not None


def _is_nested(value: object) -> bool:
    return isinstance(value, list | dict)


def _text(value: object) -> str:
    if isinstance(value, list):
        return "; ".join(each for each in value if isinstance(each, str))
    return value if isinstance(value, str) else ""


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position


def _too_deep() -> SheetError:
    return SheetError(WHOLE_FILE, f"the JSON is nested more than {_MOST_DEPTH} deep")
