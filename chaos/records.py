"""Records from the wire what each game's players were sent, and which moves and ink were acknowledged."""

import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from google.protobuf.message import Message

from inktable.client.transport import Channel, Transport
from inktable.protocol.ink.chunks import Key, key_of
from inktable.v1.game_pb2 import Event, ListEventsResponse
from inktable.v1.live_pb2 import FollowRequest, FollowResponse


def true_ms() -> int:
    """The machine's time in Unix milliseconds, which NATS shares. The run shifts only the replicas' clocks."""
    return time.time_ns() // 1_000_000


def digest(message: Message) -> int:
    """A hash of the message. It is stable only within this process, which is the only place where it is used."""
    return hash(message.SerializeToString())


class Acknowledged(NamedTuple):
    player_id: str
    request_id: str
    version: int
    move: int


class Seen(NamedTuple):
    player_id: str
    version: int
    public: int
    private: int


@dataclass
class GameRecord:
    acknowledged: set[Acknowledged] = field(default_factory=set)
    stored_ink: set[Key] = field(default_factory=set)
    views: set[Seen] = field(default_factory=set)
    # Each entry is a player's id, a version, and an event's digest or a canvas's id.
    events: set[tuple[str, int, int]] = field(default_factory=set)
    canvases: set[tuple[str, int, int]] = field(default_factory=set)
    # When each move was first sent, in Unix milliseconds, by its request id.
    sent_ms: dict[str, int] = field(default_factory=dict)


Records = defaultdict[str, GameRecord]


class Recorder:
    """Wraps one player's transport, and records what passes through it."""

    def __init__(self, transport: Transport, records: Records) -> None:
        self._transport, self._records = transport, records
        self._player_id, self._version = "", 0
        self._sent: dict[str, tuple[str, int]] = {}
        self.forget_connections, self.close = transport.forget_connections, transport.close
        self.follow_feed = transport.follow_feed

    async def call(self, request: Message, token: str) -> Message:
        response = await self._transport.call(request, token)
        if isinstance(response, ListEventsResponse):
            self._note_events(getattr(request, "game_id", ""), list(response.events))
        return response

    @asynccontextmanager
    async def open_channel(self) -> AsyncIterator["_RecordingChannel"]:
        async with self._transport.open_channel() as channel:
            yield _RecordingChannel(channel, self)

    def note_sent(self, request: FollowRequest) -> None:
        if request.HasField("play"):
            self._sent[request.play.request_id] = request.play.game_id, digest(request.play.move)
            self._records[request.play.game_id].sent_ms.setdefault(request.play.request_id, true_ms())

    def note_received(self, message: FollowResponse) -> None:
        match message.WhichOneof("kind"):
            case "welcome":
                self._player_id = message.welcome.player_id
            case "answer" if message.answer.HasField("play"):
                answer = message.answer
                game_id, move = self._sent[answer.request_id]
                acknowledged = Acknowledged(self._player_id, answer.request_id, answer.play.version, move)
                self._records[game_id].acknowledged.add(acknowledged)
                self._note_events(game_id, list(answer.play.events))
            case "game":
                view, self._version = message.game.view, message.game.view.version
                seen = Seen(self._player_id, view.version, digest(view.public), digest(view.private))
                self._records[view.game_id].views.add(seen)
                self._note_events(view.game_id, list(message.game.events))
            case "ink":
                shown = {(self._player_id, self._version, chunk.canvas_id) for chunk in message.ink.chunks}
                self._records[message.ink.game_id].canvases |= shown
            case "ink_stored":
                self._records[message.ink_stored.game_id].stored_ink.update(map(key_of, message.ink_stored.keys))

    def _note_events(self, game_id: str, events: list[Event]) -> None:
        self._records[game_id].events.update((self._player_id, event.version, digest(event)) for event in events)


@dataclass
class _RecordingChannel:
    channel: Channel
    recorder: Recorder

    async def send(self, request: FollowRequest) -> None:
        self.recorder.note_sent(request)
        await self.channel.send(request)

    async def receive(self) -> FollowResponse:
        self.recorder.note_received(message := await self.channel.receive())
        return message
