"""The newest judge, with real dictionaries, against what a fair table would say."""

import csv
from functools import cache
from pathlib import Path

import pytest

from inktable.domain.decks.deck import Deck
from inktable.domain.decks.judge import Verdict
from inktable.formats.decks.catalog import shipped_deck
from inktable.formats.decks.judging import match
from inktable.formats.decks.lexicon import building
from inktable.formats.decks.lexicon.building import build_lexicon, with_own_lexicon
from inktable.formats.wordlists.checking import check
from inktable.formats.wordlists.importing import parse_word_list
from inktable.games.no_limite.rules import V1, V2
from inktable.v1 import deck_pb2
from inktable.v1.deck_pb2 import CATEGORY_ACTION, Precision, Word

# One worker then loads the dictionaries.
pytestmark = pytest.mark.xdist_group("dictionaries")


def rows(name):
    with (Path(__file__).parent / "guesses" / f"{name}.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def allowing(allow):
    return Precision(synonyms="synonyms" in allow, short_names="short" in allow, typos="typos" in allow)


def deck_of(language, words):
    return with_own_lexicon(Deck(deck_pb2.Deck(language=language, words=words)))


@cache
def shipped_with(language, texts):
    """The language's full deck, with those of the texts that it lacks. Returns its judge, and its cards by text."""
    shipped = shipped_deck(f"no-limite-{language}")
    cards = {word.text: word for word in (shipped.message.words if shipped else ())}
    cards |= {text: Word(text=text) for text in texts if text not in cards}
    return deck_of(language, cards.values()).judged_by(V2.judge).judge, cards


def in_a_game(row, precision):
    every = (each for name in ("fair", "switches", "tuning", "held-out", "review") for each in rows(name))
    judge, cards = shipped_with(row["language"], tuple(e["word"] for e in every if e["language"] == row["language"]))
    return judge.verdict(cards[row["word"]], row["guess"], precision)


def is_fair(row, verdict):
    return (verdict is Verdict.RIGHT) == (row["a_fair_table"] == "accepts")


def test_every_fair_guess_holds_with_the_shipped_decks():
    assert [row for row in rows("fair") if not is_fair(row, in_a_game(row, Precision()))] == []


def test_every_switch_keeps_its_meaning():
    assert [row for row in rows("switches") if in_a_game(row, allowing(row["allow"])).value != row["verdict"]] == []


@pytest.mark.parametrize("name", ["tuning", "held-out", "review"])
@pytest.mark.parametrize("language", ["en", "pt-BR", "it"])
def test_nine_in_ten_others_hold_with_the_shipped_deck_and_with_a_plain_list(name, language):
    ours = [row for row in rows(name) if row["language"] == language]
    plain = deck_of(language, [Word(text=row["word"]) for row in ours]).judged_by(V2.judge).judge
    for verdict_of in (
        in_a_game,
        lambda row, precision: plain.verdict(Word(text=row["word"]), row["guess"], precision),
    ):
        missed = [row for row in ours if not is_fair(row, verdict_of(row, Precision()))]
        assert len(missed) <= len(ours) / 10, missed


def test_deck_match_says_what_a_game_would():
    some = [row for row in rows("fair") if row["language"] == "pt-BR"][::4]
    for row in some:
        assert match(row["word"], row["guess"], "pt-BR", Precision()) is in_a_game(row, Precision()), row


@pytest.mark.parametrize(
    ("language", "text", "guess", "allow", "expected"),
    [
        ("en", "hatch", "hatched", "synonyms,short", "close"),
        ("pt", "gato", "gatinho", "synonyms,short", "wrong"),
        ("en", "put out a fire", "put out the fire", "none", "right"),
        ("pt", "Os Sete Anões", "7 anões", "none", "right"),
        ("en", "A-frame", "frame", "none", "close"),
        ("en", "your", "my", "typos", "wrong"),
        ("en", "theater", "theatre", "typos", "right"),
        ("en", "apple", "appel", "typos", "right"),
        ("en", "jack-in-the-box", "jack on the box", "typos", "right"),
        ("en", "question mark", "question mak", "typos", "right"),
        ("en", "clear your throat", "clear you throat", "typos", "right"),
        ("en", "toy car", "toy cat", "typos", "close"),
        ("en", "Apollo 13", "apollo 12", "typos", "close"),
        ("pt", "faro", "farinha", "typos", "wrong"),
        ("it", "pesce", "pesca", "typos", "close"),
        ("it", "sale", "sala", "typos", "wrong"),
        ("it", "sala", "sale", "typos", "right"),
        ("it", "uno", "uncino", "typos", "wrong"),
        ("it", "bidè", "bidello", "typos", "wrong"),
        ("it", "bastone", "bastoncino", "typos", "right"),
        ("it", "dividere", "diviso", "typos", "right"),
        ("it", "caverna", "taverna", "typos", "close"),
        ("it", "taglio", "aglio", "typos", "close"),
        ("it", "fatta", "fata", "typos", "close"),
        ("it", "vite", "vitello", "typos", "wrong"),
        ("pt", "tratar", "trator", "typos", "close"),
        ("en", "jam", "jammies", "typos", "wrong"),
        ("es", "gato", "gatito", "typos", "right"),
        ("es", "nadar", "nadando", "typos", "right"),
        ("es", "lavarse los dientes", "se lava sus dientes", "typos", "right"),
        ("es", "Los tres cerditos", "3 cerditos", "none", "right"),
        ("es", "luz", "luces", "typos", "right"),
        ("es", "padre", "madre", "typos", "close"),
        ("de", "Vater", "kater", "typos", "right"),
    ],
)
def test_a_word_of_an_imported_list(language, text, guess, allow, expected):
    judge = deck_of(language, [word := Word(text=text)]).judged_by(V2.judge).judge
    assert judge.verdict(word, guess, allowing(allow)).value == expected


def test_the_check_takes_only_a_true_plural_for_a_duplicate():
    parsed = parse_word_list(b"pesca\npesce\nmela\nmele", language="it")
    (problem,) = (each for each in check(parsed).problems if "cannot tell" in each)
    assert "mele" in problem


def test_the_first_ruleset_ignores_a_lexicon():
    judge = deck_of("pt", [Word(text="padre"), Word(text="gato")]).judged_by(V1.judge).judge
    assert judge.verdict(Word(text="padre"), "madre", Precision()) is Verdict.RIGHT
    assert judge.verdict(Word(text="gato"), "gatinho", Precision()) is Verdict.WRONG


def test_a_diminutive_that_is_another_card_is_that_card():
    judge = deck_of("pt", [Word(text="carro"), Word(text="carrinho")]).judged_by(V2.judge).judge
    assert judge.verdict(Word(text="carro"), "carrinhos", Precision()) is Verdict.WRONG


def test_cards_that_are_forms_of_each_other_are_confusable_and_are_found_without_trying_every_pair():
    texts = ["freeze", "Frozen", "wag your tail", "wag the tail", "7 dwarfs", "seven dwarfs", "sweep", "sweet"]
    words = [Word(text=text, category=CATEGORY_ACTION if text == "freeze" else 0) for text in texts]
    judge = deck_of("en", words).judged_by(V2.judge).judge
    pairs = {(a, b) for b in range(8) for a in range(b) if judge.confusable(words[a], words[b], Precision())}
    assert pairs == {(0, 1), (2, 3), (4, 5)} == {tuple(sorted(pair)) for pair in judge.related(words)}
    assert not judge.confusable(words[0], words[1], Precision(typos=False))


def test_words_past_the_limit_are_judged_without_forms(monkeypatch):
    monkeypatch.setattr(building, "MOST_LEXICON_WORDS", 1)
    message = deck_pb2.Deck(language="en", words=[Word(text="hatch"), Word(text="climb")])
    judge = V2.judge.of(message, build_lexicon(message))
    verdicts = [judge.verdict(word, f"{word.text}ed", Precision()) for word in message.words]
    assert verdicts == [Verdict.RIGHT, Verdict.CLOSE]
