"""Two rules processes and two gateways, serving the same games."""

import asyncio
import signal

import pytest

from inktable.bots.party import gather_party
from inktable.client import Client, pictomania
from inktable.formats.decks.catalog import shipped_deck
from inktable.infra.nats import subjects
from inktable.infra.nats.bus import connect_bus
from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.tasks import Tasks
from inktable.internal.v1.hosts_pb2 import Announcement, CommandReply, CommandRequest
from inktable.v1.game_log_pb2 import GameCommand
from inktable.v1.game_pb2 import PlayResponse
from inktable.v1.table_pb2 import OUTCOME_COMPLETED
from tests.support.cluster import running_cluster
from tests.support.tables import (
    assert_holds_the_acknowledged_moves,
    assert_one_legal_sequence,
    end_pictomania_round,
    logged_commits,
    pictomania_room,
    start_drawing,
)
from tests.support.waiting import eventually

pytestmark = pytest.mark.xdist_group("cluster")
CONFLICTS = 'inktable_append_conflicts_total{kind="game"}'


@pytest.fixture(scope="module")
async def cluster(tmp_path_factory):
    async with running_cluster(tmp_path_factory.mktemp("cluster")) as running:
        yield running


@pytest.fixture
async def party(cluster, held):
    """Even seats are at one gateway and odd seats at the other."""
    return await held(gather_party([gateway.url for gateway in cluster.gateways] * 3, pictomania_room(), think_s=0.02))


@pytest.fixture
async def send_to(cluster, held):
    """Sends a move straight to the rules process of the test's choosing, as a gateway would."""
    bus, replicas = await held(connect_bus(cluster.nats_url)), set()
    await bus.subscribe(
        subjects.announcements("game"), lambda _, data: replicas.add(Announcement.FromString(data).replica_id)
    )
    await eventually(lambda: len(replicas) == 2)

    async def send(replica, live, request_id, move, round_number=1, life_ms=30_000):
        command = GameCommand(move=move)
        command.move.round = round_number
        request = CommandRequest(
            id=live.view.game_id,
            actor={"player_id": live.player_id},
            request_id=request_id,
            command=command.SerializeToString(),
            expires_at_ms=now_ms() + life_ms,
        )
        subject = subjects.commands("game", sorted(replicas)[replica])
        reply = CommandReply.FromString(await bus.request(subject, request.SerializeToString(), 30))
        return reply.error.reason or PlayResponse.FromString(reply.answer)

    return send


def commits_of(cluster, game_id):
    return logged_commits(Settings(nats_url=cluster.nats_url, game_streams=cluster.game_streams), game_id)


async def test_two_rules_processes_take_one_games_moves_at_once_and_the_log_is_one_legal_sequence(
    cluster, party, send_to
):
    game_id = await start_drawing(party)
    for replica in (0, 1):  # Then both hold the game, and take their first move for legal.
        assert await send_to(replica, party.lives[0], "early", pictomania.ready(), round_number=9) == "WRONG_ROUND"
    conflicts_before = sum([await replica.metric(CONFLICTS) for replica in cluster.rules])
    # Each player tries two different cards on every pile, one at each process. Only one of each pair can land.
    tries = [
        send_to(replica, live, f"{pile}-{replica}", pictomania.guess(pile, pile + 1 + replica))
        for seat, live in enumerate(party.lives)
        for pile in range(0, 6, 2)
        if pile != seat
        for replica in (0, 1)
    ]
    answers = await asyncio.gather(*tries)

    pairs = list(zip(answers[::2], answers[1::2], strict=True))
    assert all(pair.count("PILE_ALREADY_GUESSED") == 1 for pair in pairs)
    commits = await commits_of(cluster, game_id)
    guesses = [commit.version for commit in commits if commit.command.move.pictomania.HasField("guess")]
    assert guesses == sorted(answer.version for answer in answers if isinstance(answer, PlayResponse))
    assert len(guesses) == len(pairs)
    assert_one_legal_sequence(commits, shipped_deck("pictomania-en"))
    assert sum([await replica.metric(CONFLICTS) for replica in cluster.rules]) > conflicts_before


