"""Who is there: refreshes, closed tabs, removals, late spectators and idle proxies."""

import asyncio
import time

from inktable.bots.party import gather_party
from inktable.client import no_limite, pictomania
from inktable.protocol import grpc_client
from inktable.protocol.methods import FOLLOW
from inktable.v1.game_pb2 import PlayRequest, PlayResponse
from inktable.v1.live_pb2 import FollowRequest
from inktable.v1.table_pb2 import GAME_STATUS_PAUSED, GAME_STATUS_PLAYING, PAUSE_CAUSE_TOO_FEW
from tests.support.game import refused
from tests.support.grpc_proxy import GrpcProxy
from tests.support.proxy import Proxy
from tests.support.tables import QUICK_AWAY, everyone, no_limite_room, pictomania_room, start_drawing
from tests.support.waiting import eventually
from tests.support.wire import open_socket


async def close_tab(live):
    await live.__aexit__()


def away_seats(live):
    return [number for number, seat in enumerate(live.view.public.table.seats) if seat.away]


async def test_a_refresh_keeps_the_seat_and_the_old_sockets_late_close_changes_nothing(party_of, held):
    party = await party_of(5, pictomania_room(QUICK_AWAY))
    await start_drawing(party)
    old, gone = party.lives[1], party.lives[2]
    new = await held(party.clients[1].live(old.room.id))
    assert (new.view.seat, new.view.private) == (1, old.view.private)

    await close_tab(old)
    await close_tab(gone)
    # Seat 2 closed later than the old socket did, so by the time it is away the old one's close has had its effect.
    await new.wait_for(lambda: 2 in away_seats(new))
    assert away_seats(new) == [2]
    await new.play(pictomania.guess(0, 1))


async def test_a_seat_whose_socket_has_gone_dead_is_away_and_back_when_it_is_seen(server, held):
    proxy = await held(Proxy(server.port))
    party = await held(gather_party([server.url] * 3 + [proxy.url], pictomania_room(QUICK_AWAY)))
    await party.start()
    host = party.lives[0]
    proxy.loses_requests = True
    await host.wait_for(lambda: away_seats(host) == [3])
    proxy.cut()
    await host.wait_for(lambda: away_seats(host) == [])


async def test_behind_a_grpc_proxy_a_frozen_player_is_away_and_one_that_sends_no_heartbeats_is_not(server, held):
    proxy = await held(GrpcProxy(server.grpc_address))
    party = await held(gather_party([server.url, server.grpc_url, server.url, proxy.url], pictomania_room(QUICK_AWAY)))
    host = party.lives[0]
    await party.start()
    # Like a client of release 0.1.0, seat 2 says hello and then nothing.
    quiet = (await held(grpc_client.open_channel(proxy.address))).stream_stream(FOLLOW.path)()
    await quiet.write(
        FollowRequest(hello={"token": party.clients[2].token, "room_id": host.room.id}).SerializeToString()
    )
    await quiet.read()
    await close_tab(party.lives[2])

    proxy.freeze_requests()
    await eventually(lambda: 3 in away_seats(host))
    assert away_seats(host) == [3]
    proxy.thaw()
    await eventually(lambda: away_seats(host) == [])


async def test_unary_calls_alone_keep_a_seat_present(party_of):
    party = await party_of(5, pictomania_room(QUICK_AWAY))
    game_id = await party.start()
    await close_tab(party.lives[3])
    await close_tab(party.lives[4])

    async def poll():
        return [n for n, seat in enumerate((await party.clients[3].view(game_id)).public.table.seats) if seat.away]

    assert await eventually(poll) == [4]


async def test_the_rotation_skips_a_next_drawer_who_has_closed_their_tab(party_of):
    party = await party_of(6, no_limite_room(QUICK_AWAY))
    await start_drawing(party)
    host, guesser = party.lives[0], party.lives[4]
    assert list(host.view.public.table.sides[0].seats) == [0, 2, 4]
    await close_tab(party.lives[2])
    await host.wait_for(lambda: away_seats(host) == [2])

    for word in host.view.private.no_limite.words:
        await guesser.play(no_limite.guess(word))
    await everyone([live for seat, live in enumerate(party.lives) if seat != 2], no_limite.ready())
    assert (host.view.public.table.round, host.view.public.no_limite.lead_seat) == (2, 4)


async def test_when_all_guessers_leave_the_game_pauses_and_no_turn_is_used_up(party_of, held):
    party = await party_of(4, no_limite_room(QUICK_AWAY))
    await start_drawing(party)
    host = party.lives[0]
    for live in party.lives[2:]:
        await close_tab(live)
    await host.wait_for(lambda: away_seats(host) == [2, 3])
    table, left_ms = host.view.public.table, host.view.clock.time_left_ms
    assert (table.status, table.pause_cause, host.my_canvas) == (GAME_STATUS_PAUSED, PAUSE_CAUSE_TOO_FEW, None)

    for client in party.clients[2:]:
        await held(client.live(host.room.id))
    await host.wait_for(lambda: host.view.public.table.status == GAME_STATUS_PLAYING)
    assert (host.view.public.table.round, host.view.public.no_limite.phase) == (1, no_limite.DRAW)
    assert left_ms - 1_000 < host.view.clock.time_left_ms <= left_ms


