import numpy as np
import pytest

from inktable.bots.sketches.pages import read_pages
from inktable.bots.sketches.paths import parse


def points(text):
    return [np.round(line, 6).tolist() for line in parse(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0,0 10,0 10,5 z; 1,2 3,4", [[0, 10, 10 + 5j, 0], [1 + 2j, 3 + 4j]]),
        ("R 0,0 4,2", [[0, 2j, 4 + 2j, 4, 0]]),
        ("10,0 20,5 M", [[10, 20 + 5j], [90, 80 + 5j]]),
        ("0,0 0,1 *3 5,0", [[0, 1j], [5, 5 + 1j], [10, 10 + 1j]]),
        ("5,5 5,0 @2 5,5", [[5 + 5j, 5], [5 + 5j, 5 + 10j]]),
        ("Z 0,10 8,10 2,3", [[10j, 2 + 7j, 4 + 10j, 6 + 7j, 8 + 10j]]),
        ("X 0,0 10 2,50", [[-10j, 5, 10j, -5, -10j]]),
        ("0,0 10,0; T90", [[0, 10j]]),
    ],
)
def test_a_path_gives_its_points(text, expected):
    assert points(text) == expected


def test_a_curve_passes_through_its_points_and_an_arc_runs_between_its_angles():
    assert {0, 10 + 10j, 20} < set(points("C 0,0 10,10 20,0")[0])
    [arc] = parse("A 50,50 20 180,360")
    assert np.allclose(abs(arc - (50 + 50j)), 20)
    assert np.allclose([arc[0], arc[len(arc) // 2], arc[-1]], [30 + 50j, 50 + 30j, 70 + 50j])


def test_a_page_keeps_apart_what_is_only_recognised():
    [page] = read_pages("stick | graveto | bastone | palo\n  0,0 10,0\n  ? ^; T180\n", "things.txt")
    assert page.names == {"en": "stick", "pt": "graveto", "it": "bastone", "es": "palo"}
    assert np.allclose(page.drawings, [[[0, 10]]])
    assert np.allclose(page.only_recognised, [[[0, -10]]])


@pytest.mark.parametrize("line", ["  O 5,5", "  Q 1,1 2,2", "  1,x 2,2", "  1,1", "  0,0 1,1;", "stick | graveto"])
def test_a_mistake_in_the_book_names_its_line(line):
    with pytest.raises(ValueError, match=r"^things\.txt, line 2: "):
        read_pages(f"cat | gato | gatto | gato\n{line}", "things.txt")
