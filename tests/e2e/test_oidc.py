"""A platform's users sign in with ID tokens, at gateways that stand in front of the shared server."""

import os
import ssl
import time
from unittest.mock import patch

import jwt
import pytest

from inktable.bots.party import Party
from inktable.client import Client
from inktable.infra.runtime.ports import free_port
from inktable.v1.player_pb2 import (
    ExchangeIdTokenRequest,
    ExchangeIdTokenResponse,
    Permissions,
    RefreshTokenRequest,
    RefreshTokenResponse,
    Rights,
)
from inktable.v1.server_pb2 import GetServerInfoRequest, GetServerInfoResponse
from inktable.v1.table_pb2 import OUTCOME_COMPLETED
from tests.support.certificates import self_signed
from tests.support.collector import running_collector
from tests.support.examples import examples, output_of, shell
from tests.support.game import refused
from tests.support.gateways import another_gateway
from tests.support.issuer import Issuer
from tests.support.platform import call, mint, new_user_id
from tests.support.tables import pictomania_room
from tests.support.waiting import eventually
from tests.support.wire import post, reason_of


@pytest.fixture(scope="module")
async def issuer():
    async with Issuer() as running:
        yield running


@pytest.fixture(scope="module")
async def gateway(server, issuer, tmp_path_factory):
    settings = issuer.settings | {
        "guests": "off",
        "oidc_reference_claim": "employee",
        "oidc_permissions": "chat,list_rooms",
    }
    async with another_gateway(server, tmp_path_factory.mktemp("oidc"), **settings) as process:
        yield process
    assert [line for line in process.log_lines() if line["level"] == "error"] == []


@pytest.fixture
def sign_in(gateway, held):
    async def with_id_token(id_token, url=gateway.url):
        client = await held(Client(url, patience_s=20))
        return client, await client.sign_in_with_id_token(id_token)

    return with_id_token


async def test_it_is_off_until_an_issuer_is_set(server, gateway, issuer, sign_in, held):
    with refused("OIDC_OFF"):
        await sign_in(issuer.id_token(), server.url)
    for url, named in ((server.url, ""), (gateway.url, issuer.url)):
        info = await (await held(Client(url))).call(GetServerInfoRequest(), GetServerInfoResponse)
        assert info.oidc_issuer == named


async def test_users_sign_in_and_play_a_game_that_a_key_seats_with_guests_off(gateway, issuer, sign_in, platform, held):
    key, subjects = await platform(), [new_user_id() for _ in range(3)]
    users = [
        await sign_in(issuer.id_token(key_id, sub=subject, name=name), url)
        for key_id, subject, name, url in zip(("rsa", "p256", "rsa"), subjects, "ABC", gateway.urls(3), strict=True)
    ]
    minted = [(await mint(key, "", f"{issuer.url}#{subject}")).player for subject in subjects]
    assert [player for _, player in users] == minted
    assert [player.name for player in minted] == ["A", "B", "C"]
    created = await call(key, "CreateGame", settings=pictomania_room(), sides=[{"player_ids": [p.id]} for p in minted])
    clients = [client for client, _ in users]
    lives = [await held(client.live(created.room.id)) for client in clients]
    for live in lives:
        await live.wait_for(lambda live=live: live.view.public.table.round)
    assert (await Party(clients, lives, 0.0).play(created.game_id)).public.table.ending.outcome == OUTCOME_COMPLETED


async def test_the_docs_example_prints_a_token(gateway, issuer, held):
    (script,) = examples("docs/integrate/oidc.md", "Signing in")[:1]
    token = output_of(await shell(script, gateway, ID_TOKEN=issuer.id_token(name="Ana"))).strip()
    assert (await (await held(Client(gateway.url, token))).refresh_token()).name == "Ana"


async def test_a_wrong_token_is_a_401_that_names_the_claim(gateway, issuer):
    status, error = await post(gateway.url, "PlayerService/ExchangeIdToken", {"idToken": issuer.id_token(aud="other")})
    assert (status, reason_of(error)) == (401, "ID_TOKEN_INVALID")
    assert "`aud`" in error["message"]


async def test_the_token_has_the_set_permissions_and_cannot_be_prolonged(gateway, issuer, held):
    client = await held(Client(gateway.url))
    given = await client.call(ExchangeIdTokenRequest(id_token=issuer.id_token()), ExchangeIdTokenResponse)
    assert given.rights == Rights(permissions=Permissions(chat=True, list_rooms=True), fixed_expiry=True)
    assert given.expires_in_seconds == pytest.approx(12 * 3600, abs=60)
    client.token = given.token
    with refused("NOT_PERMITTED"):
        await client.create_room("pictomania")
    refreshed = await client.call(RefreshTokenRequest(), RefreshTokenResponse)
    old, new = (jwt.decode(each.token, options={"verify_signature": False}) for each in (given, refreshed))
    assert new["exp"] == old["exp"]


async def test_an_id_token_from_before_a_revocation_does_not_undo_it(gateway, issuer, sign_in, platform):
    key, subject = await platform(url=gateway.url), new_user_id()
    client, player = await sign_in(kept := issuer.id_token(sub=subject, iat=int(time.time()) - 2))
    await call(key, "RevokeTokens", user_id=f"{issuer.url}#{subject}")
    for attempt in (client.my_rooms, lambda: sign_in(kept)):
        with refused("TOKEN_REVOKED"):
            await attempt()
    client, again = await sign_in(issuer.id_token(sub=subject))
    assert (again, await client.my_rooms()) == (player, [])


