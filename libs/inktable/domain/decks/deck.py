"""A deck, with the hash that a game pins and the judge of its words."""

import hashlib
from functools import cached_property

from inktable.domain.decks.judge import Judge
from inktable.v1 import deck_pb2


class Deck:
    """Holds its own copy of the message. Games share it, so nothing may change `message`."""

    def __init__(self, message: deck_pb2.Deck) -> None:
        self.encoded: bytes = message.SerializeToString(deterministic=True)
        self.message: deck_pb2.Deck = deck_pb2.Deck.FromString(self.encoded)
        self.sha256: str = hashlib.sha256(self.encoded).hexdigest()

    @cached_property
    def judge(self) -> Judge:
        listed = (deck_pb2.Word(text=text) for each in self.message.lists for text in each.words)
        return Judge(self.message.language, [*self.message.words, *listed])
