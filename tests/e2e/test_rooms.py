"""Rooms, chat, scoreboards and histories through the API."""

import pytest

from inktable.client import Refusal, table
from inktable.formats.decks.catalog import shipped_deck
from inktable.infra.store.store import open_store
from inktable.internal.v1.rooms_pb2 import RoomCommand
from inktable.organizing.rooms.draft import RoomContext
from inktable.organizing.rooms.machine import ROOMS
from inktable.v1 import room_pb2 as api
from inktable.v1.chat_pb2 import ListChatRequest, ListChatResponse, SendChatRequest, SendChatResponse
from inktable.v1.game_pb2 import ListEventsRequest, ListEventsResponse
from inktable.v1.score_pb2 import ListHistoryRequest, ListHistoryResponse
from inktable.v1.table_pb2 import OUTCOME_ABANDONED, PAWN_YELLOW
from inktable_lobby.rooms.processor import RoomProcessor
from tests.support.game import refused
from tests.support.tables import (
    append_unannounced,
    end_pictomania_round,
    no_limite_room,
    pictomania_room,
    start_drawing,
)
from tests.support.waiting import eventually


async def test_a_rematch_starts_in_the_same_room_from_zero(party_of):
    party = await party_of(3, pictomania_room())
    first = await party.play(await party.start())
    await party.start()

    for live in party.lives:
        rematch = live.view.public.table
        assert (rematch.room_id, rematch.round) == (first.public.table.room_id, 1)
        assert [side.score for side in rematch.sides] == [0, 0, 0]
        assert rematch.seed_hash != first.public.table.seed_hash
        assert live.ink == []


async def test_a_relaunched_app_finds_its_rooms_and_games(party_of):
    party = await party_of(3, pictomania_room())
    game_id, client = await party.start(), party.clients[1]
    own, left = await client.create_room("no-limite"), await client.create_room("pictomania")
    await client.leave_room(left.id)
    assert {(room.id, room.game_id) for room in await client.my_rooms()} == {
        (party.lives[0].room.id, game_id),
        (own.id, ""),
    }


async def test_creating_a_room_and_starting_a_game_twice_by_one_request_id_does_each_once(guest):
    host = await guest()
    create = api.CreateRoomRequest(request_id="create", settings=pictomania_room())
    room, again = [(await host.call(create, api.CreateRoomResponse)).room for _ in range(2)]
    assert room == again
    for _ in range(2):
        await (await guest()).join_room(f" {room.code[:3].lower()}-{room.code[3:]} ")
    start = api.StartGameRequest(request_id="start", room_id=room.id)
    assert len({(await host.call(start, api.StartGameResponse)).room.game_id for _ in range(2)}) == 1
    with refused("GAME_IN_PROGRESS"):
        await host.start_game(room.id)


async def test_the_teams_pawns_and_drawing_order_that_a_room_chose_are_the_games(party_of):
    party = await party_of(4, pictomania_room())
    ids, room_id = [live.player_id for live in party.lives], party.lives[0].room.id
    await party.clients[0].update_settings(room_id, no_limite_room())
    await party.clients[1].call(api.UpdateMemberRequest(room_id=room_id, change={"team": 0}), api.UpdateMemberResponse)
    with refused("UNEVEN_TEAMS"):
        await party.start()
    await party.clients[2].call(api.UpdateMemberRequest(room_id=room_id, change={"team": 1}), api.UpdateMemberResponse)
    change = {"team": 1, "pawn": PAWN_YELLOW, "drawing_order": [ids[2], ids[3]]}
    await party.clients[3].call(api.UpdateTeamRequest(room_id=room_id, change=change), api.UpdateTeamResponse)
    await party.start()

    sides = party.lives[0].view.public.table.sides
    assert ([list(side.seats) for side in sides], sides[1].pawn) == ([[0, 1], [2, 3]], PAWN_YELLOW)


async def test_a_host_who_only_watches_can_run_the_game(guest):
    host = await guest()
    room = await host.create_room(pictomania_room(), spectator=True)
    for _ in range(3):
        await (await guest()).join_room(room.code)
    async with host.live(room.id) as live:
        await host.start_game(room.id)
        await live.wait_for(lambda: live.view.version)
        await live.play(table.abandon())
        assert not live.view.HasField("seat")
        assert live.view.public.table.ending.outcome == OUTCOME_ABANDONED


async def test_when_everyone_has_left_nothing_of_the_room_or_its_game_is_live(server, party_of, guest, held):
    party = await party_of(3, pictomania_room())
    game_id, room = await party.start(), party.lives[0].room
    store = await held(open_store(server.store_settings))
    assert await store.games.active_index.get(game_id)
    for client in party.clients:
        await client.leave_room(room.id)

    async def is_unmarked():
        return not await store.games.active_index.get(game_id) and not await store.rooms.active_index.get(room.id)

    await eventually(is_unmarked)
    assert await store.records("membership").keys(f"*.{room.id}") == []
    with refused("ROOM_NOT_FOUND"):
        await (await guest()).join_room(room.code)
    assert (await store.results.get(game_id)).HasField("ending")


