import pytest

from inktable.protocol import limits
from inktable.protocol.ink.encoded_chunks import encode_chunks
from inktable.v1.ink_pb2 import InkChunk
from inktable.v1.live_pb2 import FollowResponse
from inktable_gateway.ink.round_ink import RoundInk
from tests.support.game import refused


def holding(chunks):
    ink = RoundInk("game")
    for chunk in encode_chunks(chunks):
        ink.add(chunk)
    return ink


@pytest.mark.parametrize(("count", "points"), [(0, 1), (1, 1), (1, 60), (1200, 1), (40, 512)])
def test_frames_of_any_size_hold_the_visible_chunks_once_and_in_order(count, points):
    chunks = [
        InkChunk(canvas_id=1 + number % 2, sequence=number, stroke={"x": [4] * points}) for number in range(count)
    ]
    ink = holding(chunks * 2)
    for messages in (ink.frames_on({1, 3}), ink.frames_of(encode_chunks(chunks), {1, 3})):
        frames = [FollowResponse.FromString(message.binary).ink for message in messages]
        assert [chunk for frame in frames for chunk in frame.chunks] == chunks[::2]
        assert all(frame.game_id == "game" and 1 <= len(frame.chunks) <= limits.CHUNKS_PER_REQUEST for frame in frames)


def test_late_viewers_share_the_frames():
    ink = holding(InkChunk(canvas_id=1, sequence=number, undo={}) for number in range(2 * limits.CHUNKS_PER_REQUEST))
    assert [id(frame) for frame in ink.frames_on({1})] == [id(frame) for frame in ink.frames_on({1})] != []


@pytest.mark.parametrize(
    ("count", "kind"),
    [(limits.CHUNKS_PER_CANVAS, {"undo": {}}), (limits.POINTS_PER_CANVAS // 500, {"stroke": {"x": [0] * 500}})],
)
def test_a_full_canvas_refuses_new_chunks_but_not_repeats_or_other_canvases(count, kind):
    *held, last, extra = [InkChunk(canvas_id=1, sequence=number, **kind) for number in range(count + 1)]
    ink = holding(held)
    ink.check_room_for(encode_chunks([*held[:5], last, InkChunk(canvas_id=2, **kind)]))
    with refused("CANVAS_FULL"):
        ink.check_room_for(encode_chunks([last, extra]))
