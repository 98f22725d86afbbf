"""A game's drawings in the format of Quick, Draw!."""

import json
from collections import defaultdict

from inktable.formats.archives.archive import Archive
from inktable.formats.quickdraw.writing import write_quickdraw
from inktable.v1.archive_pb2 import ArchiveLine
from inktable.v1.ink_pb2 import TOOL_ERASER, InkBatch
from inktable.v1.player_pb2 import Player
from tests.support.no_limite import BLUE, RED, no_limite
from tests.support.pictomania import drawing

UNDO, CLEAR = {"undo": {}}, {"clear": {}}


def stroke(*points, **fields):
    xs, ys = zip(*points, strict=True)
    return {"stroke": {"x": xs, "y": ys, "t_ms": range(0, 100 * len(xs), 100), "width": 24} | fields}


def dot(mark):
    return stroke((mark, 0))


class Easel:
    """Stores ink at the game's present time."""

    def __init__(self, game):
        self.game, self.ink, self.sequences = game, [], defaultdict(int)

    def store(self, name, *chunks):
        (canvas,) = [each for each in self.game.table.canvases if each.pen_seat == self.game.seat(name)]
        self.ink.append(batch := InkBatch(at_ms=self.game.now_ms))
        for chunk in chunks:
            self.sequences[canvas.id] += 1
            batch.chunks.add(canvas_id=canvas.id, sequence=self.sequences[canvas.id], **chunk)

    def text(self):
        players = [Player(id=f"id of {name}", name=name) for name in self.game.names]
        header = ArchiveLine.Header(game_id="id", deck=self.game.deck.message)
        return write_quickdraw(Archive(header, players, self.game.commits, self.ink))

    def records(self):
        return [json.loads(line) for line in self.text().splitlines()]

    def summary(self):
        """Each drawing's word, whether it was guessed, and the first x of each stroke."""
        return [(each["word"], each["recognized"], [xs[0] for xs, _, _ in each["drawing"]]) for each in self.records()]


def lines_after(*chunks):
    easel = Easel(drawing())
    easel.store("ana", *chunks)
    return [list(zip(xs, ys, strict=True)) for each in easel.records() for xs, ys, _ in each["drawing"]]


def test_each_canvas_has_its_word_and_what_stands_on_it_also_in_a_round_that_was_cut_off():
    easel = Easel(game := drawing())
    easel.store("ana", dot(1), CLEAR, dot(2), dot(3), UNDO, CLEAR, UNDO, dot(4))
    easel.store("bia", dot(5))
    easel.store("caio", dot(6), CLEAR)
    words = [game.hand(name).word for name in ("ana", "bia")]
    game.guess("caio", "bia", game.hand("ana").number)
    game.play_round(("bia", "ana"))
    game.start_drawing()
    easel.store("duda", dot(7))
    words.append(game.hand("duda").word)
    game.abandon("ana")
    assert easel.summary() == [(words[0], True, [2, 4]), (words[1], False, [5]), (words[2], False, [7])]
    records = easel.records()
    assert [(each["round"], each["language"]) for each in records] == [(1, "en"), (1, "en"), (2, "en")]
    assert (records[0]["timestamp"], len({each["key_id"] for each in records})) == ("2027-01-15 08:00:00.000000 UTC", 3)
    assert not any(name in easel.text() for name in game.names)


def test_times_count_from_the_first_point_keep_pauses_and_never_run_backwards():
    easel = Easel(game := drawing())
    game.wait(2_000)
    easel.store("ana", stroke((1, 1), (2, 2)), stroke((3, 3), (4, 4), t_ms=[0, 50]))
    game.wait(5_000)
    easel.store("ana", stroke((5, 5), t_ms=[40], continues=True), stroke((6, 6), (7, 7)))
    (record,) = easel.records()
    assert [times for _, _, times in record["drawing"]] == [[0, 100], [100, 150, 150], [5_000, 5_100]]


def test_an_eraser_cuts_what_lies_under_it_even_between_two_points():
    across, down = stroke((100, 500), (900, 500), (900, 600)), ((500, 0), (500, 3071))
    for eraser in (stroke(*down, tool=TOOL_ERASER, width=160), stroke(*down, colour=0xFFFFFF, width=160)):
        left, right, later = lines_after(across, eraser, stroke((500, 500)))
        assert (left[:-1], right[1:], later) == ([(100, 500)], [(900, 500), (900, 600)], [(500, 500)])
        assert max(abs(left[-1][0] - 420), abs(right[0][0] - 580)) <= 8
        assert lines_after(across, eraser, UNDO) == [[(100, 500), (900, 500), (900, 600)]]


def test_a_canvas_that_was_rubbed_blank_is_left_out():
    corners = (0, 0), (4095, 3071)
    for width in (24, 512):
        assert lines_after(stroke(*corners), stroke(corners[1]), stroke(*corners, tool=TOOL_ERASER, width=width)) == []


def test_a_canvas_of_three_words_is_split_where_each_left_play():
    easel = Easel(game := no_limite().start_timer())
    words, (red, blue) = game.words, game.drawers
    game.wait(3_000)
    easel.store(red, dot(1), CLEAR, dot(2))
    easel.store(blue, dot(9))
    game.win(RED, 2)
    game.wait(600)  # This batch began before the guess, and ends with the wipe that followed it.
    easel.store(red, dot(3), CLEAR)
    game.wait(2_000)
    easel.store(red, dot(4))
    game.wait_for_deadline()
    game.wait(2_000)
    easel.store(red, stroke((40, 0), continues=True), dot(5))
    game.win(BLUE, 1)
    game.end_round()
    assert easel.summary() == [
        (words[2], True, [2, 3]),
        (words[0], False, [4]),
        (words[1], False, [5]),
        (words[2], False, [9]),
    ]
    assert (easel.records()[1]["drawing"][0][0], easel.records()[0]["words"]) == ([4, 40], words)
