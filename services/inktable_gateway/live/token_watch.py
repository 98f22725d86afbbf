"""Closes a live connection when its token's chosen lifetime ends, or the key that made the token is revoked."""

import asyncio
import time

from inktable.domain.engine.table import is_api_key
from inktable.infra.rpc.tokens import Claims, token_expired
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.v1.live_pb2 import TokenExpiring
from inktable_gateway.auth.access import Access
from inktable_gateway.connections.connection import Connection
from inktable_gateway.connections.outgoing import outgoing

# No gateway follows the keys' records, so a viewer's key is read again this often.
_CHECK_KEY_EVERY_S = 3.0


async def watch_token(claims: Claims, connection: Connection, access: Access) -> None:
    """Warns the client in time for it to send a fresh token, and raises the refusal once this one has ended."""
    ends_at_s = claims.limits.ends_at_s
    notice_s = min(limits.EXPIRY_NOTICE_S, (ends_at_s - time.time()) / 2)
    await _wait_until(ends_at_s - notice_s, claims, access)
    left_ms = max(0, round((ends_at_s - time.time()) * 1000))
    connection.put(outgoing(token_expiring=TokenExpiring(expires_in_ms=left_ms)))
    await _wait_until(ends_at_s, claims, access)
    raise token_expired()


async def _wait_until(at_s: float, claims: Claims, access: Access) -> None:
    while (left_s := at_s - time.time()) > 0:
        await asyncio.sleep(min(left_s, _CHECK_KEY_EVERY_S) if is_api_key(claims.owner) else left_s)
        try:
            await access.check_key_of(claims)
        except Refusal as refusal:
            if not refusal.is_retryable:
                raise
