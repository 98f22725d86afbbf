"""Reports through the public API: what can be reported, and what the evidence holds."""

import asyncio
import random

from inktable.client import no_limite, pictomania, table
from inktable.infra.store.store import open_store
from inktable.internal.v1.reports_pb2 import FileReportRequest
from inktable.protocol import limits
from inktable.protocol.ink.chunks import in_parts
from inktable.v1 import report_pb2 as api
from inktable.v1.ink_pb2 import InkChunk, SendInkRequest, SendInkResponse
from inktable.v1.moderation_pb2 import TakeDownRequest, TakeDownResponse
from inktable.v1.player_pb2 import Actor
from inktable.v1.replay_pb2 import GetFrameRequest, GetFrameResponse
from inktable_scoring.reports.index import ReportIndex
from inktable_scoring.reports.intake import Intake
from tests.support.game import refused
from tests.support.platform import call, mint
from tests.support.reports import close_report, read_report, report, server_id
from tests.support.tables import end_pictomania_round, in_step, no_limite_room, pictomania_room, start_drawing
from tests.support.wire import post

LINE = [(100 + step, 7, step) for step in range(12)]


async def frame_at(key, shown):
    request = GetFrameRequest(game_id=shown.report.game_id, elapsed_ms=shown.report.elapsed_ms)
    return await key.call(request, GetFrameResponse)


async def take_down(key, **content):
    await key.call(TakeDownRequest(content=content), TakeDownResponse)


async def test_a_drawing_has_its_unstored_ink_and_outlives_a_clear_and_a_takedown(party_of, key):
    party = await party_of(3, pictomania_room())
    game_id, (troll, witness, _) = await start_drawing(party), party.lives
    drawing = {"game_id": game_id, "canvas_id": troll.my_canvas}
    with refused("CONTENT_NOT_FOUND"):
        await report(party.clients[1], drawing=drawing)
    await troll.draw(troll.my_canvas, LINE)
    await witness.wait_for(lambda: witness.strokes(troll.my_canvas))
    first, again = await asyncio.gather(*(report(party.clients[1], drawing=drawing) for _ in range(2)))
    assert first == again
    with refused("INVALID_FIELD"):
        await report(party.clients[0], drawing=drawing)

    await troll.clear(troll.my_canvas)
    await troll.ink_stored()
    await end_pictomania_round(party.lives)
    late = await read_report(key, await report(party.clients[2], drawing=drawing))
    assert [chunk.WhichOneof("kind") for chunk in late.ink] == ["stroke", "clear"]
    assert list((await frame_at(key, late)).ink) == late.ink[:1]

    await close_report(key, first)
    anew = await report(party.clients[1], drawing=drawing)
    await close_report(key, anew)
    assert first != anew == await report(party.clients[1], drawing=drawing)

    await take_down(key, drawing=drawing)
    shown = await read_report(key, first)
    assert (shown.taken_down, late.taken_down, list(shown.ink)) == (True, False, late.ink[:1])
    assert (shown.report.author.name, shown.report.reporter.name) == ("Player 1", "Player 2")
    assert (shown.report.room_id, shown.report.cause) == (troll.room.id, api.REPORT_CAUSE_OFFENSIVE)


