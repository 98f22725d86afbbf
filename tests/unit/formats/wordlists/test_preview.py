"""Files as people and their tools save them, what a preview shows of them, and how choices correct it."""

import json
from pathlib import Path

import pytest

from inktable.formats.sheets.report import SheetError
from inktable.formats.wordlists.importing import import_words, read_grid
from inktable.protocol import limits
from inktable.v1 import preview_pb2 as api
from tests.unit.formats.wordlists.test_importing import FARM, FILMS, xlsx

FILES = Path(__file__).parents[1] / "files" / "words"
ENGLISH, PORTUGUESE = ["apple", "bread", "cheese", "fish"], ["maçã", "pão", "queijo", "peixe"]


def data_of(source):
    return source.read_bytes() if isinstance(source, Path) else source.encode() if isinstance(source, str) else source


def preview(source, rows=None, game=None, **choices):
    return read_grid(data_of(source), game, api.ImportChoices(**choices)).preview(api.RowRange(**rows or {}))


def words(source, **choices):
    return [word.text for word in import_words(data_of(source), choices=api.ImportChoices(**choices)).deck.words]


def codes(shown):
    return {api.ImportWarningCode.Name(each.code).removeprefix("IMPORT_WARNING_CODE_") for each in shown.warnings}


def column(name, role="WORD"):
    return {"column": name, "role": f"COLUMN_ROLE_{role}"}


def pairs(line, head=""):
    return head + "".join(line.format(*pair, n=n) for n, pair in enumerate(zip(ENGLISH, PORTUGUESE, strict=True), 1))


@pytest.mark.parametrize(
    ("name", "count", "first", "expected"),
    [
        ("one-column-header.csv", 40, "maçã", {"LANGUAGE_GUESSED"}),
        ("title.txt", 40, "apple", {"LANGUAGE_GUESSED", "READ_AS_HEADING"}),
        ("with-translations.txt", 40, "apple", {"LANGUAGE_GUESSED", "COLUMN_GUESSED"}),
        ("two-languages.csv", 40, "apple", {"COLUMN_GUESSED"}),
        ("languages.csv", 6, "kite", {"COLUMN_GUESSED"}),
        ("hints-no-header.csv", 6, "kite", {"COLUMN_GUESSED", "LANGUAGE_GUESSED"}),
        ("nested-json.json", 6, "kite", {"LANGUAGE_GUESSED"}),
        ("sentence.txt", 39, "apple", {"LANGUAGE_GUESSED", "POSSIBLY_SEVERAL"}),
        ("language-guess.txt", 20, "árbol", {"LANGUAGE_GUESSED"}),
    ],
)
def test_a_file_that_was_once_misread_gives_its_words(name, count, first, expected):
    shown, deck = preview(FILES / name), import_words(data_of(FILES / name)).deck
    assert (shown.count, len(deck.words), deck.words[0].text, codes(shown)) == (count, count, first, expected)
    assert not any(word.points for word in deck.words)


TWO_COLUMNS = {
    **{f"typed {line!r}": pairs(line + "\n") for line in ("{} - {}", "{}={}", "{} = {}", "{}: {}", "{}:{}", "{} – {}")},
    "typed with arrows under a title": pairs("{} -> {}\n", "Food\n\n"),
    "typed with spaces": pairs("{}    {}\n"),
    "json with a list a language": json.dumps({"en": ENGLISH, "pt": PORTUGUESE}),
    "json with nested languages": json.dumps(
        [{"name": {"en": en, "pt": pt}} for en, pt in zip(ENGLISH, PORTUGUESE, strict=True)]
    ),
    "numbered": pairs("{n}. {} - {}\n", "Lesson 3\n"),
    "bullets": pairs("- {}: {}\n"),
    "commas and spaces": pairs("{}, {}\n"),
    "quizlet": pairs("{}\t{}\n"),
    "anki": pairs("{}\t{}\tfood\n", "#separator:tab\n#html:false\n#tags column:3\n"),
    "excel in italian": pairs("{};{};;\r\n", "Inglese;Portoghese;;\r\n").encode("cp1252"),
    "excel in spanish": pairs("{};{}\r\n", "sep=;\r\nPalabra en inglés;Palabra en portugués\r\n").encode("cp1252"),
    "excel as unicode text": pairs("{}\t{}\r\n", "English\tPortuguese\r\n").encode("utf-16"),
    "json": json.dumps([{"en": en, "pt": pt} for en, pt in zip(ENGLISH, PORTUGUESE, strict=True)]),
    "xlsx": xlsx(Plan1=[["Unidade 2"], ["Inglês", "Português"], *zip(ENGLISH, PORTUGUESE, strict=True)]),
}