async def test_chat_reaches_the_room_once_stays_text_and_greets_a_latecomer(party_of, guest, held):
    party = await party_of(3, pictomania_room())
    room, text = party.lives[0].room, "<b>olá</b> chat.> {0} 🎨"
    request = SendChatRequest(request_id="hello", room_id=room.id, text=text)
    first, again = [await party.clients[1].call(request, SendChatResponse) for _ in range(2)]
    await party.lives[0].say("second")
    stranger = await guest()
    with refused("NOT_IN_ROOM"):
        await stranger.call(request, SendChatResponse)
    late = await held(stranger.live((await stranger.join_room(room.code)).id))

    assert first == again
    for live in (party.lives[2], late):
        await live.wait_for(lambda live=live: len(live.chat) == 2)
        assert [(said.author.name, said.text) for said in live.chat] == [("Player 2", text), ("Player 1", "second")]
    pages = stranger.pages(ListChatRequest(room_id=room.id, page_size=1), ListChatResponse)
    assert [[said.text for said in page.messages] async for page in pages] == [[text], ["second"]]


async def test_the_scoreboard_is_itemised_while_the_game_runs_and_after_it(party_of):
    party = await party_of(3, pictomania_room())
    game_id = await start_drawing(party)
    await end_pictomania_round(party.lives)
    running = await party.clients[0].scoreboard(game_id)
    assert (running.game, running.HasField("ending")) == ("pictomania", False)
    assert [(item.label, item.points) for item in running.rounds[0].sides[2].items] == [("received", 0), ("kept", -3)]

    last = (await party.play(game_id)).public.table
    await eventually(party.clients[0].history)
    final = await party.clients[0].scoreboard(game_id)
    assert (final.rounds[0], final.ending) == (running.rounds[0], last.ending)
    for side in range(3):
        assert (
            sum(item.points for played in final.rounds for item in played.sides[side].items) == last.sides[side].score
        )


async def test_a_players_history_lists_their_games_newest_first_in_pages(party_of):
    party = await party_of(3, pictomania_room())
    played = await party.play(await party.start())
    abandoned = await party.start()
    await party.lives[0].play(table.abandon())
    await party.start()  # The room is free again only once the result is stored.

    for seat, client in enumerate(party.clients):
        pages = [page async for page in client.pages(ListHistoryRequest(page_size=1), ListHistoryResponse)]
        (newest,), (oldest,) = (page.entries for page in pages)
        assert (newest.game_id, newest.outcome, newest.place, newest.won) == (abandoned, OUTCOME_ABANDONED, 0, False)
        assert (oldest.game_id, oldest.score) == (played.game_id, played.public.table.sides[seat].score)
        assert oldest.won == (oldest.place == 1) == (seat in played.public.table.ending.winner_seats)


async def test_events_come_in_pages_that_add_up(party_of):
    party = await party_of(3, pictomania_room())
    game_id = await start_drawing(party)
    request = ListEventsRequest(game_id=game_id, page_size=3)
    pages = [page async for page in party.clients[0].pages(request, ListEventsResponse)]
    assert [sorted({event.version for event in page.events}) for page in pages] == [[1, 2, 3], [4]]


async def test_a_game_that_nobody_plays_is_abandoned_by_the_timer_alone(party_of):
    party = await party_of(3, pictomania_room(study_ms=50, draw_ms=50, reveal_ms=50))
    await party.start()
    live = party.lives[0]
    await live.wait_for(lambda: live.view.public.table.HasField("ending"))
    assert (live.view.public.table.ending.outcome, live.view.public.table.round) == (OUTCOME_ABANDONED, 3)


async def test_a_start_that_was_logged_and_then_cut_off_is_finished_by_whoever_finds_it(server, party_of, held):
    """The room's log is written here as by a lobby that died before it could create the game."""
    party = await party_of(3, pictomania_room())
    live, store = party.lives[0], await held(open_store(server.store_settings))
    deck = shipped_deck("pictomania-en")
    await store.decks.put(deck)
    start, summary = RoomCommand(start={}), RoomProcessor.timer_summary
    state = await append_unannounced(
        store.rooms, ROOMS, live.room.id, live.player_id, start, RoomContext(deck.sha256), summary
    )

    await live.wait_for(lambda: live.view.version)
    assert live.view.game_id == state.errands[0].game_id


async def test_a_removal_whose_notification_was_lost_still_reaches_the_room_and_ends_that_channel(
    server, party_of, held
):
    party = await party_of(3, pictomania_room())
    (host, _, removed), store = party.lives, await held(open_store(server.store_settings))
    await host.wait_for(lambda: len(host.room.members) == 3)
    command = RoomCommand(remove_player_id=removed.player_id)
    await append_unannounced(store.rooms, ROOMS, host.room.id, host.player_id, command, RoomContext())

    await host.wait_for(lambda: removed.player_id not in [member.player_id for member in host.room.members])
    with pytest.raises(Refusal, match=r"PLAYER_REMOVED|NOT_IN_ROOM"):
        await removed.wait_for(lambda: False)
