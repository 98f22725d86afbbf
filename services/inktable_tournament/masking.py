"""Masks the names on a roster, and keeps different names different."""

import hmac

from inktable.domain.decks.blocklist import Blocklist
from inktable.protocol import limits
from inktable.protocol.fields import name_key


def masked_name(blocklist: Blocklist, name: str, key: bytes) -> str:
    """Returns the name, or if it has a blocked word, its masked form and a number: "*** Kickers #40213".

    A tournament knows its entrants, teams and clubs apart by name. The number derives from the whole name, so two teams
    that mask alike stay two, and a later roster still finds its team.
    """
    if (masked := blocklist.mask(name)) == name:
        return name
    number = f" #{int.from_bytes(hmac.digest(key, name_key(name).encode(), 'sha256')) % 100_000:05}"
    # Cutting a word short can make a blocked one.
    return blocklist.mask(masked[: limits.NAME_CHARS - len(number)].rstrip()) + number
