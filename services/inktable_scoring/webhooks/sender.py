"""One try at posting an event, signed by the Standard Webhooks scheme."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime

import aiohttp
import standardwebhooks

from inktable_scoring.webhooks import limits
from inktable_scoring.webhooks.events import Event
from inktable_scoring.webhooks.guard import Guard, NotAllowed


class Sender:
    def __init__(self, session: aiohttp.ClientSession) -> None:
        self._session = session

    async def send(self, url: str, secret: str, event: Event) -> str:
        """Posts the event, and returns why that failed, or "".

        The answer's body is never read, and nothing that it says is kept.
        """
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
                return "" if 200 <= answer.status < 300 else f"status {answer.status}"
        except TimeoutError:
            return "no answer in time"
        except aiohttp.ClientConnectorDNSError:
            return "name not found"
        except aiohttp.ClientSSLError:
            return "TLS failed"
        except aiohttp.ClientConnectorError as error:
            return "address not allowed" if isinstance(error.os_error, NotAllowed) else "cannot connect"
        except (aiohttp.ClientError, UnicodeError):
            return "no valid answer"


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
