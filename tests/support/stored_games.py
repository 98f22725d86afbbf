"""Finished games, written straight to the store."""

import base64
import secrets

from inktable.domain.engine.scoreboard import scoreboard_of
from inktable.infra.store.logs import shard_of
from inktable.internal.v1.hosts_pb2 import LogEntry
from inktable.v1.ink_pb2 import InkBatch
from tests.support.pictomania import Pictomania


def new_id():
    return base64.b32encode(secrets.token_bytes(10)).decode().lower()


def abandoned_while_drawing(player_ids, **options):
    game = Pictomania(player_ids, **options)
    game.wait_for_deadline()
    game.abandon(player_ids[0])
    return game


def scribbles(canvas_id, count, points=20):
    stroke = {"x": range(1000, 1000 + points), "y": range(2000, 2000 + points), "t_ms": range(points), "width": 24}
    chunks = [{"canvas_id": canvas_id, "sequence": number, "stroke": stroke} for number in range(count)]
    return InkBatch(round=1, chunks=chunks)


async def store_result(store, game, ended_at_ms):
    """Without a log, this is a game that has expired. Returns its id."""
    result = scoreboard_of(new_id(), game.state)
    result.ended_at_ms = ended_at_ms
    await store.results.add(result)
    return result.game_id


async def store_game(store, game, ended_at_ms, ink=()):
    await store.decks.put(game.deck)
    game_id = await store_result(store, game, ended_at_ms)
    entry = LogEntry(version=len(game.commits), commits=[commit.SerializeToString() for commit in game.commits])
    shard = shard_of(game_id)
    await store.games.stream_of(shard).append(f"game.{shard}.{game_id}", entry.SerializeToString())
    for batch in ink:
        await store.ink.append(game_id, batch)
    return game_id
