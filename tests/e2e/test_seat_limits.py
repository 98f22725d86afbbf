"""What one player may send, and leave unread."""

import asyncio
from contextlib import suppress

import aiohttp
import pytest

from inktable.client import Client, pictomania
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.v1.game_pb2 import PlayRequest, PlayResponse
from inktable.v1.ink_pb2 import InkChunk, SendInkRequest, SendInkResponse
from inktable.v1.live_pb2 import FollowRequest
from tests.support.tables import pictomania_room, start_drawing
from tests.support.waiting import eventually
from tests.support.wire import open_socket

LINE = [(number, number, number) for number in range(500)]


def refusals(server, limit):
    return server.metric(f'inktable_limit_refusals_total{{limit="{limit}"}}')


async def until_limited(send, tries):
    """Gives the refusal."""
    for _ in range(tries):
        try:
            await send()
        except Refusal as refusal:
            if refusal.reason == "RATE_LIMITED":
                return refusal
    pytest.fail("no limit was met")


@pytest.mark.parametrize("seat", [0, 1], ids=["websocket", "grpc"])
async def test_chat_past_the_burst_is_put_off_and_none_is_lost(server, party_of, seat):
    party, before = await party_of(2, pictomania_room()), await refusals(server, "chat_per_seat")
    texts = {f"message {number}" for number in range(limits.CHAT_BURST + 2)}
    await asyncio.gather(*map(party.lives[seat].say, texts))
    await party.lives[1 - seat].wait_for(lambda: {said.text for said in party.lives[1 - seat].chat} == texts)
    assert await refusals(server, "chat_per_seat") > before


async def test_a_flood_of_moves_is_refused_and_the_players_real_move_still_lands(server, party_of, held):
    party = await party_of(3, pictomania_room())
    await start_drawing(party)
    hasty = await held(Client(server.grpc_url, party.clients[0].token, patience_s=0))

    async def flood():
        calls = [hasty.call(PlayRequest(request_id="not an id"), PlayResponse) for _ in range(100)]
        raise max(await asyncio.gather(*calls, return_exceptions=True), key=lambda each: each.reason)

    assert (await until_limited(flood, 50)).metadata["limit"] == "moves_per_seat"
    assert (await party.lives[0].play(pictomania.finish())).version


async def test_a_whole_canvas_passes_at_once_and_ink_that_is_put_off_is_not_lost(server, party_of, held):
    party = await party_of(3, pictomania_room())
    game_id, before = await start_drawing(party), await refusals(server, "ink_per_seat")
    drawer, watcher = party.lives[:2]
    strokes = limits.POINTS_PER_CANVAS // len(LINE)
    for _ in range(strokes - 10):
        await drawer.draw(drawer.my_canvas, LINE)
    await drawer.ink_stored()
    assert await refusals(server, "ink_per_seat") == before

    hasty = await held(Client(server.url, party.clients[0].token, patience_s=0))
    await drawer.wait_for(lambda: len(drawer.ink) == strokes - 10)
    again = SendInkRequest(game_id=game_id, chunks=drawer.ink[:10])
    refusal = await until_limited(lambda: hasty.call(again, SendInkResponse), 1000)
    assert refusal.metadata["limit"] == "ink_per_seat"
    await drawer.draw(drawer.my_canvas, LINE * 10)
    await drawer.ink_stored()
    await watcher.wait_for(lambda: sum(len(chunk.stroke.x) for chunk in watcher.ink) == limits.POINTS_PER_CANVAS)


async def test_a_socket_that_stops_reading_is_dropped_while_its_table_plays_and_then_resumes(server, party_of, held):
    party = await party_of(3, pictomania_room())
    game_id, before = await start_drawing(party), await refusals(server, "unread")
    token, room_id, drawer = party.clients[2].token, party.lives[0].room.id, party.lives[0]
    deaf = await (await held(aiohttp.ClientSession())).ws_connect(f"{server.url}/live")
    await deaf.send_json({"hello": {"token": token, "roomId": room_id}})
    # Each is refused with all of its keys, which fills the kernel's buffers and then the outbox.
    chunks = [InkChunk(canvas_id=drawer.my_canvas, undo={})] * limits.CHUNKS_PER_REQUEST
    large, small = (FollowRequest(ink=SendInkRequest(game_id=game_id, chunks=each)) for each in (chunks, []))
    strokes = 0
    with suppress(ConnectionError):
        while strokes < 100 and await refusals(server, "unread") == before:
            await drawer.draw(drawer.my_canvas, LINE[:2])
            strokes += 1
            await party.lives[1].wait_for(lambda strokes=strokes: len(party.lives[1].ink) == strokes)
            for request in [large] * 20 + [small] * 200:
                await deaf.send_bytes(request.SerializeToString())
    assert await refusals(server, "unread") == before + 1

    async def is_cut():
        with suppress(ConnectionError):
            return await deaf.ping()
        return True

    await eventually(is_cut)
    version = (await drawer.play(pictomania.finish())).version
    async with open_socket(server.url, token, room_id) as back:
        assert (await back.first("game"))["view"]["version"] >= version
        assert len((await back.first("ink"))["chunks"]) == strokes
