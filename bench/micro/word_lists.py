"""Times the import and the check of word lists at three sizes: `.venv/bin/python -m bench.micro.word_lists`."""

import io
import json
import time
from collections.abc import Callable
from functools import partial

import openpyxl

from inktable.formats.sheets.report import SheetError
from inktable.formats.wordlists.checking import check
from inktable.formats.wordlists.importing import import_words, parse_word_list

SIZES = (5_000, 50_000, 300_000)


def workbook(words: list[str]) -> bytes:
    book, stream = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for word in words[:100_000]:
        sheet.append([word])
    book.save(stream)
    return stream.getvalue()


FORMATS: dict[str, Callable[[list[str]], bytes]] = {
    "one word a line": lambda words: "\n".join(words).encode(),
    "one line of commas": lambda words: ",".join(words).encode(),
    "CSV, three columns": lambda words: "\n".join(["word;pile;points", *(f"{w};mix;2" for w in words)]).encode(
        "cp1252"
    ),
    "JSON objects": lambda words: json.dumps([{"word": word, "points": 2} for word in words]).encode(),
    "xlsx": workbook,
}


def seconds(work: Callable[[], object]) -> str:
    """Times the work in CPU seconds, which leaves out the machine's other work."""
    start = time.process_time()
    try:
        work()
    except SheetError:
        return f"refused in {time.process_time() - start:.2f} s"
    return f"{time.process_time() - start:.2f} s"


def check_file(data: bytes) -> None:
    check(parse_word_list(data))


def main() -> None:
    lists = [[f"maçã {number}" for number in range(size)] for size in SIZES]
    print(f"{'words':<22}", *(f"{size:>18,}" for size in SIZES))
    for name, write in FORMATS.items():
        print(f"{name:<22}", *(f"{seconds(partial(import_words, write(words))):>18}" for words in lists))
    print(f"{'check':<22}", *(f"{seconds(partial(check_file, '|'.join(words).encode())):>18}" for words in lists))


if __name__ == "__main__":
    main()