async def test_removing_the_last_unfinished_player_ends_the_round_at_once(party_of):
    party = await party_of(5, pictomania_room())
    game_id = await start_drawing(party)
    await party.clients[4].leave_room(party.lives[0].room.id)
    await everyone(party.lives[:3], pictomania.finish())
    assert party.lives[0].view.public.pictomania.phase == pictomania.DRAW

    await party.clients[0].remove_player(party.lives[0].room.id, party.lives[3].player_id)
    view = await party.clients[0].view(game_id)
    assert view.public.pictomania.phase == pictomania.REVEAL
    assert not view.public.table.rated


async def test_when_the_host_leaves_the_room_someone_else_can_start_the_game(party_of):
    party = await party_of(4, pictomania_room())
    room_id = party.lives[0].room.id
    with refused("NOT_HOST"):
        await party.clients[1].start_game(room_id)
    await party.clients[0].leave_room(room_id)
    game_id = await party.clients[1].start_game(room_id)
    assert len((await party.clients[1].view(game_id)).public.table.seats) == 3


async def test_when_the_host_closes_their_tab_the_role_is_lent_in_the_room_and_its_game(party_of, held):
    party = await party_of(4, pictomania_room(QUICK_AWAY))
    await party.start()
    heir = party.lives[1]
    await close_tab(party.lives[0])
    await heir.wait_for(lambda: heir.room.host_player_id == heir.view.public.table.host_player_id == heir.player_id)
    owner_id = party.lives[0].player_id
    assert heir.room.owner_player_id == owner_id
    await held(party.clients[0].live(heir.room.id))
    await heir.wait_for(lambda: heir.room.host_player_id == heir.view.public.table.host_player_id == owner_id)


async def test_a_removed_player_who_returns_with_their_old_token_is_refused(party_of):
    party = await party_of(4, pictomania_room())
    game_id, room = await start_drawing(party), party.lives[0].room
    client, live = party.clients[3], party.lives[3]
    await party.clients[0].remove_player(room.id, live.player_id)

    move = PlayRequest(game_id=game_id, move={"round": 1, "pictomania": {"finish": {}}})
    for attempt in (
        live.wait_for(lambda: False),
        client.live(room.id).__aenter__(),
        client.join_room(room.code, spectator=True),
        client.view(game_id),
        client.events(game_id),
    ):
        with refused("PLAYER_REMOVED"):
            await attempt
    with refused("NOT_SEATED"):
        await client.call(move, PlayResponse)
    assert await client.my_rooms() == []


async def test_a_spectator_who_joins_in_mid_round_sees_it_and_its_ink_and_moves_no_deadline(party_of, guest, held):
    party = await party_of(3, pictomania_room())
    await start_drawing(party)
    drawer, canvas = party.lives[0], party.lives[0].my_canvas
    await drawer.draw(canvas, [(1, 1, 0), (2, 2, 10)])
    await drawer.ink_stored()
    await drawer.draw(canvas, [(3, 3, 0)])

    spectator = await guest()
    watching = await held(spectator.live((await spectator.join_room(drawer.room.code, spectator=True)).id))
    await watching.wait_for(lambda: len(watching.ink) == 2)
    assert [list(stroke.x) for stroke in watching.strokes(canvas)] == [[1, 2], [3]]
    assert (watching.view.version, watching.view.public) == (drawer.view.version, drawer.view.public)
    assert watching.view.clock.time_left_ms < drawer.view.clock.time_left_ms
    assert not watching.view.HasField("seat")
    assert not watching.view.HasField("private")
    assert [player.name for player in watching.players] == ["Player 1", "Player 2", "Player 3"]


async def test_heartbeats_keep_the_seat_behind_a_proxy_that_cuts_idle_sockets(server, party_of, held):
    """The proxy cuts after 3 s instead of 30, and the room is between games, where there are no ticks."""
    party = await party_of(3, pictomania_room(QUICK_AWAY))
    proxy, host = await held(Proxy(server.port, idle_limit_s=3)), party.lives[0]
    socket = await held(open_socket(proxy.url, party.clients[1].token, host.room.id))
    await close_tab(party.lives[1])

    await eventually(lambda: len(socket.all("heartbeat")) >= 9)
    assert proxy.connections == 1
    assert not any(member["away"] for room in socket.all("room") for member in room["members"])


async def test_a_client_whose_clock_is_five_minutes_fast_has_the_same_time_left(server, party_of, held, monkeypatch):
    party = await party_of(3, pictomania_room())
    await party.start()
    on_time = party.lives[0]
    socket = await held(open_socket(server.url, party.clients[1].token, on_time.room.id))
    tick, update = await asyncio.gather(socket.first("tick"), socket.first("game"))
    # All that the wire says of time is a duration within the game.
    for clock in (tick["clock"], update["view"]["clock"]):
        assert clock["nowMs"] + clock["timeLeftMs"] == on_time.view.public.table.deadline_ms == 900_000

    true_time, true_time_ns = time.time, time.time_ns
    monkeypatch.setattr(time, "time", lambda: true_time() + 300)
    monkeypatch.setattr(time, "time_ns", lambda: true_time_ns() + 300 * 10**9)
    fast = await held(party.clients[2].live(on_time.room.id))
    for live in (fast, on_time):
        assert tick["clock"]["timeLeftMs"] - 60_000 < live.time_left_ms < 900_000
