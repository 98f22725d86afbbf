"""A broadcast that runs a round behind shows nothing that the table has not been told."""

from functools import partial
from random import Random

import pytest

from inktable.domain.engine.table import is_over
from inktable.formats.archives.delay import LONGEST_STOP_MS, DelayLine
from tests.support.game import START_MS
from tests.support.invariants import attempt
from tests.support.no_limite import no_limite
from tests.support.pictomania import Pictomania
from tests.unit.games.no_limite.test_random_games import DECK, next_step

STUDY_MS, DRAW_MS, REVEAL_MS = 20_000, 150_000, 20_000
ROUND_MS = STUDY_MS + DRAW_MS + REVEAL_MS


def on_air(game, line=None, at_ms=None):
    line, at_ms = line or DelayLine("game"), at_ms or game.now_ms
    for commit in game.commits[line.version :]:
        line.add(commit)
    while line.step(at_ms):
        pass
    return line.frame(at_ms)


def released_frames(game, line):
    """Every frame that could come on air, were the game to stop here."""
    for commit in game.commits[line.version :]:
        line.add(commit)
    while line.step(2**62):
        yield line.frame(0)


def test_a_round_goes_on_air_when_it_is_over_and_plays_at_its_own_pace():
    game = Pictomania(3)
    game.wait(STUDY_MS)
    hands = [own.pictomania.hand.word for own in game.state.private]
    game.wait(DRAW_MS + REVEAL_MS - 1)
    assert on_air(game) is None
    assert on_air(game, at_ms=game.now_ms + 10**9) is None

    game.wait(1 + STUDY_MS + 5_000)
    frame = on_air(game)
    assert (game.table.round, frame.view.public.table.round) == (2, 1)
    assert [own.pictomania.hand.word for own in frame.secrets] == hands
    assert (frame.at_ms, frame.view.clock.time_left_ms) == (START_MS + STUDY_MS + 5_000, DRAW_MS - 5_000)
    assert on_air(game, at_ms=game.now_ms + 10**9).view.public.table.round == 1


def test_a_pause_is_cut_short_and_a_start_can_be_put_off():
    game = Pictomania(3)
    game.pause("ana")
    game.wait(300_000)
    game.resume("ana")
    game.wait(ROUND_MS)
    drawing_at_ms = game.now_ms + LONGEST_STOP_MS + STUDY_MS
    assert not on_air(game, at_ms=drawing_at_ms - 1).view.public.table.canvases
    assert on_air(game, at_ms=drawing_at_ms).view.public.table.canvases
    assert on_air(game, DelayLine("game", drawing_at_ms), drawing_at_ms - 1) is None
    assert on_air(game, DelayLine("game", drawing_at_ms), drawing_at_ms).at_ms == START_MS


@pytest.mark.parametrize("ruleset", [1, 2])
def test_in_random_games_of_no_limite_every_word_on_air_has_been_shown_to_everyone(ruleset):
    words_seen = wildcards_seen = 0
    for number in range(12):
        random, line, eager = Random(number), DelayLine("game"), DelayLine("game")
        game = no_limite(deck=DECK, seed=number.to_bytes(32), create={"ruleset_version": ruleset})
        for _ in range(200):
            attempt(game, partial(next_step(game, random)[1], game))
            game.catch_up()
            if is_over(game.table):
                break
            on_air(game, line)
            for frame in released_frames(game, eager):
                shown = frame.view.public
                assert shown.table.round < game.table.round
                assert not shown.table.ending.seed
                assert not any(own.no_limite.lines for own in frame.secrets)
                if words := {word for own in frame.secrets for word in own.no_limite.words}:
                    told = game.events_seen_by("spectator")
                    assert words <= {word for event in told for word in event.no_limite.revealed.words}
                words_seen += len(words)
                wildcards_seen += shown.no_limite.wildcard and not shown.no_limite.line
        # A replica that reads the log only now shows the same moment.
        assert on_air(game) == on_air(game, line)
    assert words_seen
    assert wildcards_seen
