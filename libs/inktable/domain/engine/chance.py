"""Randomness that anyone with the seed can reproduce: HMAC-SHA256 in counter mode."""

import base64
import hmac
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")

SEED_BYTES = 32
# A chosen seed says so itself, wherever it is shown. A fair seed begins like this once in 2^128.
_PRACTICE_PREFIX = b"practice seed no"


def practice_seed(number: int) -> bytes:
    return _PRACTICE_PREFIX + number.to_bytes(SEED_BYTES - len(_PRACTICE_PREFIX))


def is_practice_seed(seed: bytes) -> bool:
    return seed.startswith(_PRACTICE_PREFIX)


class Chance:
    """One stream of draws. Draw i is the HMAC of "<label>/<i>" under the seed, so labels are independent."""

    def __init__(self, seed: bytes, label: str) -> None:
        self._seed = seed
        self._label = label
        self._counter = 0

    def _block(self) -> bytes:
        block = hmac.digest(self._seed, f"{self._label}/{self._counter}".encode(), "sha256")
        self._counter += 1
        return block

    def below(self, bound: int) -> int:
        """Draws a number from 0 to bound - 1. A draw has 256 bits, so the modulo bias is negligible."""
        return int.from_bytes(self._block()) % bound

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def sample(self, items: Sequence[T], count: int) -> list[T]:
        pool = list(items)
        return [pool.pop(self.below(len(pool))) for _ in range(count)]

    def new_id(self) -> str:
        """Draws an id of 80 bits, written as 16 base32 characters."""
        return base64.b32encode(self._block()[:10]).decode().lower()
