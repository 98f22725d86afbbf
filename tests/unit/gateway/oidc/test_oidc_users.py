import hashlib

import pytest

from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.settings import Settings, load_settings
from inktable.protocol import limits
from inktable.protocol.fields import one_line
from inktable_gateway.oidc.users import bare_user_id_of, name_in, user_id_of
from tests.support.game import refused

ISSUER = "https://id.example/realm"


@pytest.mark.parametrize(
    ("claims", "name"),
    [
        ({"name": "Ana Lima", "nickname": "ana"}, "ana"),
        ({"preferred_username": "ana@corp.example", "name": "Ana <ana@corp.example>", "given_name": "Ana"}, "Ana"),
        ({"nickname": "\u3164\u2800", "name": "Ana"}, "Ana"),
        ({"nickname": "@ana"}, "@ana"),
        ({"nickname": 7, "preferred_username": " \u200b ", "name": ["Ana"], "email": "a@b.example"}, ""),
        ({"name": " Ana\r\n\u202eLima\x00\ud800"}, "Ana Lima"),
        ({"name": "Maria " * 2000}, "Maria Maria Maria Maria Maria Ma"),
        ({"name": "x" * 31 + " y"}, "x" * 31),
        ({"name": "e\u0301" * 40}, "é" * 32),
        ({"name": "\u200b" * 32 + "Ana"}, ""),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_any_claims_give_a_valid_name_or_none(claims, name):
    assert name_in(claims, Settings().oidc_name_claims.split()) == name
    assert not name or one_line("name", name, limits.NAME_CHARS) == name


def test_the_longest_issuer_and_subject_make_a_user_id():
    issuer, subject = ISSUER.ljust(limits.ISSUER_CHARS, "x"), "s" * limits.SUBJECT_CHARS
    assert user_id_of(issuer, subject) == f"{issuer}?{hashlib.sha256(subject.encode()).hexdigest()}"
    assert len(user_id_of(issuer, subject)) <= limits.USER_ID_CHARS


def test_a_bare_subject_cannot_pose_as_another_issuers_user():
    assert bare_user_id_of("https://social.example/ana") == "https://social.example/ana"
    for subject in ("ana", "s" * 255):
        with refused("ID_TOKEN_INVALID"):
            bare_user_id_of(user_id_of(ISSUER, subject))


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"audience": ""}, "INKTABLE_OIDC_ISSUER needs INKTABLE_OIDC_AUDIENCE"),
        ({"audience": " , "}, "INKTABLE_OIDC_ISSUER needs INKTABLE_OIDC_AUDIENCE"),
        ({"issuer": ""}, "INKTABLE_OIDC_AUDIENCE needs INKTABLE_OIDC_ISSUER"),
        ({"issuer": "id.example"}, "INKTABLE_OIDC_ISSUER is not valid: give an https://"),
        ({"issuer": "http://id.example"}, "https://"),
        ({"issuer": "http://127.0.0.1.id.example"}, "https://"),
        ({"issuer": "https://[id"}, "https://"),
        ({"issuer": "https://id.example:port"}, "https://"),
        ({"issuer": "https://id.example "}, "https://"),
        ({"issuer": "https://me:secret@id.example"}, "no password"),
        ({"issuer": f"{ISSUER}#a"}, "fragment"),
        ({"issuer": ISSUER.ljust(191, "x")}, "190"),
        ({"issuer": f"{ISSUER}/.well-known/openid-configuration"}, "not its discovery document"),
        ({"permissions": "chat,fly"}, "INKTABLE_OIDC_PERMISSIONS is not valid: give some of create_rooms"),
        ({"permissions": "none,chat"}, "or none"),
        ({"token_lifetime_s": "0"}, "INKTABLE_OIDC_TOKEN_LIFETIME_S is not valid"),
        ({"jwks_url": "http://id.example/keys"}, "INKTABLE_OIDC_JWKS_URL is not valid"),
    ],
)
def test_a_wrong_setting_is_explained(monkeypatch, settings, said):
    for name, value in ({"issuer": ISSUER, "audience": "web"} | settings).items():
        monkeypatch.setenv(f"INKTABLE_OIDC_{name.upper()}", value)
    with pytest.raises(StartupError, match=said):
        load_settings()


@pytest.mark.parametrize("issuer", [ISSUER, "https://id.example/", "http://localhost:8081", "http://[::1]:8081/a"])
def test_an_issuer_is_kept_as_it_is_written(issuer):
    settings = load_settings(oidc_issuer=issuer, oidc_audience="web, phone")
    assert (settings.oidc_issuer, settings.oidc_audience) == (issuer, "web phone")
