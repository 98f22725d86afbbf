"""Players' tokens: signed JWTs with an expiry."""

import hashlib
import hmac
import json
import time
from typing import Any, NamedTuple

import jwt
from jwt.utils import base64url_decode, base64url_encode

from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.v1.player_pb2 import Actor

_ALGORITHM = "HS256"
_CLAIMS = frozenset(("sub", "exp", "aut", "tid", "gen", "gst"))


class Claims(NamedTuple):
    actor: Actor
    generation: int
    # Whether the token came from `CreateGuest`, directly or by being refreshed.
    guest: bool


class Tokens:
    def __init__(self, key: bytes, *other_keys: bytes) -> None:
        """`key` signs new tokens. Tokens signed with any of `other_keys` are accepted too."""
        self._keys = {_id_of(each): each for each in (key, *other_keys)}
        self._key_id = _id_of(key)
        # All the tokens that a key signs begin with the same header.
        self._keys_by_header = {_sign({}, each).partition(".")[0]: each for each in self._keys.values()}

    def issue(self, actor: Actor, generation: int = 0, guest: bool = False) -> str:
        claims: dict[str, Any] = {"sub": actor.player_id, "exp": int(time.time()) + lifetime_s(actor)}
        optional = {"aut": actor.authority, "tid": actor.tournament_id, "gen": generation, "gst": guest}
        claims |= {name: value for name, value in optional.items() if value}
        return _sign(claims, self._keys[self._key_id])

    def read(self, token: str) -> Claims:
        """Returns a token's claims. Checks the signature and the expiry, but not whether it has been revoked."""
        claims = self._read_own(token) or self._decode(token)
        actor = Actor(player_id=claims["sub"], authority=claims.get("aut", 0), tournament_id=claims.get("tid", ""))
        return Claims(actor, claims.get("gen", 0), claims.get("gst", False))

    def _read_own(self, token: str) -> dict[str, Any] | None:
        """Returns the claims of an unexpired token that is exactly as `issue` writes them, or else None.

        All of a dead gateway's players return at once, and PyJWT takes several times as long as this.
        """
        signed, _, signature = token.rpartition(".")
        header, _, payload = signed.partition(".")
        if (key := self._keys_by_header.get(header)) is None or not token.isascii():
            return None
        if not hmac.compare_digest(signature.encode(), base64url_encode(hmac.digest(key, signed.encode(), "sha256"))):
            return None
        claims: dict[str, Any] = json.loads(base64url_decode(payload))
        return claims if "sub" in claims and claims.keys() <= _CLAIMS and claims.get("exp", 0) > time.time() else None

    def _decode(self, token: str) -> dict[str, Any]:
        try:
            key = self._keys[jwt.get_unverified_header(token).get("kid", self._key_id)]
            return jwt.decode(token, key, [_ALGORITHM], options={"require": ["sub", "exp"]})
        except jwt.ExpiredSignatureError:
            raise Refusal("TOKEN_EXPIRED", "The token has expired.") from None
        except (jwt.InvalidTokenError, UnicodeError, KeyError):
            raise Refusal("UNAUTHENTICATED", "The token is not one of this server's.") from None


def lifetime_s(actor: Actor) -> int:
    return limits.TOURNAMENT_TOKEN_LIFETIME_S if actor.tournament_id else limits.TOKEN_LIFETIME_S


def _sign(claims: dict[str, Any], key: bytes) -> str:
    return jwt.encode(claims, key, _ALGORITHM, headers={"kid": _id_of(key)})


def _id_of(key: bytes) -> str:
    return hashlib.sha256(key).hexdigest()[:8]
