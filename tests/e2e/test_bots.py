"""Bots that draw and guess, hosted by the server or run from outside."""

import asyncio
import signal
from collections import defaultdict

from inktable.bots.sketchers.vision import Vision
from inktable.bots.sketches import Sketchbook
from inktable.client import Client, pictomania, table
from inktable.formats.archives.archive import parse_archive
from inktable.v1.room_pb2 import AddBotRequest, AddBotResponse
from inktable.v1.table_pb2 import OUTCOME_ABANDONED, OUTCOME_COMPLETED
from inktable_bots.hosted import stay
from inktable_launcher.programs.children import exited, spawn, stop
from inktable_lobby.rooms.bots import HOSTED_BOTS_PER_PLAYER
from tests.support.game import refused
from tests.support.process import INKTABLE, environment, run
from tests.support.tables import no_limite_room, pictomania_room
from tests.support.waiting import eventually

BRIEF = {"away_after_ms": 2_000, "unary_away_after_ms": 2_000, "idle_round_limit": 1}


async def ended(live, game_id):
    await live.wait_for(lambda: live.view.game_id == game_id and live.view.public.table.HasField("ending"))
    return live.view.public.table


async def test_hosted_bots_alone_finish_a_typed_no_limite_game_by_recognising_the_ink(guest, held):
    host = await guest()
    settings = no_limite_room(falls_ms=[2_500, 5_000, 7_500], guess_interval_ms=100, last_space=4, rounds_per_team=2)
    settings.deck = "no-limite-pt-BR"
    room = await host.create_room(settings, spectator=True)
    for _ in range(4):
        room = (await host.add_bot(room.id)).room
    assert (room.settings.deck, room.own_deck) == ("no-limite-sketchbook-pt-BR", "no-limite-pt-BR")
    assert len({member.name for member in room.members if member.bot}) == 4

    live = await held(host.live(room.id))
    game_id = await host.start_game(room.id)
    played = await ended(live, game_id)
    assert (played.ending.outcome, played.rated) == (OUTCOME_COMPLETED, False)
    assert [player.bot for player in live.players] == [True] * 4
    events = [event.no_limite for event in await host.events(game_id)]
    won = sum(event.HasField("card_won") for event in events)
    guesses = {guess.id for event in events for guess in (event.guessed, *event.revealed.guesses) if guess.id}
    # A blind guess is right about once in a hundred.
    assert won >= 3
    assert len(guesses) <= 6 * won


async def test_one_player_gets_only_their_share_of_the_hosted_bots(guest):
    host, other = await guest(), await guest()
    rooms = [await host.create_room(pictomania_room()) for _ in range(4)]
    for room in (rooms * 4)[: HOSTED_BOTS_PER_PLAYER - 1]:
        await host.add_bot(room.id)
    answers = await asyncio.gather(*(host.add_bot(room.id) for room in rooms), return_exceptions=True)
    assert [each.reason for each in answers if isinstance(each, Exception)] == ["BOTS_CANNOT_PLAY"] * 3
    assert sum(member.bot for room in await host.my_rooms() for member in room.members) == HOSTED_BOTS_PER_PLAYER
    await host.join_queue("no-limite", "it")
    with refused("BOTS_CANNOT_PLAY"):
        await host.accept_bots()
    await host.leave_queue()
    await other.add_bot((await other.create_room(pictomania_room())).id)

    for room in rooms:
        await host.leave_room(room.id)
    await host.add_bot((await host.create_room(pictomania_room())).id)


async def test_bots_join_from_outside_play_a_game_and_a_rematch_and_leave_when_stopped(server, guest, held, tmp_path):
    host = await guest()
    room = await host.create_room(pictomania_room(draw_ms=4_000), spectator=True)
    live, log = await held(host.live(room.id)), tmp_path / "bots.log"
    command = [*INKTABLE, "bots", "join", room.code.lower(), "--server", server.url, "--count", "3"]
    bots = spawn(command, env=environment(), log=log)
    try:
        await eventually(lambda: "pictomania-sketchbook-en" in log.read_text(), limit_s=90)
        game_id = await host.start_game(room.id)
        assert (await ended(live, game_id)).ending.outcome == OUTCOME_COMPLETED
        reveals = [event.pictomania.revealed for event in await host.events(game_id)]
        right = [card.number == reveal.hands[card.pile].number for reveal in reveals for card in reveal.cards]
        assert sum(right) >= 15, "of 30 cards, chance gets 5"

        rematch = await host.start_game(room.id)
        await live.wait_for(lambda: live.view.game_id == rematch and live.view.public.pictomania.placed)
        bots.send_signal(signal.SIGTERM)
        assert await exited(bots) == 0
    finally:
        await stop(bots)
    await live.wait_for(lambda: len(live.room.members) == 1)
    assert (live.room.settings.deck, live.room.own_deck) == ("pictomania-en", "")


