"""A tournament whose tables are being played, for a broadcast to show."""

import asyncio

from tests.support.organizing import organize


async def start_round(event, held, number=1):
    """Returns each table's live channels, by seat."""
    await event.desk.manage(start_round=number)
    await asyncio.gather(*(entrant.attend() for entrant in event.entrants.values()))
    now = await event.desk.wait_for(
        lambda now: all(table.games and table.games[0].room_code for table in now.rounds[-1].tables), 0.05
    )
    by_id = {each.player_id: event.entrants[each.name] for each in now.entrants}

    async def sit_down(player_id, room_id):
        live = await held(by_id[player_id].client.live(room_id))
        await live.wait_for(lambda: live.view.public.table.round)
        return live

    games = [table.games[0] for table in now.rounds[-1].tables]
    tables = [
        await asyncio.gather(*(sit_down(each, game.room_id) for side in game.lineups for each in side.player_ids))
        for game in games
    ]
    return [sorted(lives, key=lambda live: live.view.seat) for lives in tables]


async def playing(held, url, names, room, **settings):
    event = await organize(held, url, names, room, **settings)
    return event, await start_round(event, held)


async def draw(live, points=((500, 500, 0), (3500, 2500, 400))):
    await live.draw(live.my_canvas, points, width=96)
    await live.ink_stored()
    return live.my_canvas
