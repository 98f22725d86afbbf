import string
import time

import jwt
import pytest

from inktable.infra.rpc.tokens import PERMISSIONS, Claims, TokenLimits, Tokens, ViewGrant
from inktable.v1.player_pb2 import AUTHORITY_ORGANIZER, Actor
from tests.support.game import refused

KEY, OTHER_KEY = b"k" * 32, b"o" * 32
ANA = Actor(player_id="ana", authority=AUTHORITY_ORGANIZER, tournament_id="cup")


def signed(key=KEY, **claims):
    """A token with the header of the server's own."""
    header = jwt.get_unverified_header(Tokens(KEY).issue(ANA))
    return jwt.encode(claims, key, headers=header)


def test_a_token_gives_its_claims_under_any_accepted_key_and_under_no_other():
    token = Tokens(KEY).issue(ANA, generation=3, guest=True)
    assert Tokens(KEY).read(token) == Tokens(OTHER_KEY, KEY).read(token) == Claims(ANA, 3, True)
    with refused("UNAUTHENTICATED"):
        Tokens(OTHER_KEY).read(token)


def test_a_token_with_any_character_changed_or_cut_off_is_refused():
    tokens = Tokens(KEY)
    token = tokens.issue(ANA)
    # The signature's last character has spare bits, so changing it need not change the signature.
    for at in range(len(token) - 1):
        other = next(letter for letter in string.ascii_letters if letter != token[at])
        for changed in (token[:at], *(token[:at] + each + token[at + 1 :] for each in (other, "é", "\ud800"))):
            with refused("UNAUTHENTICATED"):
                tokens.read(changed)


@pytest.mark.parametrize(
    ("claims", "reason"),
    [
        ({"sub": "ana", "exp": 1}, "TOKEN_EXPIRED"),
        ({"sub": "ana"}, "UNAUTHENTICATED"),
        ({"exp": 2**40}, "UNAUTHENTICATED"),
        ({"sub": "ana", "exp": 2**40, "nbf": int(time.time()) + 86_400}, "UNAUTHENTICATED"),
        ({"sub": "ana", "exp": 2**40, "key": OTHER_KEY}, "UNAUTHENTICATED"),
    ],
    ids=["expired", "no expiry", "no player", "not yet valid", "signed with another key"],
)
def test_the_servers_own_header_excuses_no_check(claims, reason):
    with refused(reason):
        Tokens(KEY).read(signed(**claims))


@pytest.mark.parametrize(
    "limits",
    [
        TokenLimits(denied=frozenset({"chat"})),
        TokenLimits(room_id="room"),
        TokenLimits(ends_at_s=2**40),
        TokenLimits(PERMISSIONS, ends_at_s=2**40, view=ViewGrant("game_id", "game", ANA)),
    ],
    ids=["permissions", "room", "lifetime", "view"],
)
def test_a_limited_token_keeps_its_limits_and_the_first_release_refuses_it(limits):
    token = Tokens(KEY).issue(ANA, limits=limits)
    assert Tokens(KEY).read(token) == Claims(Actor() if limits.view else ANA, 0, False, 0, limits)
    with pytest.raises(jwt.InvalidAudienceError):
        jwt.decode(token, KEY, ["HS256"], options={"require": ["sub", "exp"]})  # As release 0.1.0 reads a token.
