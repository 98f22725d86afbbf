"""The review, challenges and rulings."""

import pytest

from tests.support.game import refused
from tests.support.no_limite import BLUE, GREEN, RED, no_limite


def review(**settings):
    """Blue guesses wrong at 3 s, Red takes slot 0 at 5 s, and Blue guesses wrong at 6 s and at 40 s."""
    table = no_limite(**settings).start_timer()
    table.ids = {}
    for at_s, name, text in [
        (3, "beto", "early"),
        (5, "rui", table.words[0]),
        (6, "beto", "late"),
        (40, "beto", "last"),
    ]:
        table.wait(at_s * 1_000 - table.view(None).clock.now_ms)
        table.ids[at_s] = table.guess(name, text)
    return table.run_out_timer()


def test_the_review_shows_the_words_for_eight_seconds_before_the_pawns_move():
    table = review()
    assert [card.word for card in table.view("spectator").public.no_limite.cards] == table.words
    table.wait(7_999)
    assert (table.phase, table.spaces) == ("review", [0, 0])
    table.wait(1)
    assert (table.phase, table.spaces) == ("roll", [1, 0])


def test_the_review_ends_when_all_are_ready():
    table = review()
    table.ready("rita", "rui", "bia")
    with refused("ALREADY_DONE"):
        table.ready("rita")
    table.ready("beto")
    assert table.table.round == 2


def test_a_challenge_holds_the_review_once_for_up_to_three_minutes():
    table = review()
    table.wait(7_000)
    table.challenge("beto")
    table.wait(179_999)
    with refused("ALREADY_DONE"):
        table.challenge("rui")
    table.wait(1)
    assert table.table.round == 2


def test_a_challenged_review_ends_when_all_are_ready_anew():
    table = review()
    table.ready("rita", "rui", "bia")
    table.challenge("beto")
    table.ready("beto", "rita", "rui")
    assert table.phase == "review"
    table.ready("bia")
    assert table.phase == "roll"


def test_a_challenge_never_shortens_the_review():
    table = review(challenge_ms=1_000)
    table.challenge("beto")
    assert table.time_left_ms == 8_000


def test_only_a_player_challenges():
    with refused("NOT_SEATED"):
        review().challenge("organizer")


def test_the_host_may_void_a_won_card_without_a_challenge():
    table = review()
    table.void("rita", 0)
    assert (table.holders, table.public.cards[0].fallen) == ([None] * 3, True)
    table.end_round()
    assert (table.spaces, table.public.cards_won, table.public.turn) == ([0, 0], [0, 0], BLUE)


def test_a_card_that_nobody_holds_cannot_be_voided():
    with refused("INVALID_RULING"):
        review().void("rita", 1)


def test_a_card_is_awarded_to_a_guess_at_that_guesss_time():
    table = review()
    table.award("rita", 1, guess=table.ids[3])
    card = table.public.cards[1]
    assert (card.won_by, card.won_at_ms, card.fallen) == (BLUE, 3_000, False)
    table.end_round()
    assert table.spaces == [1, 2]


def test_an_awarded_guess_counts_in_deciding_who_took_a_card_first():
    table = no_limite().start_timer()
    earlier = table.guess("beto", "in the same millisecond")
    table.win(RED, 0, 1)
    table.run_out_timer().award("rita", 2, guess=earlier)
    table.end_round()
    assert (table.spaces, table.public.turn) == ([3, 3], BLUE)


def test_a_guess_made_at_or_after_the_fall_cannot_have_the_card():
    table = review()
    for slot in (0, 1):
        with refused("INVALID_RULING"):
            table.award("rita", slot, guess=table.ids[40])
    table.award("rita", 2, guess=table.ids[40])
    assert table.holders == [RED, None, BLUE]


def test_a_won_card_can_go_to_an_earlier_guess():
    table = review()
    table.award("rita", 0, guess=table.ids[3])
    assert table.holders[0] == BLUE


def test_a_won_card_can_go_to_a_later_guess_only_once_it_is_voided():
    table = review()
    with refused("INVALID_RULING"):
        table.award("rita", 0, guess=table.ids[6])
    table.void("rita", 0)
    table.award("rita", 0, guess=table.ids[6])
    assert table.holders[0] == BLUE


def test_a_guess_holds_at_most_one_card():
    table = review()
    with refused("INVALID_RULING"):
        table.award("rita", 1, guess=table.ids[5])


def test_a_ruling_names_a_guess_of_this_round():
    table = review()
    table.end_round()
    table.start_timer().run_out_timer()
    for guess_id in (0, table.ids[3]):
        with refused("INVALID_RULING"):
            table.award("rita", 1, guess=guess_id)


def test_in_spoken_play_a_card_is_awarded_to_a_team_at_its_last_instant():
    table = no_limite(spoken=True).start_timer().run_out_timer()
    table.award("rita", 1, team=RED)
    assert (table.holders, table.public.cards[1].won_at_ms) == ([None, RED, None], 39_999)
    with refused("INVALID_RULING"):
        table.award("rita", 1, team=RED)


@pytest.mark.parametrize("team", [BLUE, GREEN])
def test_a_team_that_did_not_play_is_awarded_nothing(team):
    table = no_limite(spoken=True).start_timer()
    table.take("rita", 0)
    table.end_round()
    with refused("INVALID_RULING"):
        table.start_timer().run_out_timer().award("rita", 0, team=team)


def test_in_typed_play_a_card_is_not_awarded_to_a_team():
    with refused("INVALID_RULING"):
        review().award("rita", 1, team=BLUE)


def test_only_the_host_or_an_organizer_rules_and_only_in_the_review():
    with refused("NOT_HOST"):
        review().void("bia", 0)
    with refused("NOT_HOST"):
        review(host="").void("rita", 0)
    with refused("WRONG_PHASE"):
        no_limite().start_timer().void("rita", 0)


@pytest.mark.parametrize(
    ("host", "author", "rated"), [("rita", "rita", False), ("hugo", "hugo", True), ("", "organizer", True)]
)
def test_a_ruling_is_logged_with_author_and_reason_and_a_seated_hosts_unrates_the_game(host, author, rated):
    table = review(host=host)
    table.void(author, 0, " wrote the word ")
    (logged,) = [event.no_limite.ruled for event in table.events_seen_by(None) if event.no_limite.HasField("ruled")]
    assert (logged.author_player_id, logged.reason) == (author, "wrote the word")
    assert (list(table.public.rulings), table.table.rated) == ([logged], rated)


@pytest.mark.parametrize(
    ("rule", "field"),
    [
        ({"void_card": {}}, "reason"),
        ({"void_card": {}, "reason": "x" * 201}, "reason"),
        ({"void_card": {}, "reason": "two\nlines"}, "reason"),
        ({"void_card": {}, "reason": "why", "slot": 3}, "slot"),
        ({"reason": "why"}, "decision"),
    ],
)
def test_a_malformed_ruling_is_refused_by_field_and_leaves_the_game_rated(rule, field):
    table = review()
    with refused("INVALID_FIELD") as caught:
        table.play("rita", rule=rule)
    assert (caught.value.metadata["field"], table.table.rated) == (field, True)


def test_a_round_takes_twelve_rulings():
    table = review()
    for _ in range(6):
        table.void("rita", 0)
        table.award("rita", 0, guess=table.ids[5])
    with refused("INVALID_RULING"):
        table.void("rita", 0)
