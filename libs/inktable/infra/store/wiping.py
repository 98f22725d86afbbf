"""Limits how much NATS writes in order to take erased messages out of its files.

NATS 2.10 wipes a message in place. Later versions write its whole block file again, for each message.
"""

import math

from inktable.infra.nats.bus import Bus

# The sizes that NATS gives these streams' blocks.
CHAT_BLOCK_MB = 4
INK_BLOCK_MB = 8
EVIDENCE_BLOCK_MB = 8


class WipeBudget:
    def __init__(self, limit_mb: float = math.inf) -> None:
        self._left_mb = limit_mb
        # How many messages were deleted without a wipe.
        self.unwiped = 0

    def spend(self, messages: int, block_mb: int) -> bool:
        """Returns whether all these messages may be wiped, and if so counts them against the budget."""
        if messages * block_mb > self._left_mb:
            self.unwiped += messages
            return False
        self._left_mb -= messages * block_mb
        return True


def wipe_budget(bus: Bus, limit_mb: int) -> WipeBudget:
    return WipeBudget(math.inf if bus.server_version[:2] == (2, 10) else limit_mb)
