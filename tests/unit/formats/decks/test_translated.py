import pytest

from inktable.domain.decks.deck import Deck
from inktable.formats.decks.catalog import shipped_deck
from inktable.formats.decks.text import DeckFileError, parse
from inktable.formats.decks.writing import deck_text
from inktable.formats.sheets.report import SheetError
from inktable.formats.wordlists.importing import import_words
from inktable_cli.deck_languages import check_each_language, translated_text

DECK = """format: 2
game: pictomania
language: en
translations: pt-BR, es
[level 1]
cow | pig | sheep | horse | hen | duck | goat
pt-BR: vaca | porco | ovelha | cavalo | galinha | pato | cabra
es: vaca | cerdo | oveja | caballo | gallina | pato | cabra
"""


def test_each_list_is_followed_by_its_translations():
    deck = parse(DECK, "farm")
    assert Deck(deck).languages == ("en", "pt-BR", "es")
    assert [(each.language, each.words[1]) for each in deck.lists[0].translations] == [
        ("pt-BR", "porco"),
        ("es", "cerdo"),
    ]
    assert parse(deck_text(deck), "farm") == deck


def test_a_deck_of_one_language_keeps_its_hash_and_its_format():
    deck = shipped_deck("pictomania-en")
    assert deck.sha256 == "19bea61aaa048831e67659c98ffd302cfbcb1b1e360e176cfa6a99901a66fc9b"
    assert deck_text(deck.message).startswith("format: 1\n")
    assert translated_text(deck_text(deck.message).encode()) is None


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("format: 2", "format: 1", 4, 'the lines "format: 2"'),
        ("pictomania", "no-limite", 4, "only a deck of lists"),
        ("pt-BR, es", "pt-BR es", 4, "tags with commas"),
        ("pt-BR, es", "es, EN", 4, "a language is given twice"),
        ("pt-BR, es", "aa, bb, cc, dd, ee, ff, gg, hh", 4, "at most 8 languages"),
        ("[level 1]", "translations: it", 5, "given twice"),
        ("pt-BR: vaca", "it: vaca", 7, 'expected "pt-BR: ..."'),
        ("cerdo | ", "", 8, "this one has 6"),
        ("es: vaca", "# es: vaca", 7, 'ends before this list\'s "es: ..." line'),
    ],
)
def test_a_fault_is_reported_with_its_line(old, new, line, cause):
    with pytest.raises(DeckFileError) as caught:
        parse(DECK.replace(old, new), "farm")
    assert caught.value.line == line
    assert cause in caught.value.cause


def test_the_check_finds_what_is_wrong_in_only_one_language():
    text = deck_text(shipped_deck("pictomania-multilingual").message).replace("| cerdo |", "| vaca |")
    assert check_each_language(translated_text(text.encode()), "farm").problems == [
        'es: line 10: "vaca" is a duplicate (line 10)'
    ]


def test_an_import_does_not_drop_translations_silently():
    with pytest.raises(SheetError, match="several languages"):
        import_words(DECK.encode())
