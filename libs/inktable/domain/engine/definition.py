"""All that the server knows about one game. docs/develop/adding-a-game.md walks through it."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from inktable.domain.decks.deck import JudgedDeck
from inktable.domain.engine.gallery import PlayedRound
from inktable.domain.engine.rules import Rules
from inktable.protocol.refusal import Refusal
from inktable.v1.game_log_pb2 import GameState
from inktable.v1.game_pb2 import GalleryDrawing, GameSettings, PrivateState

# The metadata key that marks a refusal for a ruleset that this release lacks. Its value is the version.
UNKNOWN_RULESET = "unknown_ruleset"


class DeckFormat(Enum):
    # Lists of seven related words, each list with a level.
    LISTS = auto()
    # Single words, each with an optional pile, points, synonyms and short names.
    WORDS = auto()


@dataclass(frozen=True, kw_only=True)
class TableShape:
    """The tables that a game can be played at. A side is one player, or one team."""

    side_counts: range
    side_sizes: range = range(1, 2)
    # How many sides a tournament seats at a table, unless its organizer chooses.
    usual_sides: int
    # How many teams these settings ask for, or 0 if everyone plays alone.
    team_count: Callable[[GameSettings], int] = lambda settings: 0
    # Changes the settings so that this many sides of any legal size can play.
    fit_sides: Callable[[GameSettings, int], None] = lambda settings, count: None

    @property
    def has_teams(self) -> bool:
        return self.side_sizes[0] > 1


@dataclass(frozen=True, kw_only=True, eq=False)
class QuickMatchPreset:
    """The table sizes and settings that quick match uses for this game."""

    # The fewest and the most players at a table.
    fewest: int
    most: int
    # Whether the players form two teams, whose sizes differ by one at most.
    in_teams: bool
    settings: GameSettings


@dataclass(frozen=True, kw_only=True, eq=False)
class PracticePreset:
    """What a practice game has unless its player chooses otherwise."""

    side_size: int
    # Each field that is set here stands in for the rules' default.
    settings: GameSettings


class DemoLoad(NamedTuple):
    """The load that a demo puts on the server, from which a game picks the fastest clocks that will work."""

    players: int
    # 0 if everyone plays alone.
    teams: int
    games_at_once: int
    in_tournament: bool


class DemoPreset(NamedTuple):
    settings: GameSettings
    # The longest that a scripted player thinks before a move.
    think_s: float


@dataclass(frozen=True, kw_only=True)
class ReplayBounds:
    """Adjusts the limits under which the server plays back an archive that anyone may have written.

    Lists are given by the full names of their proto fields.
    """

    # Length limits for the lists whose length multiplies the cost of applying an event.
    short_lists: Mapping[str, int] = field(default_factory=dict)
    # Lists that are long in real games and are read only once. They are not limited.
    long_lists: Collection[str] = ()
    # Drops hidden state that only grows and that no view is built from.
    trim: Callable[[GameState], None] = lambda state: None


@dataclass(frozen=True, kw_only=True)
class TypedText:
    """Where a game holds text that players typed, by the full names of the proto fields."""

    # The fields of views and events that pass the blocklist. Such text may enter a view only along with an event
    # that holds it, and that someone is told of.
    shown: Collection[str] = ()
    # The field of the move that makes a typed guess. An archive lacks its text if the guess is taken down.
    guess_move: str = ""


def _refuse_bots(settings: GameSettings) -> None:
    raise Refusal("BOTS_CANNOT_PLAY", "Bots cannot play this game.", why="game")


@dataclass(frozen=True, kw_only=True)
class GameDefinition:
    title: str
    # Every version of the rules, oldest first. Never remove one, because stored games pin them.
    rulesets: tuple[Rules, ...]
    tables: TableShape
    deck_format: DeckFormat
    default_deck: str

    # Lists the flaws that would spoil a game even though the rules accept the deck, for `inktable deck check`.
    deck_problems: Callable[[JudgedDeck], Iterable[str]] = lambda deck: ()
    # Refuses settings under which bots cannot play. A game that sets it needs a sketcher in `bots/registry.py`.
    check_bots: Callable[[GameSettings], None] = _refuse_bots
    # Quick match fills its tables with bots, so a game that sets it needs `check_bots` too.
    quick_match: QuickMatchPreset | None = None
    # For practice rooms. A game that sets it needs `check_bots` too, and a script in `bots/registry.py`.
    practice: PracticePreset | None = None
    # For `inktable demo`. A game that sets it needs a stand-in in `bots/registry.py`.
    demo: Callable[[DemoLoad], DemoPreset] | None = None
    replay_bounds: ReplayBounds = field(default_factory=ReplayBounds)
    typed_text: TypedText = TypedText()
    # Lists one round's drawings, for a finished game's gallery.
    gallery: Callable[[PlayedRound], Iterable[GalleryDrawing]] = lambda played: ()
    # The part of a seat's secrets that everyone has been told by the round's end. A broadcast may then show it.
    spent_secrets: Callable[[PrivateState], PrivateState] = lambda secrets: PrivateState()

    def __post_init__(self) -> None:
        found = [(rules.field, rules.version) for rules in self.rulesets]
        if found != [(self.latest.field, version) for version in range(1, len(found) + 1)]:
            raise ValueError(f"the rulesets of {self.title} must be one game's, numbered from 1, and are {found}")

    @property
    def name(self) -> str:
        """The game's name in decks, archives, queues and on the command line."""
        return self.latest.field.replace("_", "-")

    @property
    def latest(self) -> Rules:
        """The rules that a new game pins."""
        return self.rulesets[-1]

    def rules(self, version: int) -> Rules:
        """Returns one version of the rules, or refuses if this release lacks it.

        During a rolling upgrade, that refusal makes the router try the next replica, which may be newer.
        """
        if not 1 <= version <= len(self.rulesets):
            message = f"This game needs ruleset {version}, and this Inktable's latest is {self.latest.version}."
            raise Refusal("UNAVAILABLE", message, **{UNKNOWN_RULESET: version})
        return self.rulesets[version - 1]
