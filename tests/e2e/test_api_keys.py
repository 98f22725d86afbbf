"""Making keys, and what each scope opens."""

import json

import pytest

from inktable.client import Client, Refusal
from inktable.protocol.methods import PUBLIC_UNARY
from inktable.protocol.scopes import Scope
from inktable.v1.room_pb2 import ListDecksRequest, ListDecksResponse
from tests.support.process import Process, run

OPEN = {"CreateGuest", "ExchangeIdToken", "GetServerInfo"}


def calls_of(service):
    return {method.name for method in PUBLIC_UNARY if method.service == f"inktable.v1.{service}"}


FOR_MODERATORS = calls_of("ModerationService") | calls_of("ReportService") - {"CreateReport"}


async def calls_open_to(client):
    reached = set()
    for method in PUBLIC_UNARY:
        try:
            await client.transport.call(method.request_type(), client.token)
        except Refusal as refusal:
            if refusal.is_retryable:
                raise
            if refusal.reason == "MISSING_SCOPE":
                continue
        reached.add(method.name)
    return reached - OPEN


async def outcome_with(url, key):
    async with Client(url, key) as client:
        try:
            await client.call(ListDecksRequest(), ListDecksResponse)
        except Refusal as refusal:
            return refusal.reason
    return "OK"


@pytest.mark.parametrize("scope", Scope)
async def test_a_scope_opens_its_own_calls_and_no_others(server, platform, scope):
    reading = {"GetGame", "ListEvents", "ExportGame", "ListInk", "ListDecks", "GetScoreboard", "ListLeaderboard"}
    reading |= {"ListGallery"}
    expected = {
        "players": {"RevokeTokens", "MintToken"},
        "games": {"CreateViewToken", "CreateGame", "ListLiveGames", "InspectGame", "EndGame", "GetStats"}
        | {"ListFinishedGames", "ImportDeck", "PreviewDeck"}
        | reading
        | calls_of("ReplayService"),
        "moderation": {"RevokeTokens", "BanPlayer", "UnbanPlayer", "ErasePlayer", "ListChat", "ListHistory"}
        | FOR_MODERATORS,
        "tournaments": calls_of("TournamentService") - {"GetMyTable", "Attend"}
        | {"CreateViewToken", "GetBroadcast"}
        | calls_of("SeasonService"),
        "webhooks": calls_of("WebhookService"),
        "audit": calls_of("AuditService"),
        "events": {"ListFeedEvents"},
    }
    for url in server.urls(2):
        assert await calls_open_to(await platform(scope, url=url)) == expected[scope] | {"GetKey"}


async def test_a_player_reaches_no_call_that_is_for_keys(guest):
    reached = await calls_open_to(await guest())
    assert "Play" in reached
    assert not reached & (calls_of("PlatformService") | calls_of("WebhookService") | calls_of("AuditService"))
    assert not reached & FOR_MODERATORS


async def test_a_key_that_is_cut_or_altered_is_refused(server, platform):
    key = (await platform()).token
    assert await outcome_with(server.url, key) == "OK"
    for wrong in (key[:-1], key + "0", key.rpartition("_")[0], "inktable_", "inktable_*_0", "inktable_a.>_0"):
        assert await outcome_with(server.url, wrong) == "UNAUTHENTICATED"


async def test_keys_are_made_before_a_first_start_and_while_the_server_runs(tmp_path):
    async def key_command(*arguments):
        done = await run("key", *arguments, "--data-dir", tmp_path / "data", "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    early = await key_command("create", "Early", "--scope", "games")
    async with Process(tmp_path, "serve", game_streams=2) as own:
        late = await key_command("create", "Late")
        assert [await outcome_with(own.url, made["key"]) for made in (early, late)] == ["OK", "OK"]
        await key_command("revoke", early["id"])
        assert [await outcome_with(own.url, made["key"]) for made in (early, late)] == ["TOKEN_REVOKED", "OK"]
    listed = [(each["name"], each["scopes"], bool(each["revoked"])) for each in await key_command("list")]
    assert listed == [("Early", ["games"], True), ("Late", sorted(Scope), False)]
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert late["id"].encode() in stored
    assert late["key"].rpartition("_")[2].encode() not in stored


async def test_the_command_finds_a_nats_that_the_server_was_given(server):
    for place in (["--data-dir", server.settings["data_dir"]], ["--nats-url", server.settings["nats_url"]]):
        assert await outcome_with(server.url, (await run("key", "create", "Site", *place)).stdout.strip()) == "OK"


async def test_a_mistaken_key_command_says_why_in_one_line(server, tmp_path):
    for arguments, said in [
        (["revoke", "a.>", "--nats-url", server.settings["nats_url"]], "no such key"),
        (["create", " ", "--nats-url", server.settings["nats_url"]], "1 to 32 characters"),
        (["list", "--data-dir", tmp_path / "misspelt"], "no data folder"),
    ]:
        done = await run("key", *arguments)
        assert (done.returncode, done.stderr.count("\n"), said in done.stderr) == (1, 1, True), done.stderr
    assert not (tmp_path / "misspelt").exists()
