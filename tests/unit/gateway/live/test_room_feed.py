import asyncio
from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest

from inktable.infra.runtime.tasks import Tasks
from inktable.internal.v1.rooms_pb2 import RoomChanged
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.v1.chat_pb2 import ChatMessage
from inktable.v1.player_pb2 import Actor, Player
from inktable.v1.room_pb2 import Room
from inktable_gateway.live.room_feed import Listener, RoomFeed
from tests.support.game import refused
from tests.support.readers import Reader
from tests.support.waiting import eventually

ANA, BIA = Actor(player_id="ana"), Actor(player_id="bia")


@pytest.fixture
async def room(monkeypatch, held, scheduler):
    """A feed that has just let Ana in at version 5."""
    now, stored, tasks = SimpleNamespace(s=0), [], await held(Tasks())
    monkeypatch.setattr("inktable_gateway.live.room_feed.time", SimpleNamespace(monotonic=lambda: now.s))
    lobby = AsyncMock(return_value=Room(version=5, members=[{"player_id": "ana"}]))
    store = SimpleNamespace(chat=SimpleNamespace(read=AsyncMock(return_value=stored)))
    feed = RoomFeed("room", SimpleNamespace(room_for=lobby, store=store), scheduler, tasks)
    await feed.admit(ANA, 0)

    async def chat_shown():
        feed.add(Listener(ANA, client := Reader(scheduler), lambda room: None))
        await eventually(lambda: client.messages)
        return [message.text for message in client.all("chat")]

    return SimpleNamespace(feed=feed, lobby=lobby, now=now, stored=stored, chat_shown=chat_shown)


async def test_a_member_comes_back_without_the_lobby_while_the_timer_confirms_the_room(room):
    room.now.s = 60
    room.feed.receive("version", b"5")
    await room.feed.admit(ANA, 4)
    assert room.lobby.await_count == 1


@pytest.mark.parametrize(
    ("caller", "version", "meanwhile"),
    [
        pytest.param(BIA, 5, lambda room: None, id="a stranger"),
        pytest.param(ANA, 0, lambda room: None, id="a first connection"),
        pytest.param(ANA, 6, lambda room: None, id="the client is ahead"),
        pytest.param(ANA, 5, lambda room: room.feed.receive("version", b"6"), id="the timer is ahead"),
        pytest.param(ANA, 5, lambda room: room.feed.mark_stale(), id="notifications were lost"),
        pytest.param(ANA, 5, lambda room: setattr(room.now, "s", 8), id="the timer is silent"),
    ],
)
async def test_the_lobby_is_asked_unless_the_feed_is_current_and_knows_the_member(room, caller, version, meanwhile):
    room.lobby.side_effect = Refusal("NOT_IN_ROOM", "No.")
    meanwhile(room)
    with refused("NOT_IN_ROOM"):
        await room.feed.admit(caller, version)


async def test_an_erased_players_chat_goes_and_a_late_copy_does_not_bring_it_back(room):
    said = [ChatMessage(id=number, author={"id": name}, text=name) for number, name in enumerate(["ana", "bia"])]
    for message in said:
        room.feed.relay(message)
    room.feed.rename(Player(id="ana"))
    room.feed.relay(said[0])
    assert await room.chat_shown() == ["bia"]


async def test_a_late_copy_does_not_bring_back_a_message_that_was_taken_down(room):
    room.feed.relay(ChatMessage(id=1, withheld=True))
    room.feed.relay(ChatMessage(id=1, text="rude"))
    assert await room.chat_shown() == [""]


async def test_a_room_or_a_message_that_was_on_its_way_does_not_bring_back_an_old_name(room, scheduler):
    room.feed.add(Listener(ANA, client := Reader(scheduler), lambda room: None))
    room.feed.rename(Player(id="ana", name="New"))
    changed = RoomChanged(room=Room(version=6, members=[{"player_id": "ana", "name": "Old"}]))
    room.feed.receive("changed", changed.SerializeToString())
    room.feed.relay(ChatMessage(id=1, author={"id": "ana", "name": "Old"}))
    await eventually(lambda: client.all("chat"))
    assert (client.all("room")[-1].members[0].name, client.all("chat")[0].author.name) == ("New", "New")


