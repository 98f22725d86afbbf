"""Reads a folder of drawings in the NDJSON format of Google's Quick, Draw!, raw or simplified."""

import gzip
import json
import unicodedata
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from inktable.bots.sketches.strokes import Drawing, Line
from inktable.formats.sheets.report import quoted

MOST_FILES = 100_000
MOST_LINES_A_FILE = 200_000
MOST_LINE_CHARS = 4_000_000
MOST_WORD_CHARS = 80
MOST_COORDINATE = 10**9
SUFFIXES = (".ndjson", ".ndjson.gz", ".jsonl", ".jsonl.gz")


class SketchesError(ValueError):
    """Why a folder of drawings cannot be used."""


class Sketch(NamedTuple):
    word: str
    drawing: Drawing
    # False if the game that collected it could not tell what it was.
    recognized: bool


def folded(word: str) -> str:
    return " ".join(unicodedata.normalize("NFC", word).casefold().split())


def read_folder(folder: Path, a_word: int, in_all: int) -> Iterator[Sketch]:
    """Yields the first `a_word` drawings of each word.

    Raises SketchesError for a bad folder or file, or if there are more than `in_all` such drawings.
    """
    counts: dict[str, int] = {}
    total = 0
    for file in _files(folder):
        is_of_one_word = True
        for sketch in _read_file(file):
            word = folded(sketch.word)
            is_of_one_word &= folded(file.name).partition(".")[0].rpartition("_")[2] == word
            counts[word] = counts.get(word, 0) + 1
            if counts[word] <= a_word:
                if (total := total + 1) > in_all:
                    raise SketchesError(f"{folder} has too many words: at most {in_all:,} drawings are read")
                yield sketch
            # A published file, such as "cat.ndjson" or "full_raw_cat.ndjson", has over 100,000 drawings of that one
            # word, so the rest of it need not be read.
            if is_of_one_word and counts[word] >= a_word:
                break
    if not total:
        raise SketchesError(f"{folder} has no drawings: its files are empty")


def _files(folder: Path) -> list[Path]:
    try:
        names = [each for each in folder.iterdir() if each.name.lower().endswith(SUFFIXES)]
    except OSError as error:
        raise SketchesError(f"cannot read the folder {folder}: {error.strerror}") from None
    # macOS leaves a hidden "._" file beside each one that it copies.
    files = sorted(each for each in names if not each.name.startswith("."))
    if not files:
        raise SketchesError(f"{folder} has no .ndjson or .ndjson.gz files")
    if len(files) > MOST_FILES:
        raise SketchesError(f"{folder} has {len(files):,} files of drawings, and at most {MOST_FILES:,} are read")
    return files


def _read_file(file: Path) -> Iterator[Sketch]:
    number = 0
    try:
        with _opened(file) as text:
            while line := text.readline(MOST_LINE_CHARS + 1):
                if (number := number + 1) > MOST_LINES_A_FILE:
                    cause = f"a file has at most {MOST_LINES_A_FILE:,} lines"
                    raise ValueError(f"{cause}, unless it has one word and is named for it, as in cat.ndjson")
                if line.strip() and (sketch := _sketch(line)).drawing:
                    yield sketch
    except OSError as error:
        raise SketchesError(f"cannot read {file}: {error.strerror or error}") from None
    except (EOFError, zlib.error):
        raise SketchesError(f"{file}, line {number + 1}: the gzip data is damaged or cut short") from None
    except ValueError as error:
        raise SketchesError(f"{file}, line {number}: {error}") from None


def _opened(file: Path) -> IO[str]:
    """Opens a file as text. Gzip is detected by content, since a browser may unpack a download and keep its name."""
    with file.open("rb") as stream:
        start = stream.read(2)
    if start == b"\x1f\x8b":
        return gzip.open(file, "rt", encoding="utf-8-sig", errors="replace")
    return file.open(encoding="utf-16" if start in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", errors="replace")


def _sketch(line: str) -> Sketch:
    if len(line) > MOST_LINE_CHARS:
        raise ValueError(f"a line has at most {MOST_LINE_CHARS:,} characters")
    try:
        # Concatenated files keep their byte order marks, so any line may start with one.
        fields = json.loads(line.lstrip("\ufeff"))
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise ValueError(f"expected one whole JSON object on each line, found {quoted(line.strip())}")
    word, strokes = fields.get("word"), fields.get("drawing")
    if not isinstance(word, str) or not 0 < len(word := " ".join(word.split())) <= MOST_WORD_CHARS:
        raise ValueError(f'"word" must be a text of 1 to {MOST_WORD_CHARS} characters')
    if "\ufffd" in word or not word.isprintable():
        raise ValueError(f"the word {quoted(word)} has an unreadable character; save the file as UTF-8")
    if not isinstance(strokes, list):
        raise ValueError('"drawing" must be a list of strokes')
    lines = [_line(stroke, number) for number, stroke in enumerate(strokes, 1)]
    return Sketch(word, [each for each in lines if len(each)], fields.get("recognized") is not False)


def _line(stroke: object, number: int) -> Line:
    if isinstance(stroke, list) and len(stroke) in (2, 3):
        try:
            points = np.array(stroke[:2])
        except ValueError:
            pass
        else:
            if points.ndim == 2 and points.dtype.kind in "if" and (np.abs(points) <= MOST_COORDINATE).all():
                return np.asarray(points[0] + 1j * points[1], np.complex128)
    raise ValueError(
        f"stroke {number} must be [xs, ys] or [xs, ys, times], with xs and ys as long as each other"
        f" and all plain numbers up to {MOST_COORDINATE:,}"
    )
