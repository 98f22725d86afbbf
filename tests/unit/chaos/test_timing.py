"""The chaos run notices a game that was given or denied time."""

import pytest

from chaos.checks.timing import Span, check_timing
from tests.support.pictomania import Pictomania


@pytest.fixture
def game():
    game = Pictomania(3)
    game.wait_for_deadline()
    return game


def check(game, late_ms=0, sent_ms=None, silences=(), leaderless=()):
    """The last commit is stored `late_ms` after its date."""
    stored_ms = [commit.at_ms for commit in game.commits]
    stored_ms[-1] += late_ms
    return "\n".join(check_timing(game.commits, stored_ms, sent_ms or {}, silences, leaderless))


def guess(game):
    return game.move("ana", pictomania={"guess": {"pile": 1, "number": 2}})


def test_a_deadline_may_be_applied_late_but_not_early(game):
    assert not check(game, late_ms=5_000)
    assert "applies a deadline early, by 5000 ms" in check(game, late_ms=-5_000)


def test_a_move_is_dated_between_its_sending_and_its_storing(game):
    move = guess(game)
    assert not check(game, late_ms=5_000, sent_ms={move.request_id: move.at_ms - 5_000})
    assert "dated after it was stored" in check(game, late_ms=-5_000)
    assert "dated before it was sent" in check(game, late_ms=5_000, sent_ms={move.request_id: move.at_ms + 5_000})


def test_time_is_credited_only_for_a_silence_of_the_heartbeat(game):
    outage = Span(game.now_ms, game.now_ms + 5_000)
    game.outage(5_000)
    assert not check(game, silences=[outage], leaderless=[outage])
    assert "credits time that was not lost" in check(game)


def test_time_without_a_leader_must_be_credited(game):
    outage = Span(game.now_ms, game.now_ms + 5_000)
    game.sleep(5_000)
    guess(game)
    assert "does not credit an outage" in check(game, silences=[outage], leaderless=[outage])
