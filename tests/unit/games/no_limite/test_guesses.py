"""Typed guesses: who may make them, how often, and what they win."""

import pytest

from inktable.protocol import limits
from tests.support.game import refused
from tests.support.no_limite import BLUE, RED, deck_dealing, no_limite, seed_rolling

DECK = deck_dealing(
    {"text": "departamento", "synonyms": ["setor"]}, {"text": "Albert Einstein", "short_names": ["Einstein"]}
)
# "parkint" is one slip from both.
ALIKE = deck_dealing({"text": "parking"}, {"text": "parkins"})


@pytest.mark.parametrize(
    ("switch", "guess", "slot"),
    [("synonyms", "setor", 0), ("short_names", "Einstein", 1), ("typos", "departamneto", 0)],
)
def test_the_room_agrees_how_exact_a_guess_must_be(switch, guess, slot):
    lenient, strict = no_limite(deck=DECK), no_limite(deck=DECK, precision={switch: False})
    for table in (lenient, strict):
        table.start_timer().guess("rui", guess)
    assert (lenient.holders[slot], strict.holders[slot]) == (RED, None)


@pytest.mark.parametrize(("order", "word"), [((0, 1, 2), "parking"), ((2, 1, 0), "parkins")])
def test_a_guess_that_fits_two_cards_takes_only_the_next_to_fall(order, word):
    table = no_limite(deck=ALIKE).start_timer(*order)
    table.guess("rui", "parkint")
    assert [card.word for card in table.public.cards if card.word] == [word]


def test_an_exact_match_goes_before_the_next_to_fall():
    """The guess is the second word with a note, and read with its note it is the singular of the first."""
    table = no_limite(deck=deck_dealing({"text": "rainbows"}, {"text": "rain"})).start_timer()
    table.guess("rui", "rain (bow)")
    assert table.holders == [None, RED, None]
    table.guess("rui", "rain (bow)")
    assert table.holders == [RED, RED, None]


def test_a_drawer_can_neither_guess_nor_chat_from_seeing_the_words_until_the_round_ends():
    table = no_limite()
    assert table.muted == []
    table.roll()
    assert table.muted == ["rita", "bia"]
    table.start_timer()
    with refused("NOT_YOUR_MOVE"):
        table.guess("bia", table.words[0])
    assert table.run_out_timer().muted == []


def test_on_the_wildcard_the_lead_drawer_is_muted_first():
    table = no_limite(seed=seed_rolling(True))
    table.roll()
    assert table.muted == ["rita"]
    table.choose_line("rita", 1)
    assert table.muted == ["rita", "bia"]


def test_nobody_guesses_before_the_timer_starts_after_it_ends_or_without_a_seat():
    table = no_limite()
    table.roll()
    with refused("WRONG_PHASE"):
        table.guess("rui", table.words[0])
    table.start_timer()
    for name in ("spectator", "organizer"):
        with refused("NOT_SEATED"):
            table.guess(name, table.words[0])
    with refused("WRONG_PHASE"):
        table.run_out_timer().guess("rui", table.words[0])


@pytest.mark.parametrize("text", ["", "   ", "x" * 81, "two\nlines"])
def test_a_guess_is_one_line_of_up_to_eighty_characters(text):
    with refused("INVALID_FIELD"):
        no_limite().start_timer().guess("rui", text)


def test_a_seat_gets_one_guess_a_second_with_bursts_of_three():
    table = no_limite((3, 3)).start_timer()
    table.wait(10_000)
    for text in ("one", "two", "three"):
        table.guess("rui", text)
    table.wait(400)
    with refused("TOO_FAST") as caught:
        table.guess("rui", table.words[0])
    assert caught.value.metadata == {"retry_after_ms": "600"}
    table.guess("rosa", "a teammate is not held up")
    table.wait(600)
    table.guess("rui", table.words[0])
    with refused("TOO_FAST"):
        table.guess("rui", table.words[1])
    assert table.holders == [RED, None, None]


def test_guesses_in_the_same_millisecond_all_land_in_one_order():
    table = no_limite((4, 4)).start_timer()
    guessers = ["beto", "rui", "bela", "rosa", "raul", "bruno"]
    for name in guessers:
        table.guess(name, "kite")
    assert [table.names[guess.seat] for guess in table.run_out_timer().public.guesses] == guessers


def test_a_seat_that_floods_the_round_runs_out_of_guesses_alone_and_until_the_next_round():
    table = no_limite((32, 32), guess_interval_ms=10).start_timer()
    share = limits.GUESS_BYTES_PER_ROUND // 64 // (80 + limits.GUESS_OVERHEAD_BYTES)
    for _ in range(share):
        table.wait(10)
        table.guess("rosa", "x" * 80)
    table.wait(5_000)
    with refused("TOO_FAST"):
        table.guess("rosa", "x" * 80)
    table.guess("raul", "x" * 80)
    table.end_round()
    table.start_timer().guess("rosa", "x" * 80)
    assert len(table.private("rosa").team_guesses) == 1


def test_views_hold_the_latest_guesses_and_events_hold_them_all():
    table = no_limite(guess_interval_ms=10).start_timer()
    texts = [f"guess {number}" for number in range(100)]
    for text in texts:
        table.wait(10)
        table.guess("beto", text)
    assert [guess.text for guess in table.private("bia").team_guesses] == texts[-12:]
    table.run_out_timer()
    assert [guess.text for guess in table.public.guesses] == texts[-64:]
    revealed = [guess for event in table.events_seen_by("spectator") for guess in event.no_limite.revealed.guesses]
    assert [guess.text for guess in revealed] == texts
    table.award("rita", 0, guess=revealed[0].id)
    assert table.holders[0] == BLUE
