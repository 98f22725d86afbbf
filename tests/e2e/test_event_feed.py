"""The feed of events, through the public API."""

import asyncio
import json
import sys

import grpc
import pytest

from inktable.bots.entrants import play_round
from inktable.client import no_limite
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.people.api_keys import id_in
from inktable.protocol import limits
from inktable.protocol.methods import FOLLOW_FEED
from inktable.v1.feed_pb2 import FollowFeedRequest
from inktable.v1.room_pb2 import CreatePracticeRoomRequest, CreatePracticeRoomResponse, RoomSettings
from inktable.v1.webhook_pb2 import CreateWebhookRequest, CreateWebhookResponse
from inktable_launcher.programs.children import spawn, stop
from tests.e2e.test_secrets import EXACT, RED_GUESSER, mentions, texts_in
from tests.support.examples import examples, output_of, shell
from tests.support.feed import abandoned_game, as_json, collect, cursor_now, page, so_far, types_of
from tests.support.game import refused
from tests.support.organizing import organize
from tests.support.platform import alone, call, mint, new_user_id, seated_party
from tests.support.process import run
from tests.support.reports import close_report, read_report, report
from tests.support.tables import logged_commits, no_limite_room, pictomania_room, start_drawing
from tests.support.waiting import eventually
from tests.support.wire import post

PAGE = "docs/integrate/events.md"


async def test_a_game_is_told_in_order_and_alike_by_the_stream_the_pages_and_any_cursor(server, platform, held):
    key, streamed, polled = await platform(), [], []
    start, tasks = await cursor_now(key), await held(Tasks())
    for url, events in ((server.grpc_url, streamed), (server.url, polled)):
        tasks.spawn(collect((await platform("events", url=url)).feed(start), events))
    minted = [await mint(key, name) for name in ("Ana", "Bia", "Caio")]
    party, created = await seated_party(held, key, server.urls(3), minted, pictomania_room())
    room = created.room
    await party.play(room.game_id)
    await eventually(lambda: all(any(each.scoreboard.room_id == room.id for each in got) for got in (streamed, polled)))

    events, scoreboard = await so_far(key, start, about=room.id), await key.scoreboard(room.game_id)
    played = [event for event in events if event.game_id]
    assert types_of(events)[:10] == [*["player.joined"] * 3, "game.started", *["game.round_scored"] * 5, "game.ended"]
    assert [event.players[0] for event in events[:3]] == [each.player for each in minted]
    assert [event.round_score for event in played[1:-1]] == list(scoreboard.rounds)
    assert played[-1].scoreboard == scoreboard
    assert [seat.player_id for seat in played[0].seating.seats] == [each.player.id for each in minted]
    for event in played:
        assert (event.game, list(event.players)) == ("pictomania", [each.player for each in minted])
    for got in (streamed, polled):
        assert [event for event in got if event.game_id == room.game_id] == played
    assert len({event.id for event in events}) == len(events)
    for number, event in enumerate(events, 1):
        assert await so_far(key, event.cursor, about=room.id) == events[number:]

    cursor, one_by_one = start, []
    while (
        each := await page(key, cursor=cursor, page_size=1, types=["game.round_scored"])
    ).events or not each.caught_up:
        cursor, one_by_one = each.cursor, [*one_by_one, *each.events]
    assert [event for event in one_by_one if event.room_id == room.id] == played[1:-1]
    assert await so_far(key, from_now=True, about=room.id) == []


async def test_a_rooms_members_come_and_go_and_a_change_to_one_is_no_event(platform, guest):
    key, host, player, spectator = await platform(), await guest("Host"), await guest("Pia"), await guest("Sam")
    start, room = await cursor_now(key), await host.create_room("no-limite")
    for client in (player, player):
        await client.join_room(room.code)
    ids = [member.player_id for member in (await spectator.join_room(room.code, spectator=True)).members]
    await host.update_settings(room.id, RoomSettings(game={"pictomania": {}}))
    await host.remove_player(room.id, ids[2])
    await player.leave_room(room.id)
    await host.leave_room(room.id)

    assert [
        (event.type, *(each.name for each in event.players), event.membership.spectator, event.membership.removed)
        for event in await so_far(key, start, about=room.id)
    ] == [
        ("player.joined", "Host", False, False),
        ("player.joined", "Pia", False, False),
        ("player.joined", "Sam", True, False),
        ("player.left", "Sam", False, True),
        ("player.left", "Pia", False, False),
        ("player.left", "Host", False, False),
        ("room.closed", False, False),
    ]


