"""One version of one game's rules: all that can change how a logged game is decided or read."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from inktable.domain.decks.deck import Deck, JudgedDeck
from inktable.domain.decks.judge import Judge
from inktable.domain.engine.draft import Draft
from inktable.v1.game_log_pb2 import CreateGame, GameCommit, GameState
from inktable.v1.game_pb2 import Event, GameSettings, Move
from inktable.v1.table_pb2 import Table


class Prompt(NamedTuple):
    """A word that a seat has to draw."""

    word: str
    # Someone has guessed it from this seat's drawing.
    guessed: bool
    # It is out of play, so what the seat draws from now on is of another word.
    closed: bool = False


@dataclass(frozen=True, kw_only=True, eq=False)
class Rules:
    """The functions and constants of one ruleset.

    A released version never changes. Make the next one with `dataclasses.replace`, giving only what differs. The
    functions that take a `Draft`, except `set_up`, are called only while the game is being played.
    """

    # The game's field in every `oneof`.
    field: str
    # A game pins this number when it is created.
    version: int
    judge: type[Judge]
    # The version of the rules that all games share. Only the rulesets of release 0.1.0 have the first.
    table_version: int = 2

    # Fills in the defaults, and refuses what is out of range.
    apply_defaults: Callable[[GameSettings], None]
    # Refuses sides of these sizes if they cannot play.
    check_sides: Callable[[GameSettings, Sequence[int]], None]
    # Refuses a deck that is too small, and builds any index that play will need.
    prepare_deck: Callable[[JudgedDeck], object]
    # Whether these seats are enough to play.
    enough: Callable[[Table, set[int]], bool]

    # Lays the game out. Its first event must set the game's field in `public`.
    set_up: Callable[[Draft, CreateGame], None]
    # Starts the first round.
    begin: Callable[[Draft], None]
    play: Callable[[Draft, Move], None]
    # Called when the deadline has passed. It must set a later one, or end the game.
    expire: Callable[[Draft], None]
    # Called after every command, to move on if the game waits for nobody who is present. After a removal it is called
    # even if too few players are present.
    advance: Callable[[Draft], None]
    evolve: Callable[[GameState, Event], None]
    # Sides rank by this key, highest first.
    rank: Callable[[GameState, int], tuple[int, ...]]

    # The game's own part of the score sheet. It must have a list called `rounds`.
    sheet: Callable[[Sequence[GameCommit]], dict[str, Any]]
    # Describes a round as lines of text, given the whole sheet and one of its `rounds`.
    describe_round: Callable[[dict[str, Any], dict[str, Any]], list[str]]
    # Returns the words that a seat was drawing, given one of the sheet's `rounds` and the seat.
    words_drawn: Callable[[dict[str, Any], int], list[str]]
    # Returns what a seat with a canvas has to draw in the current round, in the order in which it would be drawn.
    prompts: Callable[[GameState, int], list[Prompt]] = lambda state, seat: []
    # Returns the indexes of the deck's words or lists that the game has dealt, in order, for its room to remember.
    dealt: Callable[[GameState], Sequence[int]] = lambda state: ()
    # Returns the parts of a deck that each run out on their own. With none, the game ignores what its room has seen.
    piles: Callable[[JudgedDeck], Sequence[Container[int]]] = lambda deck: ()

    def check_deck(self, deck: Deck) -> None:
        """Refuses a deck that cannot be played. The first call for a large deck is slow."""
        self.prepare_deck(deck.judged_by(self.judge))
