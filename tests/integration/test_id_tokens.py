"""ID tokens are checked against the keys of an issuer that the test starts."""

import asyncio
import json
import ssl
import time

import jwt
import pytest
from aiohttp import web
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from jwt.algorithms import HMACAlgorithm, RSAAlgorithm
from jwt.utils import base64url_encode
from structlog.testing import capture_logs

from inktable.infra.runtime.tasks import Tasks
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable_gateway.oidc.id_tokens import IdTokens
from inktable_gateway.oidc.issuer_keys import IssuerKeys
from tests.support.certificates import self_signed
from tests.support.issuer import AUDIENCE, DISCOVERY, KEYS, Issuer, jwk, private_key
from tests.support.waiting import eventually


@pytest.fixture(autouse=True)
def _patient_and_prompt(monkeypatch):
    monkeypatch.setattr(limits, "ISSUER_FETCH_GAP_S", 0)
    monkeypatch.setattr(limits, "ISSUER_FETCH_S", 60)
    monkeypatch.setattr(limits, "ISSUER_KEYS_REFRESH_S", 10**6)


@pytest.fixture
async def issuer(held):
    return await held(Issuer())


@pytest.fixture
async def checker(held):
    """`checker(issuer)` gives a function that says "OK" of a token, or else the refusal's reason and claim."""
    tasks = await held(Tasks())

    def of(issuer, jwks_url=None):
        id_tokens = IdTokens(issuer.url, [AUDIENCE, "phone"], IssuerKeys(issuer.url, jwks_url, tasks))

        async def check(token):
            try:
                await id_tokens.verify(token)
            except Refusal as refusal:
                return summary_of(refusal)
            return "OK"

        return check

    return of


def summary_of(refusal):
    claim = refusal.metadata.get("claim", "")
    assert claim in refusal.message
    assert "private" not in refusal.message
    return f"{refusal.reason} {claim}".strip()


def causes(lines):
    return " ".join(line["cause"] for line in lines if line["log_level"] == "warning")


async def test_each_asymmetric_algorithm_works_after_one_fetch(issuer, checker):
    issuer.keys += [jwk("p384"), jwk("p521"), jwk("ed")]
    tokens = [issuer.id_token("rsa", f"{family}{bits}") for family in ("RS", "PS") for bits in (256, 384, 512)]
    tokens += map(issuer.id_token, ("p256", "p384", "p521", "ed"))
    assert await asyncio.gather(*map(checker(issuer), tokens)) == ["OK"] * 10
    assert issuer.requests == {DISCOVERY: 1, KEYS: 1}


async def test_each_wrong_claim_is_named(issuer, checker):
    check, now = checker(issuer), int(time.time())
    wrong = {
        "iss": [None, issuer.url + "/", issuer.url.upper(), issuer.url[:-1], "https://private.example"],
        "aud": [None, "private", [], [AUDIENCE, "private"], AUDIENCE.upper(), AUDIENCE[:-1], {AUDIENCE: 1}, 7],
        "azp": ["private", "", [AUDIENCE], {}],
        "sub": [None, "", 7, "x" * 256, "private\n", "\ud800"],
        "exp": [None, "private", str(now + 600), True, float("inf"), float("nan"), [now]],
        "iat": [None, now + 600, "private"],
        "nbf": [now + 600, "private"],
        "jti": [7],
        "events": [{"http://schemas.openid.net/event/backchannel-logout": {}}],
    }
    for claim, values in wrong.items():
        for value in values:
            assert await check(issuer.id_token(**{claim: value})) == f"ID_TOKEN_INVALID {claim}", value
    assert await check(issuer.id_token(exp=now - limits.ID_TOKEN_LEEWAY_S)) == "TOKEN_EXPIRED exp"


async def test_listed_parties_and_a_clock_that_is_a_little_off_are_taken(issuer, checker):
    check = checker(issuer)
    assert await check(issuer.id_token(aud=[AUDIENCE, "phone"], azp="phone", sub="x" * 255)) == "OK"
    assert await check(issuer.id_token(iat=time.time() + 30, nbf=time.time() + 30)) == "OK"
    assert await check(issuer.id_token(exp=time.time() - 1)) == "OK"


def encoded(part):
    return base64url_encode(part if isinstance(part, bytes) else json.dumps(part).encode()).decode()


