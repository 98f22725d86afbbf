import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inktable.domain.decks.judge import Judge, Verdict
from inktable.v1.deck_pb2 import Precision, Word

EVERYTHING = "synonyms,short,typos"
DECK = {
    word.text: word
    for word in [
        Word(text="departamento", synonyms=["setor"]),
        Word(text="pista de corrida", synonyms=["autódromo"]),
        Word(text="Albert Einstein", short_names=["Einstein"]),
        Word(text="refrigerator", synonyms=["fridge"]),
        Word(text="neighbor", synonyms=["neighbour"]),
        Word(text="sofa", synonyms=["couch"]),
        Word(text="house"),
        Word(text="mouse"),
        Word(text="glass"),
        Word(text="glasses"),
    ]
}


def allowing(allow):
    return Precision(synonyms="synonyms" in allow, short_names="short" in allow, typos="typos" in allow)


def entry(text):
    return DECK.get(text, Word(text=text))


def verdict(word, guess, allow="none", language="en"):
    return Judge(language, DECK.values()).verdict(entry(word), guess, allowing(allow)).value


@pytest.mark.parametrize(
    ("language", "word", "guess", "allow", "expected"),
    [
        ("pt-BR", "coração", "coracao", "none", "right"),
        ("pt-BR", "guarda-chuva", "GUARDA CHUVA", "none", "right"),
        ("pt-BR", "gato", "o gato", "none", "right"),
        ("pt-BR", "departamento", "setor", "synonyms", "right"),
        ("pt-BR", "departamento", "setor", "none", "wrong"),
        ("pt-BR", "pista de corrida", "autódromo", "synonyms", "right"),
        ("pt-BR", "Albert Einstein", "einstein", "short", "right"),
        ("pt-BR", "Albert Einstein", "einstein", "none", "close"),
        ("pt-BR", "avião", "aviões", "typos", "right"),
        ("pt-BR", "gato", "rato", "typos", "wrong"),
        ("en", "Notre-Dame", "notredame", "none", "right"),
        ("en", "lion's den", "lion’s den", "none", "right"),
        ("en", "Straße", "strasse", "none", "right"),
        ("en", "İstanbul", "istanbul", "none", "right"),
        ("en", "ice  cream", "ice cream", "none", "right"),
        ("en", "AC/DC", "acdc", "none", "right"),
        ("en", "Queen (chess)", "queen", "none", "right"),
        ("en", "swim", "to swim", "none", "right"),
        ("en", "elephant", "elefant", "none", "close"),
        ("en", "elephant", "elephnat", "typos", "right"),
        ("en", "elephant", "elephnat", "none", "close"),
        ("en", "house", "mouse", "typos", "close"),
        ("en", "cat", "car", "typos", "wrong"),
        ("en", "cat", "cat dog house tree", "typos", "wrong"),
        ("en", "cat", "!!!", "typos", "wrong"),
        ("it", "perché", "perche'", "none", "right"),
        ("it", "albero", "l'albero", "none", "right"),
    ],
)
def test_everyday_guesses_get_their_verdicts(language, word, guess, allow, expected):
    assert verdict(word, guess, allow, language) == expected


@pytest.mark.parametrize(
    ("word", "guess"),
    [
        ("piñata", "PINATA"),
        ("café", unicodedata.normalize("NFD", "café")),
        ("fish", "ﬁsh"),
        ("cat", "ｃａｔ"),
        ("cat", "\u200bca\u00adt\u00a0"),
        ("cat", "“cat”!"),
        ("strasse", "STRAẞE"),
        ("ılık", "ILIK"),
        ("smørrebrød", "smorrebrod"),
        ("Æsop", "aesop"),
        ("Łódź", "lodz"),
        ("Hawaiʻi", "hawaii"),
        ("lion's den", "lion´s den"),
        ("jack-in-the-box", "jack in the box"),
        ("snowman", "snow–man"),
        ("Tom & Jerry", "tom and jerry"),
        ("Tom & Jerry", "tom jerry"),
        ("salt and pepper", "salt&pepper"),
    ],
)
def test_case_accents_unicode_form_spaces_hyphens_and_punctuation_are_ignored(word, guess):
    assert verdict(word, guess) == "right"


@pytest.mark.parametrize(
    ("word", "guess"),
    [
        ("bat [animal]", "bat"),
        ("bat", "bat (the animal)"),
        ("bat (animal (flying))", "bat"),
        ("(to) swim", "swim"),
        ("(Don't) Look Up", "dont look up"),
        ("(cat)", "cat"),
        ("? (symbol)", "?"),
    ],
)
def test_a_note_in_brackets_is_ignored(word, guess):
    assert verdict(word, guess) == "right"


def test_a_note_is_neither_an_answer_nor_close():
    assert verdict("Queen (chess)", "chess", EVERYTHING) == "wrong"


