"""Ink: who may draw, where it lands, and what is kept."""

import asyncio

import pytest

from inktable.client import Client, pictomania, table
from inktable.formats.archives.archive import parse_archive
from inktable.infra.store.store import open_store
from inktable.protocol import limits
from inktable.protocol.ink.drawing import strokes_on
from inktable.v1.ink_pb2 import ListInkRequest, ListInkResponse, SendInkRequest, SendInkResponse
from tests.support.game import refused
from tests.support.tables import end_pictomania_round, no_limite_room, pictomania_room, start_drawing
from tests.support.waiting import eventually
from tests.support.wire import open_socket


@pytest.fixture
async def party(party_of):
    party = await party_of(3, pictomania_room())
    await start_drawing(party)
    return party


async def archived_ink(party):
    await party.lives[0].play(table.abandon())
    archive = parse_archive(await party.clients[0].export(party.lives[0].view.game_id))
    return [chunk for batch in archive.ink for chunk in batch.chunks]


def dot(canvas_id, sequence=0, **stroke):
    return {
        "canvas_id": canvas_id,
        "sequence": sequence,
        "stroke": {"x": [1], "y": [1], "t_ms": [0], "width": 4} | stroke,
    }


def send_ink(party, seat, *chunks):
    return party.clients[seat].call(SendInkRequest(game_id=party.lives[0].view.game_id, chunks=chunks), SendInkResponse)


async def test_a_guessers_strokes_are_refused(party_of):
    party = await party_of(4, no_limite_room())
    await start_drawing(party)
    canvas, guesser = party.lives[0].my_canvas, party.lives[2]
    await guesser.draw(canvas, [(1, 1, 0)])
    with refused("NOT_YOUR_PEN"):
        await guesser.ink_stored()
    with refused("NOT_YOUR_PEN"):
        await send_ink(party, 2, dot(canvas))
    assert await archived_ink(party) == party.lives[0].ink == []


async def test_a_pen_held_down_across_the_end_of_a_round_leaves_nothing_on_the_next_canvas(party):
    drawer, viewer = party.lives[2], party.lives[0]
    old_canvas = drawer.my_canvas
    await drawer.draw(old_canvas, [(1, 1, 0)])
    await drawer.ink_stored()
    await end_pictomania_round(party.lives)
    await drawer.draw(old_canvas, [(2, 2, 10)], continues=True)
    with refused("CANVAS_CLOSED"):
        await drawer.ink_stored()

    assert drawer.my_canvas != old_canvas
    assert viewer.ink == []
    assert [(chunk.canvas_id, list(chunk.stroke.x)) for chunk in await archived_ink(party)] == [(old_canvas, [1])]


async def test_after_five_strokes_and_one_undo_every_viewer_and_the_archive_hold_the_same_four(party, held):
    drawer, canvas = party.lives[1], party.lives[1].my_canvas
    for number in range(5):
        await drawer.draw(canvas, [(number, 0, 0)], colour=number)
        await drawer.draw(canvas, [(number, 9, 10)], colour=number, continues=True)
    await drawer.undo(canvas)
    await drawer.ink_stored()

    viewers = [*party.lives, await held(party.clients[0].live(drawer.room.id))]
    for live in viewers:
        await live.wait_for(lambda live=live: len(live.ink) == 11)
    four = strokes_on(canvas, await archived_ink(party))
    assert [(stroke.colour, list(stroke.y)) for stroke in four] == [(number, [0, 9]) for number in range(4)]
    assert [live.strokes(canvas) for live in viewers] == [four] * 4


async def test_a_tap_without_movement_is_a_dot(party):
    drawer, viewer = party.lives[:2]
    canvas = drawer.my_canvas
    await drawer.draw(canvas, [(4095, 3071, 0)], width=40)
    await viewer.wait_for(lambda: viewer.ink)
    (seen,) = viewer.strokes(canvas)
    assert (list(seen.x), list(seen.y), seen.width) == ([4095], [3071], 40)
    assert strokes_on(canvas, await archived_ink(party)) == [seen]


async def test_a_chunk_sent_twice_counts_once_even_after_its_canvas_has_closed(party):
    canvas = party.lives[1].my_canvas
    for _ in range(2):
        await send_ink(party, 1, dot(canvas))
    await party.lives[1].play(pictomania.finish())
    await send_ink(party, 1, dot(canvas))
    with refused("CANVAS_CLOSED"):
        await send_ink(party, 1, dot(canvas, sequence=1))
    assert len(await archived_ink(party)) == len(party.lives[0].ink) == 1


