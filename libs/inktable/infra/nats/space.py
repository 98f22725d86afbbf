"""How much of JetStream's disk is taken."""

import json
import math

from inktable.infra.nats.bus import Bus
from inktable.protocol.refusal import unavailable

_TIMEOUT_S = 2.0


async def space_per_copy(bus: Bus, server_limit: int | None) -> tuple[float, float]:
    """Returns the bytes that one copy of the data uses, and its limit, which is NaN if unknown.

    NATS tells a client its account's usage and limit, summed over all copies, but never a server's own limit.
    """
    account = json.loads(await bus.request("$JS.API.INFO", b"", _TIMEOUT_S))
    if "error" in account:
        raise unavailable("The log")
    limits = [each for each in (account["limits"]["max_storage"] / bus.replicas, server_limit or 0) if each > 0]
    return account["storage"] / bus.replicas, min(limits, default=math.nan)
