"""Records what a server sends on one member's WebSocket, and builds a vector's steps from it.

What a step expects comes from the server's unary reads, and for drawings from the case's own script. No SDK's live
channel has a part in it.
"""

import asyncio
import base64
import itertools
import json
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import Any, Self

import aiohttp
from google.protobuf.message import Message

from inktable.client import Client, table
from inktable.protocol.codecs import encode_json
from inktable.v1.chat_pb2 import ListChatRequest, ListChatResponse
from inktable.v1.game_pb2 import (
    GetGameRequest,
    GetGameResponse,
    ListEventsRequest,
    ListEventsResponse,
    PlayRequest,
    View,
)
from inktable.v1.ink_pb2 import (
    TOOL_ERASER,
    TOOL_UNSPECIFIED,
    InkChunk,
    InkKey,
    ListInkRequest,
    ListInkResponse,
    SendInkRequest,
    SendInkResponse,
    StrokePart,
)
from inktable.v1.live_pb2 import FollowRequest, FollowResponse, GameUpdate, Hello
from inktable.v1.room_pb2 import GetRoomRequest, GetRoomResponse
from inktable.v1.table_pb2 import GAME_STATUS_ENDED

from .scenes import Member, Scene

Json = dict[str, Any]

_WAIT_S = 60


def as_json(message: Message) -> Json:
    fields: Json = json.loads(encode_json(message))
    return fields


def _key(chunk: InkChunk | InkKey) -> tuple[int, int, int]:
    return chunk.canvas_id, chunk.pen_epoch, chunk.sequence


@dataclass
class Frame:
    binary: bytes
    json: Json

    @classmethod
    def of(cls, message: Message) -> Self:
        return cls(message.SerializeToString(), as_json(message))

    @property
    def kind(self) -> str:
        """The name that its kind has in JSON."""
        return next(iter(self.json))

    @property
    def written(self) -> Json:
        return {"json": self.json, "binary": base64.b64encode(self.binary).decode()}


