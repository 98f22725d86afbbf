"""A platform's side of a test."""

import uuid

from inktable.bots.party import Party
from inktable.client import Client
from inktable.v1 import moderation_pb2
from inktable.v1 import platform_pb2 as api


def new_user_id():
    return f"user-{uuid.uuid4().hex}"


async def call(client, method, **fields):
    """One of `PlatformService`'s or `ModerationService`'s calls, by name."""
    messages = api if hasattr(api, f"{method}Request") else moderation_pb2
    return await client.call(getattr(messages, f"{method}Request")(**fields), getattr(messages, f"{method}Response"))


async def mint(key, name, user_id=None, **fields):
    return await call(key, "MintToken", user_id=user_id or new_user_id(), name=name, **fields)


def alone(minted):
    return [{"player_ids": [each.player.id]} for each in minted]


async def seated_party(held, key, urls, minted, settings):
    """Pictomania, created by the key, with everyone connected. Gives the party and the answer to `CreateGame`."""
    created = await call(key, "CreateGame", settings=settings, sides=alone(minted))
    clients = [await held(Client(url, each.token)) for url, each in zip(urls, minted, strict=True)]
    lives = [await held(client.live(created.room.id)) for client in clients]
    for live in lives:
        await live.wait_for(lambda live=live: live.view.public.table.round)
    return Party(clients, lives, 0.0), created