@pytest.mark.parametrize("source", TWO_COLUMNS.values(), ids=TWO_COLUMNS)
def test_of_two_languages_the_first_is_proposed_and_the_second_can_be_chosen(source):
    assert words(source) == ENGLISH
    assert any("--column word=N" in each.message for each in preview(source).warnings)
    assert words(source, columns=[column("2")]) == PORTUGUESE
    assert "COLUMN_GUESSED" not in codes(preview(source, columns=[column("2")]))


@pytest.mark.parametrize("separator", "-/")
def test_a_separator_that_words_have_too_is_asked_for(separator):
    source = pairs(f"{{}}{separator}{{}}\n")
    assert "--separator" in preview(source).warnings[0].message
    assert words(source, separator=separator) == ENGLISH


ONE_COLUMN = {
    "google forms": pairs(
        '"2026/03/02 10:0{n}:11 AM GMT-3","Ana","{}"\n', '"Timestamp","Your name","Suggest a word for the game"\n'
    ),
    "google forms in portuguese": pairs(
        "02/03/2026 10:0{n}:11,{}\n", "Carimbo de data/hora,Qual palavra você sugere?\n"
    ),
    "term and definition": pairs("{},{}\n", "Term,Definition\n"),
    "front and back": pairs("{}\t{}\n", "Front\tBack\n"),
    "a damaged unused column": pairs("{},f\ufffdrias.jpg\n", "word,photo\n"),
    "nested json": json.dumps({"data": {"deck": [{"title": each, "art": {"url": "a.png"}} for each in ENGLISH]}}),
    "json with the name inside": json.dumps([{"img": "a.png", "meta": {"name": each}} for each in ENGLISH]),
    "json with pictures first": json.dumps([{"img": f"{each}.png", "caption": each} for each in ENGLISH]),
    "a glossary of seven columns": pairs("{},noun,{},x,3,1,y\n", "Word,Class,Definition,Example,Page,Unit,Notes\n"),
    "cards and labels": pairs("c1,{n},{}\n", "card,slot,label\n"),
    "a title over one line": "Kitchen things\n" + ", ".join(ENGLISH),
}


@pytest.mark.parametrize("source", ONE_COLUMN.values(), ids=ONE_COLUMN)
def test_the_column_of_words_is_found(source):
    assert words(source) == ENGLISH


@pytest.mark.parametrize("first", ["Groceries", "ALIMENTOS", "Mrs Finch", "food", "Grade 4", "English", "Nome"])
def test_a_first_line_that_may_be_a_heading_is_flagged_and_one_choice_drops_it(first):
    source = "\n".join([first, *ENGLISH])
    assert [(each.row, each.values["text"]) for each in preview(source, language="en").warnings] == [(1, first)]
    assert words(source, heading=True) == words(source, dropped_rows=[1]) == ENGLISH
    assert words(source, heading=False) == [first, *ENGLISH]
    assert not preview(source, heading=False, language="en").warnings


@pytest.mark.parametrize("file", sorted(FILES.iterdir()), ids=lambda file: file.name)
def test_confirming_what_was_proposed_changes_nothing(file):
    shown = preview(file)
    columns = [{"column": str(each.number), "role": each.role} for each in shown.columns]
    same = {"heading": shown.heading, "separator": shown.separator, "encoding": shown.encoding}
    assert preview(file, columns=columns, **same).rows == shown.rows


def test_the_last_entry_of_a_sentence_can_be_split_by_an_edit():
    (warning,) = preview(FILES / "sentence.txt", language="en").warnings
    assert (warning.row, warning.column, warning.values["text"]) == (39, 1, "cook and bake.")
    edits = [{"row": 39, "column": 1, "text": " cook\n"}]
    assert not preview(FILES / "sentence.txt", edits=edits, language="en").warnings
    assert words(FILES / "sentence.txt", edits=edits)[-2:] == ["kitchen", "cook"]


def test_a_column_is_chosen_by_its_name_or_its_language_and_then_gives_the_language():
    file = FILES / "two-languages.csv"
    for choices in ({"columns": [column("portugues")]}, {"language": "pt-BR"}):
        shown = preview(file, **choices)
        assert (shown.rows[1].entries, shown.language, shown.language_guessed) == (["maçã"], "pt-BR", False)


