"""Practice rooms."""

import asyncio
import json

import pytest

from inktable.client import Client, no_limite
from inktable.domain.engine.chance import practice_seed
from inktable.formats.archives.archive import parse_archive
from inktable.formats.archives.sheet import PRACTICE_NOTE
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.store import open_store
from inktable.protocol import limits
from inktable.v1.game_pb2 import GameSettings
from inktable.v1.room_pb2 import (
    CreatePracticeRoomRequest,
    CreatePracticeRoomResponse,
    ListRoomsRequest,
    ListRoomsResponse,
)
from inktable.v1.score_pb2 import Scoreboard
from inktable.v1.table_pb2 import OUTCOME_ABANDONED, OUTCOME_COMPLETED
from inktable_lobby.rooms.bots import HOSTED_BOTS_PER_PLAYER
from tests.support.examples import examples, output_of, shell
from tests.support.game import refused
from tests.support.platform import call, mint
from tests.support.practice import course_of, play_out, without
from tests.support.process import SIGNING_KEY, Process, run
from tests.support.servers import nats_server
from tests.support.waiting import eventually

PICTOMANIA = {"pictomania": {}}
# No deadline passes, however starved the machine is.
LONG = limits.LONGEST_PHASE_MS
PATIENT = {"away_after_ms": 600_000, "unary_away_after_ms": 600_000}
GAMES = {
    "pictomania": GameSettings(pictomania={"study_ms": LONG, "draw_ms": LONG, "reveal_ms": LONG}),
    "no-limite": GameSettings(
        no_limite={"choice_ms": LONG, "review_ms": LONG, "falls_ms": [LONG - 2, LONG - 1, LONG], "last_space": 8}
    ),
}


async def played(client, game, seed, **options):
    room = await client.practice(GAMES[game], seed, table=PATIENT, **options)
    async with client.live(room.id) as live:
        assert (await play_out(live)).public.table.ending.outcome == OUTCOME_COMPLETED
    return await client.export(room.game_id)


async def test_a_seed_gives_the_same_games_to_other_players_on_another_server_through_a_kill(guest, held, tmp_path):
    ana, options = await guest("Ana"), {"seat": 1, "language": "pt-BR"}
    seeds = [(game, seed) for seed in (7, 7, 8) for game in GAMES]
    courses = [course_of(text) for text in await asyncio.gather(*(played(ana, *each, **options) for each in seeds))]
    first, again, other = courses[:2], courses[2:4], courses[4:]
    assert first == again
    for (events, ink), (other_events, other_ink) in zip(first, other, strict=True):
        assert ink
        assert ink != other_ink
        assert events != other_events

    elsewhere = await held(Process(tmp_path, "serve", signing_key=SIGNING_KEY[::-1]))
    robot = await held(Client(elsewhere.grpc_url))
    await robot.sign_in("Robot", bot=True)
    rooms = [await robot.practice(settings, 7, table=PATIENT, **options) for settings in GAMES.values()]
    lives = [await held(robot.live(room.id)) for room in rooms]
    for live in lives:
        await play_out(live, until=lambda view: view.public.table.round == 2 and view.public.table.canvases)
    await elsewhere.kill()
    await elsewhere.start()
    await asyncio.gather(*map(play_out, lives))
    for room, (events, ink) in zip(rooms, first, strict=True):
        restarted_events, restarted_ink = course_of(await robot.export(room.game_id))
        # The outage adds a commit that gives the time back, and so shifts the later versions.
        assert unnumbered(restarted_events) == unnumbered(events)
        assert restarted_ink == ink


def unnumbered(events):
    kept = (logged for logged in events if not logged.event.table.HasField("clock_credited"))
    return [without(logged, "version", "claim_id", "id", "bot") for logged in kept]