async def test_a_key_is_stored_once_so_repeats_cannot_outgrow_the_canvas(server, party, held):
    canvas, game_id = party.lives[1].my_canvas, party.lives[1].view.game_id
    await send_ink(party, 1, dot(canvas), dot(canvas, width=99))
    await asyncio.gather(*(send_ink(party, 1, dot(canvas, width=99), dot(canvas, sequence=1)) for _ in range(3)))

    store = await held(open_store(server.store_settings))
    stored = [chunk async for _, batch in store.ink.read(game_id, 1) for chunk in batch.chunks]
    assert [(chunk.sequence, chunk.stroke.width) for chunk in stored] == [(0, 4), (1, 4)]


async def test_ink_that_a_pause_turned_away_is_sent_again_when_the_game_resumes(party):
    host, drawer = party.lives[:2]
    canvas = drawer.my_canvas
    await host.play(table.pause())
    with refused("CANVAS_CLOSED"):
        await send_ink(party, 1, dot(canvas))
    await drawer.draw(canvas, [(7, 7, 0)])
    with refused("GAME_PAUSED"):
        await drawer.play(pictomania.finish())
    await host.play(table.resume())
    await drawer.ink_stored()
    await host.wait_for(lambda: host.ink)
    assert [list(stroke.x) for stroke in host.strokes(canvas)] == [[7]]


@pytest.mark.parametrize(
    ("stroke", "field"),
    [
        ({"x": [4096]}, "x"),
        ({"y": [3072]}, "y"),
        ({"y": [1, 2]}, "stroke"),
        ({"width": 0}, "width"),
        ({"colour": 1 << 24}, "colour"),
        ({"tool": 9}, "tool"),
    ],
)
async def test_one_bad_chunk_refuses_all_that_came_with_it(party, stroke, field):
    canvas = party.lives[0].my_canvas
    with refused("INVALID_FIELD") as caught:
        await send_ink(party, 0, dot(canvas), dot(canvas, sequence=1, **stroke))
    assert caught.value.metadata["field"] == field
    assert await archived_ink(party) == []


async def test_a_full_canvas_refuses_more_and_all_that_it_holds_can_be_listed_and_exported(party):
    drawer, canvas, game_id = party.lives[0], party.lives[0].my_canvas, party.lives[0].view.game_id
    for _ in range(3):
        await drawer.draw(canvas, [(4000, 3000, 20_000 + step) for step in range(limits.POINTS_PER_CANVAS // 3)])
        await drawer.ink_stored()
    with refused("CANVAS_FULL"):
        await send_ink(party, 0, dot(canvas))

    pages = [page async for page in party.clients[1].pages(ListInkRequest(game_id=game_id), ListInkResponse)]
    listed = [chunk for page in pages for chunk in page.chunks]
    assert len(pages) > 1
    assert sum(len(chunk.stroke.x) for chunk in listed) == limits.POINTS_PER_CANVAS
    later = await party.clients[1].call(
        ListInkRequest(game_id=game_id, page_token=pages[-1].resume_token), ListInkResponse
    )
    assert list(later.chunks) == []
    assert await archived_ink(party) == listed


async def test_a_late_viewer_gets_a_large_drawing_once_and_then_what_follows_on_every_transport(server, party, held):
    drawer, count = party.lives[0], 12 * limits.CHUNKS_PER_REQUEST
    for first in range(0, count, limits.CHUNKS_PER_REQUEST):
        await send_ink(party, 0, *(dot(drawer.my_canvas, first + each) for each in range(limits.CHUNKS_PER_REQUEST)))
    token, room_id = party.clients[1].token, drawer.room.id
    lives = [await held((await held(Client(url, token))).live(room_id)) for url in set(server.urls(2))]
    socket = await held(open_socket(server.url, token, room_id))
    await send_ink(party, 0, dot(drawer.my_canvas, count))

    def sequences():
        return [chunk["sequence"] for frame in socket.all("ink") for chunk in frame["chunks"]]

    await eventually(lambda: count in sequences() and [len(live.ink) for live in lives] == [count + 1] * 2)
    assert sequences() == list(range(count + 1))


async def test_a_connection_gets_the_room_its_chat_the_game_and_its_ink_in_that_order(server, party_of, held):
    party = await party_of(3, pictomania_room())
    await party.lives[0].say("hello")
    await start_drawing(party)
    await send_ink(party, 0, dot(party.lives[0].my_canvas))
    socket = await held(open_socket(server.url, party.clients[1].token, party.lives[0].room.id))
    await socket.first("ink")
    kinds = [kind for message in socket.messages for kind in message if kind != "heartbeat"]
    assert kinds[:5] == ["welcome", "room", "chat", "game", "ink"]
