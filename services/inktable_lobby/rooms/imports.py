"""Imports a host's own word list, which is sent in parts."""

import asyncio

from inktable.domain.decks.deck import Deck
from inktable.formats.wordlists.importing import MOST_BYTES, WordListError, import_words
from inktable.games.registry import game_of
from inktable.infra.store.store import Store
from inktable.organizing.rooms.draft import RoomDraft, check_member
from inktable.protocol import limits
from inktable.protocol.fields import check_range, check_request_id
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1.player_pb2 import Actor
from inktable.v1.room_pb2 import ImportDeckRequest, ImportDeckResponse
from inktable_lobby.deck_catalog import imported_name, summary_of
from inktable_lobby.rooms.routing import Rooms


class Imports:
    def __init__(self, store: Store, rooms: Rooms) -> None:
        self._store, self._rooms = store, rooms
        self._one_at_a_time = asyncio.Lock()

    async def import_deck(self, caller: Actor, request: ImportDeckRequest) -> ImportDeckResponse:
        """Takes one part, and imports the list with the last. Parts wait in JetStream, so any replica may take each."""
        check_request_id(request.request_id)
        check_range("part", request.part, 0, limits.UPLOAD_PARTS - 1)
        state = await self._rooms.load(request.room_id)
        check_member(state, caller.player_id)
        RoomDraft(state, caller).check_host()
        if len(request.data) > limits.UPLOAD_PART_BYTES:
            raise _too_large("A part", limits.UPLOAD_PART_BYTES)
        if request.more:
            await self._store.uploads.put(request)
            return ImportDeckResponse()
        data, game = await self._joined(request), game_of(state.public.settings.game).name
        try:
            async with self._one_at_a_time:
                imported = await asyncio.to_thread(import_words, data, game=game, language=request.language)
        except WordListError as error:
            where = {} if error.line is None else {"line": error.line}
            if error.too_large:
                raise Refusal("TOO_LARGE", f"The word list is too large: {error}.", **where) from None
            raise Refusal("WORD_LIST_UNREADABLE", f"The word list cannot be read: {error}.", **where) from None
        deck = Deck(imported.deck)
        await self._store.decks.put(deck)
        return ImportDeckResponse(deck=summary_of(imported_name(deck), deck), warnings=imported.warnings)

    async def _joined(self, last: ImportDeckRequest) -> bytes:
        stored = await self._store.uploads.parts(last.room_id) if last.part else []
        earlier = {part.part: part.data for part in stored if part.request_id == last.request_id}
        if (missing := next((number for number in range(last.part) if number not in earlier), None)) is not None:
            raise invalid("part", f"follow the parts before it, and part {missing} is missing")
        data = b"".join([*(earlier[number] for number in range(last.part)), last.data])
        if len(data) > MOST_BYTES:
            raise _too_large("A word list", MOST_BYTES)
        return data


def _too_large(what: str, most_bytes: int) -> Refusal:
    return Refusal("TOO_LARGE", f"{what} may have {most_bytes} bytes.", max=most_bytes)
