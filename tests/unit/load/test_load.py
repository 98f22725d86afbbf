"""The load generator's bookkeeping."""

import asyncio
import json
import time
from functools import partial
from types import SimpleNamespace

import pytest

from inktable.load.ink import Ink, encode
from inktable.load.meter import Flow, Latencies, Meter, Percentiles, record_done, record_due
from inktable.load.moves import MoveTracker
from inktable.load.scheduler import Scheduler
from inktable.load.strokes import cut, read_chunks
from inktable.protocol.ink.encoded_chunks import check_and_encode
from inktable.v1.game_pb2 import View
from inktable.v1.ink_pb2 import InkChunk
from inktable.v1.live_pb2 import FollowRequest, FollowResponse
from tests.support.waiting import eventually


def test_percentiles_are_by_nearest_rank_and_rounded_up():
    latencies = Latencies()
    for ms in range(1, 201):
        latencies.add((ms - 0.05) / 1000)
    assert latencies.percentiles() == Percentiles(count=200, p50_ms=100, p99_ms=198, max_ms=200)


def test_a_late_message_is_timed_in_the_window_where_it_was_due_and_counted_where_it_arrived():
    first, second = Flow(), Flow()
    record_done(record_due(first, due_at=10), done_at=12, current=second)
    assert (first.sum_up(0, 0).latency.max_ms, first.done, second.done, second.latencies.count) == (2000, 0, 1, 0)


def test_a_missed_message_is_late_or_lost_or_failed_and_one_that_never_came_counts_as_its_wait():
    flow = Flow()
    in_time, late, *_ = [record_due(flow, 0) for _ in range(7)]
    record_done(in_time, 0.5, flow)
    flow.failed += 3
    missed = flow.not_arrived
    record_done(late, 7, Flow())
    summary = flow.sum_up(missed, waited_s=9)
    assert (summary.due, summary.done, summary.missed, summary.late, summary.lost) == (7, 1, 6, 1, 2)
    assert summary.latency.p99_ms == 9000


@pytest.mark.parametrize("answer_first", [True, False])
def test_a_move_is_done_once_it_is_answered_and_all_six_have_seen_it(answer_first):
    meter = Meter()
    move_tracker = MoveTracker(meter)
    steps = [lambda seat=seat: move_tracker.note_update(seat, version=7 + seat) for seat in range(6)]
    steps.insert(0 if answer_first else 6, lambda: move_tracker.note_answer(7, record_due(meter.moves, 0)))
    assert [step() or meter.moves.done for step in steps] == [0, 0, 0, 0, 0, 0, 1]


def test_a_chunk_is_done_once_the_five_others_have_it_however_often_it_comes():
    meter, sent = Meter(), []
    ink = Ink(meter, encode(read_chunks(None)[:2]), [0] * 6)
    ink.enter(View(game_id="g", public={"table": {"canvases": [{"id": 9, "pen_seat": 2}]}}))
    ink.draw(2, SimpleNamespace(pen_epoch=1, send=sent.append), due_at=0)
    frame = FollowResponse(ink={"chunks": FollowRequest.FromString(sent[0]).ink.chunks}).SerializeToString()
    done = [ink.on_frame(seat, frame) or meter.ink.done for seat in (0, 0, 1, 2, 3, 4, 5, 5)]
    assert done == [0, 0, 0, 0, 0, 0, 1, 1]


def test_a_spliced_request_has_the_bytes_that_protobuf_would_write():
    strokes, sent = read_chunks(None)[:200], []
    ink, link = Ink(Meter(), encode(strokes), [0] * 6), SimpleNamespace(pen_epoch=2**40, send=sent.append)
    ink.enter(View(game_id="g", public={"table": {"canvases": [{"id": 9, "pen_seat": 2}]}}))
    for _ in strokes:
        ink.draw(2, link, due_at=0)
    chunks = [InkChunk(canvas_id=9, pen_epoch=2**40, sequence=n, stroke=each) for n, each in enumerate(strokes)]
    assert sent == [FollowRequest(ink={"game_id": "g", "chunks": [chunk]}).SerializeToString() for chunk in chunks]


async def test_repeated_actions_keep_their_period_until_each_ends():
    scheduler, first_at, calls = Scheduler(Meter()), round(time.monotonic()) - 2, {2: [], 4: []}

    def note(times, due_at):
        calls[times].append(round((due_at - first_at) * 1000))
        return len(calls[times]) < times

    scheduler.start()
    for times in calls:
        scheduler.every(0.05, first_at, partial(note, times))
    await eventually(lambda: len(calls[4]) == 4)
    scheduler.stop()
    assert calls == {2: [0, 50], 4: [0, 50, 100, 150]}


def test_a_stroke_is_cut_into_three_points_for_each_50_ms():
    chunks = list(cut([[(0, 0)] * 7, [(1, 1)]]))
    assert [(chunk.continues, list(chunk.t_ms)) for chunk in chunks] == [
        (False, [0, 17, 33]),
        (True, [50, 67, 83]),
        (True, [100]),
        (False, [0]),
    ]


def test_the_server_takes_generated_strokes_and_those_of_a_folder(tmp_path):
    drawing = [[[-40.5, 9000, 3], [0, 12, -7]], [list(range(60_000)), [5] * 60_000]]
    (tmp_path / "ant.ndjson").write_text(json.dumps({"word": "ant", "drawing": drawing}))
    chunks = read_chunks(tmp_path) + read_chunks(None)
    assert len(chunks) == 40_000
    assert all(check_and_encode([InkChunk(stroke=chunk)]) for chunk in chunks)


async def test_a_generator_that_cannot_keep_up_still_lets_its_other_work_run(monkeypatch):
    now = SimpleNamespace(s=100.0)
    monkeypatch.setattr("inktable.load.scheduler.time", SimpleNamespace(monotonic=lambda: now.s))
    scheduler, sent = Scheduler(Meter()), []

    def send(due_at):
        now.s += 0.001
        sent.append(due_at)

    scheduler.start()
    for due_at in range(100):
        scheduler.at(due_at, send)
    while not sent:  # noqa: ASYNC110
        await asyncio.sleep(0)
    assert len(sent) < 100
    await eventually(lambda: sent == list(range(100)))
    scheduler.stop()
