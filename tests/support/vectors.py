"""Runs a test vector against the Python SDK, which is unchanged but for its transport."""

import asyncio
import base64
import json
from contextlib import asynccontextmanager
from unittest.mock import patch

from google.protobuf.json_format import ParseDict

from inktable.client import Client
from inktable.protocol.codecs import encode_json
from inktable.protocol.methods import method_of
from inktable.protocol.refusal import unavailable
from inktable.v1.game_pb2 import Event, PlayRequest, View
from inktable.v1.ink_pb2 import TOOL_ERASER, InkChunk
from inktable.v1.live_pb2 import FollowResponse


def decoded(message_type, written):
    """The message in a frame's binary, which its JSON must equal."""
    message, known = (message_type.FromString(base64.b64decode(written["binary"])) for _ in range(2))
    known.DiscardUnknownFields()
    assert known == ParseDict(written["json"], message_type(), ignore_unknown_fields=True)
    return message


def assert_same(messages, written, message_type, what):
    """Both sides go through today's messages, which may have gained fields since the recording."""
    expected = [ParseDict(each, message_type()) for each in written]
    assert [json.loads(encode_json(each)) for each in messages] == [
        json.loads(encode_json(each)) for each in expected
    ], what


class Channel:
    def __init__(self, sent):
        self.frames, self._sent = asyncio.Queue(), sent

    async def send(self, request):
        self._sent.append(type(request).FromString(request.SerializeToString()))

    async def receive(self):
        if (frame := await self.frames.get()) is None:
            raise unavailable("The server")
        return frame


class ScriptedTransport:
    def __init__(self):
        self.channels, self.sent, self.calls = asyncio.Queue(), [], []

    async def call(self, request, token):
        self.calls.append((request, answer := asyncio.get_running_loop().create_future()))
        return await answer

    @asynccontextmanager
    async def open_channel(self):
        self.channels.put_nowait(channel := Channel(self.sent))
        yield channel

    def forget_connections(self):
        pass

    async def close(self):
        pass


class Run:
    """Has a method for each kind of step."""

    def __init__(self, room_id):
        self.events, self.expected, self.moves = [], {}, []
        # The SDK makes its own request ids. These are the vector's, and the SDK's in their place.
        self.request_ids = {}
        self.client = Client("http://vectors.invalid", "token")
        self.client.transport = self.transport = ScriptedTransport()
        self.live = self.client.live(room_id, on_event=self.events.append)

    async def settle(self):
        """Nothing here waits for I/O, so the SDK has done all that it will do within a few turns of the loop."""
        for _ in range(30):
            await asyncio.sleep(0)

    async def note(self, _):
        pass

    async def connect(self, expected):
        self.channel = await self.transport.channels.get()
        await self.settle()
        hello = self.transport.sent.pop().hello
        assert {"roomId": hello.room_id, "roomVersion": hello.room_version} == expected

    async def disconnect(self, _):
        self.channel.frames.put_nowait(None)

    async def receive(self, written):
        assert not self.transport.calls, "a call that the vector does not have"
        frame = decoded(FollowResponse, written)
        if frame.HasField("answer"):
            frame.answer.request_id = self.request_ids[frame.answer.request_id]
        self.channel.frames.put_nowait(frame)

    async def call(self, call):
        assert self.transport.calls, "the call was not made"
        request, answer = self.transport.calls.pop(0)
        method = method_of(type(request))
        assert (method.path, request) == (f"/{call['method']}", ParseDict(call["request"], type(request)()))
        answer.set_result(decoded(method.response_type, call["response"]))

    async def draw(self, drawn):
        stroke = drawn["stroke"]
        points = list(zip(stroke["x"], stroke["y"], stroke["tMs"], strict=True))
        await self.live.draw(drawn["canvasId"], points, colour=stroke["colour"], width=stroke["width"])

    async def play(self, written):
        self.moves.append(asyncio.create_task(self.live.play(ParseDict(written, PlayRequest()).move)))
        await self.settle()
        self.request_ids[written["requestId"]] = self.transport.sent[-1].play.request_id

    async def expect(self, expected):
        live, sent = self.live, self.transport.sent
        assert not self.transport.calls, "a call that the vector does not have"
        # This SDK also passes on a game's events from before its first view.
        events = [*expected.get("events", []), *expected.get("history", [])]
        assert_same(self.events, events, Event, "events")
        moves = [each | {"requestId": self.request_ids[each["requestId"]]} for each in expected.get("sentMoves", [])]
        assert_same([each.play for each in sent if each.HasField("play")], moves, PlayRequest, "sentMoves")
        chunks = [chunk for each in sent for chunk in each.ink.chunks]
        assert_same(chunks, expected.get("sentChunks", []), InkChunk, "sentChunks")
        assert {each.ink.game_id for each in sent if each.HasField("ink")} <= {live.view.game_id}
        self.events.clear()
        sent.clear()

        self.expected |= expected
        view = View.FromString(live.view.SerializeToString())
        view.ClearField("clock")
        assert_same([view], [self.expected["view"]], View, "view")
        shown = {
            "playerNames": [player.name for player in live.players],
            "roomVersion": live.room.version,
            "memberNames": [member.name for member in live.room.members],
            "chat": [[said.author.name, said.text] for said in live.chat],
            "withheld": {"canvasIds": live.withheld.canvas_ids[:], "guessIds": live.withheld.guess_ids[:]},
            "drawings": {id: [plain(each) for each in live.strokes(int(id))] for id in self.expected["drawings"]},
        }
        assert shown == {name: self.expected[name] for name in shown}


def plain(stroke):
    points = {"x": stroke.x[:], "y": stroke.y[:], "tMs": stroke.t_ms[:]}
    return points | {"colour": stroke.colour, "width": stroke.width, "eraser": stroke.tool == TOOL_ERASER}


# A starved machine could otherwise make the SDK take the script's pauses for a silent server.
@patch("inktable.client.silence.SILENCE_S", 300)
@patch("inktable.client.client.SILENCE_S", 300)
async def run_vector(path):
    vector = json.loads(path.read_text(encoding="utf-8"))
    assert vector["format"] == 1
    run = Run(vector["steps"][0]["connect"]["roomId"])
    entering = asyncio.create_task(run.live.__aenter__())
    try:
        for number, step in enumerate(vector["steps"]):
            ((kind, value),) = step.items()
            try:
                await getattr(run, kind)(value)
            except AssertionError as error:
                error.add_note(f"At step {number} of {path}")
                raise
            await run.settle()
        assert all(task.done() and task.result() for task in [entering, *run.moves])
    finally:
        for task in [entering, *run.moves]:
            task.cancel()
        await run.live.__aexit__()