@pytest.mark.parametrize(
    ("language", "word", "guess"),
    [
        ("en", "The Beatles", "beatles"),
        ("en", "The Beatles", "thebeatles"),
        ("en", "the owl", "an owl"),
        ("en", "to swim", "swim"),
        ("en", "The A-Team", "a team"),
        ("en", "cat", "the-cat"),
        ("en-GB", "cat", "a cat"),
        ("pt-BR", "Os Três Porquinhos", "tres porquinhos"),
        ("pt-BR", "The Beatles", "os beatles"),
        ("PT", "casa", "uma casa"),
        ("it", "l’albero", "albero"),
        ("it", "ape", "un'ape"),
        ("it", "albero", "l albero"),
        ("it", "gli gnomi", "gnomi"),
    ],
)
def test_both_sides_are_compared_with_and_without_a_leading_article(language, word, guess):
    assert verdict(word, guess, language=language) == "right"


@pytest.mark.parametrize(
    ("language", "word", "guess"),
    [
        ("en", "tomato", "mato"),
        ("en", "corn", "acorn"),
        ("en", "A-frame", "frame"),
        ("en", "vitamin A", "vitamin"),
        ("en", "back to school", "back school"),
        ("en", "gato", "o gato"),
        ("pt-BR", "O'Neill", "neill"),
        ("it", "lago", "ago"),
    ],
)
def test_what_only_looks_like_a_leading_article_is_part_of_the_word(language, word, guess):
    assert verdict(word, guess, language=language) != "right"


@pytest.mark.parametrize(("word", "other"), [("A", "the"), ("to", "a"), ("?!", "..."), ("🐱", "🐶"), ("()", "[]")])
def test_a_word_that_is_only_an_article_or_only_symbols_is_guessed_by_itself_alone(word, other):
    assert verdict(word, f" {word.lower()} ") == "right"
    assert verdict(word, other, EVERYTHING) == "wrong"


@pytest.mark.parametrize("guess", ["", "  ", "\u200b"])
def test_a_blank_guess_is_wrong_even_for_a_blank_word(guess):
    assert verdict("cat", guess, EVERYTHING) == verdict("", guess, EVERYTHING) == "wrong"


@pytest.mark.parametrize(
    ("language", "word", "same", "different"),
    [
        ("ru", "Ёлка", "елка", "стол"),
        ("el", "γάτος", "ΓΑΤΟΣ", "σπίτι"),
        ("ja", "パン", "ﾊﾟﾝ", "ハン"),
        ("zh", "熊猫（动物）", "熊猫。", "熊"),
        ("ko", "고양이", unicodedata.normalize("NFD", "고양이"), "고양시"),
        ("hi", "काम", "काम।", "कम"),
        ("th", "ข้าว", "ข้าว", "ขาว"),
        ("ar", "كِتَاب", "كتاب", "قلم"),
        ("he", "סֵפֶר", "ספר", "בית"),
    ],
)
def test_other_scripts_keep_what_spells_a_word_and_lose_the_rest(language, word, same, different):
    assert verdict(word, same, "none", language) == "right"
    assert verdict(word, different, EVERYTHING, language) == "wrong"


PLURALS = {
    "en": "cat/cats, fox/foxes, bus/buses, fly/flies, wolf/wolves, knife/knives, hero/heroes, child/children, "
    "foot/feet, mouse/mice, cactus/cacti, snowman/snowmen, bookshelf/bookshelves, mother-in-law/mothers in law, "
    "teddy bear/teddybears, the ox/oxen",
    "pt-BR": "gato/gatos, leão/leões, pão/pães, mão/mãos, flor/flores, luz/luzes, mês/meses, homem/homens, "
    "anel/anéis, sol/sóis, funil/funis, réptil/répteis, couve-flor/couves-flores, guarda-chuva/guardachuvas, "
    "estrela-do-mar/estrelas do mar",
    "it": "lupo/lupi, casa/case, cane/cani, lago/laghi, oca/oche, bacio/baci, arancia/arance, poeta/poeti, "
    "uovo/uova, uomo/uomini, l'ala/le ali, pesce rosso/pesci rossi, ferro da stiro/ferri da stiro",
}


@pytest.mark.parametrize(
    ("language", "singular", "plural"),
    [(language, *pair.split("/")) for language, pairs in PLURALS.items() for pair in pairs.split(", ")],
)
def test_typos_forgives_singular_and_plural_by_the_rules_of_the_language(language, singular, plural):
    assert verdict(singular, plural, "typos", language) == verdict(plural, singular, "typos", language) == "right"
    assert verdict(singular, plural, "none", language) != "right"


@pytest.mark.parametrize(
    ("language", "word", "guess"),
    [("en", "car", "cares"), ("en", "to", "toes"), ("en", "tax", "taxi"), ("it", "lupo", "lupos"), ("fi", "a", "as")],
)
def test_an_ending_that_is_no_plural_in_the_language_is_not_forgiven(language, word, guess):
    assert verdict(word, guess, "typos", language) == "wrong"


def test_a_plural_is_forgiven_even_when_the_deck_has_it_as_a_word():
    assert verdict("glass", "glasses", "typos") == "right"


@pytest.mark.parametrize("guess", ["tigar", "tigr", "tigger", "tiegr"])
def test_one_slip_is_forgiven_from_five_letters(guess):
    assert verdict("tiger", guess, "typos") == "right"


