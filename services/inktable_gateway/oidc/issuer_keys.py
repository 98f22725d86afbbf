"""Fetches an OpenID Connect issuer's public keys, and keeps them current.

PyJWT's own client is not used, because it blocks, and limits neither an answer's size nor how often it asks.
"""

import asyncio
import json
import math
import time
from contextlib import suppress
from typing import Any

import aiohttp
import structlog
from jwt import PyJWK, PyJWTError
from prometheus_client import Counter

from inktable.infra.runtime.logs import RareWarning
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.runtime.urls import is_loopback_url, is_secure_url
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal

log = structlog.get_logger()

FETCHES = Counter("inktable_oidc_key_fetches", "Fetches of the issuer's keys, by outcome: ok or failed.", ["outcome"])

# The algorithms of each type of key and curve. None is symmetric.
_ALGORITHMS_OF = {
    ("RSA", None): ("RS256", "RS384", "RS512", "PS256", "PS384", "PS512"),
    ("EC", "P-256"): ("ES256",),
    ("EC", "P-384"): ("ES384",),
    ("EC", "P-521"): ("ES512",),
    ("OKP", "Ed25519"): ("EdDSA",),
}
ALGORITHMS = [name for names in _ALGORITHMS_OF.values() for name in names]


class _FetchFailed(Exception):
    """Its message is for the operator's log, and quotes nothing that the issuer sent."""


class IssuerKeys:
    def __init__(self, issuer: str, jwks_url: str | None, tasks: Tasks) -> None:
        self._issuer, self._jwks_url, self._tasks = issuer, jwks_url, tasks
        self._keys: list[PyJWK] = []
        self._fetched_at = self._tried_at = -math.inf
        self._has_failed = False
        self._fetching: asyncio.Task[None] | None = None
        self._warn = RareWarning(60)
        tasks.every(limits.ISSUER_KEYS_REFRESH_S, self._refresh_unasked)

    def matching(self, key_id: str | None, algorithm: str) -> list[PyJWK]:
        """The known keys that fit a token's header. Without an id, that is every key for the algorithm."""
        if time.monotonic() - self._fetched_at > limits.ISSUER_KEYS_KEPT_S:
            return []
        return [key for key in self._keys if key.algorithm_name == algorithm and key_id in (None, key.key_id)]

    async def refresh(self) -> None:
        """Fetches the keys again, or refuses with UNAVAILABLE.

        All callers share one fetch, which keeps its distance from the one before. So no stream of tokens can make the
        gateway press the issuer, and a token whose new key comes soon after a fetch waits for the next.
        """
        if self._fetching is None:
            if self._has_failed and self._wait_s() > 0:
                raise _unavailable()
            self._fetching = self._tasks.spawn(self._fetch_in_turn())
        await asyncio.shield(self._fetching)
        if self._has_failed:
            raise _unavailable()

    async def _refresh_unasked(self) -> None:
        """This is how a key that the issuer has withdrawn stops working."""
        with suppress(Refusal):
            await self.refresh()

    def _wait_s(self) -> float:
        return max(0, self._tried_at + limits.ISSUER_FETCH_GAP_S - time.monotonic())

    async def _fetch_in_turn(self) -> None:
        try:
            await asyncio.sleep(self._wait_s())
            keys = await self._fetch()
        except _FetchFailed as failure:
            self._has_failed = True
            FETCHES.labels("failed").inc()
            self._warn("cannot fetch the issuer's keys", issuer=self._issuer, cause=str(failure))
        else:
            if self._has_failed or not self._keys:
                log.info("fetched the issuer's keys", issuer=self._issuer)
            self._keys, self._fetched_at, self._has_failed = keys, time.monotonic(), False
            FETCHES.labels("ok").inc()
        finally:
            self._fetching, self._tried_at = None, time.monotonic()

    async def _fetch(self) -> list[PyJWK]:
        try:
            async with asyncio.timeout(limits.ISSUER_FETCH_S), aiohttp.ClientSession(auto_decompress=False) as session:
                return _keys_in(await _get_object(session, self._jwks_url or await self._discover(session)))
        except TimeoutError:
            raise _FetchFailed(f"no whole answer came within {limits.ISSUER_FETCH_S} s") from None

    async def _discover(self, session: aiohttp.ClientSession) -> str:
        """Returns the address of the keys, by OpenID Connect Discovery."""
        document = await _get_object(session, f"{self._issuer.removesuffix('/')}/.well-known/openid-configuration")
        if document.get("issuer") != self._issuer:
            raise _FetchFailed("the discovery document's `issuer` is not exactly INKTABLE_OIDC_ISSUER")
        url = document.get("jwks_uri")
        if not isinstance(url, str) or not is_secure_url(url):
            raise _FetchFailed("the discovery document's `jwks_uri` is not an https:// address")
        if is_loopback_url(url) and not is_loopback_url(self._issuer):
            raise _FetchFailed("the discovery document's `jwks_uri` is on loopback, and the issuer is not")
        return url


def _unavailable() -> Refusal:
    message = "The issuer's keys cannot be fetched, and the gateway's log says why. Send the same request again."
    return Refusal("UNAVAILABLE", message)


async def _get_object(session: aiohttp.ClientSession, url: str) -> dict[str, Any]:
    """Gets a JSON object. A redirect is not followed, since it could lead away from https."""
    headers, body = {"Accept": "application/json, */*", "Accept-Encoding": "identity"}, bytearray()
    try:
        async with session.get(url, headers=headers, allow_redirects=False) as response:
            if response.status != 200:
                raise _FetchFailed(f"{url} answered with status {response.status}")
            async for part in response.content.iter_any():
                body += part
                if len(body) > limits.ISSUER_ANSWER_BYTES:
                    raise _FetchFailed(f"{url} answered with over {limits.ISSUER_ANSWER_BYTES} bytes")
    except aiohttp.ClientConnectorError as error:
        raise _FetchFailed(f"{url} cannot be reached: {error}") from None
    except (aiohttp.ClientError, OSError, ValueError) as error:
        raise _FetchFailed(f"{url} cannot be read: {type(error).__name__}") from None
    with suppress(ValueError, RecursionError):
        if isinstance(document := json.loads(body), dict):
            return document
    raise _FetchFailed(f"{url} did not answer with a JSON object")


def _keys_in(key_set: dict[str, Any]) -> list[PyJWK]:
    entries = key_set.get("keys")
    if not isinstance(entries, list) or len(entries) > limits.ISSUER_KEYS:
        raise _FetchFailed(f"the key set's `keys` is not a list of at most {limits.ISSUER_KEYS}")
    if not (keys := [key for entry in entries for key in _usable(entry)]):
        raise _FetchFailed("the key set has no public key for signatures that the server takes")
    return keys


def _usable(entry: Any) -> list[PyJWK]:
    """Returns the key once for each algorithm that it serves, or nothing. One bad entry does not spoil a set."""
    try:
        # A key whose private part `d` is published proves nothing.
        if entry.get("use", "sig") != "sig" or "verify" not in entry.get("key_ops", ["verify"]) or "d" in entry:
            return []
        names = _ALGORITHMS_OF[entry["kty"], entry.get("crv")]
        keys = [PyJWK(entry, name) for name in names if entry.get("alg") in (None, name)]
    except (PyJWTError, AttributeError, KeyError, TypeError, ValueError):
        return []
    return [key for key in keys if key.Algorithm.check_key_length(key.key) is None]
