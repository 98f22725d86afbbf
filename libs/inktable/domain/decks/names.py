"""The names of imported decks, and the copies that tournaments keep for themselves.

Whoever knows an imported deck's name can play it, and so read it. A tournament cannot hide its deck's name, which is in
every table's game. So it plays a reserved copy, whose name works only at its own tables.
"""

import re

from inktable.domain.decks.deck import Deck
from inktable.protocol.refusal import Refusal
from inktable.v1 import deck_pb2

IMPORTED_NAME = re.compile(r"sha256:([0-9a-f]{64})")
_RESERVED_NAME = re.compile(r"tournament/([a-z2-7]{16})/(sha256:[0-9a-f]{64})")


def is_imported(name: str) -> bool:
    return IMPORTED_NAME.fullmatch(name) is not None


def reserved_copy(deck: Deck, tournament_id: str) -> Deck:
    if reserved_for(deck):
        return deck
    copy = deck_pb2.Deck()
    copy.CopyFrom(deck.message)
    copy.name = f"tournament/{tournament_id}/sha256:{deck.sha256}"
    return Deck(copy)


def reserved_for(deck: Deck) -> str:
    """Returns the id of the only tournament that may play the deck, or "" if anyone may."""
    reserved = _RESERVED_NAME.fullmatch(deck.message.name)
    return reserved[1] if reserved else ""


def original_name(reserved: Deck) -> str:
    """Returns the name of the imported deck of which this is a copy."""
    return reserved.message.name.rpartition("/")[2]


def still_secret() -> Refusal:
    """The refusal of an export that would hold a reserved deck."""
    message = "This holds the tournament's own words, so only its arbiters can export it before the last round ends."
    return Refusal("PRIVATE", message, why="own_deck")
