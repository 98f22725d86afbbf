"""Asks NATS how much JetStream stores, and how much it may."""

import json
import math
import secrets
from collections.abc import Collection
from typing import NamedTuple

from inktable.infra.nats.bus import Bus
from inktable.infra.nats.jetstream_api import Answer, call_api, error_code
from inktable.protocol.refusal import Refusal, unavailable

# The launcher answers here, with the `Disk` of the NATS that it runs.
DISK_SUBJECT = "storage.disk"
# A service that finds a failed stream says so here, for the launcher to restart its NATS.
FAILURE_SUBJECT = "storage.failure"
# No store is expected to be larger than this.
LARGEST_STORE_BYTES = 2**50

# A cluster waits 4 s for a stream that has no leader, before it lists the others.
_TIMEOUT_S = 5.0
_MOST_REPLICAS = 5
_PRECISION = 1.01
# JetStream's error codes.
_NO_PLACEMENT, _NOT_A_CLUSTER, _OVER_LIMIT, _NO_LEADER = 10005, 10074, 10047, 10008


class Disk(NamedTuple):
    total_bytes: int
    free_bytes: int


async def launchers_disk(bus: Bus) -> Disk | None:
    """Returns the disk of the launcher's own NATS, or None if no launcher answers."""
    try:
        return Disk(*json.loads(await bus.request(DISK_SUBJECT, b"", _TIMEOUT_S)))
    except Refusal:
        return None


async def stream_sizes(bus: Bus) -> dict[str, int | None]:
    """Returns the bytes in one copy of each of the account's file streams, or None for one that has no leader.

    The account's own total is of no use: it sums all copies, and is wrong while a server is down.
    """
    sizes: dict[str, int | None] = {}
    offset, total = 0, 1
    while offset < total:
        page = _checked(await call_api(bus, "STREAM.LIST", {"offset": offset}, _TIMEOUT_S))
        sizes |= dict.fromkeys(page.get("missing") or ())
        for info in page["streams"] or ():
            if info["config"]["storage"] == "file":
                sizes[info["config"]["name"]] = info["state"]["bytes"]
        offset, total = offset + page["limit"], page["total"]
    return sizes


async def account_limit(bus: Bus) -> float:
    """Returns the bytes that the account lets one copy of the data take, which may be infinite."""
    limit: int = _checked(await call_api(bus, "INFO", None, _TIMEOUT_S))["limits"]["max_storage"]
    return limit / bus.replicas if limit > 0 else math.inf


async def find_server_limit(bus: Bus, recent_use: Collection[int], previous: float) -> float:
    """Returns the servers' `max_file_store` to within 1%, or infinity if it cannot be found.

    NATS does not tell its clients. But it refuses a stream that has more replicas than there are servers, and the
    refusal says whether the stream's `max_bytes` was too large as well. So this is a binary search that creates
    nothing.

    A cluster tells only what was left a moment ago, when it held one of the `recent_use` figures. So the `previous`
    result stands while it agrees with any of them.
    """
    name, fits, too_large = f"LIMIT_PROBE_{secrets.token_hex(4)}", 1.0, float(LARGEST_STORE_BYTES)
    size, least_use, most_use = 1.0, 0, 0
    while too_large > fits * _PRECISION:
        config = {"name": name, "storage": "file", "num_replicas": _MOST_REPLICAS, "max_bytes": round(size)}
        answer = await call_api(bus, f"STREAM.CREATE.{name}", config, _TIMEOUT_S)
        if "error" not in answer:  # The cluster has five servers or more.
            await call_api(bus, f"STREAM.DELETE.{name}", None, _TIMEOUT_S)
            return math.inf
        code, cause = error_code(answer), answer["error"].get("description", "")
        if code == _NO_LEADER:
            raise unavailable("The log")
        if code not in (_NO_PLACEMENT, _NOT_A_CLUSTER, _OVER_LIMIT):
            return math.inf
        if code == _NO_PLACEMENT:  # Only a cluster answers so.
            least_use, most_use = min(recent_use), max(recent_use)
        fits, too_large = (fits, size) if "insufficient storage" in cause else (size, too_large)
        size = math.sqrt(fits * too_large)
    return previous if least_use + fits <= previous <= most_use + too_large else least_use + fits


def _checked(answer: Answer) -> Answer:
    if "error" in answer:
        raise unavailable("The log")
    return answer
