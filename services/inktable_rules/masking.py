"""Hides the guesses that were taken down, and the blocklist's words, in what this service shows.

Only copies are masked, on their way out. The log and the state keep the text as it was typed, so no verdict changes.
"""

from collections.abc import Callable
from functools import lru_cache

from google.protobuf.message import Message

from inktable.domain.decks.blocklist import Blocklist
from inktable.games.registry import GAMES
from inktable.protocol.withholding import field_finder_of, withhold_guesses
from inktable.v1.content_pb2 import Withheld

_typed_texts_in = field_finder_of({name for game in GAMES.values() for name in game.typed_text.shown})


class Masking:
    def __init__(self, blocklist: Callable[[], Blocklist]) -> None:
        self._blocklist = blocklist

    def is_needed(self, withheld: Withheld | None) -> bool:
        return withheld is not None or bool(self._blocklist())

    def apply(self, message: Message, withheld: Withheld | None) -> None:
        """Masks a message in place."""
        if withheld is not None:
            withhold_guesses(message, set(withheld.guess_ids))
        if blocklist := self._blocklist():
            for part, name in _typed_texts_in(message):
                if (masked := _masked(blocklist, getattr(part, name))) is not None:
                    setattr(part, name, masked)


# Each view repeats the round's latest guesses.
@lru_cache(maxsize=32_768)
def _masked(blocklist: Blocklist, text: str) -> str | None:
    """Returns the text as it is to be shown, or None if that is as it was typed."""
    return masked if (masked := blocklist.mask(text)) != text else None
