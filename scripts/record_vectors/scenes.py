"""Brings a room of each game to its first drawing, and plays on, all by unary calls."""

import itertools
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

from inktable.client import Client, no_limite, pictomania
from inktable.v1.chat_pb2 import SendChatRequest, SendChatResponse
from inktable.v1.game_pb2 import GameSettings, Move, PlayRequest, PlayResponse, View
from inktable.v1.room_pb2 import RoomSettings
from inktable.v1.table_pb2 import TableSettings


@dataclass
class Member:
    # Only its unary calls are used, so nothing that is recorded passes through an SDK's live channel.
    client: Client
    player_id: str


class Scene(ABC):
    game: ClassVar[str]
    names: ClassVar[tuple[str, ...]]
    # No deadline may fall during a recording.
    settings: ClassVar[dict[str, Any]]
    # A move that the drawer may make while drawing, if there is one.
    drawers_move: ClassVar[Move]
    # Who draws the canvas that a case is about, and someone who sees it.
    drawer: Member
    watcher: Member

    def __init__(self, members: list[Member]) -> None:
        self.members, self.host = members, members[0]
        self.room_id = self.game_id = ""
        self.canvas_id = 0

    async def open(self) -> None:
        table = TableSettings(away_after_ms=120_000, unary_away_after_ms=120_000)
        room = await self.host.client.create_room(RoomSettings(game=GameSettings(**self.settings), table=table))
        self.room_id = room.id
        for member in self.members[1:]:
            await member.client.join_room(room.code)
        await self.host.client.call(SendChatRequest(room_id=room.id, text="Olá!"), SendChatResponse)
        await self.start_game()
        await self.start_drawing()

    async def start_game(self) -> None:
        self.game_id = await self.host.client.start_game(self.room_id)

    async def view(self, member: Member | None = None) -> View:
        return await (member or self.host).client.view(self.game_id)

    async def play(self, member: Member, move: Move) -> PlayResponse:
        return await member.client.call(await self.request_for(move), PlayResponse)

    async def request_for(self, move: Move) -> PlayRequest:
        request = PlayRequest(game_id=self.game_id, move=move)
        if not move.HasField("table"):
            request.move.round = (await self.view()).public.table.round
        return request

    async def seated(self) -> list[Member]:
        by_id = {member.player_id: member for member in self.members}
        return [by_id[seat.player_id] for seat in (await self.view()).public.table.seats]

    async def find_canvas(self) -> None:
        view = await self.view(self.drawer)
        self.canvas_id = next(canvas.id for canvas in view.public.table.canvases if canvas.pen_seat == view.seat)

    @abstractmethod
    async def start_drawing(self) -> None:
        """Plays from a round's start to its drawing, and sets `drawer`, `watcher` and `canvas_id`."""

    @abstractmethod
    async def move(self) -> int:
        """Makes one move that leaves the drawing going on, and returns its version."""

    @abstractmethod
    async def end_round(self) -> None:
        """Plays from the drawing to the next round's start."""


class Pictomania(Scene):
    game, names = "pictomania", ("Ana", "Bia", "Caio")
    settings: ClassVar = {"pictomania": {"study_ms": 900_000, "draw_ms": 900_000, "reveal_ms": 900_000}}
    drawers_move = pictomania.guess(1, 5)

    async def start_drawing(self) -> None:
        for member in (seated := await self.seated()):
            await self.play(member, pictomania.ready())
        self.drawer, self.watcher, _ = seated
        self._guesses = ((seated[seat], pile) for seat, pile in ((2, 0), (2, 1), (1, 0), (1, 2)))
        await self.find_canvas()

    async def move(self) -> int:
        member, pile = next(self._guesses)
        return (await self.play(member, pictomania.guess(pile, pile + 1))).version

    async def end_round(self) -> None:
        for member in self.members[1:]:
            await self.play(member, pictomania.finish())
        for member in self.members:
            await self.play(member, pictomania.ready())


class NoLimite(Scene):
    game, names = "no-limite", ("Ana", "Bia", "Caio", "Duda")
    settings: ClassVar = {
        "no_limite": {
            "choice_ms": 120_000,
            "falls_ms": [100_000, 110_000, 120_000],
            "review_ms": 120_000,
            "guess_interval_ms": 10,
            "guess_burst": 20,
        }
    }

    async def start_drawing(self) -> None:
        seated = await self.seated()
        await self.play(seated[(await self.view()).public.no_limite.roller_seat], no_limite.roll(no_limite.PINK))
        public = (await self.view()).public
        lead = public.no_limite.lead_seat
        (partner,) = set(public.table.sides[public.no_limite.turn].seats) - {lead}
        self.drawer, self.watcher = seated[lead], seated[partner]
        if public.no_limite.phase == no_limite.WILDCARD:
            await self.play(self.drawer, no_limite.choose_line(1))
        await self.play(self.drawer, no_limite.order([0, 1, 2]))
        for seat in set((await self.view()).public.no_limite.drawer_seats) - {lead}:
            if (await self.view()).public.no_limite.phase == no_limite.ORDER:
                await self.play(seated[seat], no_limite.accept_order())
        self._guesses = (f"wrong guess {number}" for number in itertools.count(1))
        await self.find_canvas()

    async def move(self) -> int:
        return (await self.play(self.watcher, no_limite.guess(next(self._guesses)))).version

    async def end_round(self) -> None:
        for word in (await self.view(self.drawer)).private.no_limite.words:
            await self.play(self.watcher, no_limite.guess(word))
        for member in self.members:
            if (await self.view()).public.no_limite.phase == no_limite.REVIEW:
                await self.play(member, no_limite.ready())


class SpokenNoLimite(NoLimite):
    settings: ClassVar = {"no_limite": NoLimite.settings["no_limite"] | {"spoken": True}}
    drawers_move = no_limite.take_card(0)