async def test_players_are_not_told_the_new_name_of_one_who_spoke_only_to_spectators_and_left(room, scheduler):
    room.feed.add(Listener(ANA, client := Reader(scheduler), lambda room: None))
    room.feed.relay(ChatMessage(id=1, author={"id": "bia"}, spectators_only=True, hidden_from_player_ids=["ana"]))
    room.feed.rename(Player(id="bia", name="A cat"))
    room.feed.relay(ChatMessage(id=2))
    await eventually(lambda: client.all("chat"))
    assert [message.WhichOneof("kind") for message in client.messages] == ["room", "chat"]


async def test_stored_chat_whose_notification_was_lost_reaches_a_later_joiner(room):
    room.stored.append(ChatMessage(id=1, text="hello"))
    room.now.s = 8
    await room.feed.admit(ANA, 0)
    assert await room.chat_shown() == ["hello"]


async def test_a_crowd_being_seated_is_told_in_few_messages_but_of_any_other_change_at_once(room, scheduler):
    members, clients = [{"player_id": "ana"}], []

    def change(**fields):
        changed = RoomChanged(room=Room(version=next(versions), members=members, **fields))
        room.feed.receive("changed", changed.SerializeToString())
        return changed.room

    versions = iter(range(6, 1000))
    for number in range(limits.SPECTATORS_PER_ROOM):
        members.append({"player_id": f"spectator-{number}", "spectator": True})
        latest = change()
        clients.append(Reader(scheduler))
        room.feed.add(Listener(Actor(player_id=f"spectator-{number}"), clients[-1], lambda room: None))
    await eventually(lambda: all(client.all("room")[-1:] == [latest] for client in clients))
    assert sum(len(client.messages) for client in clients) < 10 * len(clients)

    del members[1]
    change()
    assert clients[0].refusal.reason == "NOT_IN_ROOM"
    latest = change(game_id="game")
    clients[1].write()
    assert clients[1].all("room")[-1] == latest


async def test_a_crowd_shares_a_read_that_began_after_it_came_and_a_stranger_is_still_refused(room):
    async def read(caller, room_id):
        await asyncio.sleep(0)
        if caller == BIA:
            raise Refusal("NOT_IN_ROOM", "No.")
        return room.lobby.return_value

    room.lobby.reset_mock()
    room.lobby.side_effect = read
    *members, stranger = await asyncio.gather(
        *(room.feed.admit(caller, 0) for caller in [ANA] * 50 + [BIA]), return_exceptions=True
    )
    assert (set(members), stranger.reason, room.lobby.await_count) == ({None}, "NOT_IN_ROOM", 3)


async def test_a_change_that_is_shown_at_once_begins_a_whole_new_wait_for_spectators(room, scheduler, monkeypatch):
    members, shown, due = [{"player_id": "ana"}], [], []
    monkeypatch.setattr("inktable_gateway.live.room_feed._SPECTATOR_CHANGE_BYTES_PER_S", 1)
    monkeypatch.setattr(scheduler, "call_at", lambda step, callback: due.append(callback))
    room.feed.add(Listener(ANA, Reader(scheduler), lambda room: shown.append(room.version)))
    for version, game_id in [(6, "first"), (7, "first"), (8, "second"), (9, "second")]:
        members.append({"player_id": f"spectator-{version}", "spectator": True})
        changed = RoomChanged(room=Room(version=version, members=members, game_id=game_id))
        room.feed.receive("changed", changed.SerializeToString())
    outdated, current = due
    outdated()
    assert shown == [5, 6, 8]
    current()
    assert shown == [5, 6, 8, 9]
