"""Players' tokens: signed JWTs with an expiry."""

import hashlib
import time
from collections.abc import Callable
from typing import Any

import jwt

from inktable import limits
from inktable.refusal import Refusal
from inktable.v1.player_pb2 import Actor

_ALGORITHM = "HS256"


class Tokens:
    def __init__(self, key: bytes, oldest_generation: Callable[[str], int] = lambda player_id: 0) -> None:
        """A player's tokens of a generation below `oldest_generation` are refused."""
        self._key = key
        self._key_id = hashlib.sha256(key).hexdigest()[:8]
        self._oldest_generation = oldest_generation

    def issue(self, actor: Actor, generation: int = 0) -> str:
        lifetime_s = limits.TOURNAMENT_TOKEN_LIFETIME_S if actor.tournament_id else limits.TOKEN_LIFETIME_S
        claims: dict[str, Any] = {"sub": actor.player_id, "exp": int(time.time()) + lifetime_s}
        optional = {"aut": actor.authority, "tid": actor.tournament_id, "gen": generation}
        claims |= {name: value for name, value in optional.items() if value}
        return jwt.encode(claims, self._key, _ALGORITHM, headers={"kid": self._key_id})

    def verify(self, token: str) -> Actor:
        try:
            claims = jwt.decode(token, self._key, [_ALGORITHM], options={"require": ["sub", "exp"]})
        except jwt.ExpiredSignatureError:
            raise Refusal("TOKEN_EXPIRED", "The token has expired.") from None
        except (jwt.InvalidTokenError, UnicodeError):
            raise Refusal("UNAUTHENTICATED", "The token is not one of this server's.") from None
        if claims.get("gen", 0) < self._oldest_generation(claims["sub"]):
            raise Refusal("TOKEN_REVOKED", "The token has been revoked.")
        return Actor(player_id=claims["sub"], authority=claims.get("aut", 0), tournament_id=claims.get("tid", ""))