def test_no_slip_is_forgiven_under_five_letters():
    assert verdict("lion", "loin", "typos") == "wrong"


def test_two_slips_are_forgiven_from_ten_letters():
    assert verdict("crocodile", "krokodile", "typos") == "close"
    assert verdict("helicopter", "helikoptre", "typos") == "right"
    assert verdict("helicopter", "hellikoptre", "typos") == "wrong"


@pytest.mark.parametrize("word", ["the lion", "lion (animal)", "l-i-o-n"])
def test_an_answer_is_measured_without_what_is_ignored(word):
    assert verdict(word, "the loin", "typos") == "wrong"


def test_a_guess_that_is_another_word_of_the_deck_is_never_a_slip():
    assert verdict("house", "The Mouse!", "typos") == "close"
    assert verdict("house", "louse", "typos") == "right"


def test_a_synonym_of_another_word_is_never_a_slip():
    assert verdict("bridge", "fridge", EVERYTHING) == "close"


def test_a_words_own_synonym_can_be_a_slip():
    assert verdict("neighbor", "neighbour", "typos") == "right"


def test_close_is_within_two_slips_of_five_letters_or_more():
    assert verdict("tiger", "tygar") == "close"
    assert verdict("tiger", "tygaz") == "wrong"
    assert verdict("lion", "lien") == "wrong"


def test_close_is_one_whole_word_of_four_letters_or_more_from_a_longer_answer():
    assert verdict("polar bear", "a bear") == "close"
    assert verdict("the lion's share", "lion") == "close"
    assert verdict("hot chocolate", "hot") == "wrong"
    assert verdict("hot chocolate", "choco") == "wrong"


def test_each_switch_allows_only_its_own_answers():
    assert verdict("sofa", "couch", "short,typos") == "wrong"
    assert verdict("Albert Einstein", "einstein", "synonyms,typos") == "close"
    assert verdict("sofa", "sofas", "synonyms,short") == "wrong"


def test_a_synonym_or_short_name_is_judged_like_the_word():
    assert verdict("sofa", "the couches", EVERYTHING) == "right"
    assert verdict("Albert Einstein", "einstien", EVERYTHING) == "right"
    assert verdict("sofa", "cuoch", "synonyms") == "close"


@pytest.mark.parametrize(("word", "guess"), [("sofa", "couch"), ("Albert Einstein", "einstein"), ("house", "huose")])
def test_a_switch_that_is_not_set_is_on(word, guess):
    assert Judge("en", []).verdict(entry(word), guess, Precision()) is Verdict.RIGHT


def test_only_the_word_itself_is_an_exact_match():
    guesses = ["The SOFA!", "sofas", "couch", ""]
    assert [guess for guess in guesses if Judge("en", []).is_exact(entry("sofa"), guess)] == ["The SOFA!"]


def test_the_same_word_has_one_key():
    key = Judge("en", []).key
    assert key("The Ice-Cream (food)") == key("ice créam") == "icecream"
    assert len({key(text) for text in ["cat", "cats", "a", "the", "?", "!"]}) == 6


@pytest.mark.parametrize(
    ("a", "b", "allow"),
    [
        (Word(text="bat (animal)"), Word(text="Bat (sport)"), "none"),
        (Word(text="glass"), Word(text="glasses"), "typos"),
        (Word(text="couch"), DECK["sofa"], "synonyms"),
        (Word(text="trainer", synonyms=["coach"]), Word(text="bus", synonyms=["coach"]), "synonyms"),
        (Word(text="Elsa Einstein", short_names=["Einstein"]), DECK["Albert Einstein"], "short"),
    ],
)
def test_words_are_confusable_when_an_allowed_answer_is_right_for_both(a, b, allow):
    judge = Judge("en", [a, b])
    assert judge.confusable(a, b, allowing(allow))
    assert judge.confusable(b, a, allowing(allow))
    assert judge.confusable(a, b, allowing("none")) == (allow == "none")


def test_two_words_of_a_deck_one_slip_apart_are_told_apart():
    assert not Judge("en", DECK.values()).confusable(DECK["house"], DECK["mouse"], Precision())


LANGUAGES = st.sampled_from(["en", "pt-BR", "it", "fi"])
TEXTS = st.text() | st.lists(st.sampled_from([*"()&'- é́ßİ!", "the", "a", "l", "to", "house", "s"])).map("".join)


@given(LANGUAGES, TEXTS)
def test_any_word_typed_as_it_is_written_is_right(language, text):
    judge, word = Judge(language, [Word(text=text)]), Word(text=text)
    expected = Verdict.RIGHT if judge.key(text) else Verdict.WRONG
    assert judge.verdict(word, text, allowing("none")) is expected
    assert judge.verdict(word, unicodedata.normalize("NFD", text), allowing("none")) is expected


@given(LANGUAGES, TEXTS, TEXTS)
def test_allowing_more_never_makes_a_verdict_worse(language, word, guess):
    order = ["wrong", "close", "right"]
    strict, lenient = (verdict(word, guess, allow, language) for allow in ("none", EVERYTHING))
    assert order.index(lenient) >= order.index(strict)