async def test_a_practice_game_is_marked_everywhere_and_never_rated(guest, platform, held, tmp_path):
    ana, key = await guest("Ana"), await platform()
    room = await ana.practice("pictomania", 0)
    assert room.practice
    assert not room.host_player_id
    assert [(member.bot, member.scripted) for member in room.members] == [(False, False)] + [(True, True)] * 3
    pages = ana.pages(ListRoomsRequest(), ListRoomsResponse)
    assert room.code not in [listed.code async for page in pages for listed in page.rooms]
    assert (await call(key, "InspectGame", game_id=room.game_id)).view.public.table.practice

    table = (await play_out(await held(ana.live(room.id)))).public.table
    assert (table.practice, table.rated) == (True, False)
    (entry,) = await eventually(ana.history)
    scoreboard = await ana.scoreboard(room.game_id)
    assert (entry.practice, scoreboard.practice, scoreboard.rated) == (True, True, False)
    assert not (await ana.leaderboard("pictomania")).HasField("yours")
    (path := tmp_path / "game.ndjson").write_text(text := await ana.export(room.game_id))
    assert parse_archive(text).header.practice
    verified, sheet, as_json = await asyncio.gather(
        run("replay", "verify", path), run("replay", "sheet", path), run("replay", "sheet", path, "--json")
    )
    assert verified.returncode == 0
    assert PRACTICE_NOTE in verified.stdout
    assert PRACTICE_NOTE in sheet.stdout
    assert json.loads(as_json.stdout)["practice"] is True


async def test_a_guesser_sees_the_drawing_and_no_word_and_can_win_the_card(guest, held):
    ana, bia = await guest(), await guest()
    drawer = await held(ana.live((await ana.practice(GAMES["no-limite"], 3, seat=0)).id))
    view = await play_out(drawer, until=lambda view: view.public.no_limite.phase == no_limite.DRAW)
    # The drawer ordered the cards, and the script would order them its own way.
    words = set(view.private.no_limite.words)

    events = []
    guesser = await held(bia.live((await bia.practice(GAMES["no-limite"], 3, seat=2)).id, on_event=events.append))
    view = await play_out(guesser, until=lambda view: view.public.no_limite.phase == no_limite.DRAW)
    own, other = view.public.table.canvases
    await guesser.wait_for(lambda: guesser.strokes(own.id))
    assert not guesser.strokes(other.id)
    assert not [word for word in words if f'"{word}"' in f"{view}{events}"]
    for word in words:
        await guesser.play(no_limite.guess(word))
    assert {(card.won_by, card.word) for card in guesser.view.public.no_limite.cards} == {(0, word) for word in words}


async def test_clocks_can_be_set_and_then_run_out_on_a_player_who_does_nothing(guest, held):
    ana = await guest()
    room = await ana.practice(GameSettings(pictomania={"study_ms": 50, "draw_ms": 50, "reveal_ms": 50}), 1, opponents=5)
    live = await held(ana.live(room.id))
    await live.wait_for(lambda: live.view.public.table.HasField("ending"))
    assert (live.view.public.table.ending.outcome, len(live.players)) == (OUTCOME_ABANDONED, 6)


async def test_a_repeat_gives_the_same_room_and_another_request_with_its_id_is_refused(guest):
    ana, request = await guest(), CreatePracticeRoomRequest(request_id="once", game=PICTOMANIA, seed=1)
    rooms = [each.room for each in await asyncio.gather(*(ana.call(request, CreatePracticeRoomResponse) for _ in "ab"))]
    assert rooms[0] == rooms[1]
    assert rooms[0].game_id
    assert (await (await guest()).call(request, CreatePracticeRoomResponse)).room.id != rooms[0].id
    with refused("REQUEST_ID_REUSED"):
        await ana.call(
            CreatePracticeRoomRequest(request_id="once", game=PICTOMANIA, seed=2), CreatePracticeRoomResponse
        )
    await ana.leave_room(rooms[0].id)
    with refused("ROOM_CLOSED"):
        await ana.call(request, CreatePracticeRoomResponse)


