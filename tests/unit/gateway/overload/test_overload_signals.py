from types import SimpleNamespace

import pytest

from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.v1.room_pb2 import Room
from inktable.v1.table_pb2 import GAME_STATUS_ENDED, Table
from inktable_gateway.overload.signals import LOAD_WINDOW_S, CoreLoad, Lateness
from inktable_gateway.overload.starting_games import StartingGames

MANY = limits.GAMES_IN_PLAY_TO_SHED


class Clock:
    now = 100.0

    def __call__(self):
        return self.now


@pytest.fixture
def core():
    clock, cpu = Clock(), Clock()
    load = CoreLoad(clock, cpu)

    def is_busy_after(seconds, share, games=MANY, is_ink_behind=False):
        for _ in range(round(seconds * 4)):
            clock.now, cpu.now = clock.now + 0.25, cpu.now + share / 4
            load.sample(games, is_ink_behind)
        return load.is_busy

    return is_busy_after


def test_a_core_is_busy_within_a_second_before_it_is_full_and_until_it_is_calm(core):
    assert not core(10, 0.7)
    assert core(1, 0.8)
    assert core(10, 0.6)
    assert not core(1, 0.5)


def test_a_short_burst_or_work_that_is_not_play_does_not_make_a_core_busy(core):
    assert not core(5, 0.2)
    assert not core(0.5, 1)
    assert not core(30, 1, games=MANY - 1, is_ink_behind=True)


def test_a_shared_core_is_busy_when_ink_stays_behind(core):
    assert core(1, 0.3, is_ink_behind=True)


def play(lateness, clock, took_s=0.0, reason=None):
    move = lateness.begin_move()
    clock.now += took_s
    lateness.end_move(move, reason and Refusal(reason, "No."))
    clock.now -= took_s


@pytest.mark.parametrize(
    ("moves", "waiting", "lag_s", "sheds"),
    [
        pytest.param([(2, None)] * 6 + [(0, None)] * 5, 0, 0, True, id="most are slow"),
        pytest.param([(0, "UNAVAILABLE")] * 6 + [(0, None)] * 5, 0, 0, True, id="most fail"),
        pytest.param([(0, None)] * 5, 6, 0, True, id="most are still waiting"),
        pytest.param([(2, "WRONG_PHASE")] * 6, 0, 0, True, id="slow refusals"),
        pytest.param([], 0, 1.5, True, id="a late loop"),
        pytest.param([(0, "WRONG_PHASE")] * 6 + [(0, "STORAGE_FULL")] * 9, 0, 0, False, id="prompt refusals"),
        pytest.param([(2, None)] * 5 + [(0, None)] * 6, 0, 0.9, False, id="most are on time"),
        pytest.param([(2, None)] * 2, 2, 0, False, id="too few to tell"),
    ],
)
async def test_only_lasting_lateness_sheds_and_one_good_second_ends_it(moves, waiting, lag_s, sheds):
    lateness = Lateness(0.99, clock := Clock())
    unanswered = [lateness.begin_move() for _ in range(waiting)]
    until = clock.now + limits.LATE_SECONDS_TO_SHED
    while clock.now < until:
        assert not lateness.is_behind
        for move in moves:
            play(lateness, clock, *move)
        clock.now += 1 + lag_s
        await lateness.sample()
    assert lateness.is_behind == sheds
    for move in unanswered:
        lateness.end_move(move)
    for _ in range(waiting):
        play(lateness, clock)
    clock.now += 1
    await lateness.sample()
    assert not lateness.is_behind


async def test_a_process_that_was_frozen_is_not_behind():
    lateness = Lateness(1, clock := Clock())
    clock.now += 600
    await lateness.sample()
    assert not lateness.is_behind


def test_a_new_game_counts_until_its_play_shows_or_it_is_over_or_deserted_or_old():
    names = "draws", "only moves", "ends", "leaves"
    feeds = {name: SimpleNamespace(table=Table(), version=8, opened_at=0, inked_at=-1) for name in names}
    in_use = set(feeds)
    starting = StartingGames(SimpleNamespace(get=feeds.get, is_in_use=in_use.__contains__), clock := Clock())

    def count_after(seconds):
        clock.now += seconds
        starting.sample()
        return round(starting.share / limits.STARTING_GAME_SHARE, 3)

    with starting.starting():
        assert count_after(0) == 1
    for name, members in (*zip(names, (6, 6, 64, 6), strict=True), ("elsewhere", 6), ("elsewhere", 3)):
        starting.add(Room(id=name, game_id=name, members=[{}] * members))
    assert count_after(1) == 4.5
    feeds["ends"].table.status = GAME_STATUS_ENDED
    in_use.remove("leaves")
    feeds["draws"].inked_at, feeds["only moves"].version = clock.now, 30
    assert [count_after(0), count_after(LOAD_WINDOW_S), count_after(limits.STARTING_GAME_S)] == [2.5, 0.5, 0]
