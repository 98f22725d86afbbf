import gzip
import json
import random

import pytest
from typer.testing import CliRunner

from inktable.bots.sketches import Sketchbook, SketchesError, quickdraw
from inktable.bots.sketches.quickdraw import read_folder
from inktable_cli.main import app
from tests.support.shared import shared

ARROW = [[[0, 200], [50, 50]], [[150, 200, 150], [0, 50, 100]]]
HOUSE = [[[0, 0, 90, 88, 0], [40, 100, 98, 40, 40]], [[-5, 45, 95], [42, 0, 42]]]


def line(word="arrow", drawing=ARROW, **fields):
    return json.dumps({"word": word, "drawing": drawing, **fields}, ensure_ascii=False) + "\n"


def strokes_of(drawing):
    return [list(zip(xs, ys, strict=True)) for xs, ys in drawing]


def read(folder, a_word=10, in_all=100):
    return [(each.word, [part.tolist() for part in each.drawing]) for each in read_folder(folder, a_word, in_all)]


def evaluated(*arguments):
    result = CliRunner().invoke(app, ["bots", "eval", *map(str, arguments), "--json"], catch_exceptions=False)
    return json.loads(result.output)


TWO = line("maçã") + line("maçã")


@pytest.mark.parametrize(
    "data",
    [
        TWO.encode(),
        TWO.strip().encode(),
        TWO.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        TWO.encode("utf-16"),
        line("maçã").encode("utf-8-sig") * 2,
        gzip.compress(TWO.encode("utf-8-sig"), mtime=0),
        (line(" maçã ", [[xs, ys, [9] * len(xs)] for xs, ys in ARROW] + [[[], [], []]]) * 2).encode(),
        (line("maçã", []) + TWO).encode(),
    ],
    ids=["plain", "no last line end", "windows", "utf-16", "joined", "gzip", "raw", "an empty drawing"],
)
@pytest.mark.parametrize("name", ["a.ndjson", "A.NDJSON.GZ"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    (tmp_path / "._a.ndjson").write_bytes(b"\0\5\26\7")
    (tmp_path / "README.md").write_text("Not drawings.")
    assert read(tmp_path) == [("maçã", [[50j, 200 + 50j], [150, 200 + 50j, 150 + 100j]])] * 2


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        (line()[:30], "expected one whole JSON object"),
        ("[" * 100_000, "expected one whole JSON object"),
        (line(word=None), '"word" must be'),
        (line(word="x" * 81), '"word" must be'),
        (line(word="ma\ufffd"), "the word .* has an unreadable character"),
        (line(drawing="M0 0"), '"drawing" must be'),
        (line(drawing=[ARROW[0], [[1, 2], [1]]]), "stroke 2 must be"),
        (line(drawing=[[["1"], ["2"]]]), "stroke 1 must be"),
        (line(drawing=[[[1, float("nan")], [1, 2]]]), "stroke 1 must be"),
        (line(drawing=[[[10**400], [1]]]), "stroke 1 must be"),
        (line(drawing=[[1, 2]]), "stroke 1 must be"),
        (" " * quickdraw.MOST_LINE_CHARS + line(), "a line has at most"),
    ],
    ids=range(12),
)
def test_a_bad_line_is_named_with_its_file(tmp_path, second, cause):
    (tmp_path / "a.ndjson").write_text(line() + second, encoding="utf-8")
    with pytest.raises(SketchesError, match=rf"a\.ndjson, line 2: {cause}"):
        read(tmp_path)


def test_a_folder_that_gives_nothing_says_why(tmp_path):
    with pytest.raises(SketchesError, match="cannot read the folder"):
        read(tmp_path / "missing")
    with pytest.raises(SketchesError, match=r"has no \.ndjson"):
        read(tmp_path)
    (tmp_path / "a.ndjson.gz").touch()
    with pytest.raises(SketchesError, match="has no drawings"):
        read(tmp_path)
    (tmp_path / "a.ndjson.gz").write_bytes(gzip.compress(TWO.encode())[:-12])
    with pytest.raises(SketchesError, match=r"a\.ndjson\.gz, line \d: the gzip data is damaged or cut short"):
        read(tmp_path)


