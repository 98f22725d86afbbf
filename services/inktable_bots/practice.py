"""Plays all the opponents of one practice game, by the game's script.

It reads the game's whole state from the rules service, but moves and draws through the gateway, with each opponent's
own token. Its request ids and ink keys follow from the script, so a replica that takes over can simply repeat a step.
"""

import asyncio
import random
from contextlib import suppress
from dataclasses import dataclass

from google.protobuf.message import Message

from inktable.bots.registry import SCRIPTS
from inktable.bots.script import AwaitInk, Draw, Play, Scene, Step
from inktable.bots.sketchers import hand
from inktable.bots.sketches import Sketchbook
from inktable.client.transport import Transport
from inktable.domain.engine.machine import SERVER
from inktable.domain.engine.table import MISSING_GAME, is_over
from inktable.domain.engine.views import snapshot_from_change
from inktable.eventlog.router import Router
from inktable.infra.nats import subjects
from inktable.infra.rpc.tokens import Tokens
from inktable.infra.store.store import Store
from inktable.internal.v1.games_pb2 import GameChanged
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.v1.game_pb2 import PlayRequest
from inktable.v1.ink_pb2 import InkChunk, ListInkRequest, ListInkResponse, SendInkRequest
from inktable.v1.player_pb2 import Actor
from inktable.v1.table_pb2 import GAME_STATUS_PLAYING

# Notifications can be lost, so a quiet game is read again this often.
_READ_EVERY_S = 2.0
# A step that awaits ink, or that was refused, is tried again after waits that grow.
_TRY_AGAIN_S, _TRY_AGAIN_GROWTH = 0.05, 1.25


@dataclass(frozen=True)
class Stage:
    """What all of a replica's practice games share."""

    store: Store
    games: Router
    gateway: Transport
    tokens: Tokens


class Opponents:
    def __init__(self, stage: Stage, game_id: str) -> None:
        self._stage, self._game_id = stage, game_id
        self._taken: set[tuple[int, int, str]] = set()

    async def play(self) -> None:
        """Plays until the game is over."""
        changed = asyncio.Event()
        subject = subjects.notifications("game", self._game_id, "changed")
        unsubscribe = await self._stage.store.bus.subscribe(subject, lambda subject, data: changed.set())
        wait_s = _TRY_AGAIN_S
        try:
            while (scene := await self._read()) is not None:
                is_done = scene.table.status != GAME_STATUS_PLAYING or await self._follow_script(scene)
                with suppress(TimeoutError):
                    async with asyncio.timeout(_READ_EVERY_S if is_done else wait_s):
                        await changed.wait()
                wait_s = _TRY_AGAIN_S if changed.is_set() else min(wait_s * _TRY_AGAIN_GROWTH, _READ_EVERY_S)
                changed.clear()
        finally:
            await unsubscribe()

    async def _read(self) -> Scene | None:
        """Returns the game as it is now, or None if it is over."""
        try:
            change = GameChanged.FromString(await self._stage.games.read(self._game_id, SERVER))
        except Refusal as refusal:
            if refusal.reason in MISSING_GAME:
                return None
            raise
        snapshot = snapshot_from_change(self._game_id, change)
        if is_over(table := snapshot.public.table):
            return None
        return Scene(snapshot, (await self._stage.store.decks.pinned(table.deck_sha256)).message.language)

    async def _follow_script(self, scene: Scene) -> bool:
        """Takes the script's steps in order. Returns False if it had to stop at one."""
        for step in SCRIPTS[str(scene.public.WhichOneof("game"))](scene):
            if (key := (scene.table.round, step.seat, _name_of(step))) not in self._taken:
                if not await self._take(scene, step):
                    return False
                self._taken.add(key)
        return True

    async def _take(self, scene: Scene, step: Step) -> bool:
        """Returns whether the step is done with. A refusal mostly means that a clock has moved the game on."""
        try:
            match step:
                case Play():
                    request_id = f"{scene.table.round}/{step.name}"
                    request = PlayRequest(game_id=self._game_id, request_id=request_id, move=step.move)
                    request.move.round = scene.table.round
                    await self._call(scene, step, request)
                case Draw():
                    await self._call(scene, step, SendInkRequest(game_id=self._game_id, chunks=ink_for(scene, step)))
                case AwaitInk():
                    return await self._has_ink(scene, step)
        except Refusal:
            # A canvas that a moderator has taken down stays closed, and must not hold the round up.
            return isinstance(step, Draw) and await self._is_withheld(step.canvas_id)
        return True

    async def _has_ink(self, scene: Scene, step: AwaitInk) -> bool:
        page = await self._call(scene, step, ListInkRequest(game_id=self._game_id, round=scene.table.round))
        assert isinstance(page, ListInkResponse)
        return any(chunk.canvas_id == step.canvas_id for chunk in page.chunks)

    async def _is_withheld(self, canvas_id: int) -> bool:
        withheld = await self._stage.store.takedowns.get(self._game_id)
        return withheld is not None and canvas_id in withheld.canvas_ids

    async def _call(self, scene: Scene, step: Step, request: Message) -> Message:
        token = self._stage.tokens.issue(Actor(player_id=scene.table.seats[step.seat].player_id))
        return await self._stage.gateway.call(request, token)


def ink_for(scene: Scene, step: Draw) -> list[InkChunk]:
    """Returns a drawing's chunks. Only the built-in sketchbook is used, so that every server draws alike."""
    rng = random.Random(scene.chance(f"drawing/{step.seat}/{step.number}").new_id())
    drawing = Sketchbook.built_in().drawing(step.word, scene.language, rng) or ()
    chunks = [InkChunk(canvas_id=step.canvas_id, clear=InkChunk.Clear())] if step.number else []
    chunks += hand.at_once(step.canvas_id, step.seat, drawing)
    for sequence, chunk in enumerate(chunks, step.number * limits.CHUNKS_PER_REQUEST):
        chunk.pen_epoch, chunk.sequence = 1, sequence
    return chunks


def _name_of(step: Step) -> str:
    if isinstance(step, Play):
        return step.name
    return f"draw-{step.number}" if isinstance(step, Draw) else "await-ink"