async def test_a_tournaments_round_its_standings_and_a_ruling_are_told(server, platform, held):
    key = await platform("events")
    start = await cursor_now(key)
    cup = await organize(held, server.url, ["Ana", "Bia", "Zoë"], pictomania_room(), rounds=1)
    await cup.desk.manage(start_round=1)
    await play_round(cup.entrants.values())
    finished = await cup.round_done()
    ruled = await cup.desk.manage(rule={"void_game": {"round": 1, "table": 1}, "reason": "Wrong deck"})

    async def all_told():
        events = [each for each in await so_far(key, start, about=cup.desk.id) if each.type != "game.round_scored"]
        return len(events) == 7 and events

    began, _, ended, done, first, amended, second = events = await eventually(all_told)
    assert types_of(events) == [
        *("tournament.round_started", "game.started", "game.ended", "tournament.round_ended", "tournament.finished"),
        *("game.amended", "tournament.finished"),
    ]
    assert began.tournament.round.tables[0].games[0].game_id == ended.game_id == amended.game_id
    assert (done.tournament.title, done.game, done.tournament.competitors) == ("Cup", "pictomania", ruled.competitors)
    assert done.tournament.round.tables[0].games == finished.rounds[0].tables[0].games
    assert first.tournament.standings == finished.standings
    assert (second.tournament.standings, second.tournament.entrants) == (ruled.standings, ruled.entrants)
    assert (amended.revision, amended.scoreboard.ending.standings) == (1, [])
    assert first.revision < second.revision


async def test_past_events_carry_metadata_and_references_and_follow_a_rename_and_an_erasure(platform):
    key, users = await platform(), [new_user_id() for _ in range(3)]
    start = await cursor_now(key)
    minted = [await call(key, "MintToken", user_id=user, name="Before", reference=f"ref-{user}") for user in users]
    ids = [each.player.id for each in minted]
    room = (await call(key, "CreateGame", settings=pictomania_room(), sides=alone(minted), metadata={"m": "7"})).room

    async def started():
        return (await so_far(key, start, about=room.id, types=["game.started"]))[0]

    event = await started()
    assert (event.metadata, event.references) == ({"m": "7"}, {i: f"ref-{u}" for i, u in zip(ids, users, strict=True)})
    await call(key, "MintToken", user_id=users[0], name="After", reference="new")
    await call(key, "ErasePlayer", player_id=ids[1])

    async def names():
        return [player.name for player in (await started()).players] == ["After", "", "Before"]

    await eventually(names)
    assert (await started()).references == {ids[0]: "new", ids[2]: f"ref-{users[2]}"}


async def test_no_word_or_seed_of_a_running_game_is_in_the_feed_even_if_a_guess_is_reported(server, platform, party_of):
    key = await platform()
    start, party = await cursor_now(key), await party_of(4, no_limite_room(precision=EXACT))
    game_id, words = await start_drawing(party), list(party.lives[0].view.private.no_limite.words)
    guessed = await party.lives[RED_GUESSER].play(no_limite.guess(words[0]))
    report_id = await report(party.clients[0], guess={"game_id": game_id, "guess_id": guessed.version})
    assert (await read_report(key, report_id)).report.text == words[0]

    events = await so_far(key, start, about=game_id)
    assert types_of(events) == ["game.started", "report.created"]
    seen = [(await post(server.url, "FeedService/ListFeedEvents", {"cursor": start}, key.token))[1]]
    assert game_id in texts_in(seen)
    seed = (await logged_commits(server.store_settings, game_id))[0].command.create.seed
    assert not any(seed in event.SerializeToString() for event in events)
    for word in words:
        assert mentions(word, [as_json(event) for event in events]) <= {"no-limite"}
        assert word not in texts_in(seen)


async def test_reports_are_only_for_a_key_that_may_moderate(server, platform, guest):
    key, plain = await platform("events", "moderation"), await platform("events", "webhooks")
    start, author = await cursor_now(key), await mint(await platform("players"), "Rude")
    report_id = await report(await guest(), name={"player_id": author.player.id})
    closed = await close_report(key, report_id)

    events = [event for event in await so_far(key, start) if event.report.id == report_id]
    closed.text = ""
    assert [(event.type, event.report) for event in events] == [("report.created", closed), ("report.closed", closed)]
    assert not any(event.HasField("report") for event in await so_far(plain, start))
    for url in server.urls(2):
        with refused("MISSING_SCOPE"):
            await so_far(await platform("events", url=url), types=["report.closed"])
    for client, kind in ((plain, "report.closed"), (await platform("webhooks", "moderation"), "game.started")):
        with refused("MISSING_SCOPE"):
            await client.call(CreateWebhookRequest(url=server.url, event_types=[kind]), CreateWebhookResponse)


