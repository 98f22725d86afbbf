"""What a game of Pictomania needs: its settings, its players and its deck."""

from collections.abc import Sequence

from inktable.domain.decks.deck import JudgedDeck
from inktable.protocol.fields import check_range, default_phase_ms
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1.game_pb2 import GameSettings
from inktable.v1.table_pb2 import Table

ROUNDS = 5
SYMBOLS = 6
NUMBERS = 7
# Each player's score tokens, by the number of players. The bonus tokens have the same values.
TOKENS = {3: (2, 1), 4: (2, 1, 1), 5: (3, 2, 1, 1), 6: (3, 2, 1, 1, 1)}
_HIGHEST_TOKEN = 20
_FEWEST_PLAYERS = min(TOKENS)


def apply_defaults(game: GameSettings) -> None:
    settings = game.pictomania
    if not settings.levels:
        settings.levels.extend([1, 2, 2, 3, 4])
    if len(settings.levels) != ROUNDS:
        raise invalid("levels", f"have {ROUNDS} entries, one a round")
    for level in settings.levels:
        check_range("levels", level, 1, 4)
    for token in settings.tokens:
        check_range("tokens", token, 1, _HIGHEST_TOKEN)
    if settings.tokens and (
        len(settings.tokens) + 1 not in TOKENS or list(settings.tokens) != sorted(settings.tokens)[::-1]
    ):
        raise invalid("tokens", "have one entry fewer than there are players, highest first")
    default_phase_ms(settings, "study_ms", 20_000)
    default_phase_ms(settings, "draw_ms", 150_000)
    default_phase_ms(settings, "reveal_ms", 20_000)


def check_sides(game: GameSettings, sizes: Sequence[int]) -> None:
    tokens = game.pictomania.tokens
    low, high = (len(tokens) + 1, len(tokens) + 1) if tokens else (min(TOKENS), max(TOKENS))
    if not low <= len(sizes) <= high:
        wanted = f"The room's tokens are for {low}" if tokens else f"Pictomania is for {low} to {high}"
        message = f"{wanted} players, not {len(sizes)}."
        raise Refusal("WRONG_PLAYER_COUNT", message, min=low, max=high)
    if any(size != 1 for size in sizes):
        raise invalid("sides", "have one player each: Pictomania has no teams")


def check_deck(deck: JudgedDeck) -> None:
    needed, found = ROUNDS * SYMBOLS, len(deck.message.lists)
    if found < needed:
        message = f"Pictomania needs a deck of {needed} lists of {NUMBERS} words, and this one has {found}."
        raise Refusal("DECK_UNSUITABLE", message, needed=needed, found=found)


def enough(table: Table, seats: set[int]) -> bool:
    return len(seats) >= _FEWEST_PLAYERS
