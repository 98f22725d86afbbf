import io
import json

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inktable.formats.decks.text import parse
from inktable.formats.decks.writing import deck_fields, deck_text
from inktable.formats.sheets.report import SheetError
from inktable.formats.sheets.rows import MOST_BYTES
from inktable.formats.wordlists.importing import import_words
from inktable.formats.wordlists.parsed import MOST_WORDS
from inktable.protocol.fields import one_line


def xlsx(**sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def imported(source, **choices):
    if not isinstance(source, str | bytes):
        source = json.dumps(source)
    return import_words(source.encode() if isinstance(source, str) else source, **choices)


def words(source, **choices):
    """As "text/category/points", leaving out what the file does not give."""
    found = deck_fields(imported(source, **choices).deck)["words"]
    return ["/".join(str(word[key]) for key in ("text", "category", "points") if word[key]) for word in found]


def cases(table):
    return pytest.mark.parametrize("source", table.values(), ids=table)


PLAIN = ["kite", "Bolt, o Supercão", "ice cream", "1984"]
LINES = "\n".join(PLAIN)


@cases(
    {
        "lines": LINES,
        "comments and gaps": "# mine, all mine\n\nkite # a toy, flown\n" + "\n \n".join(PLAIN[1:]),
        "header": "Palavra\n" + LINES,
        "title and header": "Friday night\n\nWORD\n" + LINES,
        "title that passes for a header": "Word list\n\nword\n" + LINES,
        "heading": "Favourites:\n" + LINES,
        "markdown": "# Mine\n## Good ones\n" + "".join(f"- {word}\n" for word in PLAIN),
        "numbered": "".join(f"{n}. {word}\n" for n, word in enumerate(PLAIN, 1)),
        "numbered with spaces": "".join(f"{n} {word}\n" for n, word in enumerate(PLAIN, 1)),
        "numbered with tabs": "".join(f"{n}.\t{word}\n" for n, word in enumerate(PLAIN, 1)),
        "trailing commas": ",\n".join(PLAIN),
        "quoted lines": "".join(f'"{word}",\n' for word in PLAIN),
        "one line": 'kite, "Bolt, o Supercão", ice cream, 1984,',
        "one line of semicolons": ";".join(PLAIN),
        "several lines": 'kite,"Bolt, o Supercão",ice cream,\n1984',
        "numbers in a column": "#;word;notes\n" + "".join(f"{n};{word};x\n" for n, word in enumerate(PLAIN)),
        "json array": [*PLAIN[:3], 1984],
        "json with a name": {"name": "Mine", "version": 2, "words": PLAIN},
        "json objects": [{"id": n, "name": word} for n, word in enumerate(PLAIN)],
        "json lines": "\n".join(json.dumps({"word": word}) for word in PLAIN),
        "script": f"// mine\nexport const words = {json.dumps(PLAIN)};",
        "xlsx": xlsx(One=[["kite"], ["Bolt, o Supercão"]], Two=[["ice cream"], [1984]]),
    }
)
def test_a_plain_list_reads_the_same_in_every_shape(source):
    assert words(source) == PLAIN
    assert imported(source, language="en").warnings == []


FULL = ["swim/action/1", "kite/object/2", "I, Robot/mix/3"]
ROWS = [["swim", "action", 1], ["kite", "object", 2], ["I, Robot", "mix", 3]]
NAMES = ["word", "category", "points"]


@cases(
    {
        "csv": 'word,category,points\nswim,action,1\nkite,object,2\n"I, Robot",mix,3',
        "no header": "swim;action;easy\nkite;object;medium\nI, Robot;mix;hard",
        "portuguese": "Minha lista;;\n;;\nNÍVEL;Palavra;Categoria\nFácil;swim;Ação\nMÉDIO;kite;O\ndifícil;I, Robot;mix",
        "italian": "Parola\tDifficoltà\tCategoria\nswim\tfacile\tAzioni\nkite\t2,0\toggetto\nI, Robot\t3.0\tfilm",
        "markdown": "| Word | Type | Level |\n|--|---|--|\n| swim | verb | 1 |\n|kite|object|2|\n|I, Robot|mix|3|",
        "header repeated": "word;type;level\nswim;a;1\nword;type;level\nkite;o;2\nI, Robot;m;3",
        "tags": "swim#action#e\nkite #object #m\nI, Robot#mix#3",
        "suffixes": "swim - action - easy\nkite - object - 2\nI, Robot – mix – hard",
        "headings": "Ações:\nEasy:\nswim\n[Object 2]\nkite\n## Mix\n== Level 3 ==\nI, Robot",
        "a column a pile": "Action;Points;Object;Points;Mix;Points\nswim;1;kite;2;I, Robot;3",
        "deck": "game: no-limite\nlanguage: en\n[action 1]\nswim\n[object 2]\nkite\n[mix 3]\nI, Robot",
        "json objects": [dict(zip(NAMES, row, strict=True)) for row in ROWS],
        "json rows": [NAMES, *ROWS],
        "json by pile and level": {"action": {"easy": ["swim"]}, "objetos": {"2": ["kite"]}, "mix": {"I, Robot": 3}},
        "json groups": [{"category": pile, "level": points, "words": [text]} for text, pile, points in ROWS],
        "json by word": {text: {"category": pile, "points": points} for text, pile, points in ROWS},
        "xlsx": xlsx(Sheet=[["My words"], [], [None, *NAMES], *([None, *row] for row in ROWS)]),
        "a sheet a pile": xlsx(**{pile: [[text, points]] for text, pile, points in ROWS}),
    }
)
def test_piles_and_points_read_the_same_in_every_shape(source):
    assert words(source) == FULL
    assert imported(source, language="en").warnings == []


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("easy,hard\ncat,irony\ndog,", ["cat/1", "irony/3", "dog/1"]),
        ("Easy: cat, dog, cow\nHard: irony, envy, luck", ["cat/1", "dog/1", "cow/1", "irony/3", "envy/3", "luck/3"]),
        ("cat, dog, cow\npig, hen, fox, owl", ["cat", "dog", "cow", "pig", "hen", "fox", "owl"]),
        ("cat,word,easy,level,dog", ["cat", "word", "easy", "level", "dog"]),
        ("cat\neasy\nword\naction\ndog", ["cat", "easy", "word", "action", "dog"]),
        ("C#\nMambo #5\n\\#1 fan\ncat\nR&B", ["C#", "Mambo #5", "#1 fan", "cat", "R&B"]),
        ("101 Dalmatians\n12 Monkeys\n10,000 BC", ["101 Dalmatians", "12 Monkeys", "10,000 BC"]),
        ("Lights, Camera, Action\nStar Wars: Andor\nUp", ["Lights, Camera, Action", "Star Wars: Andor", "Up"]),
        ("word\nEu, Robô\nBolt, o Supercão\nUp\nCars", ["Eu, Robô", "Bolt, o Supercão", "Up", "Cars"]),
        ("action,mix\nrun,Rome\nhop,Oslo\n,film", ["run/action", "Rome/mix", "hop/action", "Oslo/mix", "film/mix"]),
        ("cat, easy\ndog, hard", ["cat/1", "dog/3"]),
        ("Category: Action\nswim\nLevel: 2\nhop", ["swim/action", "hop/action/2"]),
        ("English word,Difficulty level\ncat,easy", ["cat/1"]),
        ("word\nplay on words\ncat", ["play on words", "cat"]),
        ("kite,object,1", ["kite/object/1"]),
        (["#1 fan", "cat#e", "R&B"], ["#1 fan", "cat/1", "R&B"]),
        ({"cat": "easy", "word": "hard", "owl": 2}, ["cat/1", "word/3", "owl/2"]),
        ([{"ação": "nadar", "objeto": "pipa"}], ["nadar/action", "pipa/object"]),
    ],
)
def test_what_only_looks_like_markup_is_kept_and_what_is_markup_is_not(source, expected):
    assert words(source) == expected
    assert imported(source, language="en").warnings == []