async def test_the_name_follows_the_claims_but_not_past_a_moderator(issuer, sign_in, platform):
    subject = new_user_id()

    async def player_with(**claims):
        return (await sign_in(issuer.id_token(sub=subject, **claims)))[1]

    first = await player_with(name="ana@corp.example")
    assert first.name == f"Player {first.id[:4].upper()}"
    assert (await player_with(name="Ana\n" + "x" * 40)).name == "Ana " + "x" * 28
    assert [(await player_with(name=name)).name for name in ("Rude", None)] == ["Rude", "Rude"]
    await call(await platform(), "RenamePlayer", player_id=first.id, name="Polite")
    assert (await player_with(name="Rude")).name == "Polite"


async def test_a_claim_becomes_the_reference_if_it_fits(issuer, sign_in, platform):
    key, subject = await platform(), new_user_id()
    for claim, reference in ((1234, "1234"), ("e-7", "e-7"), (None, "e-7"), ("x" * 257, "e-7"), ("a\nb", "e-7")):
        _, player = await sign_in(issuer.id_token(sub=subject, employee=claim))
        assert (await call(key, "InspectPlayer", player_id=player.id)).reference == reference


async def test_a_ban_and_an_erasure_by_user_id_hold(gateway, issuer, sign_in, platform):
    key, subject = await platform(url=gateway.url), new_user_id()
    user_id, kept = f"{issuer.url}#{subject}", issuer.id_token(sub=subject, name="Ana", iat=int(time.time()) - 2)
    client, player = await sign_in(kept)
    await call(key, "BanPlayer", user_id=user_id)
    with refused("PLAYER_BANNED"):
        await sign_in(kept)
    await call(key, "UnbanPlayer", user_id=user_id)
    assert (await sign_in(kept))[1] == player

    await call(key, "ErasePlayer", user_id=user_id)
    for attempt in (client.my_rooms, lambda: sign_in(kept)):
        with refused("TOKEN_REVOKED"):
            await attempt()
    assert (await call(key, "InspectPlayer", user_id=user_id)).record.player.name == ""
    assert (await sign_in(issuer.id_token(sub=subject, name="Ana")))[1] == player


async def test_no_second_issuer_gets_the_first_ones_players(server, issuer, sign_in, platform, held, tmp_path):
    subject, second = new_user_id(), await held(Issuer())
    minted = (await mint(await platform(), "Ana", subject)).player
    bare, rival = [
        await held(another_gateway(server, tmp_path, **each.settings, oidc_bare_user_ids=True))
        for each in (second, issuer)
    ]
    assert (await sign_in(second.id_token(sub=subject), bare.url))[1] == minted
    assert (await sign_in(issuer.id_token(sub=subject)))[1].id != minted.id
    with refused("ID_TOKEN_INVALID"):
        await sign_in(second.id_token(sub=f"{issuer.url}#{subject}"), bare.url)
    with refused("ID_TOKEN_INVALID"):
        await sign_in(issuer.id_token(sub=subject), rival.url)
    await rival.kill()
    with pytest.raises(AssertionError, match=f"INKTABLE_OIDC_BARE_USER_IDS is only for {second.url}"):
        await rival.start()


async def test_a_gateway_starts_without_its_issuer_limits_an_address_and_records_no_claim(server, held, tmp_path):
    certificate, key_file = self_signed(tmp_path)
    (tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(certificate, key_file)
    issuer, collector = Issuer(tls), await held(running_collector())
    settings = {
        "exempt_networks": "none",
        "id_tokens_per_address": 2,
        "log_level": "debug",
        "oidc_permissions": "none",
        "oidc_token_lifetime_s": 600,
        "metrics_port": free_port(),
    }
    tracing = {"OTEL_EXPORTER_OTLP_ENDPOINT": collector.http_url, "OTEL_BSP_SCHEDULE_DELAY": "50"}
    with patch.dict(os.environ, tracing | {"SSL_CERT_FILE": str(certificate)}):
        gateway = await held(another_gateway(server, tmp_path, fork=False, **issuer.settings | settings))
    client = await held(Client(gateway.url))
    good, bad = (issuer.id_token(sub="telltale", name="telltale", azp=party) for party in (None, "telltale"))
    for _ in range(3):
        with refused("UNAVAILABLE"):
            await client.transport.call(ExchangeIdTokenRequest(id_token=good), "")
    assert await gateway.metric('inktable_oidc_key_fetches_total{outcome="failed"}')

    await held(issuer)
    given = await client.call(ExchangeIdTokenRequest(id_token=good), ExchangeIdTokenResponse)
    assert (given.player.name, given.rights.permissions) == ("telltale", Permissions())
    assert given.expires_in_seconds == pytest.approx(600, abs=60)
    with refused("ID_TOKEN_INVALID"):
        await client.sign_in_with_id_token(bad)
    with refused("RATE_LIMITED") as caught:
        await client.sign_in_with_id_token(good)
    assert caught.value.metadata["limit"] == "id_tokens_per_address"

    await eventually(lambda: "RATE_LIMITED" in str(collector.received))
    recorded = gateway.log.read_text() + server.log.read_text() + str(collector.received)
    assert "cannot fetch the issuer's keys" in recorded
    assert [text for text in ("telltale", *good.split(".")[1:], *bad.split(".")[1:]) if text in recorded] == []
