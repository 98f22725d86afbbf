"""A deck, with the hash that a game pins, and a deck paired with one ruleset's judge."""

import hashlib
import re
from functools import cached_property

from inktable.domain.decks.judge import Judge
from inktable.v1 import deck_pb2

LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8}){0,3}")


class JudgedDeck:
    """A deck paired with one kind of judge. Use it as a cache key for anything that depends on both."""

    def __init__(self, message: deck_pb2.Deck, judge_type: type[Judge]) -> None:
        self.message = message
        self._judge_type = judge_type

    @cached_property
    def judge(self) -> Judge:
        listed = (deck_pb2.Word(text=text) for each in self.message.lists for text in each.words)
        return self._judge_type(self.message.language, [*self.message.words, *listed])


class Deck:
    """A deck with its encoding and hash. It copies the message, and games share the copy, so never change it."""

    def __init__(self, message: deck_pb2.Deck) -> None:
        self.encoded: bytes = message.SerializeToString(deterministic=True)
        self.message: deck_pb2.Deck = deck_pb2.Deck.FromString(self.encoded)
        self.sha256: str = hashlib.sha256(self.encoded).hexdigest()
        self._judged: dict[type[Judge], JudgedDeck] = {}

    @property
    def languages(self) -> tuple[str, ...]:
        return (self.message.language, *self.message.other_languages)

    def judged_by(self, judge_type: type[Judge]) -> JudgedDeck:
        """Pairs the deck with a judge. The result is cached, because a judge indexes the whole deck."""
        return self._judged.get(judge_type) or self._judged.setdefault(judge_type, JudgedDeck(self.message, judge_type))
