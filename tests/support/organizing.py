"""A tournament on a real server, with a client for its organizer and for each entrant."""

from types import SimpleNamespace

from inktable.client import Client
from inktable.v1.tournament_state_pb2 import ROUND_STATUS_DONE, TournamentSettings


async def organize(held, url, names, room, organizer="Olga", secret_deck=False, **settings):
    client = await held(Client(url))
    await client.sign_in(organizer)
    desk = await client.create_tournament(
        TournamentSettings(title="Cup", room=room, **settings), secret_deck=secret_deck
    )
    await desk.add_entrants("\n".join(["name", *names]).encode())

    async def enter(token):
        return (await held(Client(url, token))).tournament(desk.id)

    async def round_done():
        return await desk.wait_for(lambda now: all(each.status == ROUND_STATUS_DONE for each in now.rounds), 0.05)

    entrants = {link.name: await enter(link.token) for link in await desk.links()}
    return SimpleNamespace(desk=desk, entrants=entrants, enter=enter, round_done=round_done)
