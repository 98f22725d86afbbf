"""What a game gives the engine."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from inktable.domain.decks.deck import Deck
from inktable.v1.game_log_pb2 import CreateGame, GameCommit, GameState
from inktable.v1.game_pb2 import Event, GameSettings, Move
from inktable.v1.table_pb2 import Table

if TYPE_CHECKING:
    from inktable.domain.engine.draft import Draft


@dataclass(frozen=True, kw_only=True)
class Rules:
    """One game. The functions that take a `Draft` are called only while the game is being played, `set_up` aside."""

    # The game's field in every `oneof`.
    field: str
    # Raise it with any change that could decide a logged command differently, the judge included.
    ruleset_version: int
    default_deck: str

    # Fills in the defaults, and refuses what is out of range.
    apply_defaults: Callable[[GameSettings], None]
    # 0 if everyone plays alone.
    team_count: Callable[[GameSettings], int]
    # Changes settled settings so that this many sides of any legal size can play.
    fit_sides: Callable[[GameSettings, int], None]
    # How many sides a game can have, and how many seats a side.
    side_counts: range
    side_sizes: range
    # Refuses sides of these sizes if they cannot play.
    check_sides: Callable[[GameSettings, Sequence[int]], None]
    # Refuses a deck that is too small.
    check_deck: Callable[[Deck], None]
    # Whether these seats are enough to play.
    enough: Callable[[Table, set[int]], bool]

    # Lays the game out. Its first event must set the game's field in `public`.
    set_up: Callable[["Draft", CreateGame], None]
    # Starts the first round.
    begin: Callable[["Draft"], None]
    play: Callable[["Draft", Move], None]
    # The deadline has passed. It must leave a later one, or end the game.
    expire: Callable[["Draft"], None]
    # Called after every command: moves on if nobody present is waited for. After a removal, too few may be present.
    advance: Callable[["Draft"], None]
    evolve: Callable[[GameState, Event], None]
    # Sides rank by this, highest first.
    rank: Callable[[GameState, int], tuple[int, ...]]

    # The game's own part of the score sheet.
    sheet: Callable[[Sequence[GameCommit]], dict[str, Any]]
    # One of that sheet's `rounds` as lines of text, given the whole sheet.
    describe_round: Callable[[dict[str, Any], dict[str, Any]], list[str]]
    # What a seat was drawing in one of that sheet's `rounds`.
    words_drawn: Callable[[dict[str, Any], int], list[str]]

    @property
    def name(self) -> str:
        """As decks, archives and the command name the game."""
        return self.field.replace("_", "-")
