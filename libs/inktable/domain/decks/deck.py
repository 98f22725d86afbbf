"""A deck, with the hash that a game pins, and a deck paired with one ruleset's judge."""

import hashlib
import re
from copy import copy
from functools import cached_property

from inktable.domain.decks.judge import Judge
from inktable.v1 import deck_pb2

LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8}){0,3}")


class JudgedDeck:
    """A deck paired with one kind of judge. Use it as a cache key for anything that depends on both."""

    def __init__(self, message: deck_pb2.Deck, lexicon: deck_pb2.Lexicon, judge_type: type[Judge]) -> None:
        self.message = message
        self._lexicon = lexicon
        self._judge_type = judge_type

    @cached_property
    def judge(self) -> Judge:
        return self._judge_type.of(self.message, self._lexicon)


class Deck:
    """A deck with its encoding and hash. It copies the message, and games share the copy, so never change it."""

    def __init__(self, message: deck_pb2.Deck) -> None:
        self.encoded: bytes = message.SerializeToString(deterministic=True)
        self.message: deck_pb2.Deck = deck_pb2.Deck.FromString(self.encoded)
        self.sha256: str = hashlib.sha256(self.encoded).hexdigest()
        self.lexicon, self.lexicon_sha256 = deck_pb2.Lexicon(), ""
        self._judged: dict[type[Judge], JudgedDeck] = {}

    @property
    def languages(self) -> tuple[str, ...]:
        return (self.message.language, *self.message.other_languages)

    def with_lexicon(self, lexicon: deck_pb2.Lexicon) -> "Deck":
        """Returns the same deck, to be judged with this lexicon. An empty lexicon is none, and has no hash."""
        deck, encoded = copy(self), lexicon.SerializeToString(deterministic=True)
        deck.lexicon, deck.lexicon_sha256 = lexicon, hashlib.sha256(encoded).hexdigest() if encoded else ""
        deck._judged = {}
        return deck

    def judged_by(self, judge_type: type[Judge]) -> JudgedDeck:
        """Pairs the deck with a judge. The result is cached, because a judge indexes the whole deck."""
        return self._judged.get(judge_type) or self._judged.setdefault(
            judge_type, JudgedDeck(self.message, self.lexicon, judge_type)
        )
