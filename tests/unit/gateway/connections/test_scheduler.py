import asyncio
import socket
from contextvars import ContextVar
from types import SimpleNamespace

import pytest

from inktable_gateway.connections import scheduler as scheduling
from inktable_gateway.connections.outgoing import outgoing
from inktable_gateway.connections.scheduler import CROWD_WRITES_PER_TURN
from tests.support.readers import Reader
from tests.support.waiting import eventually

HEARTBEAT = outgoing(heartbeat={})


class Sender:
    """A connection that has `left` messages in memory."""

    is_costly = False

    def __init__(self, scheduler, rank, left, taken):
        self.scheduler, self.rank, self.left, self.taken = scheduler, rank, left, taken
        scheduler.read_soon(self)

    def read(self):
        self.taken.append(self.rank)
        self.left -= 1
        if self.left > 0:
            self.scheduler.read_soon(self)


@pytest.fixture
def one_read_a_turn(monkeypatch):
    monkeypatch.setattr(scheduling, "READING_S", -1)
    monkeypatch.setattr(scheduling, "COSTLY_READ_S", 600)


async def test_a_flood_is_all_read_a_little_in_each_turn_and_the_oldest_game_first(
    scheduler, one_read_a_turn, monkeypatch
):
    monkeypatch.setattr(scheduling, "LONGEST_WAIT_S", 600)
    taken, behind = [], []
    for rank in (3, 2, 1):
        Sender(scheduler, rank, 4, taken)
    while len(taken) < 12:
        before = len(taken)
        await asyncio.sleep(0)
        assert len(taken) <= before + 2
        behind.append(scheduler.stayed_behind())
    assert taken == [3, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3]
    assert all(behind[2:-1])
    await eventually(lambda: not scheduler.stayed_behind())


async def test_the_newest_game_is_not_left_waiting_for_ever(scheduler, one_read_a_turn, monkeypatch):
    monkeypatch.setattr(scheduling, "LONGEST_WAIT_S", 0.01)
    taken = []
    Sender(scheduler, 1, 10**9, taken)
    newest = Sender(scheduler, 2, 3, taken)
    await eventually(lambda: not newest.left)


async def test_a_costly_connection_of_the_oldest_game_neither_holds_the_others_up_nor_starves(scheduler, monkeypatch):
    clock, taken = SimpleNamespace(s=scheduler.now), []
    monkeypatch.setattr(scheduling, "monotonic", lambda: clock.s)

    class Costly(Sender):
        def read(self):
            clock.s += 2 * scheduling.READING_S
            super().read()

    Costly(scheduler, 1, 4, taken)
    Sender(scheduler, 2, 3, taken)
    await eventually(lambda: len(taken) == 7)
    assert taken == [1, 2, 1, 2, 1, 2, 1]


@pytest.mark.parametrize("failing", ["read", "_send"])
async def test_a_connection_that_fails_is_cut_and_the_next_is_served(scheduler, failing):
    broken, sound = Reader(scheduler), Reader(scheduler)
    setattr(broken, failing, lambda *_: 1 / 0)
    scheduler.read_soon(broken)
    broken.put(HEARTBEAT)
    sound.put(HEARTBEAT)
    await eventually(lambda: sound.messages and broken.is_aborted)
    assert not sound.is_aborted


async def test_a_socket_is_read_in_a_flood_and_again_after_it(scheduler):
    near, far = socket.socketpair()
    with near, far:
        received = bytearray()
        connection = Reader(scheduler)
        connection.rank = 0
        connection.read = lambda: received.extend(near.recv(1))
        scheduler.watch(near.fileno(), connection)
        while not scheduler._is_gathering:
            far.send(b"x")
            await asyncio.sleep(0)
            await asyncio.sleep(0)
        far.send(b"1")
        await eventually(lambda: received.endswith(b"1"))
        await eventually(lambda: not scheduler._is_gathering)
        far.send(b"2")
        await eventually(lambda: received.endswith(b"2"))


async def test_a_player_does_not_wait_for_a_crowd_that_came_first(scheduler):
    crowd, player = [Reader(scheduler) for _ in range(3 * CROWD_WRITES_PER_TURN)], Reader(scheduler)
    for spectator in crowd:
        spectator.is_spectator = True
        spectator.put(HEARTBEAT)
    player.put(HEARTBEAT)
    await asyncio.sleep(0)
    assert player.messages
    assert sum(bool(spectator.messages) for spectator in crowd) <= CROWD_WRITES_PER_TURN
    await eventually(lambda: all(spectator.messages for spectator in crowd))


async def test_callbacks_run_at_their_steps_as_nobody_in_particular_and_outlive_one_that_fails(scheduler):
    caller, ran, first = ContextVar("caller", default=None), [], scheduler.current_step()
    caller.set("a player")
    for step in (first + 3, first + 1):
        scheduler.call_at(step, lambda: 1 / 0)
        scheduler.call_at(step, lambda step=step: ran.append((step, scheduler.step >= step, caller.get())))
    await eventually(lambda: len(ran) == 2)
    assert ran == [(first + 1, True, None), (first + 3, True, None)]