def test_a_guessed_language_is_reported_as_one():
    guessed, told = preview(FILES / "language-guess.txt"), preview(FILES / "language-guess.txt", language="es-MX")
    assert (guessed.language, guessed.language_guessed) == ("es", True)
    assert (told.language, told.language_guessed, codes(told)) == ("es-MX", False, set())


def test_each_row_says_what_becomes_of_it():
    source = "Party\nword,points\ncat,1\nCat,2\nObjects:\ndog,2\nowl,3"
    uses = [api.RowUse.Name(row.use).removeprefix("ROW_USE_") for row in preview(source, dropped_rows=[6]).rows]
    assert uses == ["HEADING", "HEADER", "ENTRY", "SKIPPED", "HEADING", "DROPPED", "ENTRY"]
    assert words(source, kept_rows=[1, 5]) == ["Party", "cat", "Objects:", "dog", "owl"]


def test_what_blocks_an_import_is_shown_with_its_rows_and_can_be_corrected():
    source = f'cat\n{"x" * 300}\ncaf\ufffd\n"dog'
    shown = preview(source, language="en")
    assert [(each.row, each.blocking) for each in shown.warnings] == [(2, True), (3, True), (4, True)]
    assert (shown.count, len(shown.rows[1].cells[0])) == (1, limits.PREVIEW_CELL_CHARS)
    assert words(source, dropped_rows=[2, 4], edits=[{"row": 3, "column": 1, "text": "café"}]) == ["cat", "café"]


def test_a_short_list_of_seven_is_completed_by_an_edit():
    source = f"{';'.join(FARM)}\n{';'.join(FILMS[:6])}"
    assert "WRONG_LIST_LENGTH" in codes(preview(source, game="pictomania"))
    assert preview(source, game="pictomania", edits=[{"row": 2, "column": 7, "text": "Big"}]).count == 2


def test_a_deck_files_lines_can_be_edited_and_dropped():
    source = "game: no-limite\nlanguage: en\n\n[mix]\ncat\ndog"
    assert words(source, dropped_rows=[4], edits=[{"row": 5, "column": 1, "text": "owl"}]) == ["owl"]


def test_one_sheet_can_be_chosen():
    book = xlsx(One=[["cat"]], Two=[["dog"]])
    assert (preview(book).sheets, words(book, sheet="Two")) == (["One", "Two"], ["dog"])


def test_hyphens_stay_in_words_that_a_spaced_dash_separates():
    assert words("T-shirt - camiseta\nyo-yo - ioiô\nX-ray - raio-X") == ["T-shirt", "yo-yo", "X-ray"]


def test_a_table_is_one_however_long_it_is():
    assert preview("".join(f"kite {n};pipa {n}\n" for n in range(1200))).count == 1200


def test_a_preview_is_paged_and_bounded():
    shown = preview("".join(f"w{n}\n" for n in range(500)), rows={"first": 451, "count": 9999})
    assert (shown.row_count, shown.count, [row.number for row in shown.rows]) == (500, 500, list(range(451, 501)))
    wide = "word" + ",note" * 2 + "\n" + "".join(f"w{n}{(',' + 'é' * 300) * 30}\n" for n in range(200))
    assert preview(wide).ByteSize() < 2 * limits.PREVIEW_PAGE_BYTES


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"columns": [column("French")]}, '"French" does not name one column; the columns are 1 "Inglês", 2 "Port'),
        ({"columns": [column("3")]}, "does not name one column"),
        ({"columns": [column("1", "TEAM")]}, "role is one of word"),
        ({"columns": [column("1", "UNUSED")]}, "--column word=N"),
        ({"separator": ";;"}, "one character"),
        ({"encoding": "rot13"}, "the encoding is one such as"),
        ({"encoding": "punycode"}, "the encoding is one such as"),
        ({"encoding": "utf-8", "columns": [column("2")]}, "lost or unreadable"),
        ({"edits": [{"row": 99, "column": 1}]}, "row 99"),
        ({"edits": [{"row": 1, "column": 2**31}]}, "a column from 1"),
    ],
)
def test_an_impossible_choice_is_named(choices, cause):
    with pytest.raises(SheetError, match=cause):
        words(FILES / "two-languages.csv", **choices)
    assert preview(FILES / "two-languages.csv", **choices).warnings[0].blocking
