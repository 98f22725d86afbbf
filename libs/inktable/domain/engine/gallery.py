"""What the games share in making a gallery: the drawings of a finished game, and what they were taken for."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from inktable.protocol import limits
from inktable.v1.game_pb2 import Event, WrongGuess
from inktable.v1.table_pb2 import Canvas, Table

# More are kept than shown, to stand in for those that are taken down or masked.
_CANDIDATES = 4 * limits.GALLERY_GUESSES


class PlayedRound(NamedTuple):
    # The table as the game ended.
    table: Table
    number: int
    canvases: Sequence[Canvas]
    # The round's events that anyone was told of.
    events: Sequence[Event]


class Miss(NamedTuple):
    """One player's wrong guess."""

    seat: int
    text: str
    guess_id: int = 0


def funniest(misses: Iterable[Miss]) -> list[WrongGuess]:
    """Ranks wrong guesses by how many players made them, and then by length, since jokes are longer than stabs."""
    alike: dict[str, dict[int, Miss]] = {}
    for miss in misses:
        alike.setdefault(miss.text.casefold(), {}).setdefault(miss.seat, miss)
    ranked = sorted(alike, key=lambda text: (-len(alike[text]), -len(text)))[:_CANDIDATES]
    firsts = [(next(iter(alike[text].values())), alike[text]) for text in ranked]
    return [WrongGuess(text=first.text, seats=seats, guess_id=first.guess_id) for first, seats in firsts]
