import pytest

from inktable.bots.sketches import Sketchbook
from inktable.domain.decks.judge import Judge
from inktable.formats.decks.catalog import shipped_deck
from tests.support.no_limite import no_limite
from tests.support.pictomania import Pictomania

pytestmark = pytest.mark.parametrize("language", ["en", "pt-BR", "it", "es"])


@pytest.mark.parametrize("game", ["pictomania", "no-limite"])
def test_every_word_of_a_deck_is_in_the_sketchbook(game, language):
    deck = shipped_deck(f"{game}-sketchbook-{language}").message
    words = {word.text for word in deck.words} | {word for each in deck.lists for word in each.words}
    assert len(words) >= 105
    assert words - set(Sketchbook.built_in().words(language)) == set()


@pytest.mark.parametrize("levels", [[], [1] * 5, [2] * 5, [3] * 5, [4] * 5])
def test_every_round_of_pictomania_shows_42_different_words(language, levels):
    deck = shipped_deck(f"pictomania-sketchbook-{language}")
    for seed in range(4):
        game = Pictomania(deck=deck, settings={"levels": levels}, seed=bytes([seed]) * 32)
        for _ in range(5):
            game.play_round()
            assert (
                len({deck.judged_by(Judge).judge.key(word) for each in game.public.lists for word in each.words}) == 42
            )
        assert game.table.HasField("ending")


def test_no_limite_is_played_to_its_end(language):
    game = no_limite(deck=shipped_deck(f"no-limite-sketchbook-{language}"))
    for _ in range(30):
        if not game.table.HasField("ending"):
            game.play_round(red=(0,))
    assert game.places == [1, 2]
