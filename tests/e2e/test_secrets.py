"""No secret leaks, by any way out."""

import re
from pathlib import Path

import pytest

from inktable.client import no_limite, pictomania, table
from inktable.domain.decks.judge import Judge, Verdict
from inktable.formats.decks.catalog import shipped_deck
from inktable.v1.chat_pb2 import ListChatRequest, ListChatResponse, SendChatRequest, SendChatResponse
from inktable.v1.deck_pb2 import Precision
from inktable.v1.ink_pb2 import ListInkRequest, ListInkResponse
from tests.support.game import refused
from tests.support.tables import in_step, no_limite_room, pictomania_room, start_drawing
from tests.support.wire import open_socket, post

ROOT = Path(__file__).parents[2]
EXACT = {"synonyms": False, "short_names": False, "typos": False}
DRAWERS, RED_GUESSER, BLUE_GUESSER = (0, 1), 2, 3


@pytest.fixture
async def party(party_of):
    """In the first round, which is ALL PLAY."""
    party = await party_of(4, no_limite_room(precision=EXACT))
    await start_drawing(party)
    assert tuple(party.lives[0].view.public.no_limite.drawer_seats) == DRAWERS
    return party


def texts_in(value):
    """Every string in some JSON. Its keys are left out, since "table" and "clock" are also words of the deck."""
    if isinstance(value, dict | list):
        return [text for item in (value.values() if isinstance(value, dict) else value) for text in texts_in(item)]
    return [value] if isinstance(value, str) else []


def mentions(word, value):
    return {text for text in texts_in(value) if re.search(rf"(?<![\w/+.-]){re.escape(word)}(?![\w/+-])", text)}


async def test_a_guesser_who_misses_reconnects_and_lists_every_event_is_never_sent_a_word(server, party):
    live, token = party.lives[RED_GUESSER], party.clients[RED_GUESSER].token
    game, seen = live.view.game_id, []
    for _ in range(2):
        async with open_socket(server.url, token, live.room.id) as socket:
            await socket.first("game")
            assert "play" in await socket.ask(
                "play", gameId=game, move={"round": 1, "noLimite": {"guess": {"text": "xq"}}}
            )
            assert "error" in await socket.ask("play", gameId=game, move={"round": 1, "noLimite": {"takeCard": {}}})
            seen.append(socket.messages)
    for method in (
        "GameService/ListEvents",
        "GameService/GetGame",
        "GameService/ExportGame",
        "ScoreService/GetScoreboard",
    ):
        seen.append((await post(server.url, method, {"gameId": game}, token))[1])
    _, shown_to_drawer = await post(server.url, "GameService/ListEvents", {"gameId": game}, party.clients[0].token)

    # The server's fixed sentences use ordinary words, such as "card", which a deck may hold too.
    source = "".join(file.read_text() for folder in ("libs", "services") for file in (ROOT / folder).rglob("*.py"))
    for word in party.lives[0].view.private.no_limite.words:
        assert word in mentions(word, shown_to_drawer)
        assert word not in texts_in(seen)
        assert {text for text in mentions(word, [seen, server.log_lines()]) if text not in source} == set()


async def test_updates_and_answers_carry_only_their_own_seats_deal(party_of, guest, held):
    party, spectator = await party_of(3, pictomania_room()), await guest()
    room = await spectator.join_room(party.lives[0].room.code, spectator=True)
    game_id, told = await party.start(), [[] for _ in range(4)]
    viewers = [
        await held(client.live(room.id, on_event=events.append))
        for client, events in zip([*party.clients, spectator], told, strict=True)
    ]

    answers = [await live.play(pictomania.ready()) for live in party.lives]
    await in_step([*party.lives, *viewers])

    def dealt(events):
        return [event.pictomania.hand_dealt.seat for event in events if event.pictomania.HasField("hand_dealt")]

    assert [dealt(events) for events in told] == [[0], [1], [2], []]
    assert [dealt(answer.events) for answer in answers] == [[], [], [2]]
    assert list(answers[2].events) == await party.clients[2].events(game_id, answers[2].version - 1)


