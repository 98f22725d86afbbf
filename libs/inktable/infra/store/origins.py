"""Finds in a game's log who made a drawing or a typed guess, and when."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import NamedTuple

from inktable.domain.engine.table import game_not_found
from inktable.infra.store.logs import game_expired
from inktable.infra.store.moderation.takedowns import game_of
from inktable.infra.store.store import Store
from inktable.protocol.fields import is_id
from inktable.protocol.refusal import Refusal
from inktable.protocol.withholding import guesses_in
from inktable.v1.content_pb2 import Content
from inktable.v1.game_log_pb2 import GameCommit
from inktable.v1.table_pb2 import Canvas


class Origin(NamedTuple):
    player_id: str
    round: int
    # The version that made the guess or opened the canvas, and its time since the game was created.
    version: int
    elapsed_ms: int
    # A guess's text as it was typed, even if it has been taken down.
    text: str = ""


async def origin_of(store: Store, content: Content) -> Origin:
    """Looks a drawing or a guess up. Refuses with GAME_NOT_FOUND, GAME_EXPIRED or CONTENT_NOT_FOUND."""
    if not is_id(game_id := game_of(content)):
        raise game_not_found()
    if (entry := await store.games.first(game_id)) is None:
        raise game_expired() if await store.results.get(game_id) else game_not_found()
    first = GameCommit.FromString(entry.commits[0])
    if content.HasField("drawing"):
        return await _of_drawing(store, content.drawing)
    return await _of_guess(store, content.guess, first)


async def canvas_origins(store: Store, game_id: str) -> AsyncGenerator[tuple[Canvas, Origin]]:
    """Yields each of a game's canvases. Its drawer is whoever held its seat when it was opened."""
    holder_ids: list[str] = []
    round_number = created_ms = 0
    async with aclosing(store.games.read(game_id)) as stored:
        async for _, data in stored:
            commit = GameCommit.FromString(data)
            for event in (logged.event.table for logged in commit.events):
                round_number = event.round_started.round or round_number
                if event.HasField("created"):
                    holder_ids, created_ms = [seat.player_id for seat in event.created.seats], commit.at_ms
                elif event.HasField("seat_passed") and holder_ids:
                    holder_ids[event.seat_passed.seat] = event.seat_passed.player_id
                for canvas in event.canvases_opened.canvases:
                    # A log that has begun to expire names nobody.
                    drawer_id = holder_ids[canvas.pen_seat] if holder_ids else ""
                    yield canvas, Origin(drawer_id, round_number, commit.version, commit.at_ms - created_ms)


async def _of_drawing(store: Store, drawing: Content.Drawing) -> Origin:
    async with aclosing(canvas_origins(store, drawing.game_id)) as origins:
        async for canvas, origin in origins:
            if canvas.id == drawing.canvas_id:
                return origin
    raise Refusal("CONTENT_NOT_FOUND", "The game has no such canvas.")


async def _of_guess(store: Store, guess: Content.Guess, first: GameCommit) -> Origin:
    async with aclosing(store.games.read(guess.game_id, max(guess.guess_id - 1, 0))) as stored:
        found = await anext(stored, None)
    commit = GameCommit.FromString(found[1] if found else b"")
    for made in guesses_in(commit):
        if made.id == guess.guess_id:
            elapsed_ms = commit.at_ms - first.at_ms
            return Origin(commit.actor.player_id, commit.command.move.round, commit.version, elapsed_ms, made.text)
    raise Refusal("CONTENT_NOT_FOUND", "The game has no such typed guess.")
