"""Players' tokens: signed JWTs with an expiry."""

import hashlib
import time
from typing import Any, NamedTuple

import jwt

from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.v1.player_pb2 import Actor

_ALGORITHM = "HS256"


class Claims(NamedTuple):
    actor: Actor
    generation: int
    # Whether the token came from `CreateGuest`, directly or by being refreshed.
    guest: bool
    # For a link: how many bans had reached its tournament when it was listed.
    tournament_generation: int = 0


class Tokens:
    def __init__(self, key: bytes, *other_keys: bytes) -> None:
        """`key` signs new tokens. Tokens signed with any of `other_keys` are accepted too."""
        self._keys = {_id_of(each): each for each in (key, *other_keys)}
        self._key_id = _id_of(key)
        # All the tokens that a key signs begin with the same header, which then need not be parsed to find the key.
        self._keys_by_header = {_sign({}, each).partition(".")[0]: each for each in self._keys.values()}

    def issue(self, actor: Actor, generation: int = 0, guest: bool = False, tournament_generation: int = 0) -> str:
        claims: dict[str, Any] = {"sub": actor.player_id, "exp": int(time.time()) + lifetime_s(actor)}
        optional = {"aut": actor.authority, "tid": actor.tournament_id, "gen": generation, "gst": guest}
        optional["tgn"] = tournament_generation
        claims |= {name: value for name, value in optional.items() if value}
        return _sign(claims, self._keys[self._key_id])

    def read(self, token: str) -> Claims:
        """Returns a token's claims. Checks the signature and the expiry, but not whether it has been revoked."""
        try:
            if (key := self._keys_by_header.get(token.partition(".")[0])) is None:
                key = self._keys[jwt.get_unverified_header(token).get("kid", self._key_id)]
            claims = jwt.decode(token, key, [_ALGORITHM], options={"require": ["sub", "exp"]})
        except jwt.ExpiredSignatureError:
            raise Refusal("TOKEN_EXPIRED", "The token has expired.") from None
        except (jwt.InvalidTokenError, UnicodeError, KeyError):
            raise Refusal("UNAUTHENTICATED", "The token is not one of this server's.") from None
        actor = Actor(player_id=claims["sub"], authority=claims.get("aut", 0), tournament_id=claims.get("tid", ""))
        return Claims(actor, claims.get("gen", 0), claims.get("gst", False), claims.get("tgn", 0))


def lifetime_s(actor: Actor) -> int:
    return limits.TOURNAMENT_TOKEN_LIFETIME_S if actor.tournament_id else limits.TOKEN_LIFETIME_S


def _sign(claims: dict[str, Any], key: bytes) -> str:
    return jwt.encode(claims, key, _ALGORITHM, headers={"kid": _id_of(key)})


def _id_of(key: bytes) -> str:
    return hashlib.sha256(key).hexdigest()[:8]