async def test_a_move_sent_again_to_either_process_or_a_round_later_gets_its_first_answer(cluster, party, send_to):
    game_id = await start_drawing(party)
    live, move = party.lives[0], pictomania.guess(1, 4)

    answers = list(await asyncio.gather(*(send_to(replica % 2, live, "once", move) for replica in range(6))))
    await end_pictomania_round(party.lives)
    answers += [await send_to(replica, live, "once", move) for replica in (0, 1)]

    assert answers[0].events[0].pictomania.card_placed.pile == 1
    assert answers == [answers[0]] * 8
    assert [commit.version for commit in await commits_of(cluster, game_id) if commit.request_id == "once"] == [
        answers[0].version
    ]
    assert await send_to(0, live, "never arrived in time", move) == "WRONG_ROUND"
    assert await send_to(1, live, "once", move, round_number=2) == "REQUEST_ID_REUSED"


async def test_a_process_whose_cache_is_behind_does_not_refuse_a_legal_move(party, send_to):
    await party.start()
    for live in party.lives[:-1]:
        await send_to(0, live, "ready", pictomania.ready())
    await send_to(1, party.lives[-1], "ready", pictomania.ready())
    assert isinstance(await send_to(0, party.lives[0], "guess", pictomania.guess(1, 1)), PlayResponse)


async def test_a_command_whose_caller_has_given_up_is_dropped(party, send_to, held):
    await start_drawing(party)
    live, tasks = party.lives[0], await held(Tasks())
    tasks.spawn(send_to(0, live, "stale", pictomania.guess(1, 1), life_ms=-1))
    fresh = tasks.spawn(send_to(0, live, "fresh", pictomania.guess(1, 2)))
    assert isinstance(await fresh, PlayResponse)


async def test_ink_and_chat_cross_gateways(party):
    await party.lives[0].say("hello from the first")
    await start_drawing(party)
    drawer, viewer = party.lives[:2]
    await drawer.draw(drawer.my_canvas, [(5, 6, 0), (7, 8, 9)])
    await drawer.ink_stored()
    await viewer.wait_for(lambda: viewer.strokes(drawer.my_canvas) and viewer.chat)
    assert (len(viewer.ink), list(viewer.strokes(drawer.my_canvas)[0].y)) == (1, [6, 8])
    assert [message.text for message in viewer.chat] == ["hello from the first"]


async def test_a_gateway_that_opens_a_game_late_gets_the_ink_that_was_not_yet_stored(cluster, held):
    party = await held(gather_party([cluster.gateways[0].url] * 3, pictomania_room()))
    await start_drawing(party)
    drawer = party.lives[0]
    await drawer.draw(drawer.my_canvas, [(1, 1, 0)])
    await drawer.ink_stored()
    await drawer.draw(drawer.my_canvas, [(2, 2, 0)])
    await drawer.wait_for(lambda: len(drawer.ink) == 2)

    elsewhere = await held(Client(cluster.gateways[1].url, party.clients[1].token))
    late = await held(elsewhere.live(drawer.room.id))
    await drawer.draw(drawer.my_canvas, [(3, 3, 0)])
    await late.wait_for(lambda: len(late.ink) == 3)
    assert [list(stroke.x) for stroke in late.strokes(drawer.my_canvas)] == [[1], [2], [3]]


async def test_a_game_goes_on_past_a_frozen_rules_process_whose_backlog_then_lands_nothing(cluster, party):
    game_id = await party.start()
    playing, watcher = asyncio.create_task(party.play(game_id)), party.lives[0]
    for replica, round_number in zip(cluster.rules, (1, 3), strict=True):
        await watcher.wait_for(lambda n=round_number: watcher.view.public.table.round >= n)
        replica.popen.send_signal(signal.SIGSTOP)
        try:
            await watcher.wait_for(lambda n=round_number: watcher.view.public.table.round > n)
        finally:
            replica.popen.send_signal(signal.SIGCONT)

    assert (await playing).public.table.ending.outcome == OUTCOME_COMPLETED
    commits = await commits_of(cluster, game_id)
    assert_holds_the_acknowledged_moves(commits, party.stand_ins)
    assert_one_legal_sequence(commits, shipped_deck("pictomania-en"))


async def test_a_game_that_ended_while_the_timer_was_down_is_finished_when_it_is_back(cluster, party):
    game_id = await party.start()
    await cluster.timer.kill()
    try:
        await party.play(game_id)
    finally:
        await cluster.timer.start()
    assert [entry.game_id for entry in await eventually(party.clients[0].history)] == [game_id]