@pytest.mark.parametrize(
    ("source", "expected", "warning"),
    [
        ("cat\ndog\nCAT", ["cat", "dog"], 'line 3: "CAT" is a duplicate (line 1)'),
        ("maçã\nmaca", ["maçã", "maca"], 'line 2: "maca" and "maçã" (line 1) are one word to the judge'),
        ("cat#e\nshine#n", ["cat/1", "shine"], 'line 2: the value "#n"'),
        ("play on words;jogo de palavras\ncat;gato", ["cat"], 'line 1: the words are taken from "play on words"'),
        ("Word list;draft\nword;notes\ncat", ["cat"], 'line 1: "Word list, draft" is read as a heading'),
        ("cat\nR&amp;B\nowl", ["cat", "R&amp;B", "owl"], 'line 2: "R&amp;B" looks like'),
        ("Bring: tent, rope, map\ncup, pan", ["Bring: tent", "rope", "map", "cup", "pan"], 'line 1: "Bring: tent" is'),
        ("tent, rope, map\ncup, pan and pot.", ["tent", "rope", "map", "cup", "pan and pot."], 'line 2: "pan and'),
        ("cat#i", ["cat/3"], "line 1: words harder than hard"),
        ("word,points\ncat,many", ["cat"], 'line 2: the value "many"'),
        ("word,category\npie,food", ["pie"], 'line 2: the category "food"'),
        ("word,italiano\ncat,gatto", ["cat"], 'line 1: the column "italiano" is left out'),
        ("word,level\nBolt, o Supercão,easy", ["Bolt"], 'line 2: the value "o Supercão"'),
        ("cat,1\nI, Robot,3\ndog,1", ["cat/1", "I", "dog/1"], 'line 1: the column "3" is left out'),
        ("word,level\ncat,easy,later", ["cat/1"], 'line 2: "later" is beyond the last column'),
        ("word,level\ncat,1\n,2", ["cat/1"], "line 3: the row has no word"),
        ("word,points\ncat,3\ndog,2\nTotal,5", ["cat/3", "dog/2"], 'line 4: "Total, 5" is read as a heading'),
        ("Begriff;Stufe\nHund;1\nKatze;2", ["Begriff", "Hund/1", "Katze/2"], 'line 1: "Begriff" is read as a word'),
        ("cat,523\ndog,77", ["cat", "dog"], 'line 1: the column "523" is left out'),
        (
            "pie,food\nrice,food\ncar,road\nbus,road",
            ["pie", "rice", "car", "bus"],
            'line 1: the words are taken from "pie"',
        ),
        ("cat;gato\ndog;cão", ["cat", "dog"], 'line 1: the words are taken from "cat"'),
        ("Eu, Robô\nBolt, o Supercão", ["Eu, Robô", "Bolt, o Supercão"], 'line 1: "Eu, Robô" is read as one entry'),
        ("a,b,I, Robot,c,d", ["a", "b", "I", "Robot", "c", "d"], 'line 1: "I, Robot" is read as two entries'),
        ("a,b,c, d,e,f", list("abcdef"), 'line 1: "c, d" is read as two entries'),
        ("cat\ndog\npig,hen,fox", ["cat", "dog", "pig,hen,fox"], 'line 3: "pig,hen,fox" is read as one entry'),
        ("My party words\ncat\ndog", ["cat", "dog"], 'line 1: "My party words" is read as a heading'),
        (
            "Friday night\n\ncat\ndog\ncow",
            ["Friday night", "cat", "dog", "cow"],
            'line 1: "Friday night" is read as a w',
        ),
        ("Friday\ncat,dog,cow,pig", ["cat", "dog", "cow", "pig"], 'line 1: "Friday" is read as a heading'),
        (
            "Food\npie\nrice\n\nObjects\ncup\npen",
            ["Food", "pie", "rice", "cup/object", "pen/object"],
            'line 5: "Objects" is read',
        ),
        ("easy\ncat\nhard\nirony", ["cat/1", "irony/3"], 'line 1: "easy" is read as a heading'),
        ("Friday,\n\ncat,1\ndog,1", ["cat/1", "dog/1"], 'line 1: "Friday" is read as a heading'),
        ("Gato\nObjetos\nBola", ["Gato", "Bola/object"], 'line 2: "Objetos" is read as a heading'),
        ("level,word\n#N/A,cat", ["cat"], 'line 2: the value "#N/A"'),
        ("[REC]\nUp", ["Up"], 'line 1: "[REC]" is read as a heading'),
        ("Friday\nword\ncat", ["cat"], 'line 1: "Friday" is read as a heading'),
        ({"words": "cat,dog,cow"}, ["cat,dog,cow"], 'row 2: "cat,dog,cow" is read as one entry'),
        ("#1 fan\ncat", ["cat"], 'line 1: "#1 fan" is read as a heading or a comment'),
        ("cora??o\ncat", ["cora??o", "cat"], 'line 1: "cora??o" looks like'),
        ({"food": ["pie"]}, ["pie"], 'row 2: the category "food"'),
        ([{"mot": "chat", "id": 1}], ["chat"], 'row 1: the words are taken from "mot"'),
        (xlsx(A=[["word"], ["cat"]], B=[["Ask Ana"]]), ["cat"], 'the sheet "B" is left out'),
        (xlsx(A=[["cat"], ["2001-09-11"]]), ["cat", "2001-09-11"], 'sheet "A", row 2: "2001-09-11" looks like a date'),
    ],
    ids=lambda value: "xlsx" if isinstance(value, bytes) else None,
)
def test_a_guess_comes_with_a_warning_that_names_its_place(source, expected, warning):
    assert words(source) == expected
    assert imported(source, language="en").warnings[0].startswith(warning)