async def test_many_at_once_take_no_hosted_bot_and_leave_nothing_behind(server, guest, held):
    ana, store = await guest(), await held(open_store(server.store_settings))
    rooms = await asyncio.gather(*(ana.practice("no-limite", seed) for seed in range(HOSTED_BOTS_PER_PLAYER)))
    opponents = {member.player_id for room in rooms for member in room.members if member.scripted}
    assert len(opponents) == 5 * len(rooms)
    assert opponents.isdisjoint(await store.hosted_bots.ids())
    await ana.add_bot((own := await ana.create_room("pictomania")).id)

    async def count_running():
        return sum(any(room.game_id in each for room in rooms) for each in await store.practice_games.ids())

    async def is_none_running():
        return not await count_running()

    assert await count_running() == len(rooms)
    await asyncio.gather(*(ana.leave_room(room.id) for room in (*rooms, own)))
    assert (await ana.scoreboard(rooms[0].game_id)).ending.outcome == OUTCOME_ABANDONED
    assert await ana.my_rooms() == []
    await eventually(is_none_running)


@pytest.mark.parametrize(
    ("limit", "most", "whose"),
    [
        ("practice_games_per_player", limits.PRACTICE_GAMES_PER_PLAYER, None),
        ("practice_games", limits.PRACTICE_GAMES, "b"),
    ],
)
async def test_at_a_limit_the_call_is_told_to_wait(server, guest, held, limit, most, whose):
    ana, store = await held(Client(server.url, patience_s=0)), await held(open_store(server.store_settings))
    player = await ana.sign_in("Ana")
    # These all name one running game, so that they are not forgotten at once.
    room = await (bia := await guest()).practice(GAMES["pictomania"], 1, table=PATIENT)
    await asyncio.gather(
        *(store.practice_games.add(f"{whose or player.id}-{n}-{room.game_id}", room.id) for n in range(most))
    )
    with refused("RATE_LIMITED") as caught:
        await ana.practice("pictomania", 1)
    assert caught.value.metadata["limit"] == limit
    await bia.leave_room(room.id)
    ana.patience_s = 60
    await ana.leave_room((await ana.practice("pictomania", 1)).id)


async def test_a_room_whose_player_has_gone_ends_its_game_and_closes(guest, platform):
    ana, key = await guest(), await platform()
    room = await ana.practice("pictomania", 1, table={"away_after_ms": 2_000, "unary_away_after_ms": 2_000})

    async def is_abandoned():
        return (await key.scoreboard(room.game_id)).ending.outcome == OUTCOME_ABANDONED

    await eventually(is_abandoned, limit_s=60)
    with refused("ROOM_CLOSED"):
        await ana.leave_room(room.id)


async def test_a_drawing_that_is_taken_down_holds_nothing_up_and_a_ban_closes_the_room(guest, platform, held):
    ana, key = await guest(), await platform()
    room = await ana.practice(GAMES["no-limite"], 3, seat=2)
    live = await held(ana.live(room.id))
    view = await play_out(live, until=lambda view: view.public.no_limite.phase == no_limite.DRAW)
    drawing = {"game_id": room.game_id, "canvas_id": view.public.table.canvases[0].id}
    await call(key, "TakeDown", content={"drawing": drawing})
    view = await play_out(live, until=lambda view: view.public.no_limite.phase == no_limite.REVIEW)
    assert all(card.HasField("won_by") for card in view.public.no_limite.cards)
    await call(key, "BanPlayer", player_id=live.player_id)
    assert (await key.scoreboard(room.game_id)).ending.outcome == OUTCOME_ABANDONED


async def test_a_token_that_may_not_create_rooms_opens_none(server, platform, held):
    user = await mint(await platform(), "Ana", permissions={"create_rooms": False})
    with refused("NOT_PERMITTED"):
        await (await held(Client(server.url, user.token))).practice("pictomania", 1)


async def test_the_guides_test_passes(server, tmp_path):
    test, command = examples("docs/integrate/practice.md", "A first test")
    (tmp_path / "test_bot.py").write_text(test)
    output_of(await shell(command, server, cwd=tmp_path))


async def test_a_result_that_the_first_release_stored_without_the_mark_is_read_with_it(tmp_path, held):
    store, game_id = await held(open_store(Settings(nats_url=await held(nats_server(tmp_path))))), "a" * 16
    ending = {"outcome": OUTCOME_ABANDONED, "seed": practice_seed(1)}
    await store.results.add(Scoreboard(game_id=game_id, game="pictomania", ending=ending))
    assert (await store.results.get(game_id)).practice
