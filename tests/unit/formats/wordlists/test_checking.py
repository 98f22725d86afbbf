from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inktable.domain.decks.judge import Judge
from inktable.formats.wordlists.checking import check
from inktable.formats.wordlists.importing import parse_word_list
from inktable.v1.deck_pb2 import Precision, Word

FILLER = [f"filler {n}x" for n in range(30)]


def checked(*lines, game="no-limite"):
    return check(parse_word_list("\n".join([f"game: {game}", "language: en", *lines]).encode()))


def test_thirty_different_words_have_no_problem():
    findings = checked("[any]", "house", "mouse", *FILLER[2:])
    assert (findings.words, findings.lists, findings.problems) == (30, 0, [])


@pytest.mark.parametrize(
    ("first", "second", "words", "problem"),
    [
        ("cat", "Cat", 31, 'line 5: "Cat" is a duplicate (line 4)'),
        ("bat (animal)", "bat (sport)", 32, 'line 4: the judge cannot tell "bat (animal)" from "bat (sport)" (line 5)'),
        ("mouse", "mice", 32, 'line 4: the judge cannot tell "mouse" from "mice" (line 5)'),
        ("sofa | also: couch", "couch", 32, 'line 4: the judge cannot tell "sofa", as "couch", from "couch" (line 5)'),
    ],
)
def test_two_words_that_pass_for_each_other_are_one_problem(first, second, words, problem):
    findings = checked("[any]", first, second, *FILLER)
    assert (findings.words, findings.problems) == (words, [problem])


def test_too_few_words_and_a_small_pile_are_problems():
    assert checked("[any]", "cat").problems == ["No Limite needs a deck of 30 different words, and this one has 1."]
    findings = checked("[action]", *FILLER[:15], "[object]", *FILLER[15:], "[mix]", "cat")
    assert findings.problems == ["the mix pile is too small: a card has 10 words, and it has 1"]


def test_every_list_that_is_not_seven_long_is_a_problem():
    findings = checked(
        "[level 1]", *(" | ".join(FILLER[a:b]) for a, b in [(0, 6), (6, 13), (13, 21)]), game="pictomania"
    )
    assert (findings.words, findings.lists) == (21, 3)
    assert findings.problems == [
        "line 4: a list has 7 words, and this one has 6",
        "line 6: a list has 7 words, and this one has 8",
        "Pictomania needs a deck of 30 lists of 7 words, and this one has 1.",
    ]


phrases = st.lists(
    st.sampled_from(["the", "a", "a-", "house", "mouse", "mice", "houses", "s", "(house)", "&", "and", "?"]),
    min_size=1,
    max_size=3,
).map(" ".join)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(phrases, min_size=4, max_size=4, unique=True))
def test_the_check_finds_words_confusable_exactly_when_the_judge_does(texts):
    words = [Word(text=texts[0], synonyms=[texts[1]]), Word(text=texts[2]), Word(text=texts[3])]
    judge = Judge("en", words)
    problems = checked("[any]", f"{texts[0]} | also: {texts[1]}", *texts[2:]).problems
    expected = any(judge.confusable(a, b, Precision()) for a, b in combinations(words, 2))
    assert any("cannot tell" in problem for problem in problems) == expected


def test_a_deck_that_repeats_words_may_have_one_on_two_lists_but_not_twice_on_one():
    lists = [" | ".join(["cat", *(f"word {row}x{column}y" for column in range(6))]) for row in range(30)]
    assert len(checked("[level 1]", *lists, game="pictomania").problems) == 29
    findings = checked("repeats: yes", "[level 1]", *lists, game="pictomania")
    assert (findings.words, findings.problems) == (181, [])
    twice = checked("repeats: yes", "[level 1]", *lists, "cat | b1 | c1 | d1 | e1 | f1 | CAT", game="pictomania")
    assert twice.problems == ['line 35: "CAT" is a duplicate (line 35)']


def test_no_limite_never_repeats_words():
    assert checked("repeats: yes", "[any]", "cat", "cat", *FILLER).problems == ['line 6: "cat" is a duplicate (line 5)']
