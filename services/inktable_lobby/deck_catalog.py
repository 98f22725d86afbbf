"""The decks that rooms can pick: those that are shipped, and those that hosts have imported."""

import asyncio

from cachetools import LRUCache

from inktable.domain.decks.deck import Deck
from inktable.domain.decks.names import IMPORTED_NAME, is_imported, reserved_copy, reserved_for
from inktable.formats.decks.catalog import shipped_deck, shipped_names
from inktable.games.registry import GAMES, game_of
from inktable.infra.rpc.paging import page_of, page_size
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.decks import Decks
from inktable.organizing.rooms.games import with_room_defaults
from inktable.protocol.refusal import Refusal
from inktable.v1.deck_pb2 import DeckSummary
from inktable.v1.player_pb2 import Actor
from inktable.v1.room_pb2 import ListDecksRequest, ListDecksResponse, RoomSettings
from inktable_lobby.lexicons import Lexicons

_REMEMBERED_DECKS = 10_000


def imported_name(deck: Deck) -> str:
    return f"sha256:{deck.sha256}"


def summary_of(name: str, deck: Deck) -> DeckSummary:
    message = deck.message
    words = len(message.words) + sum(len(listed.words) for listed in message.lists)
    return DeckSummary(
        name=name,
        game=message.game,
        language=message.language,
        word_count=words,
        list_count=len(message.lists),
        other_languages=message.other_languages,
    )


class DeckCatalog:
    """Finds decks by name. Reading and indexing a large deck takes a while, so both happen off the event loop."""

    def __init__(self, stored: Decks, tasks: Tasks) -> None:
        self._stored = stored
        self._summaries: LRUCache[str, DeckSummary] = LRUCache(_REMEMBERED_DECKS)
        self._lexicons = Lexicons(stored, tasks)

    async def named(self, name: str) -> Deck:
        imported = IMPORTED_NAME.fullmatch(name)
        deck = await (self._stored.get(imported[1]) if imported else asyncio.to_thread(shipped_deck, name))
        if deck is None:
            raise Refusal("DECK_NOT_FOUND", f"There is no such deck. There are: {', '.join(shipped_names())}.")
        return deck

    async def summary(self, name: str) -> DeckSummary | None:
        """Returns a deck's summary, or None if it cannot be read now. Every view of a room asks for it."""
        if name not in self._summaries:
            try:
                self._summaries[name] = summary_of(name, await self.named(name))
            except Refusal:
                return None
        return self._summaries[name]

    async def reserve(self, settings: RoomSettings, tournament_id: str) -> DeckSummary | None:
        """Checks a tournament's settings. If their deck is imported, stores the copy that the tournament will play."""
        deck = await self.deck_for(settings, tournament_id)
        if not (tournament_id and is_imported(settings.deck)):
            self.prepare(deck)
            return None
        copy = await asyncio.to_thread(reserved_copy, deck, tournament_id)
        await self._stored.put(copy)
        self.prepare(copy)
        return summary_of(imported_name(copy), copy)

    async def deck_for(self, settings: RoomSettings, tournament_id: str = "") -> Deck:
        """Returns the deck that the settings name. Refuses settings that are out of range, or an unplayable deck."""
        settings = with_room_defaults(settings)
        game, deck = game_of(settings.game), await self.named(settings.deck)
        if reserved_for(deck) not in ("", tournament_id):
            raise Refusal("DECK_NOT_FOUND", "That deck is a tournament's own, and is played only at its tables.")
        if deck.message.game != game.name:
            raise Refusal("DECK_UNSUITABLE", f"The deck {settings.deck} is for {deck.message.game}.")
        await asyncio.to_thread(game.latest.check_deck, deck)
        return deck

    def prepare(self, deck: Deck) -> None:
        """Begins the slow part of `pin` in the background, for a deck that will probably be played."""
        self._lexicons.prepare(deck)

    async def pin(self, deck: Deck) -> Deck:
        """Stores what a new game will pin, and returns the deck with its lexicon."""
        await self._stored.put(deck)
        pinned = await self._lexicons.added_to(deck)
        if pinned is not deck:
            # Its forms may leave too few words that can be dealt together.
            await asyncio.to_thread(GAMES[deck.message.game].latest.check_deck, pinned)
        return pinned

    async def list_decks(self, caller: Actor, request: ListDecksRequest) -> ListDecksResponse:
        names, token = page_of(shipped_names(), request.page_token, page_size(request.page_size))
        return ListDecksResponse(
            decks=[summary_of(name, await self.named(name)) for name in names], next_page_token=token
        )
