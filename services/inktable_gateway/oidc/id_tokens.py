"""Validates ID tokens, as section 3.1.3.7 of OpenID Connect Core asks.

A refusal names the claim or the header parameter at fault, and never quotes the token.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import jwt

from inktable.protocol import limits
from inktable.protocol.refusal import Refusal, invalid
from inktable_gateway.oidc.issuer_keys import ALGORITHMS, IssuerKeys

IdClaims = dict[str, Any]

# An issuer signs these with the same keys, and may give them the same audience.
_OTHER_TYPES = ("at+jwt", "logout+jwt", "secevent+jwt")


def bad_claim(claim: str, fault: str) -> Refusal:
    return Refusal("ID_TOKEN_INVALID", f"The ID token's `{claim}` {fault}.", claim=claim)


class IdTokens:
    def __init__(self, issuer: str, audiences: Sequence[str], keys: IssuerKeys) -> None:
        self._issuer, self._audiences, self._keys = issuer, audiences, keys

    async def verify(self, token: str) -> IdClaims:
        if not 1 <= len(token) <= limits.ID_TOKEN_CHARS:
            raise invalid("id_token", f"be 1 to {limits.ID_TOKEN_CHARS} characters", min=1, max=limits.ID_TOKEN_CHARS)
        with _as_refusals():
            unverified = jwt.decode_complete(token, options={"verify_signature": False})
            # A token that no key could save causes no fetch, and is told its real fault rather than an unknown `kid`.
            self._check_form(unverified["header"], unverified["payload"])
            claims = await self._decode(token, unverified["header"].get("kid"), unverified["header"]["alg"])
        self._check_parties(claims)
        return claims

    def _check_form(self, header: dict[str, Any], claims: IdClaims) -> None:
        if header.get("alg") not in ALGORITHMS:
            raise bad_claim("alg", f"must be one of {', '.join(ALGORITHMS)}")
        if str(header.get("typ")).lower().removeprefix("application/") in _OTHER_TYPES:
            raise bad_claim("typ", "says that it is another kind of token")
        if "events" in claims:
            raise bad_claim("events", "says that it is another kind of token")
        if claims.get("iss") != self._issuer:
            raise bad_claim("iss", f"must be exactly {self._issuer}")
        for claim in ("exp", "iat", "nbf"):
            value = claims.get(claim, 0)
            if type(value) not in (int, float) or not abs(value) < 2**53:
                raise bad_claim(claim, "must be a number of seconds")

    async def _decode(self, token: str, key_id: str | None, algorithm: str) -> IdClaims:
        if key_id is None and len(keys := self._keys.matching(None, algorithm)) == 1:
            # Without an id, only a signature that fails shows that the issuer's one key may have changed.
            with suppress(jwt.InvalidSignatureError):
                return self._decode_with(token, keys[0])
        if key_id is None or not self._keys.matching(key_id, algorithm):
            await self._keys.refresh()
        if not (keys := self._keys.matching(key_id, algorithm)):
            raise bad_claim("kid", f"names none of the issuer's keys for {algorithm}")
        if key_id is None and len(keys) > 1:
            raise bad_claim("kid", "is missing, and the issuer has several keys")
        return self._decode_with(token, keys[0])

    def _decode_with(self, token: str, key: jwt.PyJWK) -> IdClaims:
        return jwt.decode(
            token,
            key,
            ALGORITHMS,
            options={"require": ["iss", "sub", "aud", "exp", "iat"]},
            issuer=self._issuer,
            audience=self._audiences,
            leeway=limits.ID_TOKEN_LEEWAY_S,
        )

    def _check_parties(self, claims: IdClaims) -> None:
        """PyJWT is content with one known audience, and does not look at `azp`."""
        audiences = claims["aud"] if isinstance(claims["aud"], list) else [claims["aud"]]
        if any(each not in self._audiences for each in audiences):
            raise bad_claim("aud", "also has an audience that INKTABLE_OIDC_AUDIENCE does not list")
        if "azp" in claims and claims["azp"] not in self._audiences:
            raise bad_claim("azp", "is not one that INKTABLE_OIDC_AUDIENCE lists")
        subject = claims["sub"]
        if not (1 <= len(subject) <= limits.SUBJECT_CHARS and subject.isprintable()):
            raise bad_claim("sub", f"must be 1 to {limits.SUBJECT_CHARS} printable characters")


@contextmanager
def _as_refusals() -> Iterator[None]:
    """PyJWT's own messages are not passed on, because some of them quote the token."""
    try:
        yield
    except jwt.ExpiredSignatureError:
        raise Refusal("TOKEN_EXPIRED", "The ID token's `exp` has passed. Get a new one.", claim="exp") from None
    except jwt.MissingRequiredClaimError as error:
        raise bad_claim(error.claim, "is missing") from None
    except jwt.ImmatureSignatureError as error:
        raise bad_claim("nbf" if "nbf" in str(error) else "iat", "is in the future") from None
    except jwt.InvalidAudienceError:
        raise bad_claim("aud", "is not one that INKTABLE_OIDC_AUDIENCE lists") from None
    except jwt.exceptions.InvalidSubjectError:
        raise bad_claim("sub", "must be a string") from None
    except jwt.exceptions.InvalidJTIError:
        raise bad_claim("jti", "must be a string") from None
    except jwt.InvalidSignatureError:
        raise Refusal("ID_TOKEN_INVALID", "The ID token's signature does not match the issuer's key.") from None
    except jwt.PyJWTError:
        raise Refusal("ID_TOKEN_INVALID", "The ID token is not a well-formed, signed JWT.") from None
