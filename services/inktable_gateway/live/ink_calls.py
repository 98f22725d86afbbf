"""The unary calls that draw and read ink."""

import asyncio
from contextlib import aclosing

from inktable.domain.engine.table import seat_of, visible_canvases
from inktable.infra.rpc.paging import number_in
from inktable.protocol import limits, wire
from inktable.protocol.fields import check_range
from inktable.protocol.ink.chunks import in_order
from inktable.protocol.ink.encoded_chunks import EncodedChunk, check_and_encode
from inktable.protocol.refusal import Refusal, unavailable
from inktable.v1.ink_pb2 import ListInkRequest, ListInkResponse, SendInkRequest, SendInkResponse
from inktable.v1.player_pb2 import Actor
from inktable_gateway.auth.quotas import Quotas
from inktable_gateway.backend import Backend
from inktable_gateway.kernel import read_batch
from inktable_gateway.live.feeds import Feeds
from inktable_gateway.live.game_feed import GameFeed

_STORE_WAIT_S = 5.0
_IN_PAGE = wire.tag(ListInkResponse.CHUNKS_FIELD_NUMBER)


class InkCalls:
    def __init__(self, backend: Backend, feeds: Feeds[GameFeed], quotas: Quotas) -> None:
        self._backend = backend
        self._feeds = feeds
        self._quotas = quotas
        self._turn = asyncio.Lock()

    async def send_ink(self, caller: Actor, request: SendInkRequest) -> SendInkResponse:
        chunks = check_and_encode(request.chunks)
        self._quotas.spend_ink(caller.player_id, chunks)
        stored = asyncio.Event()
        async with self._feeds.use(request.game_id) as feed:
            try:
                feed.relayer.take(caller.player_id, chunks, lambda _: stored.set())
            except Refusal:
                await self._backend.snapshot_for(caller, request.game_id)
                await feed.refresh()
                feed.relayer.take(caller.player_id, chunks, lambda _: stored.set())
            feed.relayer.writer.flush_soon()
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
        chunks: list[EncodedChunk] = []
        size, more = 0, False
        async with aclosing(
            self._backend.store.ink.read_encoded(request.game_id, request.round or table.round, after)
        ) as stored:
            async for position, encoded in stored:
                await self._wait_for_turn()
                batch = read_batch(encoded)[1]
                # A canvas that opened after the table was read may be secret, so the page stops before it. The next
                # call reads a newer table.
                if more := size > limits.INK_PAGE_BYTES or (current and any(c.canvas_id not in known for c in batch)):
                    break
                if shown := [chunk for chunk in batch if not current or chunk.canvas_id in visible]:
                    chunks += shown
                    size, after = size + sum([len(chunk.encoded) for chunk in shown]), position
        await self._wait_for_turn()
        page = ListInkResponse(next_page_token=str(after) if more else "", resume_token=str(after))
        page.MergeFromString(wire.repeated(_IN_PAGE, [chunk.encoded for chunk in in_order(chunks)]))
        return page

    async def _wait_for_turn(self) -> None:
        """Lets one reader go on in each turn of the event loop, so that a crowd of them holds no game up."""
        async with self._turn:
            await asyncio.sleep(0)