def test_synonyms_and_short_names_have_columns_and_keys():
    table = imported('word,synonyms,short name\nSanta Claus,"Father Christmas; Saint Nick",Santa').deck
    keyed = [{"text": "Santa Claus", "synonyms": ["Father Christmas", "Saint Nick"], "short_names": ["Santa"]}]
    assert deck_fields(table)["words"] == [{"category": None, "points": None} | keyed[0]]
    assert imported(keyed).deck == table


FARM = ["cow", "pig", "sheep", "horse", "hen", "duck", "goat"]
FILMS = ["Up", "Cars", "I, Robot", "Jaws", "Alien", "Rocky", "Shrek"]
NUMBERED = ";".join(f"Palavra {n}" for n in range(1, 8))
LISTS = [{"level": 1, "words": FARM}, {"level": 4, "words": FILMS}]


@cases(
    {
        "level first": f"1;{';'.join(FARM)}\n4;{';'.join(FILMS)}",
        "level last": "\t".join([*FARM, "easy"]) + "\n" + "\t".join([*FILMS, "very hard"]),
        "header": f"tema;nível;{NUMBERED}\nx;1;{';'.join(FARM)}\ny;4;{';'.join(FILMS)}",
        "numbers for a header": f"level;1;2;3;4;5;6;7\n1;{';'.join(FARM)}\n4;{';'.join(FILMS)}",
        "one name for seven columns": f"level;words\n1;{';'.join(FARM)}\n4;{';'.join(FILMS)}",
        "seven in a cell": f"level\twords\n1\t{', '.join(FARM)}\n4\t{'; '.join(FILMS)}",
        "headings": f"Livello 1\n{' | '.join(FARM)}\n\nLivello 4\n{' | '.join(FILMS)}",
        "json objects": LISTS,
        "json by level": {"1": [FARM], "4": [FILMS]},
        "xlsx": xlsx(**{"Level 1": [FARM], "Level 4": [FILMS]}),
    }
)
@pytest.mark.parametrize("game", [None, "pictomania"])
def test_seven_words_a_row_are_pictomania_lists(source, game):
    fields = deck_fields(imported(source, game=game).deck)
    assert (fields["game"], fields["lists"]) == ("pictomania", LISTS)
    assert fields["words"] == [{"text": text, "category": None, "points": None} for text in FARM + FILMS]
    assert deck_fields(imported(fields).deck) == fields


