import math
import random
from itertools import pairwise

import pytest

from inktable.bots.sketches import Sketchbook
from inktable.bots.sketches.pages import built_in_pages

SEVEN = ["house", "cat", "bicycle", "sun", "fish", "ladder", "umbrella"]
HOUSE = [[(0, 40), (0, 100), (90, 98), (88, 40), (0, 40)], [(-5, 42), (45, 0), (95, 42)]]


@pytest.fixture(scope="module")
def book():
    return Sketchbook.built_in()


def best(book, strokes, words=SEVEN):
    return max(zip(book.look(strokes, words, "en"), words, strict=True))[1]


@pytest.mark.parametrize("language", ["en", "pt-BR", "it", "es"])
def test_every_thing_has_a_name_of_its_own_in_each_language(book, language):
    assert len(book.words(language)) == len(built_in_pages()) >= 105


def test_words_match_in_any_case_and_region_but_only_in_their_language(book):
    assert book.knows("ferris WHEEL", "en-GB")
    assert book.knows("MAC\u0327A\u0303", "pt_br")
    assert not book.knows("gatto", "en")
    assert book.words("de") == []
    assert book.drawing("gatto", "en", random.Random(0)) is None


def test_every_word_is_drawn_in_the_unit_square_and_nearly_all_are_recognised_among_42(book):
    rng, words, right = random.Random(0), book.words("en"), 0
    for word in words:
        strokes = book.drawing(word, "en", rng)
        assert all(len(stroke) >= 2 for stroke in strokes), word
        assert all(0 <= value <= 1 for stroke in strokes for point in stroke for value in point), word
        right += best(book, strokes, [word, *rng.sample(words, 41)]) == word
    assert right / len(words) > 0.97


def test_the_first_half_of_a_drawing_is_mostly_enough_among_seven(book):
    rng, words, right = random.Random(0), book.words("en"), 0
    for word in words:
        strokes = book.drawing(word, "en", rng)
        left, start = sum(map(len, strokes)) // 2, []
        for stroke in strokes:
            start.append(stroke[: max(left, 0)])
            left -= len(stroke)
        right += best(book, start, [word, *rng.sample(words, 6)]) == word
    assert right / len(words) > 0.75


def test_a_drawing_follows_from_the_seed(book):
    first, again, other = (book.drawing("harp", "en", random.Random(seed)) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(("scale", "x", "y"), [(0.01, 0, 0), (30, 200, 10), (0.5, 4000, 3000)])
def test_place_and_size_make_no_difference(book, scale, x, y):
    moved = [[(x + across * scale, y + down * scale) for across, down in stroke] for stroke in HOUSE]
    assert book.look(moved, SEVEN, "en") == pytest.approx(book.look(HOUSE, SEVEN, "en"), abs=0.01)
    assert best(book, moved) == "house"


def test_unknown_words_get_nothing_and_a_repeated_word_loses_nothing(book):
    house, unknown, cat, again = book.look(HOUSE, ["casa", "saudade", "gato", "CASA"], "pt-BR")
    assert (unknown, again) == (0, house)
    assert house + cat == pytest.approx(1)
    assert house > 0.9
    assert book.look(HOUSE, ["saudade"], "pt-BR") == [0]
    assert book.look(HOUSE, [], "en") == []


@pytest.mark.parametrize(
    "strokes", [[], [[]], [[(5, 5)]], [[(5, 5)] * 9], [[(1, 1)], [], [(900, 900)]], [[(math.nan, 0), (math.inf, 1)]]]
)
@pytest.mark.filterwarnings("error")
def test_no_word_leads_until_the_pen_has_moved(book, strokes):
    assert book.look(strokes, ["cat", "dog", "xyzzy"], "en") == [0.5, 0.5, 0]


@pytest.mark.parametrize("end", [(4096, 0), (0, 3072), (1, 1)])
@pytest.mark.filterwarnings("error")
def test_a_straight_stroke_is_read_like_a_slightly_bent_one(book, end):
    x, y = end
    bent = [[(0, 0), (x / 2 - y / 1000, y / 2 + x / 1000), end]]
    assert book.look([[(0, 0), end]], SEVEN, "en") == pytest.approx(book.look(bent, SEVEN, "en"), abs=0.05)


def test_sixty_thousand_points_are_read_like_a_few(book):
    steps = [step / 10_000 for step in range(10_001)]
    dense = [
        [(x + (to_x - x) * part, y + (to_y - y) * part) for (x, y), (to_x, to_y) in pairwise(stroke) for part in steps]
        for stroke in HOUSE
    ]
    assert book.look(dense, SEVEN, "en") == pytest.approx(book.look(HOUSE, SEVEN, "en"), abs=0.01)
    assert best(book, dense) == "house"
