import itertools

from tests.support.game import refused
from tests.support.pictomania import NAMES, Pictomania, drawing, seeds


def test_players_study_the_lists_for_20_seconds():
    game = Pictomania()
    game.wait(19_999)
    assert game.phase == "study"
    game.wait(1)
    assert game.phase == "draw"


def test_the_study_ends_early_when_all_are_ready():
    game = Pictomania(3)
    game.ready("ana", "bia")
    assert game.phase == "study"
    game.ready("caio")
    assert game.phase == "draw"


def test_a_player_is_ready_once():
    game = Pictomania()
    game.ready("ana")
    with refused("ALREADY_DONE"):
        game.ready("ana")


def test_nobody_has_a_word_or_a_canvas_during_the_study():
    game = Pictomania()
    game.play_round()
    game.ready(*game.names)
    assert not game.view("ana").private.pictomania.HasField("hand")
    assert not game.table.canvases


def test_nobody_guesses_or_finishes_during_the_study():
    game = Pictomania()
    with refused("WRONG_PHASE"):
        game.guess("ana", pile="bia", number=1)
    with refused("WRONG_PHASE"):
        game.finish("ana")


def test_the_symbol_and_the_number_name_the_word():
    game = drawing(6)
    for hand in map(game.hand, NAMES):
        assert hand.word == game.public.lists[hand.symbol].words[hand.number - 1]


def test_no_two_players_share_a_symbol_or_a_number_and_any_may_be_dealt():
    first_hands = []
    for seed in itertools.islice(seeds(), 40):
        hands = list(map(drawing(6, seed=seed).hand, NAMES))
        assert len({hand.symbol for hand in hands}) == len({hand.number for hand in hands}) == 6
        first_hands.append(hands[0])
    assert {hand.symbol for hand in first_hands} == {0, 1, 2, 3, 4, 5}
    assert {hand.number for hand in first_hands} == {1, 2, 3, 4, 5, 6, 7}


def test_each_round_has_a_new_deal():
    game, deals = Pictomania(6), set()
    for _ in range(5):
        game.play_round()
        deals.add(tuple(hand.number for hand in game.public.reveal.hands))
    assert len(deals) == 5


def test_only_its_owner_is_told_of_a_hand():
    def told(viewer):
        events = [event.pictomania for event in game.events_seen_by(viewer)]
        return [event.hand_dealt.seat for event in events if event.HasField("hand_dealt")]

    game = drawing(3)
    assert (told("ana"), told("bia"), told("spectator")) == ([0], [1], [])
    assert not game.view("spectator").HasField("private")


def test_a_seat_that_is_away_is_dealt_and_scored_like_any_other():
    game = Pictomania(4)
    game.away("duda")
    game.play_round(("ana", "duda"))
    assert game.hand("duda").word
    assert game.items("ana")["received"] == 2
    assert game.items("duda") == {"received": 0, "kept": -2}
