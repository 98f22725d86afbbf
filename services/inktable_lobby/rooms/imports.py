"""Imports a host's or an API key's word list, which is sent in parts."""

import asyncio
import hashlib

from inktable.domain.decks.deck import Deck
from inktable.domain.engine.table import is_api_key
from inktable.formats.wordlists.importing import MOST_BYTES, WordListError, import_words
from inktable.games.registry import GAMES, game_of, quoted_names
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
        upload_id, game = _by_key(caller, request) if is_api_key(caller) else await self._by_host(caller, request)
        if len(request.data) > limits.UPLOAD_PART_BYTES:
            raise _too_large("A part", limits.UPLOAD_PART_BYTES)
        if request.more:
            await self._store.uploads.put(upload_id, request)
            return ImportDeckResponse()
        data = await self._joined(upload_id, request)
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

    async def _by_host(self, caller: Actor, request: ImportDeckRequest) -> tuple[str, str]:
        """Returns the upload's id and its game. A room has one upload at a time."""
        state = await self._rooms.load(request.room_id)
        check_member(state, caller.player_id)
        RoomDraft(state, caller).check_host()
        if request.game:
            raise invalid("game", "be empty: a host's deck is for the room's game")
        return request.room_id, game_of(state.public.settings.game).name

    async def _joined(self, upload_id: str, last: ImportDeckRequest) -> bytes:
        stored = await self._store.uploads.parts(upload_id) if last.part else []
        earlier = {part.part: part.data for part in stored if part.request_id == last.request_id}
        if (missing := next((number for number in range(last.part) if number not in earlier), None)) is not None:
            raise invalid("part", f"follow the parts before it, and part {missing} is missing")
        data = b"".join([*(earlier[number] for number in range(last.part)), last.data])
        if len(data) > MOST_BYTES:
            raise _too_large("A word list", MOST_BYTES)
        return data


def _by_key(caller: Actor, request: ImportDeckRequest) -> tuple[str, str]:
    """Returns the upload's id and its game. A key may send several files at once."""
    if request.room_id:
        raise invalid("room_id", "be empty: an API key names the game instead")
    if request.game not in GAMES:
        raise invalid("game", f"be {quoted_names()}")
    return hashlib.sha256(f"{caller.player_id} {request.request_id}".encode()).hexdigest(), request.game


def _too_large(what: str, most_bytes: int) -> Refusal:
    return Refusal("TOO_LARGE", f"{what} may have {most_bytes} bytes.", max=most_bytes)
