import re
from collections import Counter
from itertools import product

import pytest

from inktable.domain.decks.judge import Verdict
from inktable.formats.decks.catalog import shipped_deck, shipped_file, shipped_names
from inktable.formats.decks.judging import match
from inktable.formats.wordlists.checking import check
from inktable.formats.wordlists.importing import parse_word_list
from inktable.v1.deck_pb2 import CATEGORY_ACTION, CATEGORY_MIX, CATEGORY_OBJECT, Precision
from inktable_cli.deck_languages import check_each_language, translated_text

NO_LIMITE = ["no-limite-en", "no-limite-it", "no-limite-pt-BR"]
PICTOMANIA = ["pictomania-en", "pictomania-it", "pictomania-pt-BR"]
MULTILINGUAL = "pictomania-multilingual"

every_deck = pytest.mark.parametrize("name", shipped_names())


@pytest.mark.parametrize("name", ["", "chess-en", "README", "no-limite-en.deck", "../decks/no-limite-en", "*", "\0"])
def test_a_name_is_never_taken_for_a_path(name):
    assert shipped_deck(name) is None


@every_deck
def test_a_deck_is_named_for_its_game_and_language_and_read_once(name):
    deck = shipped_deck(name)
    assert deck.message.name == name
    language = "multilingual" if deck.message.other_languages else deck.message.language
    assert name.replace("-sketchbook", "") == f"{deck.message.game}-{language}"
    assert shipped_deck(name) is deck


@every_deck
def test_a_deck_passes_the_check_and_a_full_one_is_as_large_as_the_boxed_one(name):
    data = shipped_file(name).read_bytes()
    findings = check_each_language(text, name) if (text := translated_text(data)) else check(parse_word_list(data))
    assert findings.problems == []
    assert findings.words >= (4000 if name in NO_LIMITE else 105)
    assert findings.lists >= (198 if name in PICTOMANIA else 0)


@pytest.mark.parametrize("name", [*PICTOMANIA, MULTILINGUAL])
def test_a_pictomania_deck_has_thirty_lists_at_each_level(name):
    counts = Counter(each.level for each in shipped_deck(name).message.lists)
    assert set(counts) == {1, 2, 3, 4}
    assert min(counts.values()) >= 30


@pytest.mark.parametrize(
    ("name", "language", "single"),
    [
        (MULTILINGUAL, "es", "pictomania-es"),
        *((f"{MULTILINGUAL}-sketchbook", each, f"pictomania-sketchbook-{each}") for each in ("pt-BR", "it", "es")),
    ],
)
def test_a_deck_of_one_language_agrees_with_the_same_lists_in_several(name, language, single):
    deck = shipped_deck(name)
    assert deck.languages == ("en", "pt-BR", "it", "es")
    column = deck.languages.index(language) - 1
    lists = [(each.level, each.translations[column].words) for each in deck.message.lists]
    assert lists == [(each.level, each.words) for each in shipped_deck(single).message.lists]


@pytest.mark.parametrize("name", NO_LIMITE)
def test_a_no_limite_deck_has_about_a_third_in_each_pile_and_every_value_in_each(name):
    words = shipped_deck(name).message.words
    piles = Counter(word.category for word in words)
    assert set(piles) == {CATEGORY_ACTION, CATEGORY_OBJECT, CATEGORY_MIX}
    assert all(0.3 < size / len(words) < 0.37 for size in piles.values())
    values = Counter((word.category, word.points) for word in words)
    assert set(values) == set(product(piles, (1, 2, 3)))
    assert min(values.values()) >= 100


@pytest.mark.parametrize(
    ("name", "saying", "action"),
    [
        ("no-limite-en", "green thumb", "break the ice"),
        ("no-limite-en", "once in a blue moon", "spill the beans"),
        ("no-limite-it", "pollice verde", "rompere il ghiaccio"),
        ("no-limite-pt-BR", "água na boca", "quebrar o gelo"),
    ],
)
def test_a_saying_is_an_action_only_if_one_does_it(name, saying, action):
    piles = {word.text: word.category for word in shipped_deck(name).message.words}
    assert (piles[saying], piles[action]) == (CATEGORY_MIX, CATEGORY_ACTION)


@pytest.mark.parametrize(
    ("name", "infinitive"),
    [("no-limite-it", r"([aei]r|rr)(e|si|sene|sela|ci)|far"), ("no-limite-pt-BR", r"[aeioô]r(-se)?")],
)
def test_every_action_starts_with_an_infinitive(name, infinitive):
    actions = [word.text for word in shipped_deck(name).message.words if word.category == CATEGORY_ACTION]
    assert [text for text in actions if not re.fullmatch(rf"[\w-]*({infinitive})", text.split()[0])] == []


@pytest.mark.parametrize(
    ("language", "text", "guess", "expected"),
    [
        ("en", "house", "mouse", Verdict.CLOSE),
        ("en", "mouse", "house", Verdict.CLOSE),
        ("en", "Albert Einstein", "einstein", Verdict.RIGHT),
        ("en-GB", "SOFA", "couch", Verdict.RIGHT),
        ("en", "swim", "swimming", Verdict.RIGHT),
        ("pt-BR", "departamento", "setor", Verdict.RIGHT),
        ("pt", "pista de corrida", "autódromo", Verdict.RIGHT),
        ("pt_br", "Albert Einstein", "einstein", Verdict.RIGHT),
        ("en", "trash can", "rubbish bin", Verdict.RIGHT),
        ("pt-BR", "estilingue", "bodoque", Verdict.RIGHT),
        ("it", "anguria", "cocomero", Verdict.RIGHT),
        ("it-CH", "Giuseppe Garibaldi", "garibaldi", Verdict.RIGHT),
        ("de", "house", "mouse", Verdict.RIGHT),
    ],
)
def test_a_guess_is_matched_with_its_languages_deck_if_there_is_one(language, text, guess, expected):
    assert match(text, guess, language, Precision()) is expected
