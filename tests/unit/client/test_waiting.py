"""How long the SDK waits, on a clock that jumps whenever it sleeps."""

import asyncio
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest

from inktable.client import Client, backoff, silence
from inktable.protocol.refusal import Refusal, unavailable
from inktable.v1.live_pb2 import FollowResponse
from inktable.v1.player_pb2 import CreateGuestResponse
from tests.support.game import refused
from tests.support.waiting import eventually


class Clock:
    now = 1.0

    def monotonic(self):
        return self.now

    async def sleep(self, seconds):
        self.now += seconds
        await asyncio.sleep(0)


class Server:
    """A transport that gives its refusals, one for each call or channel, and after those lets the client in."""

    def __init__(self, clock):
        self.refusals, self.tried_at, self._clock = [], [], clock

    def _admit(self):
        self.tried_at.append(self._clock.now)
        if self.refusals:
            raise self.refusals.pop(0)

    def forget_connections(self):
        pass

    async def call(self, request, token):
        self._admit()
        return CreateGuestResponse(token="welcome")

    @asynccontextmanager
    async def open_channel(self):
        self._admit()
        self.messages = asyncio.Queue()
        self.messages.put_nowait(FollowResponse(welcome={"player_id": "ana"}))
        self.messages.put_nowait(FollowResponse(room={"id": "room"}))
        yield SimpleNamespace(send=asyncio.Queue().put, receive=self.messages.get)


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    for module, name in ((backoff, "time"), (backoff, "asyncio"), (silence, "time")):
        monkeypatch.setattr(module, name, clock)
    return clock


@pytest.fixture
def scripted(clock):
    return Server(clock)


def client_of(scripted, **options):
    client = Client("http://inktable.test", **options)
    client.transport = scripted
    return client


def wait_20_s(reason):
    return Refusal(reason, "Not now.", retry_after_ms=20_000)


@pytest.mark.parametrize("reason", ["OVERLOADED", "RATE_LIMITED", "STORAGE_FULL"])
async def test_a_call_sits_out_a_wait_of_five_seconds_and_raises_a_longer_one_at_once(scripted, clock, reason):
    scripted.refusals = [Refusal(reason, "Not now.", retry_after_ms=5_000), wait_20_s(reason)]
    with refused(reason):
        await client_of(scripted).sign_in("Ana")
    first, second = scripted.tried_at
    assert 5 < second - first < 6
    assert second == clock.now


async def test_a_wait_beyond_the_clients_patience_is_raised_at_once(scripted, clock):
    scripted.refusals = [Refusal("OVERLOADED", "Not now.", retry_after_ms=5_000)]
    with refused("OVERLOADED"):
        await client_of(scripted, patience_s=4).sign_in("Ana")
    assert scripted.tried_at == [clock.now]


async def test_a_channel_comes_back_after_minutes_of_overload_and_tries_ever_more_rarely(scripted):
    async with client_of(scripted).live("room") as live:
        scripted.refusals = [unavailable("The server")] * 100
        scripted.messages.put_nowait(FollowResponse(closing=wait_20_s("OVERLOADED").to_error()))
        await eventually(lambda: not scripted.refusals and live.is_connected, limit_s=20)
    assert scripted.tried_at[1] - scripted.tried_at[0] > 20
    assert 2.5 <= scripted.tried_at[-1] - scripted.tried_at[-2] <= 5


async def test_a_channel_gives_up_after_the_patience_that_it_was_given(scripted, clock):
    async with client_of(scripted, patience_s=30).live("room") as live:
        scripted.refusals = [unavailable("The server")] * 1000
        scripted.messages.put_nowait(FollowResponse(closing=unavailable("The server").to_error()))
        with refused("UNAVAILABLE"):
            await live.wait_for(lambda: False)
    assert 30 <= clock.now - scripted.tried_at[0] < 35


def test_a_slow_server_is_given_longer_each_time_until_it_has_been_steady(clock):
    limit = silence.SilenceLimit()
    for seconds in (2.5, 5, 10, 10):
        assert limit.seconds == seconds
        limit.note_exceeded()
    for gap_s in (3, *[1] * 10):
        assert limit.seconds == 10
        clock.now += gap_s
        limit.note_message()
    assert limit.seconds == 2.5