@pytest.mark.parametrize("over_grpc", [False, True])
async def test_a_wrong_caller_cursor_or_type_is_refused(server, platform, guest, over_grpc):
    url = server.grpc_url if over_grpc else server.url
    key = await platform("events", url=url)
    for client in (await guest(url=url), await platform("games", url=url)):
        with refused("MISSING_SCOPE"):
            await so_far(client)
    epoch = (await cursor_now(key)).partition("-")[0]
    for cursor in ("x", f"{epoch}-0", f"{epoch}-ffffffffff", f"{epoch}-{'f' * 99}"):
        with refused("INVALID_FIELD"):
            await so_far(key, cursor)
    with refused("INVALID_FIELD"):
        await so_far(key, types=["game.begun"])


async def test_a_key_has_a_limit_of_streams_which_end_when_it_is_revoked(server, platform, held):
    key, other = await platform("events", url=server.grpc_url), await platform("events")
    request = FollowFeedRequest(from_now=True)
    streams = [key.transport.follow_feed(request, key.token) for _ in range(limits.FEED_READS_PER_KEY + 1)]
    for stream in streams[:-1]:
        assert (await anext(stream)).cursor
    with refused("RATE_LIMITED"):
        await anext(streams.pop())
    assert await cursor_now(other)
    await streams.pop().aclose()
    assert await cursor_now(key)

    output_of(await run("key", "revoke", id_in(key.token), "--nats-url", server.settings["nats_url"]))
    for stream in streams:
        with refused("TOKEN_REVOKED"):
            await asyncio.wait_for(collect(stream, []), 30)


async def test_a_reader_that_takes_nothing_delays_no_other_and_misses_nothing(server, platform, held):
    key = await platform()
    options = [("grpc.http2.lookahead_bytes", 1), ("grpc.http2.bdp_probe", 0), ("grpc.enable_http_proxy", 0)]
    channel = await held(grpc.aio.insecure_channel(server.grpc_address, options=options))
    start = await cursor_now(key)
    stalled = channel.unary_stream(FOLLOW_FEED.path)(
        FollowFeedRequest(cursor=start).SerializeToString(), metadata=[("authorization", f"Bearer {key.token}")]
    )
    await stalled.initial_metadata()
    # These games' events are several times what gRPC's flow control lets through.
    metadata = {f"key {number}": "x" * limits.METADATA_VALUE_CHARS for number in range(limits.METADATA_ENTRIES)}
    games = {(await abandoned_game(key, start, metadata=metadata)).game_id for _ in range(12)}
    expected, got = [event for event in await so_far(key, start) if event.game_id in games], []
    assert len(expected) == 24
    while len(got) < len(expected):
        message = FOLLOW_FEED.response_type.FromString(await stalled.read())
        got += [event for event in message.events if event.game_id in games]
    assert got == expected


async def test_a_practice_rooms_events_say_so(platform, guest):
    key, player = await platform(), await guest()
    start = await cursor_now(key)
    request = CreatePracticeRoomRequest(game=pictomania_room().game, seed=1)
    room = (await player.call(request, CreatePracticeRoomResponse)).room
    await call(key, "EndGame", game_id=room.game_id)
    await eventually(lambda: so_far(key, start, about=room.id, types=["game.ended"]))
    events = await so_far(key, start, about=room.id)
    assert types_of(events).count("player.joined") == len(room.members)
    assert [each.type for each in events if each.game_id] == ["game.started", "game.ended"]
    assert all(each.practice for each in events)
    ordinary = await abandoned_game(key, start)
    assert {each.practice for each in await so_far(key, start, about=ordinary.id)} == {False}


async def test_the_pages_examples_run(server, platform, tmp_path):
    key = await platform()
    start = await cursor_now(key)
    room = await abandoned_game(key, start)
    printed = output_of(await shell(examples(PAGE, "From a terminal")[0], server, KEY=key.token))
    (ended,) = await so_far(key, start, about=room.id, types=["game.ended"])
    assert as_json(ended) in map(json.loads, printed.splitlines())
    printed = output_of(await shell(examples(PAGE, "Order and cursors")[0], server, KEY=key.token, CURSOR=start))
    assert as_json(ended) in json.loads(printed)["events"]

    place, log = tmp_path / "feed.cursor", tmp_path / "follow.log"
    place.write_text(start)
    (tmp_path / "follow.py").write_text(examples(PAGE, "From a program")[0].replace("feed.cursor", str(place)))
    program = spawn([sys.executable, str(tmp_path / "follow.py"), server.grpc_url, key.token], log=log)
    try:
        await eventually(lambda: f"game.ended {room.game_id} ['Ana', 'Bia', 'Caio']" in log.read_text())
        await eventually(lambda: place.read_text() not in ("", start))
    finally:
        await stop(program)