async def test_only_a_signature_by_one_of_the_issuers_keys_counts(issuer, checker, held):
    check, other = checker(issuer), await held(Issuer())
    header, payload, signature = issuer.id_token().split(".")
    for algorithm in ("none", "None", "", None, ["RS256"], "ES256K"):
        assert await check(f"{encoded({'alg': algorithm, 'kid': 'rsa'})}.{payload}.") == "ID_TOKEN_INVALID alg"
    public = private_key("rsa").public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
    signed = f"{encoded({'alg': 'HS256', 'kid': 'rsa'})}.{payload}"
    mac = HMACAlgorithm(HMACAlgorithm.SHA256).sign(signed.encode(), public)
    assert await check(f"{signed}.{encoded(mac)}") == "ID_TOKEN_INVALID alg"
    assert await check(f"{header}.{issuer.id_token().split('.')[1]}.{signature}") == "ID_TOKEN_INVALID"
    assert await check(f"{header}.{payload}.") == "ID_TOKEN_INVALID"
    assert await check(issuer.id_token("p256-other", header={"kid": "p256"})) == "ID_TOKEN_INVALID"
    assert await check(issuer.id_token("p256", header={"kid": "rsa"})) == "ID_TOKEN_INVALID kid"

    other.keys = [jwk("p256-other")]
    pointers = {"jku": other.origin + KEYS, "x5u": other.origin + KEYS, "jwk": other.keys[0]}
    assert await check(issuer.id_token("p256-other", header=pointers)) == "ID_TOKEN_INVALID kid"
    assert not other.requests


async def test_what_is_no_id_token_is_refused(issuer, checker):
    check = checker(issuer)
    header, payload, signature = issuer.id_token().split(".")
    for token in (
        "private",
        "a.b.c",
        "a.b.c.d.e",
        "é.é.é",
        f"{encoded([])}.{payload}.{signature}",
        f"{encoded({'alg': 'RS256', 'kid': 7})}.{payload}.{signature}",
        f"{header}.{encoded(b'[' * 10_000)}.{signature}",
        issuer.id_token(header={"crit": ["private"], "private": 1}),
    ):
        assert await check(token) == "ID_TOKEN_INVALID", token
    for kind in ("at+jwt", "application/AT+JWT", "logout+jwt"):
        assert await check(issuer.id_token(header={"typ": kind})) == "ID_TOKEN_INVALID typ"
    assert [await check(token) for token in ("", "x" * (limits.ID_TOKEN_CHARS + 1))] == ["INVALID_FIELD"] * 2


@pytest.mark.filterwarnings("ignore::jwt.InsecureKeyLengthWarning")
async def test_unfit_keys_are_passed_over_and_spoil_no_other(issuer, checker):
    leaked = RSAAlgorithm.to_jwk(private_key("rsa"), as_dict=True) | {"kid": "leaked", "key_ops": ["verify"]}
    unfit = [jwk("rsa", kid="enc", use="enc"), jwk("rsa", kid="wrap", key_ops=["wrapKey"]), leaked]
    unfit += [jwk("rsa", kid="pss", alg="PS256"), jwk("rsa", kid="none", alg="none"), jwk("rsa", kid="broken", n=7)]
    rubbish = [None, "key", [], {}, {"kty": []}, {"kty": "oct", "k": "c2VjcmV0"}, jwk("p256", x="AA", kid="short")]
    issuer.keys = [*rubbish, *unfit, jwk("weak"), jwk("p256")]
    check = checker(issuer)
    for token in (issuer.id_token("weak"), *(issuer.id_token(header={"kid": key["kid"]}) for key in unfit)):
        assert await check(token) == "ID_TOKEN_INVALID kid", jwt.get_unverified_header(token)
    assert await check(issuer.id_token("p256")) == "OK"


async def test_a_new_key_works_at_once_and_a_withdrawn_one_stops(issuer, checker):
    check = checker(issuer)
    assert await check(issuer.id_token()) == "OK"
    issuer.keys = [jwk("p256-next")]
    assert await check(issuer.id_token("p256-next")) == "OK"
    assert await check(issuer.id_token()) == "ID_TOKEN_INVALID kid"


async def test_a_withdrawn_key_stops_though_no_new_one_is_seen(issuer, checker, monkeypatch):
    monkeypatch.setattr(limits, "ISSUER_KEYS_REFRESH_S", 0.05)
    check, token = checker(issuer), issuer.id_token()
    assert await check(token) == "OK"
    issuer.keys = [jwk("p256")]

    async def is_refused():
        return await check(token) == "ID_TOKEN_INVALID kid"

    await eventually(is_refused)


async def test_a_token_needs_no_kid_while_the_issuer_has_one_key(issuer, checker):
    check, no_id = checker(issuer), {"kid": None}
    assert await check(issuer.id_token("p256", header=no_id)) == "OK"
    issuer.keys = [jwk("p256-next")]
    assert await check(issuer.id_token("p256-next", header=no_id)) == "OK"
    issuer.keys += [jwk("p256")]
    assert await check(issuer.id_token("p256", header=no_id)) == "ID_TOKEN_INVALID kid"