async def test_a_bot_draws_little_by_little_and_goes_on_with_the_same_drawing_after_a_pause(guest, held):
    host = await guest()
    room = await host.create_room(pictomania_room(draw_ms=24_000))
    for _ in range(2):
        await host.add_bot(room.id)
    live = await held(host.live(room.id))
    await host.start_game(room.id)
    await live.wait_for(lambda: live.view.game_id)
    await live.play(pictomania.ready())
    await live.wait_for(lambda: live.ink)
    await live.play(table.pause())
    before = len(live.ink)
    await live.play(table.resume())
    await live.wait_for(lambda: len(live.ink) > before + 10)
    assert all(chunk.HasField("stroke") for chunk in live.ink)
    await live.play(pictomania.finish())
    await live.wait_for(lambda: live.view.public.pictomania.phase == pictomania.REVEAL)
    assert 0 not in {card.pile for card in live.view.public.pictomania.placed}, "a blank canvas gets no card"
    await host.leave_room(room.id)


async def test_hosted_bots_let_a_game_that_its_people_have_deserted_run_out(guest):
    host = await guest()
    room = await host.create_room(pictomania_room(BRIEF, study_ms=300, draw_ms=2_000, reveal_ms=300))
    for _ in range(3):
        await host.add_bot(room.id)
    watcher = await guest()
    await watcher.join_room(room.code, spectator=True)
    async with watcher.live(room.id) as live:
        assert (await ended(live, await host.start_game(room.id))).ending.outcome == OUTCOME_ABANDONED


async def test_bots_do_not_end_the_round_while_a_person_has_most_of_the_time_left_to_guess(guest, held):
    host = await guest()
    room = await host.create_room(pictomania_room(draw_ms=5_000))
    for _ in range(2):
        await host.add_bot(room.id)
    live = await held(host.live(room.id))
    await host.start_game(room.id)
    await live.wait_for(lambda: live.view.game_id)
    await live.play(pictomania.ready())
    await live.wait_for(lambda: live.my_canvas)
    await live.draw(live.my_canvas, [(100, 100, 0), (900, 900, 50)])
    await live.wait_for(lambda: live.view.public.pictomania.finished_seats or live.view.public.table.last_score.round)
    game_id = live.view.game_id
    await live.play(table.abandon())
    await host.leave_room(room.id)

    # The log's own times are used, because a view may arrive late or skip to the round's end.
    commits = parse_archive(await host.export(game_id)).commits
    times = defaultdict(list)
    for commit in commits:
        for logged in commit.events:
            times[logged.event.pictomania.WhichOneof("kind")].append(commit.at_ms)
    first_end_ms = min(times["finished"] + times["revealed"])
    assert first_end_ms - times["drawing_began"][0] >= 2_900


async def test_a_hosted_bot_leaves_a_room_in_which_it_has_long_been_alone(server, guest, held):
    host, bot = await guest(), await held(Client(server.url))
    room = await host.create_room(pictomania_room(BRIEF))
    await bot.sign_in("Lonely", bot=True)
    await bot.join_room(room.code)
    await stay(bot, room.id, Vision(Sketchbook.built_in()), leave_after_s=0.1)
    assert [len(room.members) for room in await host.my_rooms()] == [1]


async def test_adding_a_bot_twice_with_one_request_id_adds_one_and_removing_it_gives_the_deck_back(guest):
    host, other = await guest(), await guest()
    room = await host.create_room("pictomania")
    await other.join_room(room.code)
    with refused("NOT_HOST"):
        await other.add_bot(room.id)
    request = AddBotRequest(request_id="once", room_id=room.id)
    first, second = await host.call(request, AddBotResponse), await host.call(request, AddBotResponse)
    assert first.player_id == second.player_id
    assert [member.bot for member in second.room.members] == [False, False, True]
    assert (await host.remove_player(room.id, first.player_id)).settings.deck == "pictomania-en"


async def test_a_guest_who_is_a_bot_cannot_host_or_queue(server, held):
    bot = await held(Client(server.url))
    assert (await bot.sign_in("Robot", bot=True)).bot
    with refused("BOTS_CANNOT_PLAY"):
        await bot.create_room("pictomania")
    with refused("BOTS_CANNOT_PLAY"):
        await bot.join_queue("pictomania")


async def test_mistakes_with_bots_get_one_line(server, guest, tmp_path):
    spoken = await (await guest()).create_room(no_limite_room(spoken=True))
    cases = {
        "typed": run("bots", "join", spoken.code, server=server.url),
        "no .ndjson": run("serve", "--sketches", tmp_path, port=0, grpc_port=0, data_dir=tmp_path / "data"),
    }
    for named, result in zip(cases, await asyncio.gather(*cases.values()), strict=True):
        assert (result.returncode, len(result.stderr.splitlines())) == (1, 1), result.stderr
        assert named in result.stderr
