"""What a release stored beside its games reads as it did, and its sanctions, locks and keys still take effect."""

import pytest

from inktable.client import Client
from inktable.v1.chat_pb2 import SendChatRequest, SendChatResponse
from inktable.v1.room_pb2 import GetRoomRequest, GetRoomResponse
from tests.compatibility.answers import ask, without_additions
from tests.compatibility.serving import SOURCES, assert_no_errors, serve, sign_in
from tests.compatibility.stored import each_release_with, facts_of
from tests.support.feed import abandoned_game, so_far, types_of
from tests.support.game import refused
from tests.support.platform import call, mint

pytestmark = pytest.mark.both_nats


async def assert_the_answers_are_the_same(client, facts):
    for recorded in facts["answers"]:
        answer = await ask(await client(recorded["token"]), recorded["method"], recorded["request"])
        assert without_additions(answer, recorded["answer"]) == recorded["answer"], recorded["method"]


async def assert_the_feed_goes_on(key, feed, source):
    events = [[each.id, each.type] for each in await so_far(key)]
    assert [each for each in events if each in feed["events"]] == feed["events"]
    if source == "backup":
        with refused("CURSOR_EXPIRED"):
            await so_far(key, feed["end"])
    else:
        since = await so_far(key, feed["start"])
        assert [[each.id, each.type] for each in since[: len(feed["events"])]] == feed["events"]
        room = await abandoned_game(key, feed["end"])
        assert types_of(await so_far(key, feed["end"], about=room.game_id)) == ["game.started", "game.ended"]


async def assert_the_sanctions_hold(client, key, sanctions):
    with refused("PLAYER_BANNED"):
        await mint(key, "", sanctions["suspended"])
    with refused("TOKEN_REVOKED"):
        await (await client(sanctions["revoked_token"])).history()
    muted = await client((await mint(key, "", sanctions["muted"])).token)
    room = await muted.create_room("pictomania")
    with refused("PLAYER_MUTED"):
        await muted.call(SendChatRequest(room_id=room.id, text="Hello"), SendChatResponse)


async def assert_the_room_is_locked_and_masks_its_chat(stranger, host, facts):
    room = facts["room"]
    with refused("ROOM_NOT_FOUND"):
        await stranger.join_room(room["old_code"])
    with refused("ROOM_LOCKED"):
        await stranger.join_room(room["code"])
    sent = await host.call(SendChatRequest(room_id=room["id"], text=facts["blocked"]["typed"]), SendChatResponse)
    assert sent.message.text == facts["blocked"]["shown"] != facts["blocked"]["typed"]
    assert (await host.call(GetRoomRequest(room_id=room["id"]), GetRoomResponse)).room.evening.games == 2


@each_release_with("answers")
@pytest.mark.parametrize("source", SOURCES)
async def test_minutes_later_every_recorded_call_has_its_answer_and_every_limit_holds(release, source, tmp_path, held):
    facts = facts_of(release)
    server = await serve(held, release, tmp_path, source, minutes_later=True, blocklist=release / "blocklist.txt")

    def client(token):
        return held(Client(server.url, token))

    await assert_the_answers_are_the_same(client, facts)
    key, users = await sign_in(held, server, facts)
    await assert_the_feed_goes_on(key, facts["feed"], source)
    await assert_the_sanctions_hold(client, key, facts["sanctions"])
    await assert_the_room_is_locked_and_masks_its_chat(await client((await mint(key, "Zé")).token), users[0], facts)
    with refused("MISSING_SCOPE"):
        await mint(await client(facts["scoped_key"]), "Zé")
    assert_no_errors(server)


@each_release_with("sanctions")
async def test_years_later_a_days_ban_is_over_and_a_mute_for_good_is_not(release, tmp_path, held):
    facts, server = facts_of(release), await serve(held, release, tmp_path)
    key = await held(Client(server.url, facts["api_key"]))
    assert (await mint(key, "", facts["sanctions"]["suspended"])).player.name == "Suspended"
    assert (await call(key, "InspectPlayer", user_id=facts["sanctions"]["muted"])).record.mute.reason == "Spam"


def test_an_answer_may_gain_a_field_and_nothing_else():
    recorded = {"rows": [{"name": "Ana", "locked": False}]}
    assert without_additions({"rows": [{"name": "Ana", "locked": False, "new": 1}], "more": 2}, recorded) == recorded
    for rows in ([], [{"name": "Ana"}], [{"name": "Ana", "locked": True}], recorded["rows"] * 2):
        assert without_additions({"rows": rows}, recorded) != recorded