@pytest.mark.parametrize("name", ["arrow.ndjson", "full_simplified_Arrow.ndjson"])
def test_a_file_named_for_its_word_is_read_only_as_far_as_needed(tmp_path, name):
    (tmp_path / name).write_text(line() * 3 + "the download stopped he")
    assert len(read(tmp_path, a_word=3)) == 3


def test_another_file_is_read_to_its_end_within_the_limits(tmp_path, monkeypatch):
    (tmp_path / "mine.ndjson").write_text(line() * 5 + line("house"))
    assert [word for word, _ in read(tmp_path, a_word=2)] == ["arrow", "arrow", "house"]
    with pytest.raises(SketchesError, match="at most 2 drawings"):
        read(tmp_path, a_word=2, in_all=2)
    monkeypatch.setattr(quickdraw, "MOST_LINES_A_FILE", 5)
    with pytest.raises(SketchesError, match="line 6: a file has at most 5 lines"):
        read(tmp_path)


def test_a_folder_adds_words_in_every_language_and_leaves_the_built_in_book_alone(tmp_path):
    (tmp_path / "a.ndjson").write_text(line("Arrow", HOUSE, recognized=False) + line() + line("dot", [[[1], [1]]]))
    book, rng = Sketchbook.load(tmp_path), random.Random(0)
    assert book.words("de") == ["Arrow"]
    assert book.words("it") == [*Sketchbook.built_in().words("it"), "Arrow"]
    assert not Sketchbook.built_in().knows("arrow", "en")
    for _ in range(5):
        arrow, *others = book.look(book.drawing("arrow", "it", rng), ["arrow", "casa", "pesce"], "it")
        assert arrow > 0.9 > sum(others)


def test_drawings_of_an_english_word_teach_its_other_names(tmp_path):
    (tmp_path / "a.ndjson").write_text(line("cat"))
    assert Sketchbook.built_in().look(strokes_of(ARROW), ["gato", "chave"], "pt-BR")[0] < 0.5
    assert Sketchbook.load(tmp_path).look(strokes_of(ARROW), ["gato", "chave"], "pt-BR")[0] > 0.9


def test_eval_counts_hits_misses_ties_and_unknown_words(tmp_path):
    (tmp_path / "a.ndjson").write_text(line("house", HOUSE) + line("cat", HOUSE) + line("dog", [[[1], [1]]]) + line())
    found = evaluated(tmp_path)
    assert (found["accuracy"], found["accuracy_42"]) == (0.3333, 0.3333)
    assert (found["drawings"], found["words"], found["skipped"], found["skipped_words"]) == (3, 3, 1, ["arrow"])
    taught = evaluated(tmp_path, "--sketches", tmp_path)
    assert (taught["drawings"], taught["skipped"]) == (4, 0)


def test_peoples_drawings_are_recognised_and_better_after_learning_from_others(tmp_path):
    folder = shared("quickdraw")
    for name in ("learn", "test"):
        (tmp_path / name).mkdir()
    book = Sketchbook.built_in()
    for file in sorted(folder.glob("*.ndjson.gz"))[::3]:
        lines = gzip.decompress(file.read_bytes()).splitlines(keepends=True)
        if not book.knows(json.loads(lines[0])["word"], "en"):
            continue
        (tmp_path / "learn" / file.stem).write_bytes(b"".join(lines[::2]))
        (tmp_path / "test" / file.stem).write_bytes(b"".join(lines[1:8:2]))
    alone, taught = evaluated(tmp_path / "test"), evaluated(tmp_path / "test", "--sketches", tmp_path / "learn")
    assert alone["drawings"] == taught["drawings"] > 200
    assert 0.75 < alone["accuracy"] < taught["accuracy"]
    assert 0.55 < alone["accuracy_42"] < taught["accuracy_42"]
