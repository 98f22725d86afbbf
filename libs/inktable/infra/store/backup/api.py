"""The calls to JetStream's API that only backups and restores make."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar, TypeVarTuple

from inktable.infra.nats.bus import Bus
from inktable.infra.nats.jetstream_api import Answer, call_api
from inktable.infra.runtime.errors import StartupError
from inktable.infra.store.backup.file import STREAM_NAME, StreamInfo
from inktable.protocol.refusal import Refusal, unavailable

WAIT_S = 30.0
# A question sent during an election gets no reply, so it is better asked again than waited for.
QUESTION_WAIT_S = 2.0
_ELECTION_WAIT_S = 45.0
_RETRY_PAUSE_S = 0.25
# JetStream's error codes for a cluster that has no leader, and for a stream that is offline.
_NOT_NOW = {10008, 10118}
# A stream cannot be placed for a moment after a node was slow. That shares its code with lasting causes.
_PEER_OFFLINE = "peer offline"

_T = TypeVar("_T")
_Arguments = TypeVarTuple("_Arguments")


async def ask(bus: Bus, action: str, request: dict[str, Any] | None = None, wait_s: float = WAIT_S) -> Answer:
    return checked(await call_api(bus, action, request, wait_s))


def checked(answer: Answer) -> Answer:
    if error := answer.get("error"):
        if error.get("err_code") in _NOT_NOW or _PEER_OFFLINE in error.get("description", ""):
            raise unavailable("The log")
        raise StartupError(f"JetStream refused: {error.get('description')}")
    return answer


async def stream_names(bus: Bus) -> list[str]:
    """Returns the names of the streams that belong to Inktable."""
    names: list[str] = []
    while page := (await ask(bus, "STREAM.NAMES", {"offset": len(names)}))["streams"]:
        names += page
    return [name for name in names if re.match(STREAM_NAME, name)]


async def stream_info(bus: Bus, name: str) -> StreamInfo:
    """Asks the stream's leader for its state. Raises UNAVAILABLE while it has none, since a follower may be behind."""
    answer = await ask(bus, f"STREAM.INFO.{name}", wait_s=QUESTION_WAIT_S)
    if answer["config"]["num_replicas"] > 1 and not answer.get("cluster", {}).get("leader"):
        raise unavailable("The log")
    return StreamInfo.model_validate(answer)


async def all_of(*calls: Coroutine[Any, Any, _T]) -> list[_T]:
    """Like `asyncio.gather`, but once a call has failed, none of the others goes on in the background."""
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(call) for call in calls]
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
    return [task.result() for task in tasks]


async def patiently(call: Callable[[*_Arguments], Awaitable[_T]], *arguments: *_Arguments) -> _T:
    """Makes a call that is safe to repeat, until it is answered or a cluster has had time enough to elect a leader."""
    give_up_at = time.monotonic() + _ELECTION_WAIT_S
    while time.monotonic() < give_up_at:
        with suppress(Refusal):
            return await call(*arguments)
        await asyncio.sleep(_RETRY_PAUSE_S)
    return await call(*arguments)