async def test_the_fullest_canvas_is_kept_whole_and_is_cut_to_fit_a_crowded_queue(
    server, party_of, key, held, monkeypatch
):
    party, chance = await party_of(3, pictomania_room()), random.Random(1)
    game_id, canvas_id = await start_drawing(party), party.lives[0].my_canvas

    def numbers(low, high):
        return [chance.randrange(low, high) for _ in range(limits.POINTS_PER_CANVAS // limits.CHUNKS_PER_CANVAS)]

    chunks = [
        InkChunk(
            canvas_id=canvas_id,
            pen_epoch=epoch,
            sequence=chance.randrange(2**28, 2**32),
            stroke={
                "x": numbers(128, 4096),
                "y": numbers(128, 3072),
                "t_ms": sorted(numbers(2**14, 900_000)),
                "colour": chance.randrange(2**21, 2**24),
                "width": chance.randrange(128, 512),
            },
        )
        for epoch in sorted(chance.randrange(2**52, 2**53) for _ in range(limits.CHUNKS_PER_CANVAS))
    ]
    for part in in_parts(chunks, InkChunk.ByteSize):
        await party.clients[0].call(SendInkRequest(game_id=game_id, chunks=part), SendInkResponse)
    report_id = await report(party.clients[1], drawing={"game_id": game_id, "canvas_id": canvas_id})
    assert list((await read_report(key, report_id)).ink) == chunks
    status, in_json = await post(server.url, "ReportService/GetReport", {"reportId": report_id}, key.token)
    assert (status, len(in_json["ink"])) == (200, len(chunks))

    monkeypatch.setattr(limits, "CROWDED_QUEUE_PLACES", 0)
    store, witness = await held(open_store(server.store_settings)), party.lives[2]
    asked = FileReportRequest(
        request={"content": {"drawing": {"game_id": game_id, "canvas_id": canvas_id}}},
        address="192.0.2.1",
        version=witness.view.version,
        table=witness.view.public.table,
    )
    intake = Intake(store, ReportIndex(store.reports), b"key")
    filed = await intake.file_report(Actor(player_id=witness.player_id), asked)
    kept = list((await read_report(key, filed.report_id)).ink)
    assert kept == chunks[: len(kept)]
    assert (await store.reports.get(filed.report_id)).places == limits.CROWDED_QUEUE_PLACES_EACH


async def test_a_hidden_guess_or_canvas_is_refused_like_one_that_is_not_there_until_it_is_shown(party_of, guest, key):
    party, stranger = await party_of(4, no_limite_room()), await guest()
    game_id, (red, _, mate, _) = await start_drawing(party), party.lives  # ALL PLAY: 0 draws for 2, and 1 for 3.
    canvas_id, rival = red.my_canvas, party.clients[3]
    await red.draw(canvas_id, LINE)
    await red.ink_stored()
    guess_id = (await mate.play(no_limite.guess("xq rude"))).version
    guess, drawing = {"game_id": game_id, "guess_id": guess_id}, {"game_id": game_id, "canvas_id": canvas_id}

    answers = []
    for content in (
        {"guess": guess},
        {"guess": guess | {"guess_id": guess_id - 1}},
        {"guess": guess | {"guess_id": 0}},
        {"guess": guess | {"guess_id": 2**32 - 1}},
        {"drawing": drawing},
        {"drawing": drawing | {"canvas_id": 99}},
    ):
        with refused("CONTENT_NOT_FOUND") as refusal:
            await report(rival, **content)
        answers.append(str(refusal.value))
    assert len(set(answers)) == 1
    with refused("NOT_IN_ROOM"):
        await report(stranger, guess=guess)
    by_teammate = await read_report(key, await report(party.clients[0], guess=guess))

    for word in red.view.private.no_limite.words:
        await mate.play(no_limite.guess(word))
    await in_step(party.lives)
    assert (await read_report(key, await report(rival, drawing=drawing))).ink
    by_rival = await read_report(key, await report(rival, guess=guess))
    await red.play(table.abandon())
    afterwards = await read_report(key, await report(stranger, guess=guess))
    for shown in (by_teammate, by_rival, afterwards):
        assert (shown.report.text, shown.report.author.id) == ("xq rude", mate.player_id)
        assert (await frame_at(key, shown)).frame.view.version == guess_id

    await take_down(key, guess=guess)
    shown = await read_report(key, await report(rival, guess=guess))
    assert (shown.report.id, shown.report.text, shown.taken_down) == (by_rival.report.id, "xq rude", True)
    with refused("CONTENT_NOT_FOUND"):
        await report(party.clients[1], guess=guess)


async def test_a_message_comes_with_its_authors_earlier_ones_and_its_moment(party_of, guest, held, key):
    party, spectator, other = await party_of(3, pictomania_room()), await guest(), await guest()
    troll, room = party.lives[0], party.lives[0].room

    def named(message):
        return {"room_id": room.id, "message_id": message.id}

    before = await troll.say("before")
    game_id = await party.start()
    await party.lives[1].say("another's")
    version = (await troll.play(pictomania.ready())).version
    rude = await troll.say("rude")
    await troll.say("later")
    for client in (spectator, other):
        await client.join_room(room.code, spectator=True)
    aside = await (await held(spectator.live(room.id))).say("it is a cat")
    with refused("CONTENT_NOT_FOUND"):
        await report(party.clients[1], message=named(aside))
    assert (await read_report(key, await report(other, message=named(aside)))).report.text == "it is a cat"
    with refused("NOT_IN_ROOM"):
        await report(await guest(), message=named(rude))

    await troll.play(table.abandon())
    report_id = await report(party.clients[1], message=named(rude))
    await take_down(key, message=named(rude))
    shown = await read_report(key, report_id)
    assert (shown.report.text, shown.report.game_id, shown.taken_down) == ("rude", game_id, True)
    assert [message.text for message in shown.messages] == ["before", "rude"]
    assert (await frame_at(key, shown)).frame.view.version == version
    assert (await read_report(key, await report(party.clients[1], message=named(before)))).report.game_id == ""


async def test_a_name_outlives_a_rename_is_closed_once_and_goes_with_an_erasure(guest, key):
    reporter, user_id = await guest(), server_id()
    name = {"player_id": (await mint(key, "Rude", user_id)).player.id}
    first = await report(reporter, name=name)
    await mint(key, "Ruder", user_id)
    second = await report(reporter, name=name)

    async def listed():
        request = api.ListReportsRequest(author_player_id=name["player_id"], page_size=1)
        return [
            (each.id, each.text) async for page in key.pages(request, api.ListReportsResponse) for each in page.reports
        ]

    assert await listed() == [(second, "Ruder"), (first, "Rude")]
    closed = await close_report(key, second, api.REPORT_STATUS_DISMISSED, "Harmless")
    assert (closed.closing_reason, bool(closed.closed_by_key_id), closed.author.name) == ("Harmless", True, "Ruder")
    assert await close_report(key, second, api.REPORT_STATUS_DISMISSED) == closed
    assert await report(reporter, name=name) == second
    with refused("ALREADY_DONE"):
        await close_report(key, second)

    await call(key, "ErasePlayer", user_id=user_id)
    assert await listed() == [(second, ""), (first, "")]
    with refused("CONTENT_NOT_FOUND"):
        await report(reporter, name=name)


async def test_bad_requests_and_too_many_are_refused(server, guest, key, platform):
    player = await guest()
    for content in ({}, {"name": {"player_id": "*"}}, {"name": {"player_id": server_id()}, "cause": 99}):
        with refused("INVALID_FIELD"):
            await report(player, **content)
    with refused("INVALID_FIELD"):
        await close_report(key, server_id(), api.REPORT_STATUS_OPEN)
    for report_id in ("", ">", server_id()):
        with refused("REPORT_NOT_FOUND"):
            await read_report(key, report_id)
    for client in (player, await platform("games")):
        with refused("MISSING_SCOPE"):
            await read_report(client, server_id())
    request = {"content": {"name": {"playerId": server_id()}}}
    calls = (
        post(server.url, "ReportService/CreateReport", request, player.token) for _ in range(limits.REPORTS_BURST + 5)
    )
    assert {status for status, _ in await asyncio.gather(*calls)} == {404, 429}
