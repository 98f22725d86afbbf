import codecs
import unicodedata

import pytest

from inktable.formats.sheets.reading import read_sheets
from inktable.formats.sheets.report import SheetError, Warnings
from inktable.formats.sheets.rows import MOST_BYTES, MOST_ROWS

ROSTER = 'name,club\n"Silva, João",São Paulo\nNiccolò,Città\n'
CELLS = [("name", "club"), ("Silva, João", "São Paulo"), ("Niccolò", "Città")]


def read(data):
    warnings = Warnings()
    (sheet,) = read_sheets(data.encode() if isinstance(data, str) else data, lambda cells: "name" in cells, warnings)
    return sheet.rows, warnings.lines()


def cells(data):
    return [row.cells for row in read(data)[0]]


SAVED = {
    **{name: ROSTER.encode(name) for name in ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]},
    "big-endian mark": codecs.BOM_UTF16_BE + ROSTER.encode("utf-16-be"),
    "two encodings": ROSTER.encode().replace("ò,Città".encode(), "ò,Città".encode("cp1252")),
    "crlf": ROSTER.replace("\n", "\r\n"),
    "cr": ROSTER.replace("\n", "\r"),
    "decomposed": unicodedata.normalize("NFD", ROSTER),
    "invisible characters": ROSTER.replace(" ", "\u00a0").replace("Nic", "\ufeffN\u200bi\u00adc\u200d"),
    "padded with nul": ROSTER.replace("ò,", "ò\0\0,") + "\x1a",
    "semicolons": "name;club\nSilva, João;São Paulo\nNiccolò;Città",
    "tabs": "name\tclub\nSilva, João\tSão Paulo\nNiccolò\tCittà",
    "markdown": "```\nname | club\n---|---\nSilva, João | São Paulo\nNiccolò | Città\n```",
    "declared separator": "sep=:\nname:club\nSilva, João:São Paulo\nNiccolò:Città",
    "trailing separators": ROSTER.replace("\n", ",,\n") + ',,,\n"",""\n',
    "spaces after separators": 'name, club\n "Silva, João" , São Paulo\nNiccolò, "Città"',
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_how_a_file_was_saved_makes_no_difference(data):
    rows, warnings = read(data)
    assert ([row.cells for row in rows], warnings) == (CELLS, [])


@pytest.mark.parametrize(
    ("data", "warning"),
    [
        (ROSTER.encode("mac_roman"), "line 2: the encoding is unclear, and is read as Mac Roman"),
        (ROSTER.encode("cp850"), "line 2: the encoding is unclear, and is read as DOS"),
        (ROSTER.encode().decode("cp1252"), "line 2: garbled accents"),
    ],
)
def test_a_guessed_encoding_is_named(data, warning):
    assert cells(data) == CELLS
    assert read(data)[1][0].startswith(warning)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    "words", [["кошка", "собака", "дом"], ["猫咪", "飞机", "电脑"], ["👩\u200d🔧", "IRMÃ", "می\u200cروم"]]
)
def test_other_scripts_survive(words, encoding):
    assert cells("\n".join(words).encode(encoding)) == [(word,) for word in words]


def test_rows_know_their_line_and_the_gap_above_them():
    rows, warnings = read('name,club\n\n"Ana\nMaria",x\n# a, b\nBia,y # late')
    assert [(row.place.line, row.after_gap, row.is_comment, row.remark) for row in rows] == [
        (1, False, False, ""),
        (3, True, False, ""),
        (5, False, True, ""),
        (6, False, False, "late"),
    ]
    assert warnings == ["line 3: a line break inside a cell is read as a space"]


def test_quotes_that_do_not_enclose_a_cell_are_part_of_it():
    assert cells('name,club\n"Weird Al" Yankovic,12" ruler\n"say ""hi""",x')[1:] == [
        ('"Weird Al" Yankovic', '12" ruler'),
        ('say "hi"', "x"),
    ]


@pytest.mark.parametrize(
    ("data", "line", "cause"),
    [
        ('name,club\n"Ana,x\nBia,"y"', 2, "not closed"),
        ("cat\ncaf\ufffd", 2, "a letter was lost"),
        ("cat\n\nd\x07og", 3, "U+0007"),
        ("cat\nкошка\nсобака".encode("cp1251"), 2, "save it as UTF-8"),
        ("cat\ndog".encode("utf-16")[:-1], 2, "cut short"),
        (b"%PDF-1.4", None, "a PDF"),
        (b"\xd0\xcf\x11\xe0", None, "old Office file"),
        ("<!DOCTYPE html><p>cat", None, "HTML"),
    ],
)
def test_an_error_names_the_line_and_the_cause(data, line, cause):
    with pytest.raises(SheetError) as error:
        read(data)
    assert (error.value.place.line, error.value.too_large) == (line, False)
    assert cause in error.value.cause


@pytest.mark.parametrize("data", [b" " * (MOST_BYTES + 1), b"a," * (MOST_ROWS + 2)], ids=["bytes", "entries"])
def test_a_file_past_a_limit_is_too_large(data):
    with pytest.raises(SheetError) as error:
        read(data)
    assert error.value.too_large


def test_warnings_of_one_kind_are_counted_past_the_first_few():
    _, warnings = read("name,club\n" + '"a\nb",c\n' * 500)
    assert len(warnings) == 11
    assert warnings[-1].startswith("line breaks in cells: 500 in all")