@pytest.mark.parametrize("status", [200, 500])
async def test_unknown_kids_cause_no_more_than_one_fetch_in_each_gap(issuer, checker, monkeypatch, status):
    monkeypatch.setattr(limits, "ISSUER_FETCH_GAP_S", gap_s := 0.1)
    fetched_at = []

    async def keys(request):
        fetched_at.append(time.monotonic())
        return web.json_response({"keys": issuer.keys}, status=status)

    issuer.faults[KEYS], check = keys, checker(issuer)
    tokens = [issuer.id_token("p256", header={"kid": f"unknown-{number}"}) for number in range(50)]

    async def has_fetched_thrice():
        assert set(await asyncio.gather(*map(check, tokens))) == {
            "ID_TOKEN_INVALID kid" if status == 200 else "UNAVAILABLE"
        }
        return len(fetched_at) >= 3

    await eventually(has_fetched_thrice)
    assert min(fetched_at[1] - fetched_at[0], fetched_at[2] - fetched_at[1]) > 0.9 * gap_s


async def test_known_keys_outlast_the_issuer_for_a_time(issuer, checker, monkeypatch):
    check, known, new = checker(issuer), issuer.id_token(), issuer.id_token("p256-next")
    assert await check(known) == "OK"
    await issuer.stop()
    assert [await check(new), await check(known)] == ["UNAVAILABLE", "OK"]
    with monkeypatch.context() as later:
        later.setattr(limits, "ISSUER_KEYS_KEPT_S", 0)
        assert await check(known) == "UNAVAILABLE"
    issuer.keys.append(jwk("p256-next"))
    await issuer.start()
    assert await check(new) == "OK"


async def test_a_slow_issuer_is_given_up_and_delays_no_known_key(issuer, checker, monkeypatch):
    async def never_ends(request):
        await (response := web.StreamResponse()).prepare(request)
        await response.write(b'{"keys": [')
        await asyncio.Event().wait()

    check = checker(issuer)
    assert await check(issuer.id_token()) == "OK"
    issuer.faults[KEYS] = never_ends
    waiting = asyncio.create_task(check(issuer.id_token("p256-next")))
    await eventually(lambda: issuer.requests[KEYS] == 2)
    assert (await check(issuer.id_token()), waiting.done()) == ("OK", False)
    waiting.cancel()

    monkeypatch.setattr(limits, "ISSUER_FETCH_S", 0.1)
    with capture_logs() as lines:
        assert await checker(issuer)(issuer.id_token()) == "UNAVAILABLE"
    assert "no whole answer" in causes(lines)


@pytest.mark.parametrize(
    ("path", "answer", "cause"),
    [
        (DISCOVERY, {"status": 404}, "status 404"),
        (DISCOVERY, {"text": "<html>"}, "JSON object"),
        (DISCOVERY, {"text": '{"issuer": "https://other.example"}'}, "`issuer`"),
        (KEYS, {"status": 302, "headers": {"Location": "/elsewhere"}}, "status 302"),
        (KEYS, {"body": b"\xff\xfe\xfd"}, "JSON object"),
        (KEYS, {"text": "[]"}, "JSON object"),
        (KEYS, {"text": "[" * 100_000}, "JSON object"),
        (KEYS, {"text": " " * (limits.ISSUER_ANSWER_BYTES + 1)}, "over 262144 bytes"),
        (KEYS, {"text": '{"keys": 7}'}, "not a list"),
        (KEYS, {"text": json.dumps({"keys": [{}] * 101})}, "at most 100"),
        (KEYS, {"text": '{"keys": []}'}, "no public key"),
    ],
    ids=lambda value: str(value)[-20:],
)
async def test_rubbish_is_explained_in_the_log_and_replaces_no_key(issuer, checker, path, answer, cause):
    async def rubbish(request):
        return web.Response(**answer)

    check = checker(issuer)
    assert await check(issuer.id_token()) == "OK"
    issuer.faults[path] = rubbish
    with capture_logs() as lines:
        assert [await check(issuer.id_token("p256-next")), await check(issuer.id_token())] == ["UNAVAILABLE", "OK"]
    assert cause in causes(lines)
    assert set(issuer.requests) == {DISCOVERY, KEYS}


async def test_discovery_must_give_a_secure_address_and_a_set_one_needs_no_discovery(issuer, checker):
    for url in (
        None,
        7,
        KEYS,
        issuer.origin.replace("http", "ftp") + KEYS,
        issuer.origin.replace("//", "//a:b@") + KEYS,
    ):
        issuer.discovery["jwks_uri"] = url
        with capture_logs() as lines:
            assert await checker(issuer)(issuer.id_token()) == "UNAVAILABLE"
        assert "`jwks_uri`" in causes(lines)
    issuer.requests.clear()
    assert await checker(issuer, issuer.origin + KEYS)(issuer.id_token()) == "OK"
    assert issuer.requests == {KEYS: 1}


async def test_a_certificate_that_no_authority_signed_is_not_trusted(checker, held, tmp_path):
    (tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(*self_signed(tmp_path))
    issuer = await held(Issuer(tls))
    with capture_logs() as lines:
        assert await checker(issuer)(issuer.id_token()) == "UNAVAILABLE"
    assert "certificate" in causes(lines)
