"""This gateway's copy of what is on air of one game."""

import asyncio
import time
import zlib
from bisect import bisect_right
from collections.abc import Container
from contextlib import aclosing
from copy import deepcopy
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple

from inktable.domain.engine.machine import SERVER
from inktable.domain.engine.table import holders_of, visible_canvases
from inktable.domain.engine.views import view_for
from inktable.infra.rpc.faults import as_refusal
from inktable.infra.runtime.clock import now_ms
from inktable.internal.v1.broadcasts_pb2 import ReadDelayedFrameRequest, ReadDelayedFrameResponse
from inktable.protocol import wire
from inktable.protocol.grpc_client import Unimplemented
from inktable.protocol.withholding import withhold_guesses
from inktable.v1.broadcast_pb2 import BroadcastGame
from inktable.v1.content_pb2 import Withheld
from inktable.v1.ink_pb2 import InkBatch
from inktable.v1.player_pb2 import Player
from inktable.v1.replay_pb2 import Frame
from inktable_gateway.backend import Backend
from inktable_gateway.kernel import read_batch

_IN_ANSWER = wire.tag(BroadcastGame.INK_FIELD_NUMBER)


class Source(NamedTuple):
    game_id: str
    room_id: str
    # None for a live broadcast. Otherwise its first round goes on air no sooner than this.
    not_before_ms: int | None


@dataclass
class _Ink:
    """A round's ink on the canvases that may be shown."""

    # It changes with the round and with those canvases, and is the same at every gateway.
    tag: str
    # Each batch's position, and its chunks encoded as a part of a `BroadcastGame`.
    batches: list[tuple[int, bytes]] = field(default_factory=list)
    position: int = 0


class _Moment(NamedTuple):
    frame: Frame
    # A digest of what the frame shows, which a takedown or the blocklist can change within a version.
    tag: str
    players: list[Player]
    withheld: Withheld | None
    ink: _Ink
    read_at: float


class GameOnAir:
    def __init__(self, source: Source, backend: Backend) -> None:
        self._source, self._backend = source, backend
        self._moment: _Moment | None = None
        self._is_known = False
        self.tried_at = float("-inf")
        self.reading: asyncio.Task[None] | None = None

    def answer(self, resume_token: str, ink_bytes: int) -> tuple[BroadcastGame | None, int]:
        """Returns what a viewer lacks, if that is known, and what is left of `ink_bytes`."""
        game_id, moment = self._source.game_id, self._moment
        if moment is None:
            return BroadcastGame(game_id=game_id, off_air=True) if self._is_known else None, ink_bytes
        if self._backend.store.takedowns.known(game_id) not in (None, moment.withheld):
            return None, ink_bytes  # The copy may hold what has just been taken down.
        game = BroadcastGame(game_id=game_id, players=moment.players, withheld=moment.withheld)
        frame_tag, ink_tag, had = (*resume_token.split("-"), "", "")[:3]
        if frame_tag != moment.tag:
            game.view.CopyFrom(moment.frame.view)
            game.secrets.extend(moment.frame.secrets)
            game.age_ms = int((time.monotonic() - moment.read_at) * 1000)
        game.ink_restarts = ink_tag != moment.ink.tag or not (had.isascii() and had.isdigit() and len(had) < 20)
        sent = 0 if game.ink_restarts else int(had)
        batches = moment.ink.batches
        for position, encoded in batches[bisect_right(batches, sent, key=itemgetter(0)) :]:
            if ink_bytes <= 0:
                break
            game.MergeFromString(encoded)
            sent, ink_bytes = position, ink_bytes - len(encoded)
        game.resume_token = f"{moment.tag}-{moment.ink.tag}-{sent}"
        return game, ink_bytes

    async def read(self) -> None:
        """While a service is away, the last moment stays on air."""
        try:
            self._moment = await self._read_moment()
        except Exception as error:
            if isinstance(error, Unimplemented) or as_refusal(error).is_retryable:
                return
            self._moment = None
        finally:
            self.tried_at = time.monotonic()
        self._is_known = True

    async def _read_moment(self) -> _Moment | None:
        store, game_id = self._backend.store, self._source.game_id
        if (await self._backend.any_room(self._source.room_id)).settings.no_spectators:
            return None
        if (frame := await self._read_frame()) is None:
            return None
        read_at, view = time.monotonic(), frame.view
        if (known := store.takedowns.known(game_id)) is not None:
            withhold_guesses(frame, set(known.guess_ids))  # The rules service may not have heard yet.
        withheld = None if known is None else deepcopy(known)
        players = await store.players.get_all(holders_of(view.public.table.seats))
        ink = await self._read_ink(frame, withheld, {player.id for player in players if not player.name})
        parts = [part.SerializeToString() for part in (view.public, *frame.secrets)]
        tag = f"{view.version}.{zlib.crc32(b''.join(parts))}"
        return _Moment(frame, tag, players, withheld, ink, read_at)

    async def _read_frame(self) -> Frame | None:
        game_id, _, not_before_ms = self._source
        if not_before_ms is None:
            snapshot = await self._backend.snapshot(game_id)
            return Frame(at_ms=now_ms(), view=view_for(snapshot, None, now_ms()))
        request = ReadDelayedFrameRequest(game_id=game_id, not_before_ms=not_before_ms)
        delayed = await self._backend.rules.call(SERVER, request, ReadDelayedFrameResponse)
        return delayed.frame if delayed.HasField("frame") else None

    async def _read_ink(self, frame: Frame, withheld: Withheld | None, erased: Container[str]) -> _Ink:
        """Reads on to the frame's time. Only the frame's own round is read, so a delayed one gets no later ink."""
        table, is_live = frame.view.public.table, self._source.not_before_ms is None
        shown = visible_canvases(table, None) if is_live else frozenset(canvas.id for canvas in table.canvases)
        shown -= set(withheld.canvas_ids if withheld else ())
        # A game's last round can stay on air for days, and neither this copy nor a viewer reads its ink again.
        shown -= {canvas.id for canvas in table.canvases if table.seats[canvas.pen_seat].player_id in erased}
        tag = str(zlib.crc32(repr((self._source.not_before_ms, table.round, sorted(shown))).encode()))
        ink = self._moment.ink if self._moment and self._moment.ink.tag == tag else _Ink(tag)
        if not shown:
            return ink
        async with aclosing(
            self._backend.store.ink.read_encoded(frame.view.game_id, table.round, ink.position)
        ) as read:
            async for position, encoded in read:
                if not is_live and InkBatch.FromString(encoded).at_ms > frame.at_ms:
                    break
                if chunks := [chunk.encoded for chunk in read_batch(encoded)[1] if chunk.canvas_id in shown]:
                    ink.batches.append((position, wire.repeated(_IN_ANSWER, chunks)))
                ink.position = position
                await asyncio.sleep(0)
        return ink
