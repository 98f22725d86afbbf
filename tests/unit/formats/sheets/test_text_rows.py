import codecs
import unicodedata

import pytest

from inktable.formats.sheets.grid import Grid
from inktable.formats.sheets.report import SheetError
from inktable.formats.sheets.rows import MOST_BYTES, MOST_ROWS
from inktable.v1.preview_pb2 import ImportChoices

ROSTER = 'name,club\n"Silva, João",São Paulo\nNiccolò,Città\n'
CELLS = [("name", "club"), ("Silva, João", "São Paulo"), ("Niccolò", "Città")]


def read_grid(data, count_names=lambda cells: "name" in cells, **choices):
    grid = Grid(ImportChoices(**choices))
    opened = grid.open(data.encode() if isinstance(data, str) else data)
    grid.fill(grid.split(opened, count_names) if isinstance(opened, str) else opened)
    return grid


def read(data, **choices):
    grid = read_grid(data, **choices)
    return grid.sheets[0].rows, grid.warnings.lines()


def cells(data):
    return [row.cells for row in read(data)[0]]


SAVED = {
    **{name: ROSTER.encode(name) for name in ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]},
    "big-endian mark": codecs.BOM_UTF16_BE + ROSTER.encode("utf-16-be"),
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


def test_plain_ascii_is_called_utf_8():
    assert read_grid("name\nAna").summary.encoding == "utf-8"


@pytest.mark.parametrize("encoding", ["mac-roman", "cp850"])
def test_an_old_code_page_gets_a_warning_until_it_is_named(encoding):
    assert "--encoding" in read(ROSTER.encode(encoding))[1][0]
    rows, warnings = read(ROSTER.encode(encoding), encoding=encoding)
    assert ([row.cells for row in rows], warnings) == (CELLS, [])


@pytest.mark.parametrize("text", ["name\nJosé\nBob", "cat\ncafé\ndog", "it’s\ndog"])
def test_one_accent_in_an_english_file_from_excel_is_read_right(text):
    assert cells(text.encode("cp1252")) == [(line,) for line in text.split("\n")]


def test_a_script_of_another_code_page_gets_a_warning():
    assert "--encoding" in read("cat\nкошка\nсобака".encode("cp1251"))[1][0]


@pytest.mark.parametrize(
    "data",
    [ROSTER.encode().decode("cp1252"), ROSTER.encode().replace("ò,Città".encode(), "ò,Città".encode("cp1252"))],
    ids=["saved twice", "two encodings"],
)
def test_garbled_accents_are_repaired(data):
    assert cells(data) == CELLS
    assert any(warning.startswith("line 2: garbled accents") for warning in read(data)[1])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    "words", [["кошка", "собака", "дом"], ["猫咪", "飞机", "电脑"], ["👩\u200d🔧", "IRMÃ", "می\u200cروم"]]
)
def test_other_scripts_survive(words, encoding):
    assert cells("\n".join(words).encode(encoding)) == [(word,) for word in words]


def test_rows_know_their_line_and_the_gap_above_them():
    rows, warnings = read('name,club\n\n"Ana\nMaria",x\nBia,y')
    assert [(row.place.line, row.after_gap) for row in rows] == [(1, False), (3, True), (5, False)]
    assert warnings[0].startswith('line 3: "Ana Maria" is read as one entry')


def test_a_quote_that_is_not_closed_swallows_no_later_line():
    assert cells('name,club\n"Ana,x\nBia,"y"')[1:] == [('"Ana', "x"), ("Bia", "y")]


def test_quotes_that_do_not_enclose_a_cell_are_part_of_it():
    assert cells('name,club\n"Weird Al" Yankovic,12" ruler\n"say ""hi""",x')[1:] == [
        ('"Weird Al" Yankovic', '12" ruler'),
        ('say "hi"', "x"),
    ]


@pytest.mark.parametrize(
    ("data", "line", "cause"),
    [
        ("cat\n\nd\x07og", None, "control characters"),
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
    assert warnings[-1].startswith("490 more warnings")