class Recording:
    """Frames are taken from the server by `arrived`, and go into the vector only by `deliver`.

    That lets a case lose, repeat or reorder them.
    """

    def __init__(self, url: str, session: aiohttp.ClientSession, key: Client, scene: Scene, me: Member) -> None:
        self.steps: list[Json] = []
        # The first frames of the first connection.
        self.opening: list[Frame] = []
        self.scene, self.key, self.me = scene, key, me
        self._url, self._session = url, session
        self._socket: aiohttp.ClientWebSocketResponse | None = None
        self._reading: asyncio.Task[None] | None = None
        self._inbox: asyncio.Queue[bytes] = asyncio.Queue()
        # What has arrived on this connection.
        self._arrived_game, self._arrived_room, self._pen_epoch = ("", 0), 0, 0
        self._arrived_ink: set[tuple[int, int, int]] = set()
        # The chunks of this connection that the server has yet to store or refuse.
        self._unsettled: set[tuple[int, int, int]] = set()
        # What the client has been given.
        self._room_version, self._view = 0, View()
        self._sequences = itertools.count()
        # What the next `expect` will hold.
        self._event_ranges: list[tuple[str, str, int, int | None]] = []
        self._sent: Json = {}
        self._drawings: dict[str, list[Json]] = {}
        self._expected: Json = {}

    def note(self, text: str) -> None:
        self.steps.append({"note": text})

    async def connect(self) -> list[Frame]:
        """Opens a connection, and returns its first frames without delivering them."""
        hello = Hello(room_id=self.scene.room_id, room_version=self._room_version)
        self.steps.append({"connect": {"roomId": hello.room_id, "roomVersion": hello.room_version}})
        hello.token = self.me.client.token
        self._socket = socket = await self._session.ws_connect(f"{self._url}/live")
        self._inbox = inbox = asyncio.Queue[bytes]()
        self._arrived_game, self._arrived_room, self._arrived_ink, self._unsettled = ("", 0), 0, set(), set()

        async def read() -> None:
            async for message in socket:
                inbox.put_nowait(message.data)

        self._reading = asyncio.create_task(read())
        await self._send(FollowRequest(hello=hello))
        return await self.arrived()

    async def reconnect(self) -> None:
        await self.disconnect()
        await self.deliver(await self.connect())

    async def disconnect(self) -> None:
        self.steps.append({"disconnect": {}})
        await self.close()

    async def close(self) -> None:
        if self._socket is not None and self._reading is not None:
            await self._socket.close()
            await self._reading

    async def arrived(self, *kinds: str) -> list[Frame]:
        """Returns the new frames, once they show all that the server now has, and include these kinds.

        Ticks and heartbeats are left out, since they come by the clock.
        """
        client, game_id, frames = self.me.client, self.scene.game_id, list[Frame]()
        version = (await client.view(game_id)).version
        room = (await client.call(GetRoomRequest(room_id=self.scene.room_id), GetRoomResponse)).room
        ink = set(map(_key, (await client.call(ListInkRequest(game_id=game_id), ListInkResponse)).chunks))
        async with asyncio.timeout(_WAIT_S):
            while (
                self._arrived_game != (game_id, version)
                or self._arrived_room < room.version
                or not ink <= self._arrived_ink
                or self._unsettled
                or not set(kinds) <= {frame.kind for frame in frames}
            ):
                message = FollowResponse.FromString(binary := await self._inbox.get())
                if message.WhichOneof("kind") not in ("tick", "heartbeat"):
                    self._note_arrival(message)
                    frames.append(Frame(binary, as_json(message)))
        return frames

    def _note_arrival(self, message: FollowResponse) -> None:
        if message.HasField("game"):
            self._arrived_game = message.game.view.game_id, message.game.view.version
        self._arrived_room = max(self._arrived_room, message.room.version)
        self._pen_epoch = max(self._pen_epoch, message.welcome.pen_epoch)
        self._arrived_ink.update(map(_key, message.ink.chunks))
        self._unsettled -= set(map(_key, [*message.ink_stored.keys, *message.ink_refused.keys]))

    async def catch_up(self, *kinds: str) -> None:
        await self.deliver(await self.arrived(*kinds))

    async def deliver(self, frames: Iterable[Frame], answer: ListEventsResponse | None = None) -> None:
        """Gives the client frames, each followed by the calls that it must cause. `answer` replaces the server's."""
        for frame in frames:
            self.steps.append({"receive": frame.written})
            message = FollowResponse.FromString(frame.binary)
            self._room_version = max(self._room_version, message.room.version)
            if message.HasField("game"):
                await self._follow(message.game, answer)

    async def _follow(self, update: GameUpdate, answer: ListEventsResponse | None) -> None:
        held, view = self._view, update.view
        if view.game_id != held.game_id:
            if held.game_id and held.public.table.status != GAME_STATUS_ENDED:
                await self._call(held.game_id, held.version)
                self._event_ranges.append(("events", held.game_id, held.version, None))
            if update.after_version:
                await self._call(view.game_id, 0, optional=True)
            self._event_ranges.append(("history", view.game_id, 0, view.version))
        elif view.version > held.version:
            if update.after_version > held.version:
                await self._call(view.game_id, held.version, answer)
            self._event_ranges.append(("events", view.game_id, held.version, view.version))
        else:
            return
        self._view = view

    async def list_events(self, game_id: str, after_version: int) -> ListEventsResponse:
        request = ListEventsRequest(game_id=game_id, after_version=after_version)
        response = await self.me.client.call(request, ListEventsResponse)
        assert not response.next_page_token, "a case must be short enough for one page of events"
        return response

    async def _call(
        self, game_id: str, after_version: int, answer: ListEventsResponse | None = None, *, optional: bool = False
    ) -> None:
        call = {
            "method": "inktable.v1.GameService/ListEvents",
            "optional": optional,
            "request": {"gameId": game_id, "afterVersion": after_version},
            "response": Frame.of(answer or await self.list_events(game_id, after_version)).written,
        }
        self.steps.append({"call": call})

    async def ink(self, *chunks: InkChunk) -> None:
        """The drawer, who is somebody else, draws on the scene's canvas."""
        request = SendInkRequest(game_id=self.scene.game_id, chunks=chunks)
        for chunk in request.chunks:
            chunk.canvas_id = self.scene.canvas_id
        await self.scene.drawer.client.call(request, SendInkResponse)

    def draw(self, dot: Json) -> InkChunk:
        """The client's user draws a dot. Returns the chunk that the client must send."""
        self.steps.append({"draw": {"canvasId": self.scene.canvas_id, "stroke": dot}})
        chunk = InkChunk(canvas_id=self.scene.canvas_id, pen_epoch=self._pen_epoch, sequence=next(self._sequences))
        chunk.stroke.MergeFrom(stroke_part(dot))
        self.must_send(chunks=[chunk])
        return chunk

    def play(self, request: PlayRequest) -> None:
        """The client's user makes a move."""
        self.steps.append({"play": as_json(request)})
        self.must_send(moves=[request])

    def must_send(self, moves: Sequence[PlayRequest] = (), chunks: Sequence[InkChunk] = ()) -> None:
        for name, messages in (("sentMoves", moves), ("sentChunks", chunks)):
            if messages:
                self._sent.setdefault(name, []).extend(map(as_json, messages))

    async def reach_server(self, moves: Sequence[PlayRequest] = (), chunks: Sequence[InkChunk] = ()) -> None:
        """Sends the server what the client sends. Whatever a case does not pass here is lost on the way."""
        for move in moves:
            await self._send(FollowRequest(play=move))
        if chunks:
            self._unsettled.update(map(_key, chunks))
            await self._send(FollowRequest(ink=SendInkRequest(game_id=self.scene.game_id, chunks=chunks)))

    async def _send(self, request: FollowRequest) -> None:
        assert self._socket is not None
        await self._socket.send_bytes(request.SerializeToString())

    async def expect(self, drawing: Sequence[Json] | None = None) -> None:
        """The client must now show what the server's reads show, and `drawing` on the scene's canvas if it is given."""
        client, scene = self.me.client, self.scene
        game = await client.call(GetGameRequest(game_id=scene.game_id), GetGameResponse)
        room = (await client.call(GetRoomRequest(room_id=scene.room_id), GetRoomResponse)).room
        chat = (await client.call(ListChatRequest(room_id=scene.room_id), ListChatResponse)).messages
        game.view.ClearField("clock")
        if drawing is not None:
            self.shows(scene.canvas_id, drawing)
        state = {
            "view": as_json(game.view),
            "playerNames": [player.name for player in game.players],
            "roomVersion": room.version,
            "memberNames": [member.name for member in room.members],
            "chat": [[said.author.name, said.text] for said in chat],
            "withheld": {"canvasIds": game.withheld.canvas_ids[:], "guessIds": game.withheld.guess_ids[:]},
            "drawings": dict(self._drawings),
        }
        changed = {name: value for name, value in state.items() if self._expected.get(name) != value}
        self._expected = state
        expected: Json = changed | self._sent
        for name, game_id, after_version, until_version in self._event_ranges:
            for event in (await self.list_events(game_id, after_version)).events:
                if until_version is None or event.version <= until_version:
                    expected.setdefault(name, []).append(as_json(event))
        self.steps.append({"expect": expected})
        self._event_ranges, self._sent = [], {}

    def shows(self, canvas_id: int, drawing: Sequence[Json]) -> None:
        """Says what a canvas must show from the next `expect` on."""
        self._drawings[str(canvas_id)] = list(drawing)

    def ignore_canvas(self) -> None:
        del self._drawings[str(self.scene.canvas_id)]


def stroke_part(stroke: Json) -> StrokePart:
    tool = TOOL_ERASER if stroke["eraser"] else TOOL_UNSPECIFIED
    return StrokePart(
        x=stroke["x"], y=stroke["y"], t_ms=stroke["tMs"], colour=stroke["colour"], width=stroke["width"], tool=tool
    )


@asynccontextmanager
async def recording(url: str, key: str, kind: type[Scene], *, as_drawer: bool) -> AsyncIterator[Recording]:
    """Yields a recording whose client has just connected to a game, in its first drawing."""
    async with AsyncExitStack() as stack:
        members = []
        for name in kind.names:
            client = await stack.enter_async_context(Client(url))
            members.append(Member(client, (await client.sign_in(name)).id))
        scene = kind(members)
        await scene.open()
        session = await stack.enter_async_context(aiohttp.ClientSession())
        moderator = await stack.enter_async_context(Client(url, key))
        recorded = Recording(url, session, moderator, scene, scene.drawer if as_drawer else scene.watcher)
        stack.push_async_callback(recorded.close)
        recorded.opening = await recorded.connect()
        await recorded.deliver(recorded.opening)
        await recorded.expect([])
        yield recorded
        await scene.play(scene.host, table.abandon())
