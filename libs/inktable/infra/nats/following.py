"""Supervises a follower: code that handles each new message of a stream for as long as its service runs."""

import asyncio
import time
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from typing import Protocol, TypeVar

import structlog
from prometheus_client import Counter

from inktable.infra.runtime.health import Health
from inktable.protocol.refusal import Refusal

log = structlog.get_logger()

FAILURES = Counter("inktable_follower_failures", "Times that a follower raised and was started again.", ["follower"])
SKIPPED = Counter("inktable_follower_skipped", "Messages that a follower gave up on.", ["follower"])

# How the name of a follower's part in the service's health ends.
FOLLOWER = " follower"

_RESTART_AFTER_S = 0.25
# A message that fails this often is skipped. Every replica reads the same messages, so one that can never be handled
# would otherwise stop them all for good.
_TRIES_PER_MESSAGE = 8
# NATS refuses consumers while it elects a leader. A follower that is refused for longer than that is out of date.
_CUT_OFF_AFTER_S = 15.0


class Positioned(Protocol):
    @property
    def position(self) -> int: ...


M = TypeVar("M", bound=Positioned)


async def keep_following(
    name: str,
    health: Health,
    open_after: Callable[[int], Awaitable[AsyncGenerator[M]]],
    after: int,
    handle: Callable[[M], Awaitable[None]],
) -> None:
    """Handles every message after a position, in order and without end. After any failure it resumes where it was.

    The service is not ready while the follower is failing or cut off.
    """
    try:
        await _follow(name, health, open_after, after, handle)
    finally:
        health.clear(name + FOLLOWER)


async def _follow(
    name: str,
    health: Health,
    open_after: Callable[[int], Awaitable[AsyncGenerator[M]]],
    after: int,
    handle: Callable[[M], Awaitable[None]],
) -> None:
    failures, skipped = FAILURES.labels(name), SKIPPED.labels(name)
    part, failed_tries, refused_since = name + FOLLOWER, 0, None
    while True:
        message = None
        try:
            async with aclosing(await open_after(after)) as messages:
                refused_since = None
                if not failed_tries:
                    health.clear(part)
                async for message in messages:
                    await handle(message)
                    after, failed_tries = message.position, 0
                    health.clear(part)
        except Exception as error:
            in_handler = message is not None and message.position > after
            if isinstance(error, Refusal) and not in_handler:
                refused_since = refused_since or time.monotonic()
                if time.monotonic() - refused_since > _CUT_OFF_AFTER_S:
                    health.report(part, error.message)
            else:
                failures.inc()
                health.report(part, repr(error))
                if not failed_tries:
                    log.error("follower failed", follower=name, after=after, exc_info=error)
                failed_tries += in_handler
                if message is not None and failed_tries >= _TRIES_PER_MESSAGE:
                    skipped.inc()
                    log.error("follower skipped a message", follower=name, position=message.position)
                    after, failed_tries = message.position, 0
        await asyncio.sleep(_RESTART_AFTER_S)
