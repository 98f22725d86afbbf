"""Which of a platform's users an ID token stands for, and what they are called."""

import hashlib
import re
from collections.abc import Iterable

from inktable.protocol import limits
from inktable.protocol.fields import as_one_line
from inktable.protocol.names import is_blank
from inktable_gateway.oidc.id_tokens import IdClaims, bad_claim

# An issuer's address has neither "#" nor "?", so no two issuers' user ids can be equal.
_WITH_ISSUER = re.compile(r"https?://[^#?]+[#?]")
_EMAIL_ADDRESS = re.compile(r"[^\s@]@[^\s@.]+\.[^\s@]")


def user_id_of(issuer: str, subject: str) -> str:
    user_id = f"{issuer}#{subject}"
    if len(user_id) > limits.USER_ID_CHARS:
        return f"{issuer}?{hashlib.sha256(subject.encode()).hexdigest()}"
    return user_id


def bare_user_id_of(subject: str) -> str:
    if _WITH_ISSUER.match(subject):
        raise bad_claim("sub", "has the form of another issuer's user id")
    return subject


def name_in(claims: IdClaims, name_claims: Iterable[str]) -> str:
    """Returns the first of these claims that makes a name, or "".

    Some issuers put an e-mail address in the claims for names, and other players must not see that.
    """
    texts = (value for claim in name_claims if isinstance(value := claims.get(claim), str))
    names = (as_one_line(text, limits.NAME_CHARS) for text in texts if not _EMAIL_ADDRESS.search(text))
    return next((name for name in names if not is_blank(name)), "")
