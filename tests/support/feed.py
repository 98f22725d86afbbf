"""A reader's side of a test of the feed."""

import json

from inktable.protocol.codecs import encode_json
from inktable.v1.feed_pb2 import ListFeedEventsRequest, ListFeedEventsResponse
from tests.support.platform import alone, call, mint
from tests.support.tables import pictomania_room
from tests.support.waiting import eventually


async def page(key, **fields):
    return await key.call(ListFeedEventsRequest(**fields), ListFeedEventsResponse)


async def cursor_now(key):
    return (await page(key, from_now=True)).cursor


async def so_far(key, cursor="", *, about="", **options):
    """With `about`, only the events of that game, room or tournament."""
    events = [event async for event in key.feed(cursor, follow=False, **options)]
    return [each for each in events if not about or about in (each.game_id, each.room_id, each.tournament_id)]


async def abandoned_game(key, cursor, **fields):
    """Returns the game's room, once its end is in the feed after the cursor."""
    minted = [await mint(key, name) for name in ("Ana", "Bia", "Caio")]
    room = (await call(key, "CreateGame", settings=pictomania_room(), sides=alone(minted), **fields)).room
    await call(key, "EndGame", game_id=room.game_id)
    await eventually(lambda: so_far(key, cursor, about=room.id, types=["game.ended"]))
    return room


async def collect(feed, events):
    async for event in feed:
        events.append(event)


def as_json(event):
    return json.loads(encode_json(event))


def types_of(events):
    return [event.type for event in events]
