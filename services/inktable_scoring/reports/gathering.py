"""Finds what a player reports in the store, as long as they can see it.

Whatever is hidden from the reporter gets the same refusal as what does not exist, so the answer tells them nothing.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing
from dataclasses import dataclass

from inktable.domain.engine.table import is_over, seat_of, visible_canvases
from inktable.domain.engine.views import events_for
from inktable.infra.runtime.clock import now_ms
from inktable.infra.store.origins import Origin, origin_of
from inktable.infra.store.store import Store
from inktable.internal.v1.reports_pb2 import Evidence, FileReportRequest
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.protocol.withholding import guesses_in
from inktable.v1.content_pb2 import Content
from inktable.v1.game_log_pb2 import GameCommit
from inktable.v1.ink_pb2 import InkBatch
from inktable_scoring.reports import ink, moments


@dataclass
class Found:
    author_id: str
    evidence: Evidence | None
    room_id: str
    game_id: str
    elapsed_ms: int
    chunk_count: int = 0


async def gather(store: Store, reporter_id: str, asked: FileReportRequest, ink_bytes: int) -> Found:
    content = asked.request.content
    if content.HasField("name"):
        return await _name(store, content.name)
    if content.HasField("message"):
        return await _message(store, reporter_id, content.message)
    try:
        origin = await origin_of(store, content)
    except Refusal as refusal:
        raise _not_found() if refusal.reason == "CONTENT_NOT_FOUND" else refusal from None
    if origin.version > asked.version or await store.takedowns.has(content):
        raise _not_found()
    if content.HasField("drawing"):
        return await _drawing(store, reporter_id, asked, origin, ink_bytes)
    return await _guess(store, reporter_id, asked, origin)


async def is_taken_down(store: Store, content: Content) -> bool:
    if content.HasField("message"):
        message = await store.chat.get(content.message.room_id, content.message.message_id)
        return message is not None and message.withheld
    return not content.HasField("name") and await store.takedowns.has(content)


async def _name(store: Store, name: Content.Name) -> Found:
    if (player := await store.players.find(name.player_id)) is None or not player.name:
        raise _not_found()
    game = await moments.game_at(store, name.room_id, now_ms()) if name.room_id else ("", 0)
    return Found(player.id, Evidence(text=player.name), name.room_id, *game)


async def _message(store: Store, reporter_id: str, named: Content.Message) -> Found:
    chat = await store.chat.read(named.room_id)
    message = next((each for each in chat if each.id == named.message_id), None)
    if message is None or message.withheld or reporter_id in message.hidden_from_player_ids:
        raise _not_found()
    own = [each for each in chat if each.author.id == message.author.id and each.id <= message.id]
    evidence = Evidence(text=message.text, messages=own[-limits.EVIDENCE_MESSAGES :])
    for each in evidence.messages:
        del each.hidden_from_player_ids[:]
    game = await moments.game_at(store, named.room_id, message.at_ms)
    return Found(message.author.id, evidence, named.room_id, *game)


async def _drawing(store: Store, reporter_id: str, asked: FileReportRequest, origin: Origin, ink_bytes: int) -> Found:
    drawing, table = asked.request.content.drawing, asked.table
    may_be_secret = origin.round == table.round and not is_over(table)
    if may_be_secret and drawing.canvas_id not in visible_canvases(table, seat_of(table, reporter_id)):
        raise _not_found()
    if not (batches := [batch async for batch in _ink_of(store, drawing, origin.round)]):
        raise _not_found()
    # The fullest canvas is too much work for one turn of a loop that `inktable serve` shares with its games.
    packed = await asyncio.to_thread(ink.pack, batches, ink_bytes)
    elapsed_ms = await moments.within_round(store, drawing.game_id, origin, packed.shown_at_ms)
    evidence = Evidence(compressed_ink=packed.compressed)
    return Found(origin.player_id, evidence, table.room_id, drawing.game_id, elapsed_ms, packed.chunk_count)


async def _ink_of(store: Store, drawing: Content.Drawing, round_number: int) -> AsyncIterator[InkBatch]:
    async for _, batch in store.ink.read(drawing.game_id, round_number):
        if chunks := [chunk for chunk in batch.chunks if chunk.canvas_id == drawing.canvas_id]:
            yield InkBatch(at_ms=batch.at_ms, chunks=chunks)
        await asyncio.sleep(0)


async def _guess(store: Store, reporter_id: str, asked: FileReportRequest, origin: Origin) -> Found:
    guess, table = asked.request.content.guess, asked.table
    if not (is_over(table) or await _was_told(store, guess, seat_of(table, reporter_id), asked.version)):
        raise _not_found()
    # An erased player's guesses stay in the log, so they can still be reported. But no new copy is made of them.
    author = await store.players.find(origin.player_id)
    evidence = Evidence(text=origin.text) if author and author.name else None
    return Found(origin.player_id, evidence, table.room_id, guess.game_id, origin.elapsed_ms)


async def _was_told(store: Store, guess: Content.Guess, seat: int | None, version: int) -> bool:
    """Whether a seat was sent the guess by that version: as it was made, or when its round was revealed."""
    async with aclosing(store.games.read(guess.game_id, guess.guess_id - 1)) as stored:
        async for _, data in stored:
            if (commit := GameCommit.FromString(data)).version > version:
                break
            if any(
                told.id == guess.guess_id for event in events_for(commit.events, seat) for told in guesses_in(event)
            ):
                return True
    return False


def _not_found() -> Refusal:
    return Refusal("CONTENT_NOT_FOUND", "You can see no such message, drawing, guess or name.")
