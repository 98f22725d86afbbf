"""How long a live channel may be silent before it is taken for dead, and replaced."""

import time

SILENCE_S = 2.5
_LONGEST_SILENCE_S = 10.0
_STEADY_S = 10.0


class SilenceLimit:
    """Doubles each time that it is exceeded, and is `SILENCE_S` again once messages have come steadily for a while.

    With a fixed limit, a client would never get through to a server that is only slow, and would add to its load.
    """

    def __init__(self) -> None:
        self.seconds = SILENCE_S
        self._heard_at = self._steady_since = time.monotonic()

    def note_exceeded(self) -> None:
        self.seconds = min(self.seconds * 2, _LONGEST_SILENCE_S)

    def note_message(self) -> None:
        now = time.monotonic()
        if now - self._heard_at >= SILENCE_S:
            self._steady_since = now
        elif now - self._steady_since >= _STEADY_S:
            self.seconds = SILENCE_S
        self._heard_at = now
