"""Limits how fast and how much a seat may guess. Only its own guesses count, right and wrong alike."""

from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.v1.game_log_pb2 import GameState
from inktable.v1.no_limite_pb2 import NoLimiteGuess


def check(state: GameState, guess: NoLimiteGuess) -> None:
    settings, allowances = state.public.no_limite.settings, state.hidden.no_limite.allowances
    allowance = allowances[guess.seat]
    if allowance.spent_bytes + _size(guess) > limits.GUESS_BYTES_PER_ROUND // len(allowances):
        raise Refusal("TOO_FAST", "You have no guesses left this round.")
    wait_ms = allowance.full_at_ms - (settings.guess_burst - 1) * settings.guess_interval_ms - guess.at_ms
    if wait_ms > 0:
        raise Refusal("TOO_FAST", f"You may guess again in {wait_ms} ms.", retry_after_ms=wait_ms)


def spend(state: GameState, guess: NoLimiteGuess) -> None:
    allowance = state.hidden.no_limite.allowances[guess.seat]
    allowance.full_at_ms = max(allowance.full_at_ms, guess.at_ms) + state.public.no_limite.settings.guess_interval_ms
    allowance.spent_bytes += _size(guess)


def _size(guess: NoLimiteGuess) -> int:
    return len(guess.text.encode()) + limits.GUESS_OVERHEAD_BYTES