def test_a_list_about_writing_is_no_header():
    writing = ["word", "letter", "phrase", "comma", "title", "text", "note"]
    for lists in ([writing, FARM], [FARM, writing, FILMS]):
        assert [list(each.words) for each in imported("\n".join(map(";".join, lists))).deck.lists] == lists


def test_one_line_of_seven_is_a_list_only_when_the_game_is_named():
    assert imported(",".join(FARM)).deck.game == "no-limite"
    result = imported(f"{','.join(FARM)}\n{','.join(reversed(FARM))}", game="pictomania", language="en")
    assert deck_fields(result.deck)["lists"] == [{"level": 2, "words": FARM}]
    assert result.warnings == [
        "line 1: lists with no level get level 2",
        'line 2: "goat, duck, hen, horse, sheep, pig, cow" is a duplicate (line 1), and is dropped',
    ]


@pytest.mark.parametrize(
    ("source", "language", "expected"),
    [
        ("cat,dog,café,piñata,cow,pig,hen,fox,owl", None, "en"),
        ("cão,gato,avião", None, "pt-BR"),
        ("cane,gatto,città,sole,luna", None, "it"),
        ("cão,gato,avião", "pt_PT", "pt-PT"),
        ({"language": "de", "words": ["Hund"]}, None, "de"),
    ],
)
def test_the_language_is_the_callers_then_the_files_then_a_guess(source, language, expected):
    assert imported(source, language=language).deck.language == expected


@pytest.mark.parametrize(
    ("source", "room", "expected"),
    [
        ("gato,bola,casa,mesa,pato", "pt-BR", "pt-BR"),
        ("cão,gato,avião", "pt-PT", "pt-PT"),
        ("cão,gato,avião", "en", "pt-BR"),
        ("cat,dog,cow,pig,hen", "pt-BR", "en"),
        ("cat,dog,cow,pig,hen", "", "en"),
    ],
)
def test_a_guess_is_the_rooms_language_unless_the_spelling_says_otherwise_and_is_reported(source, room, expected):
    assert imported(source, room_language=room).warnings == [
        f"the language, {expected}, is a guess; name it with --language"
    ]


