"""Players' tokens: signed JWTs with an expiry, and with any limits that their maker chose."""

import hashlib
import math
import time
from typing import Any, NamedTuple

import jwt

from inktable.domain.engine.table import governs
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.v1.player_pb2 import Actor, Permissions, Rights, Viewable

_ALGORITHM = "HS256"
# Release 0.1.0 would ignore a token's limits. It refuses any token that has an audience, so a limited token has one.
_LIMITED = "inktable-limited"

PERMISSIONS = frozenset(field.name for field in Permissions.DESCRIPTOR.fields)


class ViewGrant(NamedTuple):
    """What a view-only token shows, and who made it."""

    # The name of the field of `Viewable`.
    kind: str
    id: str
    maker: Actor


class TokenLimits(NamedTuple):
    # The names of the permissions that the token lacks.
    denied: frozenset[str] = frozenset()
    # The only room that the token reaches.
    room_id: str = ""
    # The expiry in Unix time, if refreshing must not prolong the token.
    ends_at_s: int = 0
    view: ViewGrant | None = None

    def as_rights(self) -> Rights:
        permissions = Permissions(**dict.fromkeys(PERMISSIONS - self.denied, True))
        view = Viewable(**{self.view.kind: self.view.id}) if self.view else None
        return Rights(permissions=permissions, room_id=self.room_id, fixed_expiry=bool(self.ends_at_s), view=view)

    def end_of_derived(self) -> int:
        """The latest expiry of a tournament's or view-only token that is made with this one, or 0 for no limit."""
        return self.ends_at_s and max(self.ends_at_s, end_after(limits.DERIVED_TOKEN_LIFETIME_S))


NO_LIMITS = TokenLimits()


class Claims(NamedTuple):
    # For a view-only token this names no player, and has no authority.
    actor: Actor
    generation: int
    # Whether the token came from `CreateGuest`, directly or by being refreshed.
    guest: bool
    # For a link: how many bans and revocations had reached its tournament when it was listed.
    tournament_generation: int = 0
    limits: TokenLimits = NO_LIMITS

    @property
    def owner(self) -> Actor:
        """Whom the token's generations refer to, and whose ban ends it."""
        return self.limits.view.maker if self.limits.view else self.actor


class Tokens:
    def __init__(self, key: bytes, *other_keys: bytes) -> None:
        """`key` signs new tokens. Tokens signed with any of `other_keys` are accepted too."""
        self._keys = {_id_of(each): each for each in (key, *other_keys)}
        self._key_id = _id_of(key)
        # All the tokens that a key signs begin with the same header, which then need not be parsed to find the key.
        self._keys_by_header = {_sign({}, each).partition(".")[0]: each for each in self._keys.values()}

    def issue(
        self,
        actor: Actor,
        generation: int = 0,
        guest: bool = False,
        tournament_generation: int = 0,
        limits: TokenLimits = NO_LIMITS,
    ) -> str:
        """For a view-only token, `actor` and the generations are its maker's."""
        claims: dict[str, Any] = {
            "sub": actor.player_id,
            "exp": limits.ends_at_s or int(time.time()) + _full_lifetime_s(actor),
        }
        optional = {"aut": actor.authority, "tid": actor.tournament_id, "gen": generation, "gst": guest}
        optional["tgn"] = tournament_generation
        if limits != NO_LIMITS:
            optional |= {"aud": _LIMITED, "rid": limits.room_id, "fix": bool(limits.ends_at_s)}
            if limits.view:
                claims["see"] = [limits.view.kind, limits.view.id]
            elif limits.denied:
                claims["not"] = sorted(limits.denied)
        claims |= {name: value for name, value in optional.items() if value}
        return _sign(claims, self._keys[self._key_id])

    def read(self, token: str) -> Claims:
        """Returns a token's claims. Checks the signature and the expiry, but not whether it has been revoked."""
        claims = self._decode(token)
        actor = Actor(player_id=claims["sub"], authority=claims.get("aut", 0), tournament_id=claims.get("tid", ""))
        limits = _limits_in(claims, actor) if "aud" in claims else NO_LIMITS
        if limits.view:
            # The viewer of an arbiter or a key counts as one of the tournament's own, which opens a private one.
            is_insider = limits.view.kind == "tournament_id" and governs(actor, limits.view.id)
            actor = Actor(tournament_id=limits.view.id if is_insider else "")
        return Claims(actor, claims.get("gen", 0), claims.get("gst", False), claims.get("tgn", 0), limits)

    def seconds_left(self, token: str) -> int:
        return max(0, int(self._decode(token)["exp"] - time.time()))

    def _decode(self, token: str) -> dict[str, Any]:
        try:
            if (key := self._keys_by_header.get(token.partition(".")[0])) is None:
                key = self._keys[jwt.get_unverified_header(token).get("kid", self._key_id)]
            claims = jwt.decode(token, key, [_ALGORITHM], options={"require": ["sub", "exp"], "verify_aud": False})
            # A later release can shut this one out of its tokens by giving them another audience.
            if claims.get("aud", _LIMITED) != _LIMITED:
                raise jwt.InvalidAudienceError
        except jwt.ExpiredSignatureError:
            raise token_expired() from None
        except (jwt.InvalidTokenError, UnicodeError, KeyError):
            raise Refusal("UNAUTHENTICATED", "The token is not one of this server's.") from None
        return claims


def token_expired() -> Refusal:
    return Refusal("TOKEN_EXPIRED", "The token has expired.")


def end_after(lifetime_s: int) -> int:
    """The expiry of a token that is made now. It is rounded up, so that a short token gets all of its lifetime."""
    return math.ceil(time.time()) + lifetime_s


def lifetime_s(actor: Actor, token_limits: TokenLimits = NO_LIMITS) -> int:
    """How long a token lasts that is issued now."""
    return max(0, int(token_limits.ends_at_s - time.time())) if token_limits.ends_at_s else _full_lifetime_s(actor)


def _full_lifetime_s(actor: Actor) -> int:
    return limits.TOURNAMENT_TOKEN_LIFETIME_S if actor.tournament_id else limits.TOKEN_LIFETIME_S


def _limits_in(claims: dict[str, Any], subject: Actor) -> TokenLimits:
    view = ViewGrant(claims["see"][0], claims["see"][1], subject) if "see" in claims else None
    denied = PERMISSIONS if view else frozenset(claims.get("not", ()))
    return TokenLimits(denied, claims.get("rid", ""), claims["exp"] if claims.get("fix") else 0, view)


def _sign(claims: dict[str, Any], key: bytes) -> str:
    return jwt.encode(claims, key, _ALGORITHM, headers={"kid": _id_of(key)})


def _id_of(key: bytes) -> str:
    return hashlib.sha256(key).hexdigest()[:8]