async def test_a_near_miss_in_all_play_is_close_only_to_its_author_and_no_text_to_other_teams(server, party_of, guest):
    deck = shipped_deck("no-limite-en")
    by_text, misses = {word.text: word for word in deck.message.words}, []
    while not misses:  # Three short words have no near miss; deal again.
        party = await party_of(4, no_limite_room(precision=EXACT))
        game_id, words = await start_drawing(party), party.lives[0].view.private.no_limite.words
        misses = [
            f"{w}zq"
            for w in words
            if deck.judged_by(Judge).judge.verdict(by_text[w], f"{w}zq", Precision(**EXACT)) == Verdict.CLOSE
        ]
    spectator = await guest()
    await spectator.join_room(party.lives[0].room.code, spectator=True)

    version = (await party.lives[RED_GUESSER].play(no_limite.guess(misses[0]))).version
    await in_step(party.lives)

    told = [list(live.view.private.no_limite.close_guess_ids) for live in party.lives]
    assert told == [[], [], [version], []]
    assert [guess.text for guess in party.lives[0].view.private.no_limite.team_guesses] == misses[:1]
    for client in (party.clients[1], party.clients[BLUE_GUESSER], spectator):
        assert await client.events(game_id, version - 1) == []
        assert misses[0] not in str(await client.view(game_id))


async def test_a_drawer_who_sends_the_word_as_chat_is_refused_and_it_is_not_relayed(party):
    drawer, guesser = party.lives[0], party.lives[RED_GUESSER]
    word, room_id = drawer.view.private.no_limite.words[0], drawer.room.id
    with refused("MUTED"):
        await drawer.say(word)
    with refused("MUTED"):
        await party.clients[1].call(SendChatRequest(room_id=room_id, text=word), SendChatResponse)
    with refused("MUTED"):
        await party.clients[0].change_name(word[:32])

    await guesser.say("any hints?")
    await guesser.wait_for(lambda: guesser.chat)
    stored = await party.clients[RED_GUESSER].call(ListChatRequest(room_id=room_id), ListChatResponse)
    assert [message.text for message in (*guesser.chat, *stored.messages)] == ["any hints?"] * 2


async def test_a_drawer_cannot_shed_the_mute_by_leaving_and_coming_back(party_of):
    party = await party_of(6, no_limite_room())
    await start_drawing(party)
    room = party.lives[1].room
    await party.clients[1].leave_room(room.id)
    await party.clients[1].join_room(room.code, spectator=True)
    assert not (await party.clients[1].view(room.game_id)).HasField("private")
    with refused("MUTED"):
        await party.clients[1].call(SendChatRequest(room_id=room.id, text="psst"), SendChatResponse)


async def test_in_all_play_a_team_sees_only_its_own_canvas_until_the_round_ends(party, guest, held):
    spectator = await guest()
    watching = await held(spectator.live((await spectator.join_room(party.lives[0].room.code, spectator=True)).id))
    red, blue = (party.lives[seat].my_canvas for seat in DRAWERS)
    for seat, canvas in zip(DRAWERS, (red, blue), strict=True):
        await party.lives[seat].draw(canvas, [(1, 1, 0)])
        await party.lives[seat].ink_stored()

    async def canvases_seen(live, client):
        listed = await client.call(ListInkRequest(game_id=live.view.game_id), ListInkResponse)
        return sorted(chunk.canvas_id for chunk in live.ink), [chunk.canvas_id for chunk in listed.chunks]

    red_guesser = party.lives[RED_GUESSER], party.clients[RED_GUESSER]
    assert await canvases_seen(*red_guesser) == ([red], [red])
    assert await canvases_seen(watching, spectator) == ([], [])

    for word in party.lives[0].view.private.no_limite.words:
        await party.lives[RED_GUESSER].play(no_limite.guess(word))
    for live, client in (red_guesser, (watching, spectator)):
        await live.wait_for(lambda live=live: len(live.ink) == 2)
        assert await canvases_seen(live, client) == ([red, blue], [red, blue])


async def test_a_running_game_is_closed_to_strangers_and_a_finished_one_is_open(server, party_of, guest):
    party, stranger = await party_of(3, pictomania_room()), await guest()
    game_id = await start_drawing(party)
    methods = [
        "GameService/GetGame",
        "GameService/ListEvents",
        "GameService/ExportGame",
        "InkService/ListInk",
        "ScoreService/GetScoreboard",
    ]

    async def statuses():
        return [(await post(server.url, method, {"gameId": game_id}, stranger.token))[0] for method in methods]

    assert await statuses() == [403] * 5
    with refused("GAME_IN_PROGRESS"):
        await party.clients[0].export(game_id)
    await party.lives[0].play(table.abandon())
    assert await statuses() == [200] * 5
