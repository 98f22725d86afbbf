"""Previews and imports a word list, which is sent in parts."""

import asyncio
import hashlib
import re

from inktable.domain.decks.deck import Deck
from inktable.domain.engine.table import is_api_key
from inktable.formats.sheets.grid import Grid
from inktable.formats.sheets.report import SheetError
from inktable.formats.sheets.rows import MOST_BYTES
from inktable.formats.wordlists.importing import import_words, read_grid
from inktable.games.registry import GAMES, game_of, quoted_names
from inktable.infra.store.store import Store
from inktable.organizing.rooms.draft import RoomDraft, check_member
from inktable.protocol import limits
from inktable.protocol.fields import check_range, check_request_id
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1.player_pb2 import Actor
from inktable.v1.room_pb2 import ImportDeckRequest, ImportDeckResponse, PreviewDeckRequest, PreviewDeckResponse
from inktable_lobby.deck_catalog import DeckCatalog, imported_name, summary_of
from inktable_lobby.rooms.routing import Rooms

_Request = ImportDeckRequest | PreviewDeckRequest
_FILE_ID = re.compile(r"([0-9]{1,3})\.([0-9a-f]{16})\.(.+)")
_GRID_KEPT_S = 60


class Imports:
    def __init__(self, store: Store, rooms: Rooms, deck_catalog: DeckCatalog) -> None:
        self._store, self._rooms, self._deck_catalog = store, rooms, deck_catalog
        self._one_at_a_time = asyncio.Lock()
        # The latest preview's grid, by all that it was read from, so that turning a page does not read the file again.
        self._latest: dict[tuple[object, ...], Grid] = {}

    async def preview_deck(self, caller: Actor, request: PreviewDeckRequest) -> PreviewDeckResponse:
        data, game, language = await self._receive(caller, request)
        if data is None:
            return PreviewDeckResponse()
        key = (hashlib.sha256(data).digest(), game, language, request.choices.SerializeToString())
        if (grid := self._latest.get(key)) is None:
            async with self._one_at_a_time:
                self._latest.clear()
                grid = self._latest[key] = await asyncio.to_thread(read_grid, data, game, request.choices, language)
                asyncio.get_running_loop().call_later(_GRID_KEPT_S, self._latest.pop, key, None)
        preview = grid.preview(request.rows)
        return PreviewDeckResponse(preview=preview, file_id=request.file_id or _file_id(request, data))

    async def import_deck(self, caller: Actor, request: ImportDeckRequest) -> ImportDeckResponse:
        data, game, language = await self._receive(caller, request)
        if data is None:
            return ImportDeckResponse()
        try:
            async with self._one_at_a_time:
                imported = await asyncio.to_thread(
                    import_words,
                    data,
                    game=game,
                    language=request.language,
                    choices=request.choices,
                    room_language=language,
                )
        except SheetError as error:
            if error.too_large:
                raise Refusal("TOO_LARGE", f"The word list is too large: {error}.", **error.metadata()) from None
            raise Refusal(
                "WORD_LIST_UNREADABLE", f"The word list cannot be read: {error}.", **error.metadata()
            ) from None
        deck = Deck(imported.deck)
        await self._store.decks.put(deck)
        return ImportDeckResponse(
            deck=summary_of(imported_name(deck), deck),
            warnings=imported.warnings,
            coded_warnings=imported.grid.warnings.coded(),
            language_guessed=imported.grid.summary.language_guessed,
        )

    async def _receive(self, caller: Actor, request: _Request) -> tuple[bytes | None, str, str]:
        """Takes one part, and returns the whole file with the last, its game and its room's language.

        Parts wait in JetStream, so any replica may take each. A preview's last part waits too, for its `file_id`.
        """
        check_request_id(request.request_id)
        check_range("part", request.part, 0, limits.UPLOAD_PARTS - 1)
        owner, game, language = await self._destination(caller, request)
        last, digest, sent_as = _parse_file_id(request) if request.file_id else (request.part, "", request.request_id)
        # A key may send several files at once. A room or a player has one at a time.
        upload_id = hashlib.sha256(f"{owner} {sent_as}".encode()).hexdigest() if is_api_key(caller) else owner
        if len(request.data) > limits.UPLOAD_PART_BYTES:
            raise _too_large("A part", limits.UPLOAD_PART_BYTES)
        if not digest and (request.more or isinstance(request, PreviewDeckRequest)):
            part = ImportDeckRequest(request_id=sent_as, part=last, data=request.data)
            await self._store.uploads.put(upload_id, part)
        if request.more:
            return None, game, language
        stored = await self._store.uploads.parts(upload_id) if last or digest else []
        parts = {part.part: part.data for part in stored if part.request_id == sent_as}
        parts |= {} if digest else {last: request.data}
        data = b"".join(parts.get(number, b"") for number in range(last + 1))
        if digest and digest != _digest(data):
            raise _file_gone()
        if (missing := next((number for number in range(last) if number not in parts), None)) is not None:
            raise invalid("part", f"follow the parts before it, and part {missing} is missing")
        if len(data) > MOST_BYTES:
            raise _too_large("A word list", MOST_BYTES)
        return data, game, language

    async def _destination(self, caller: Actor, request: _Request) -> tuple[str, str, str]:
        """Returns the file's owner, which is the room or a caller who has none, the game and the room's language."""
        if is_api_key(caller) and request.room_id:
            raise invalid("room_id", "be empty: an API key names the game instead")
        if is_api_key(caller) or (request.game and not request.room_id):
            if request.game not in GAMES:
                raise invalid("game", f"be {quoted_names()}")
            return caller.player_id, request.game, ""
        state = await self._rooms.load(request.room_id)
        check_member(state, caller.player_id)
        RoomDraft(state, caller).check_host()
        if request.game:
            raise invalid("game", "be empty: a host's deck is for the room's game")
        deck = await self._deck_catalog.summary(state.public.settings.deck)
        return request.room_id, game_of(state.public.settings.game).name, deck.language if deck else ""


def _file_id(last: PreviewDeckRequest, data: bytes) -> str:
    """The digest makes sure that what is imported is what was previewed."""
    return f"{last.part}.{_digest(data)}.{last.request_id}"


def _parse_file_id(request: _Request) -> tuple[int, str, str]:
    if request.data or request.more or request.part:
        raise invalid("file_id", "come without `data`, `part` and `more`")
    if (found := _FILE_ID.fullmatch(request.file_id)) is None:
        raise _file_gone()
    return int(found[1]), found[2], found[3]


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _file_gone() -> Refusal:
    return invalid("file_id", "name the latest file that was sent to PreviewDeck within the hour; send the file again")


def _too_large(what: str, most_bytes: int) -> Refusal:
    return Refusal("TOO_LARGE", f"{what} may have {most_bytes} bytes.", max=most_bytes)
