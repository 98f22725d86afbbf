"""Builds a lexicon in a process of its own, so that a server never holds a dictionary or waits on one."""

import asyncio
import sys
from subprocess import PIPE, Popen

from inktable.domain.decks.deck import Deck
from inktable.formats.decks.lexicon import cache
from inktable.v1.deck_pb2 import Lexicon

_TIMEOUT_S = 300
_QUOTED_ERROR_BYTES = 2000


async def lexicon_of(deck: Deck) -> Lexicon:
    if (lexicon := await asyncio.to_thread(cache.read, deck)) is None:
        lexicon = Lexicon.FromString(await _build(deck))
        await asyncio.to_thread(cache.write, deck, lexicon)
    return lexicon


async def _build(deck: Deck) -> bytes:
    # -P keeps the working folder out of the module path. A session of its own keeps Ctrl-C for the server.
    command = (sys.executable, "-P", "-m", "inktable.formats.decks.lexicon")
    # The event loop would fork the whole server to start it, and run gRPC's fork handlers. Popen does neither.
    process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True)  # noqa: ASYNC220
    try:
        async with asyncio.timeout(_TIMEOUT_S):
            built, errors = await asyncio.to_thread(process.communicate, deck.encoded)
    finally:
        # After a time-out or a cancellation, this also ends the thread that waits for it.
        process.kill()
    if process.returncode:
        said = errors[-_QUOTED_ERROR_BYTES:].decode(errors="replace")
        raise RuntimeError(f"building a lexicon ended with status {process.returncode}: {said}")
    return built
