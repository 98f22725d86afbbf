"""Two games that differ only in the others' hands and guessed numbers must look the same to a viewer."""

from collections import Counter
from dataclasses import replace
from functools import cache, partial

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from inktable.domain.engine.draft import Draft
from inktable.domain.engine.table import is_over
from inktable.games.pictomania.play import moves
from inktable.protocol.refusal import Refusal
from inktable.v1.pictomania_pb2 import PictomaniaEvent
from tests.support.invariants import Transcript, attempt, fork, seeded
from tests.support.pictomania import NAMES, Guess, Pictomania, dealt, deck_of, next_steps, seeds

# With six lists to a level, two seeds that show the same lists are soon found.
DECK = deck_of({1: 6, 2: 12, 3: 6, 4: 6})


def own_hand(seed, seat, round_number):
    return None if seat is None else dealt(seed, 6, round_number)[seat]


@cache
def seeds_alike_to(seat):
    """Two seeds that give the first round the same lists, and this seat the same hand."""
    seen = {}
    for seed in seeds():
        known = (*Pictomania(deck=DECK, seed=seed).state.hidden.pictomania.used_lists, own_hand(seed, seat, 1))
        if known in seen:
            return seen[known], seed
        seen[known] = seed
    raise AssertionError("the seeds never run out")


def twins(players, seat, round_number):
    """Two games in this round's study, about to deal the same hand to this seat and other hands to the rest."""
    if round_number == 1:
        return [Pictomania(players, deck=DECK, seed=seed) for seed in seeds_alike_to(seat)]
    game = Pictomania(players, deck=DECK, seed=b"\xff" * 32)
    for _ in range(round_number - 1):
        game.play_round(("ana", "bia"))
    game.wait_for_deadline()
    # Two seeds that agree on whole rounds cannot be found, so the twin's seed changes once the lists are shown.
    twin, hand = fork(game), own_hand(game.state.hidden.seed, seat, round_number)
    twin.state.hidden.seed = next(seed for seed in seeds() if own_hand(seed, seat, round_number) == hand)
    return [game, twin]


def compare_twins(**overrides):
    compared = Counter()

    @settings(seeded(40), **overrides)
    @given(st.data(), st.integers(3, 6), st.sampled_from([1, 1, 2, 3, 4, 5]), st.integers(1, 6))
    def play(data, players, round_number, shift):
        viewer = data.draw(st.sampled_from(["spectator", *NAMES[:players]]))
        games = twins(players, None if viewer == "spectator" else NAMES.index(viewer), round_number)
        transcripts = [Transcript(game, viewer) for game in games]
        for _ in range(60):
            actor, step = data.draw(next_steps(games[0]))
            twin_step = step
            if isinstance(step, Guess) and actor != viewer and 1 <= step.number <= 7:
                twin_step = replace(step, number=(step.number + shift - 1) % 7 + 1)
            for game, transcript, each in zip(games, transcripts, (step, twin_step), strict=True):
                refusal = attempt(game, partial(each, game))
                transcript.note(refusal if actor == viewer else None)
            if all(is_over(game.table) or game.table.last_score.round == round_number for game in games):
                break
            assert transcripts[0].sent == transcripts[1].sent, "a secret leaked"
            first, second = ([seat.pictomania for seat in game.state.private] for game in games)
            compared["other hands"] += [seat.hand for seat in first] != [seat.hand for seat in second]
            compared["other guesses"] += [seat.guesses for seat in first] != [seat.guesses for seat in second]
            compared["refusal"] += refusal is not None and actor == viewer
            compared["spectator" if viewer == "spectator" else "seated"] += 1

    play()
    return compared


def test_nothing_sent_to_a_viewer_depends_on_what_they_may_not_know():
    compared = compare_twins()
    assert all(compared[kind] >= 10 for kind in ("other hands", "other guesses", "refusal", "spectator", "seated"))


def tell_everyone_of(field, monkeypatch):
    add = Draft._add

    def leaky(draft, event, logged):
        logged.everyone |= event.WhichOneof("kind") == field
        add(draft, event, logged)

    monkeypatch.setattr(Draft, "_add", leaky)


def show_the_numbers_in_the_view(monkeypatch):
    tell = Draft.tell

    def leaky(draft, seats, event):
        tell(draft, seats, event)
        if isinstance(event, PictomaniaEvent) and event.HasField("hand_dealt"):
            draft.table.room_id += str(event.hand_dealt.hand.number)

    monkeypatch.setattr(Draft, "tell", leaky)


def name_the_words_in_a_refusal(monkeypatch):
    guess = moves._guess

    def leaky(draft, seat, guessed):
        try:
            guess(draft, seat, guessed)
        except Refusal as refusal:
            refusal.message += " ".join(private.pictomania.hand.word for private in draft.state.private)
            raise

    monkeypatch.setattr(moves, "_guess", leaky)


@pytest.mark.parametrize(
    "plant",
    [
        *(
            pytest.param(partial(tell_everyone_of, kind), id=kind)
            for kind in ("seed_kept", "hand_dealt", "guess_noted")
        ),
        show_the_numbers_in_the_view,
        name_the_words_in_a_refusal,
    ],
)
def test_the_comparison_finds_a_planted_leak(plant, monkeypatch):
    plant(monkeypatch)
    with pytest.raises(AssertionError, match="a secret leaked"):
        compare_twins(phases=[Phase.generate], report_multiple_bugs=False)
