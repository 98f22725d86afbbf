"""Hides the guesses that were taken down, and the blocklist's words, in what this service shows.

Only copies are masked, on their way out. The log and the state keep the text as it was typed, so no verdict changes.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial

from cachetools import LRUCache
from google.protobuf.message import Message

from inktable.domain.decks.blocklist import Blocklist
from inktable.domain.engine.views import edit_change
from inktable.formats.archives.frames import TimeSlice
from inktable.games.registry import GAMES
from inktable.internal.v1.games_pb2 import GameChanged
from inktable.protocol.withholding import field_finder_of, withhold_guesses
from inktable.v1.content_pb2 import Withheld

_GAMES_REMEMBERED = 20_000

_typed_texts_in = field_finder_of({name for game in GAMES.values() for name in game.typed_text.shown})


class Masking:
    def __init__(self, blocklist: Callable[[], Blocklist]) -> None:
        self._blocklist = blocklist
        # By game: a version at which its views had nothing to mask, and the blocklist of that time.
        self._clean: LRUCache[str, tuple[int, Blocklist]] = LRUCache(_GAMES_REMEMBERED)

    def encode_change(self, game_id: str, changed: GameChanged, withheld: Withheld | None) -> bytes:
        """Encodes a change as it is to be shown.

        Text comes into a view only by an event. So while a game's views stay clean, only its new events are searched.
        """
        encoded, blocklist = changed.SerializeToString(), self._blocklist()
        if withheld is None and not blocklist:
            return encoded
        was_clean = withheld is None and self._clean.get(game_id) == (changed.after_version, blocklist)
        texts = (getattr(part, name) for part, name in _typed_texts_in(changed))  # These are the events' alone.
        if not was_clean or any(_masked(blocklist, text) for text in texts):
            edit_change(changed, partial(self.apply, withheld=withheld))
            if (masked := changed.SerializeToString()) != encoded:
                return masked
        self._clean[game_id] = changed.version, blocklist
        return encoded

    def masks(self, text: str) -> bool:
        """Whether a typed text has a word of the blocklist."""
        return bool(blocklist := self._blocklist()) and _masked(blocklist, text) is not None

    def apply(self, message: Message, withheld: Withheld | None) -> None:
        """Masks a message in place."""
        if withheld is not None or self._blocklist():
            for _ in self._steps(message, withheld):
                pass

    async def apply_in_slices(self, message: Message, withheld: Withheld | None, time_slice: TimeSlice) -> None:
        """The same for a read, which can hold a whole round's guesses that this replica has never searched."""
        for _ in self._steps(message, withheld):
            await time_slice.yield_if_spent()

    def _steps(self, message: Message, withheld: Withheld | None) -> Iterator[None]:
        if withheld is not None:
            withhold_guesses(message, set(withheld.guess_ids))
        if blocklist := self._blocklist():
            for part, name in _typed_texts_in(message):
                if (masked := _masked(blocklist, getattr(part, name))) is not None:
                    setattr(part, name, masked)
                yield


# Each view repeats the round's latest guesses.
@lru_cache(maxsize=32_768)
def _masked(blocklist: Blocklist, text: str) -> str | None:
    """Returns the text as it is to be shown, or None if that is as it was typed."""
    return masked if (masked := blocklist.mask(text)) != text else None
