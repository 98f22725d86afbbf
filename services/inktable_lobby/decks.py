"""The decks that rooms can pick."""

from inktable.api.paging import page_of, page_size
from inktable.decks.catalog import shipped_deck, shipped_names
from inktable.decks.deck import Deck
from inktable.games.registry import rules_of
from inktable.refusal import Refusal
from inktable.rooms.games import settled
from inktable.v1.player_pb2 import Actor
from inktable.v1.room_pb2 import ListDecksRequest, ListDecksResponse, RoomSettings


def deck_for(settings: RoomSettings) -> Deck:
    """Refuses settings that are out of range, or whose deck cannot be played."""
    settings = settled(settings)
    rules, deck = rules_of(settings.game), _named(settings.deck)
    if deck.message.game != rules.field.replace("_", "-"):
        raise Refusal("DECK_UNSUITABLE", f"The deck {settings.deck} is for {deck.message.game}.")
    rules.check_deck(deck)
    return deck


async def list_decks(caller: Actor, request: ListDecksRequest) -> ListDecksResponse:
    names, token = page_of(shipped_names(), request.page_token, page_size(request.page_size))
    response = ListDecksResponse(next_page_token=token)
    for deck in (_named(name).message for name in names):
        words = len(deck.words) + sum(len(listed.words) for listed in deck.lists)
        response.decks.add(
            name=deck.name, game=deck.game, language=deck.language, word_count=words, list_count=len(deck.lists)
        )
    return response


def _named(name: str) -> Deck:
    deck = shipped_deck(name)
    if deck is None:
        raise Refusal("DECK_NOT_FOUND", f"There is no such deck. There are: {', '.join(shipped_names())}.")
    return deck
