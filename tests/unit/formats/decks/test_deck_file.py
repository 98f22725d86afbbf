import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inktable.formats.decks.text import DeckFileError, parse
from inktable.v1.deck_pb2 import CATEGORY_ACTION, CATEGORY_MIX, Deck, Word, WordList

NO_LIMITE = "game: no-limite\nlanguage: pt-BR\n"
PICTOMANIA = "game: pictomania\nlanguage: en\n"
WORDS = f"""{NO_LIMITE}[action 1]
nadar
[mix 3]
Albert Einstein | short: Einstein
pista de corrida | also: autódromo; circuito | short: pista
[any]
Eu, Robô
"""


def test_words_take_their_pile_and_points_from_the_heading_above():
    assert parse(WORDS, "mine") == Deck(
        name="mine",
        game="no-limite",
        language="pt-BR",
        words=[
            Word(text="nadar", category=CATEGORY_ACTION, points=1),
            Word(text="Albert Einstein", category=CATEGORY_MIX, points=3, short_names=["Einstein"]),
            Word(
                text="pista de corrida",
                category=CATEGORY_MIX,
                points=3,
                synonyms=["autódromo", "circuito"],
                short_names=["pista"],
            ),
            Word(text="Eu, Robô"),
        ],
    )


def test_lists_take_their_level_from_the_heading_above():
    deck = parse(f"{PICTOMANIA}[level 1]\na|b|c|d|e|f|g\n[level 4]\nI, Robot | i | j | k | l | m | n", "mine")
    assert list(deck.lists) == [WordList(level=1, words="abcdefg"), WordList(level=4, words=["I, Robot", *"ijklmn"])]


UNTIDY = {
    "bom": "\ufeff" + WORDS,
    "crlf": WORDS.replace("\n", "\r\n"),
    "cr": WORDS.replace("\n", "\r"),
    "no last line end": WORDS.rstrip(),
    "blank lines": "\n" + WORDS.replace("\n", "\n \n\n"),
    "trailing and leading spaces": WORDS.replace("\n", " \t\n\t "),
    "wide spaces": WORDS.replace(" ", "\u00a0 "),
    "comment lines": "#title\n" + WORDS.replace("\n", "\n  # a | b\n"),
    "comments after text": WORDS.replace("\n", " # a | b\n"),
    "decomposed accents": unicodedata.normalize("NFD", WORDS),
    "capital keywords": WORDS.replace("game: no", "Game: No").replace("[mix", "[MIX").replace("also", "Also"),
}


@pytest.mark.parametrize("text", UNTIDY.values(), ids=UNTIDY)
def test_an_untidy_file_reads_like_a_clean_one(text):
    assert parse(text, "mine") == parse(WORDS, "mine")


def test_a_backslash_makes_a_special_character_part_of_the_word():
    deck = parse(NO_LIMITE + "[any]\n" + r"\#1 fan | also: a\|b; c\;d; e\\" + "\n" + r"\[x] game\: on", "mine")
    assert list(deck.words) == [Word(text="#1 fan", synonyms=["a|b", "c;d", "e\\"]), Word(text="[x] game: on")]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "ends before its first word"),
        (NO_LIMITE + "[mix 1]\n", 3, "ends before its first word"),
        ("My deck\n" + WORDS, 1, 'found "My deck"'),
        ("game: chess", 1, 'not "chess"'),
        ("language: Brazilian Portuguese", 1, "a tag such as"),
        (NO_LIMITE + "language: en", 3, "given twice"),
        ("language: en\n[mix 1]", 2, '"game: ..." line must come before'),
        ("game: no-limite\n[mix 1]", 2, '"language: ..." line must come before'),
        (NO_LIMITE + "cat", 3, "or a heading"),
        (NO_LIMITE + "[mix 4]", 3, "1 to 3 points"),
        (NO_LIMITE + "[level 1]", 3, "unknown heading"),
        (NO_LIMITE + "[mix 1] cat", 3, "unknown heading"),
        (NO_LIMITE + "[mix]\nlanguage: en", 4, "before the first heading"),
        (NO_LIMITE + "[mix]\r\n\r\n# note\r\nsofa | couch", 6, 'found "couch"'),
        (NO_LIMITE + "[mix]\nsofa also: couch", 4, 'stray "also:"'),
        (NO_LIMITE + "[mix]\nsofa; couch", 4, 'stray ";"'),
        (NO_LIMITE + "[mix]\nsofa #easy", 4, 'stray "#"'),
        (NO_LIMITE + "[mix]\nsofa | also: couch;", 4, "a word is missing"),
        (NO_LIMITE + "[mix]\nsofa\t2", 4, "a tab inside"),
        (NO_LIMITE + "[mix]\nAC\\DC", 4, "backslash"),
        (NO_LIMITE + "[mix]\n" + "x" * 81, 4, "at most 80 characters"),
        (NO_LIMITE + "[mix]\ncaf\ufffd", 4, "save the file as UTF-8"),
        ("g\0a\0m\0e\0", 1, "save the file as UTF-8"),
        (PICTOMANIA + "[level 5]", 3, "[level 1] to [level 4]"),
        (PICTOMANIA + "[level 1]\na|b|c|d|e|f", 4, "this one has 6"),
        (PICTOMANIA + "[level 1]\na|b|c|d|e|f|g|h", 4, "this one has 8"),
        (PICTOMANIA + "[level 1]\na|b|c||e|f|g", 4, "a word is missing"),
    ],
)
def test_an_error_names_the_line_and_the_cause(text, line, cause):
    with pytest.raises(DeckFileError, match=f"^mine, line {line}: ") as error:
        parse(text, "mine")
    assert error.value.line == line
    assert cause in error.value.cause


@given(st.text(alphabet="ab ,\\|;:#[]", min_size=1, max_size=30).filter(str.strip))
def test_any_word_survives_once_its_special_characters_are_escaped(text):
    escaped = "".join(f"\\{char}" if char in "\\|;:#[" else char for char in text)
    word = parse(f"{NO_LIMITE}[any]\n{escaped} | also: {escaped}", "mine").words[0]
    assert [word.text, *word.synonyms] == [" ".join(text.split())] * 2
