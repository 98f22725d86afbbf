import pytest

from inktable.formats.decks.catalog import shipped_deck
from inktable.games.pictomania.definition import PICTOMANIA
from inktable.v1.table_pb2 import OUTCOME_COMPLETED
from tests.support.game import refused
from tests.support.pictomania import Pictomania, deck_of


@pytest.mark.parametrize("players", [3, 4, 5, 6])
def test_three_to_six_play_five_rounds(players):
    game = Pictomania(players)
    for _ in range(5):
        assert not game.table.HasField("ending")
        game.play_round()
    assert (game.table.round, game.table.ending.outcome) == (5, OUTCOME_COMPLETED)


@pytest.mark.parametrize("players", [1, 2, 7])
def test_fewer_or_more_players_are_refused(players):
    with refused("WRONG_PLAYER_COUNT") as caught:
        Pictomania(players)
    assert caught.value.metadata == {"min": "3", "max": "6"}


def test_there_are_no_teams():
    with refused("INVALID_FIELD"):
        Pictomania(4, sides=[["ana", "bia"], ["caio"], ["duda"]])


@pytest.mark.parametrize(("players", "tokens"), [(3, [2, 1]), (4, [2, 1, 1]), (5, [3, 2, 1, 1]), (6, [3, 2, 1, 1, 1])])
def test_the_tokens_depend_on_the_number_of_players(players, tokens):
    assert Pictomania(players).public.tokens == tokens


def test_unset_settings_take_their_defaults():
    settings = Pictomania().public.settings
    assert settings.levels == [1, 2, 2, 3, 4]
    assert (settings.study_ms, settings.draw_ms, settings.reveal_ms) == (20_000, 150_000, 20_000)


@pytest.mark.parametrize("field", ["study_ms", "draw_ms", "reveal_ms"])
def test_a_phase_lasts_from_50_ms_to_15_minutes(field):
    for value in (50, 900_000):
        assert getattr(Pictomania(settings={field: value}).public.settings, field) == value
    for value in (0, 49, 900_001):
        with refused("INVALID_FIELD") as caught:
            Pictomania(settings={field: value})
        assert caught.value.metadata == {"field": field, "min": "50", "max": "900000"}


@pytest.mark.parametrize("levels", [[1], [1, 2, 2, 3, 4, 4], [0, 1, 1, 1, 1], [1, 2, 3, 4, 5]])
def test_levels_must_be_five_numbers_from_one_to_four(levels):
    with refused("INVALID_FIELD") as caught:
        Pictomania(settings={"levels": levels})
    assert caught.value.metadata["field"] == "levels"


def test_a_deck_of_under_thirty_lists_is_refused_with_the_number_needed():
    with refused("DECK_UNSUITABLE") as caught:
        Pictomania(deck=deck_of({1: 29}))
    assert caught.value.metadata == {"needed": "30", "found": "29"}


def test_the_other_games_deck_is_refused():
    with refused("DECK_UNSUITABLE"):
        Pictomania(deck=shipped_deck("no-limite-en"))


def test_the_default_deck_gives_every_round_42_different_words():
    game = Pictomania(deck=shipped_deck(PICTOMANIA.default_deck))
    for _ in range(5):
        game.play_round()
        assert len({word for shown in game.public.lists for word in shown.words}) == 42
