"""Players' tokens: signed JWTs with an expiry."""

import hashlib
import time
from collections.abc import Mapping

import jwt

from inktable import limits
from inktable.api.methods import Method
from inktable.refusal import Refusal
from inktable.v1.player_pb2 import Actor, CreateGuestRequest
from inktable.v1.server_pb2 import GetServerInfoRequest

_ALGORITHM = "HS256"


class Tokens:
    def __init__(self, key: bytes) -> None:
        self._key = key
        self._key_id = hashlib.sha256(key).hexdigest()[:8]

    def issue(self, player_id: str) -> str:
        claims = {"sub": player_id, "exp": int(time.time()) + limits.TOKEN_LIFETIME_S}
        return jwt.encode(claims, self._key, _ALGORITHM, headers={"kid": self._key_id})

    def verify(self, token: str) -> Actor:
        try:
            claims = jwt.decode(token, self._key, [_ALGORITHM], options={"require": ["sub", "exp"]})
        except jwt.ExpiredSignatureError:
            raise Refusal("TOKEN_EXPIRED", "The token has expired.") from None
        except (jwt.InvalidTokenError, UnicodeError):
            raise Refusal("UNAUTHENTICATED", "The token is not one of this server's.") from None
        return Actor(player_id=claims["sub"])

    def identify(self, method: Method, headers: Mapping[str, str]) -> Actor:
        if method.request_type in (CreateGuestRequest, GetServerInfoRequest):
            return Actor()
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            raise Refusal("UNAUTHENTICATED", "Send `authorization: Bearer <token>`. CreateGuest gives a token.")
        return self.verify(token.strip())
