"""One try at posting an event, signed by the Standard Webhooks scheme."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import NamedTuple

import aiohttp
import standardwebhooks

from inktable_scoring.webhooks import limits
from inktable_scoring.webhooks.events import Event
from inktable_scoring.webhooks.guard import Guard, NotAllowed

_OVERLOADED = (429, 502, 504)


class Delivery(NamedTuple):
    """The result of one try."""

    # Why it failed, or "".
    error: str = ""
    # How long the receiver wants to be left alone.
    pause_ms: int = 0
    # Whether the receiver wants no more events.
    is_gone: bool = False


class Sender:
    def __init__(self, session: aiohttp.ClientSession) -> None:
        self._session = session

    async def send(self, url: str, secret: str, event: Event) -> Delivery:
        """Posts the event. The answer's body is never read, and no text of the answer is kept."""
        now = datetime.now(UTC)
        headers = {
            "content-type": "application/json",
            "user-agent": "Inktable",
            "webhook-id": event.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": standardwebhooks.Webhook(secret).sign(event.id, now, event.body),
        }
        try:
            async with (
                asyncio.timeout(limits.TRY_S),
                self._session.post(url, data=event.body.encode(), headers=headers, allow_redirects=False) as answer,
            ):
                return _delivery(answer)
        except TimeoutError:
            return Delivery("no answer in time")
        except aiohttp.ClientConnectorDNSError:
            return Delivery("name not found")
        except aiohttp.ClientSSLError:
            return Delivery("TLS failed")
        except aiohttp.ClientConnectorError as error:
            return Delivery("address not allowed" if isinstance(error.os_error, NotAllowed) else "cannot connect")
        except (aiohttp.ClientError, UnicodeError):
            return Delivery("no valid answer")


def _delivery(answer: aiohttp.ClientResponse) -> Delivery:
    if 200 <= answer.status < 300:
        return Delivery()
    least_ms = limits.OVERLOAD_PAUSE_MS if answer.status in _OVERLOADED else 0
    pause_ms = min(max(_retry_after_s(answer.headers.get("retry-after", "")) * 1000, least_ms), limits.LONGEST_PAUSE_MS)
    return Delivery(f"status {answer.status}", round(pause_ms), is_gone=answer.status == 410)


def _retry_after_s(header: str) -> float:
    """Reads a number of seconds or an HTTP date. Anything else is 0."""
    try:
        if header.isdecimal():
            return float(header)
        return (parsedate_to_datetime(header).replace(tzinfo=UTC) - datetime.now(UTC)).total_seconds()
    except (ValueError, OverflowError):
        return 0


@asynccontextmanager
async def open_sender(guard: Guard) -> AsyncIterator[Sender]:
    # The connector has no limit, so that one webhook cannot starve another. Each has one request out at a time.
    connector = aiohttp.TCPConnector(resolver=guard.resolver, socket_factory=guard.open_socket, limit=0)
    try:
        async with aiohttp.ClientSession(
            connector=connector, cookie_jar=aiohttp.DummyCookieJar(), trust_env=False, auto_decompress=False
        ) as session:
            yield Sender(session)
    finally:
        await guard.resolver.close()
