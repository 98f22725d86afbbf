"""Imagem & Ação: No Limite as the rest of the server sees it."""

from inktable.domain.engine.definition import (
    DeckFormat,
    DemoLoad,
    DemoPreset,
    GameDefinition,
    PracticePreset,
    QuickMatchPreset,
    ReplayBounds,
    TableShape,
    TypedText,
)
from inktable.games.no_limite import gallery, piles, rules
from inktable.games.no_limite.setup import FEWEST_TEAMS, MOST_TEAMS, SLOTS, SMALLEST_TEAM
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.v1.game_log_pb2 import GameState
from inktable.v1.game_pb2 import GameSettings, PrivateState
from inktable.v1.no_limite_pb2 import NoLimitePrivate, NoLimiteSettings

# A third of the usual board keeps a demo tournament's many games short.
_DEMO_TOURNAMENT_BOARD = 12
_PRACTICE = NoLimiteSettings(
    choice_ms=20_000,
    falls_ms=[20_000, 25_000, 30_000],
    review_ms=20_000,
    challenge_ms=20_000,
    guess_interval_ms=10,
    guess_burst=20,
    last_space=18,
)


def _fit_sides(settings: GameSettings, count: int) -> None:
    settings.no_limite.teams, settings.no_limite.uneven_teams = count, True


def _check_bots(settings: GameSettings) -> None:
    if settings.no_limite.spoken:
        raise Refusal("BOTS_CANNOT_PLAY", "Bots cannot hear or speak, so guesses must be typed.", why="spoken")


def _demo(load: DemoLoad) -> DemoPreset:
    # A busier server needs slower clocks, or cards would fall before any guess arrived.
    fall_ms = max(360 // load.teams, (20 + 2 * load.players) * load.games_at_once)
    settings = NoLimiteSettings(
        teams=load.teams,
        choice_ms=10_000,
        falls_ms=[fall_ms, 2 * fall_ms, 3 * fall_ms],
        review_ms=max(50, fall_ms // 2),
        guess_interval_ms=10,
        last_space=_DEMO_TOURNAMENT_BOARD if load.in_tournament else None,
    )
    return DemoPreset(GameSettings(no_limite=settings), think_s=0.02 / load.teams)


def _trim(state: GameState) -> None:
    del state.hidden.no_limite.guesses[:], state.hidden.no_limite.seen_words[:]


def _spent_secrets(secrets: PrivateState) -> PrivateState:
    """A wildcard's unplayed lines are left out. No review shows them, and their words can return to the piles."""
    own = secrets.no_limite
    spent = NoLimitePrivate(words=own.words, team_guesses=own.team_guesses, close_guess_ids=own.close_guess_ids)
    return PrivateState(no_limite=spent)


NO_LIMITE = GameDefinition(
    title="No Limite",
    rulesets=(rules.V1, rules.V2),
    tables=TableShape(
        side_counts=range(FEWEST_TEAMS, MOST_TEAMS + 1),
        side_sizes=range(SMALLEST_TEAM, limits.TEAM_SIZE + 1),
        usual_sides=FEWEST_TEAMS,
        team_count=lambda settings: settings.no_limite.teams,
        fit_sides=_fit_sides,
    ),
    deck_format=DeckFormat.WORDS,
    default_deck="no-limite-en",
    deck_problems=piles.small_piles,
    check_bots=_check_bots,
    quick_match=QuickMatchPreset(fewest=4, most=8, in_teams=True, settings=GameSettings(no_limite=NoLimiteSettings())),
    # In a team of three, an opponent can take the cards that the player misses, so that none has to fall.
    practice=PracticePreset(side_size=3, settings=GameSettings(no_limite=_PRACTICE)),
    demo=_demo,
    gallery=gallery.drawings_of,
    spent_secrets=_spent_secrets,
    replay_bounds=ReplayBounds(
        short_lists={
            "inktable.v1.NoLimiteEvent.Arranged.cards": SLOTS,
            "inktable.v1.NoLimiteEvent.LinedUp.drawer_seats": MOST_TEAMS,
            "inktable.v1.NoLimiteEvent.TimerStarted.cards": SLOTS,
            "inktable.v1.NoLimiteEvent.WordsShown.seats": MOST_TEAMS,
            "inktable.v1.NoLimiteEvent.WordsShown.words": SLOTS,
        },
        long_lists={
            "inktable.v1.NoLimiteEvent.Revealed.guesses",
            "inktable.v1.NoLimiteEvent.LinesDealt.returned_words",
        },
        trim=_trim,
    ),
    typed_text=TypedText(
        shown={"inktable.v1.NoLimiteGuess.text", "inktable.v1.NoLimiteRuling.reason"},
        guess_move="inktable.v1.NoLimiteMove.Guess.text",
    ),
)