@pytest.mark.parametrize(
    ("source", "choices", "line", "cause"),
    [
        ("", {}, None, "no words"),
        ("word,category,points\n", {}, None, "no words"),
        ("cat\n" + "x" * 81, {}, 2, "at most 80 characters"),
        ("category,points\naction,1", {}, 1, 'pick one of 1 "category", 2 "points" with --column word=N'),
        ('[\n"cat",\n"dog"\n"cow"]', {}, 4, "JSON is not valid"),
        ("['cat', 'dog']", {}, 1, "quotes that are not double"),
        ('{"easy": {"pets": ["cat"]}, "easy": ["dog"]}', {}, None, 'the key "easy" twice'),
        ("[" * 5000 + "]" * 5000, {}, None, "nested"),
        ('["\\ud800"]', {}, None, "unreadable character"),
        (",".join(FARM) + "\nred,tan,blue,pink,grey,gold", {}, 2, "this one has 6"),
        ("cat\ndog", {"game": "pictomania"}, 1, "this one has 1"),
        ("cow,pig,hen,fox,owl,bee,Cow", {"game": "pictomania"}, 1, "duplicate within its list"),
        ("game: no-limite\nlanguage: en\n[mix 9]", {}, 3, "unknown heading"),
        ("game: no-limite\nlanguage: en\n[mix]\ncat", {"game": "pictomania"}, None, "a deck for no-limite"),
        ("cat", {"game": "chess"}, None, 'not "chess"'),
        ("cat", {"language": "Brazilian Portuguese"}, None, "a tag such as"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_error_names_the_line_and_the_cause(source, choices, line, cause):
    with pytest.raises(SheetError) as error:
        imported(source, **choices)
    assert (error.value.place.line, error.value.too_large) == (line, False)
    assert cause in error.value.cause


def test_a_list_may_have_fifty_thousand_words_and_no_more():
    texts = [f"w{n}" for n in range(MOST_WORDS + 1)]
    assert len(imported(",".join(texts[1:])).deck.words) == MOST_WORDS
    for source in (",".join(texts), texts, b"\n" * (MOST_BYTES + 1)):
        with pytest.raises(SheetError, match=r"50,000 words|5 MB") as error:
            imported(source)
        assert error.value.too_large


PIECES = [
    *["word", "words", "level", "easy", "Action", "category", "also", "short", "game", "language", "name", "Total"],
    *["cat", "I, Robot", "ç", "Ã§", "1", "2.", "e", "a,b,c,d,e,f,g", "sep=", "game: no-limite\nlanguage: en\n[any]\n"],
    *',,,;;\t|\n\n\n\r  ""##::[]{}()\\-*=\0\u200b\u200d\u0301\u202e\x85',
    *["&#1;", "&#32;", "&nbsp;", " # ", "\\#"],
]
texts = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
short_texts = st.lists(st.sampled_from(PIECES), max_size=3).map("".join)
values = st.recursive(
    short_texts | st.none() | st.booleans() | st.floats(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(PIECES[:20]), inner, max_size=4),
    max_leaves=10,
)
WORKBOOK = xlsx(Sheet=[NAMES, *ROWS])
files = st.one_of(
    st.binary(max_size=40),
    st.builds(str.encode, texts, st.sampled_from(["utf-8", "utf-16-le", "cp1252"]), st.just("replace")),
    values.map(lambda value: json.dumps(value).encode()),
    st.builds(lambda at, new: WORKBOOK[:at] + new + WORKBOOK[at + 1 :], st.integers(0, 5000), st.binary(max_size=1)),
)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(files, st.sampled_from([None, None, "pictomania"]))
def test_any_bytes_give_a_deck_that_can_be_written_and_read_back_or_a_word_list_error(data, game):
    try:
        deck = import_words(data, game=game).deck
    except SheetError as error:
        assert str(error).isprintable()  # noqa: PT017
        return
    assert parse(deck_text(deck), "") == deck == import_words(deck_text(deck).encode()).deck
    assert all(one_line("word", word["text"], 80) == word["text"] for word in deck_fields(deck)["words"])


def test_a_json_key_that_comes_twice_keeps_both_of_its_lists():
    assert words('{"words": ["cat"], "words": ["dog"]}') == ["cat", "dog"]
