"""The calls that replay a game. The gateway has already checked that the caller may."""

from contextlib import aclosing

from inktable.domain.engine.table import holders_of, visible_canvases
from inktable.formats.archives.frames import FramePage, TimeSlice, frame_of, viewer_in
from inktable.infra.rpc.paging import number_in
from inktable.infra.store.store import Store
from inktable.protocol import limits
from inktable.protocol.fields import check_range
from inktable.protocol.ink.chunks import in_order
from inktable.v1.game_log_pb2 import GameState
from inktable.v1.ink_pb2 import InkBatch
from inktable.v1.player_pb2 import Actor, Player
from inktable.v1.replay_pb2 import (
    GetFrameRequest,
    GetFrameResponse,
    ListFramesRequest,
    ListFramesResponse,
    ListInkBatchesRequest,
    ListInkBatchesResponse,
    PlayBackRequest,
    PlayBackResponse,
)
from inktable_rules.masking import Masking
from inktable_rules.processor import GameProcessor
from inktable_rules.rewinding import Rewinder
from inktable_rules.team_names import TeamNames
from inktable_rules.untrusted import play_back


class Replays:
    def __init__(
        self, processor: GameProcessor, store: Store, masking: Masking, team_names: TeamNames, playback_key: bytes
    ) -> None:
        self._processor = processor
        self._store = store
        self._masking = masking
        self._team_names = team_names
        self._playback_key = playback_key
        self._rewinder = Rewinder(store.games)

    async def get_frame(self, caller: Actor, request: GetFrameRequest) -> GetFrameResponse:
        game_id, latest = request.game_id, await self._processor.load(request.game_id)
        seat = _seat_in(request, latest)
        # A token names its version, so that a running game's pages are all of one frame.
        named, _, position = request.page_token.partition("-")
        version = number_in(named, request.version if request.HasField("version") else latest.version)
        check_range("page_token" if named else "version", version, 1, latest.version)
        until_ms = None
        if request.HasField("elapsed_ms"):
            until_ms = (await self._rewinder.at(game_id, 1))[0].at_ms + request.elapsed_ms
        state, commit = await self._rewinder.at(game_id, version, until_ms)
        if request.HasField("version"):
            until_ms = state.at_ms

        table = state.public.table
        visible = visible_canvases(table, viewer_in(table, seat)) if seat is not None else None
        # Ink is stored a moment after it is drawn, which may be after its canvas closed.
        closed = {canvas.id: not canvas.open for canvas in table.canvases if visible is None or canvas.id in visible}
        batches, last, more = await self._ink_page(game_id, table.round, number_in(position))
        ink = in_order(
            chunk
            for batch in batches
            for chunk in batch.chunks
            if chunk.canvas_id in closed and (closed[chunk.canvas_id] or until_ms is None or batch.at_ms <= until_ms)
        )
        frame, withheld = frame_of(game_id, state, commit, seat), await self._store.takedowns.get(game_id)
        await self._masking.apply_in_slices(frame, withheld, TimeSlice())
        return GetFrameResponse(
            frame=frame,
            withheld=withheld,
            players=await self._players(state),
            team_names=await self._team_names.of(game_id, table),
            ink=ink,
            next_page_token=f"{state.version}-{last}" if more else "",
        )

    async def list_frames(self, caller: Actor, request: ListFramesRequest) -> ListFramesResponse:
        after = number_in(request.page_token, request.after_version)
        latest = await self._processor.load(request.game_id)
        seat, page, time_slice = _seat_in(request, latest), FramePage(), TimeSlice()
        withheld = await self._store.takedowns.get(request.game_id)
        if after < latest.version:
            async with aclosing(self._rewinder.after(request.game_id, after)) as steps:
                async for state, commit in steps:
                    frame = frame_of(request.game_id, state, commit, seat)
                    await self._masking.apply_in_slices(frame, withheld, time_slice)
                    page.add(frame)
                    if page.is_full:
                        break
        last = after + len(page.frames)
        return ListFramesResponse(
            frames=page.frames,
            withheld=withheld,
            players=await self._players(latest),
            team_names=await self._team_names.of(request.game_id, latest.public.table),
            next_page_token=str(last) if last < latest.version else "",
        )

    async def list_ink_batches(self, caller: Actor, request: ListInkBatchesRequest) -> ListInkBatchesResponse:
        await self._processor.load(request.game_id)
        batches, last, more = await self._ink_page(request.game_id, None, number_in(request.page_token))
        return ListInkBatchesResponse(
            batches=batches,
            withheld=await self._store.takedowns.get(request.game_id),
            next_page_token=str(last) if more else "",
            resume_token=str(last),
        )

    async def play_back(self, caller: Actor, request: PlayBackRequest) -> PlayBackResponse:
        return await play_back(request, self._playback_key, self._masking)

    async def _ink_page(self, game_id: str, round_number: int | None, after: int) -> tuple[list[InkBatch], int, bool]:
        """Returns a page of ink batches, the last one's position, and whether there are more."""
        batches: list[InkBatch] = []
        size = 0
        async with aclosing(self._store.ink.read(game_id, round_number, after)) as stored:
            async for position, batch in stored:
                if size > limits.INK_PAGE_BYTES:
                    return batches, after, True
                if batch.chunks:
                    batches.append(batch)
                size, after = size + batch.ByteSize(), position
        return batches, after, False

    async def _players(self, state: GameState) -> list[Player]:
        return await self._store.players.get_all(holders_of(state.public.table.seats))


def _seat_in(request: GetFrameRequest | ListFramesRequest, state: GameState) -> int | None:
    if not request.HasField("seat"):
        return None
    check_range("seat", request.seat, 0, len(state.private) - 1)
    return request.seat
