import pytest

from inktable.protocol import limits
from inktable.v1.room_pb2 import ROOM_STATUS_OPEN, ROOM_STATUS_PLAYING
from inktable.v1.score_pb2 import Scoreboard
from inktable.v1.table_pb2 import REMOVAL_CAUSE_LEFT
from tests.support.game import refused
from tests.support.room import PICTOMANIA, Room


@pytest.fixture
def room():
    return Room(PICTOMANIA, "ana", "bia", "caio", "duda")


def end(room, *sides, places=None, left=(), rounds=1):
    """Ends the running game. Each side is its players' names, and they are best first."""
    places = range(1, len(sides) + 1) if places is None else places
    seats = [
        {"player_id": name, "side": side, "removed": REMOVAL_CAUSE_LEFT if name in left else None}
        for side, names in enumerate(sides)
        for name in names.split()
    ]
    ending = {
        "standings": [{"side": side, "place": place} for side, place in enumerate(places)],
        "winner_seats": [
            n for n, seat in enumerate(seats) if places and places[seat["side"]] == 1 and not seat["removed"]
        ],
    }
    result = Scoreboard(game_id=room.public.game_id, seats=seats, ending=ending, rounds=[{}] * rounds)
    room.deck = room.deck._replace(result=result)
    room.command(None, ended_game_id=result.game_id)


def play(room, *sides, **result):
    room.start()
    end(room, *sides, **result)


def points(room):
    return [(score.player_id, score.points) for score in room.public.evening.scores]


def watch(room, name, watching=True):
    room.command(name, update_member={"watching_ending": watching})


def table_moves(room):
    return [
        entry.command.move.table.WhichOneof("kind") for entry in room.state.errands if entry.command.HasField("move")
    ]


def test_places_add_up_across_games_and_changing_teams(room):
    play(room, "ana", "bia", "caio", "duda")
    assert points(room) == [("ana", 3), ("bia", 2), ("caio", 1), ("duda", 0)]
    play(room, "bia duda", "ana caio")
    assert points(room) == [("bia", 5), ("ana", 3), ("duda", 3), ("caio", 1)]
    assert [(s.wins, s.games, s.last_points) for s in room.public.evening.scores[:2]] == [(1, 2, 3), (1, 2, 0)]


def test_a_tie_shares_its_points_and_a_leaver_gets_none(room):
    play(room, "ana bia", "caio duda", places=[1, 1], left=["bia"])
    assert dict(points(room)) == {"ana": 3, "bia": 0, "caio": 3, "duda": 3}


def test_a_game_counts_once_however_often_its_end_is_told(room):
    play(room, "ana", "bia", "caio")
    first_id = room.public.game_id
    room.command(None, ended_game_id=first_id)
    room.start()
    room.command(None, ended_game_id=first_id)
    assert (room.public.evening.games, points(room)[0]) == (1, ("ana", 3))


@pytest.mark.parametrize("result", [{"places": []}, {"rounds": 0}])
def test_a_game_that_was_abandoned_or_never_scored_does_not_count(room, result):
    play(room, "ana", "bia", "caio", **result)
    assert not room.public.HasField("evening")


def test_only_the_host_resets_the_score(room):
    play(room, "ana", "bia", "caio")
    with refused("NOT_HOST"):
        room.command("bia", reset_evening={})
    room.command("ana", reset_evening={})
    assert not room.public.HasField("evening")


def test_a_full_score_drops_those_who_have_left_first(room):
    play(room, " ".join(f"gone{number}" for number in range(limits.EVENING_SCORES)), "ana")
    assert len(points(room)) == limits.EVENING_SCORES
    assert points(room)[-1] == ("ana", 0)


@pytest.fixture
def waiting(room):
    """A rematch that has started while Bia and Caio are watching the ending."""
    play(room, "ana", "bia", "caio", "duda")
    watch(room, "bia")
    watch(room, "caio")
    room.command("ana", start={})
    assert table_moves(room) == ["pause"]
    room.drain_outbox()
    return room


def test_a_rematch_is_paused_until_its_last_watcher_is_done_or_away(waiting):
    watch(waiting, "bia", False)
    assert (waiting.public.waits_for_watchers, table_moves(waiting)) == (True, [])
    waiting.away("caio")
    assert (waiting.public.waits_for_watchers, table_moves(waiting)) == (False, ["resume"])


def test_the_wait_has_a_limit_and_does_not_come_back(waiting):
    waiting.wait(limits.WATCHERS_WAIT_MS - 1)
    assert table_moves(waiting) == []
    waiting.wait(1)
    assert (waiting.public.status, table_moves(waiting)) == (ROOM_STATUS_PLAYING, ["resume"])
    assert not any(member.watching_ending for member in waiting.public.members)


def test_a_game_that_ends_during_the_wait_leaves_the_room_open(waiting):
    end(waiting, places=[])
    waiting.wait(limits.WATCHERS_WAIT_MS)
    assert (waiting.public.status, waiting.public.waits_for_watchers) == (ROOM_STATUS_OPEN, False)


def test_no_game_waits_for_its_starter_or_for_longer_than_it_may_be_paused(room):
    play(room, "ana", "bia", "caio")
    watch(room, "ana")
    play(room, "ana", "bia", "caio")
    room.command("ana", update_settings=PICTOMANIA | {"table": {"pause_limit_ms": 1000}})
    watch(room, "bia")
    room.command("ana", start={})
    assert not any(event.watchers_deadline_ms for commit in room.commits for event in commit.events)


def test_nobody_says_for_another_that_they_are_watching(room):
    with refused("INVALID_FIELD"):
        room.command("ana", update_member={"player_id": "bia", "watching_ending": True})
