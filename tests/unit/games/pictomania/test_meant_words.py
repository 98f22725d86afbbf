"""A guess may say which list its word is on. That changes what is shown, and never the score."""

import pytest

from inktable.domain.engine.gallery import PlayedRound
from inktable.formats.decks.catalog import shipped_deck
from inktable.games.pictomania.gallery import drawings_of
from tests.support.game import refused
from tests.support.pictomania import drawing


def guess(game, name, number, symbol):
    game.move(name, pictomania={"guess": {"pile": 0, "number": number, "symbol": symbol}})


@pytest.mark.parametrize("version", [1, 2])
def test_the_gallery_shows_the_word_that_was_picked_from_ruleset_2_on(version):
    game = drawing(deck=shipped_deck("pictomania-multilingual"), ruleset_version=version)
    hand, canvases = game.hand("ana"), list(game.table.canvases)
    other, wrong = (hand.symbol + 1) % 6, hand.number % 7 + 1
    guess(game, "bia", wrong, other)
    guess(game, "caio", hand.number, other)
    assert "symbol" not in str(game.view("spectator"))
    game.wait_for_deadline()
    cards = game.public.reveal.cards
    assert [(card.token, card.HasField("symbol")) for card in cards] == [(0, version == 2), (2, version == 2)]
    (miss,) = next(drawings_of(PlayedRound(game.table, 1, canvases, game.events_seen_by("ana")))).wrong_guesses
    listed = game.public.lists[other if version == 2 else hand.symbol]
    assert miss.text == listed.words[wrong - 1]
    assert [each.words[0] for each in miss.translations] == [each.words[wrong - 1] for each in listed.translations]


def test_a_list_that_does_not_exist_is_refused_except_by_ruleset_1_which_ignores_it():
    with refused("INVALID_FIELD"):
        guess(drawing(), "bia", 1, 6)
    guess(game := drawing(ruleset_version=1), "bia", 1, 6)
    assert len(game.public.placed) == 1
