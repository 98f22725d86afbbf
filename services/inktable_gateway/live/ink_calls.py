"""The calls that draw and read ink. They enforce who holds each pen, and who may see each canvas."""

import asyncio
import math
from collections.abc import Sequence
from contextlib import aclosing

from inktable.domain.engine.table import seat_of, visible_canvases
from inktable.infra.rpc.paging import number_in
from inktable.protocol import limits
from inktable.protocol.fields import check_range
from inktable.protocol.ink.chunks import in_order
from inktable.protocol.ink.encoded_chunks import EncodedChunk, check_and_encode
from inktable.protocol.refusal import Refusal, unavailable
from inktable.v1.ink_pb2 import InkChunk, ListInkRequest, ListInkResponse, SendInkRequest, SendInkResponse
from inktable.v1.player_pb2 import Actor
from inktable_gateway.auth.quotas import Quotas
from inktable_gateway.backend import Backend
from inktable_gateway.ink.pacer import InkPacer
from inktable_gateway.ink.writer import OnStored
from inktable_gateway.live.feeds import Feeds
from inktable_gateway.live.game_feed import GameFeed

_STORE_WAIT_S = 5.0


class InkCalls:
    def __init__(self, backend: Backend, feeds: Feeds[GameFeed], quotas: Quotas, pacer: InkPacer) -> None:
        self._backend = backend
        self._feeds = feeds
        self._quotas = quotas
        self._pacer = pacer

    async def draw(self, caller: Actor, request: SendInkRequest, on_stored: OnStored) -> None:
        """Takes ink from the live channel.

        Unlike `send_ink`, it does not refresh the feed after a refusal: the drawer's view came from the same feed, and
        so is never ahead of it.
        """
        if not self._pacer.try_take(count := len(request.chunks) or 1):
            feed = self._feeds.get(request.game_id)
            await self._pacer.take(count, math.inf if feed is None else feed.opened_at)
        chunks, player_id = check_and_encode(request.chunks), caller.player_id
        self._quotas.spend_ink(player_id, chunks)
        if (feed := self._feeds.watched(request.game_id)) is not None:
            _take(feed, player_id, chunks, on_stored)
            return
        async with self._feeds.use(request.game_id) as feed:
            _take(feed, player_id, chunks, on_stored)

    async def send_ink(self, caller: Actor, request: SendInkRequest) -> SendInkResponse:
        chunks = check_and_encode(request.chunks)
        self._quotas.spend_ink(caller.player_id, chunks)
        stored = asyncio.Event()
        async with self._feeds.use(request.game_id) as feed:
            try:
                _take(feed, caller.player_id, chunks, lambda _: stored.set())
            except Refusal:
                await self._backend.snapshot_for(caller, request.game_id)
                await feed.refresh()
                _take(feed, caller.player_id, chunks, lambda _: stored.set())
            feed.ink.writer.flush_soon()
        try:
            await asyncio.wait_for(stored.wait(), _STORE_WAIT_S)
        except TimeoutError:
            raise unavailable("The ink store") from None
        return SendInkResponse()

    async def list_ink(self, caller: Actor, request: ListInkRequest) -> ListInkResponse:
        after = number_in(request.page_token)
        table = (await self._backend.snapshot_for(caller, request.game_id)).public.table
        check_range("round", request.round, 0, table.round)
        current = request.round in (0, table.round)
        known, visible = {c.id for c in table.canvases}, visible_canvases(table, seat_of(table, caller.player_id))
        chunks: list[InkChunk] = []
        size, more = 0, False
        async with aclosing(
            self._backend.store.ink.read(request.game_id, request.round or table.round, after)
        ) as stored:
            async for position, batch in stored:
                # A canvas that opened after the table was read may be secret, so the page stops before it. The next
                # call reads a newer table.
                if more := size > limits.INK_PAGE_BYTES or (
                    current and any(c.canvas_id not in known for c in batch.chunks)
                ):
                    break
                if shown := [chunk for chunk in batch.chunks if not current or chunk.canvas_id in visible]:
                    chunks += shown
                    size, after = size + sum(chunk.ByteSize() for chunk in shown), position
        return ListInkResponse(
            chunks=in_order(chunks), next_page_token=str(after) if more else "", resume_token=str(after)
        )


def _take(feed: GameFeed, player_id: str, chunks: Sequence[EncodedChunk], on_stored: OnStored) -> None:
    """Checks the player's pen, and hands the chunks to the game's relayer.

    A repeat of stored chunks is acknowledged even if their canvas has since closed.
    """
    try:
        for chunk in chunks:
            feed.permissions.check_pen(player_id, chunk.canvas_id)
        feed.ink.take(feed.permissions.round, chunks, on_stored)
    except Refusal:
        own = {canvas.id for canvas in feed.table.canvases if canvas.pen_seat == feed.permissions.seat_of(player_id)}
        if not all(chunk.canvas_id in own and feed.ink.is_stored(chunk) for chunk in chunks):
            raise
        on_stored(chunks)
