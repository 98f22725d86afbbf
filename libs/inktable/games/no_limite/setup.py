"""What a game of No Limite needs: its settings, its teams and its board."""

from collections.abc import Sequence
from itertools import pairwise

from inktable.protocol import limits
from inktable.protocol.fields import check_range, default_number, default_phase_ms
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1.game_pb2 import GameSettings
from inktable.v1.no_limite_pb2 import NoLimiteSettings

SLOTS = 3
FEWEST_TEAMS = 2
MOST_TEAMS = 4
SMALLEST_TEAM = 2

_LONGEST_BOARD = 120
# With four teams and six phases of the longest length, this many rounds fill half of the 32-bit game clock.
_MOST_ROUNDS_PER_TEAM = 100
_DAY_MS = 86_400_000


def apply_defaults(game: GameSettings) -> None:
    settings = game.no_limite
    default_number(settings, "teams", FEWEST_TEAMS, FEWEST_TEAMS, MOST_TEAMS)
    for switch in ("synonyms", "short_names", "typos"):
        if not settings.precision.HasField(switch):
            setattr(settings.precision, switch, True)
    default_phase_ms(settings, "choice_ms", 15_000)
    _default_falls(settings)
    default_phase_ms(settings, "review_ms", 8_000)
    default_phase_ms(settings, "challenge_ms", 180_000)
    default_number(settings, "guess_interval_ms", 1_000, 10, 60_000)
    default_number(settings, "guess_burst", 3, 1, 20)
    default_number(settings, "last_space", 36, 1, _LONGEST_BOARD)
    default_number(settings, "all_play_every", 6, 1, _LONGEST_BOARD)
    default_number(settings, "rounds_per_team", 50, 1, _MOST_ROUNDS_PER_TEAM)
    check_range("time_limit_ms", settings.time_limit_ms, 0, _DAY_MS)


def _default_falls(settings: NoLimiteSettings) -> None:
    if not settings.falls_ms:
        settings.falls_ms.extend([20_000, 40_000, 60_000])
    if len(settings.falls_ms) != SLOTS:
        raise invalid("falls_ms", f"have {SLOTS} entries, one a slot")
    for fall_ms in settings.falls_ms:
        check_range("falls_ms", fall_ms, limits.SHORTEST_PHASE_MS, limits.LONGEST_PHASE_MS)
    if any(later <= earlier for earlier, later in pairwise(settings.falls_ms)):
        raise invalid("falls_ms", "rise from each slot to the next")


def check_sides(game: GameSettings, sizes: Sequence[int]) -> None:
    teams, players = game.no_limite.teams, sum(sizes)
    low, high = teams * SMALLEST_TEAM, limits.PLAYERS_PER_ROOM
    if not low <= players <= high:
        message = f"No Limite in {teams} teams is for {low} to {high} players, not {players}."
        raise Refusal("WRONG_PLAYER_COUNT", message, min=low, max=high)
    if len(sizes) != teams or min(sizes) < SMALLEST_TEAM:
        raise Refusal("UNEVEN_TEAMS", f"The game needs {teams} teams of at least {SMALLEST_TEAM} players each.")
    if max(sizes) - min(sizes) > 1 and not game.no_limite.uneven_teams:
        raise Refusal("UNEVEN_TEAMS", "The teams' sizes may differ by one at most, unless the host allows more.")


def all_play_spaces(settings: NoLimiteSettings) -> list[int]:
    return [*range(0, settings.last_space, settings.all_play_every), settings.last_space]
