from inktable.domain.decks.deck import Deck
from inktable.domain.engine.gallery import PlayedRound
from inktable.formats.decks.catalog import shipped_deck
from inktable.games.pictomania.gallery import drawings_of
from inktable.games.pictomania.sheet import sheet
from inktable.v1 import deck_pb2
from tests.support.pictomania import Pictomania, deck_of, drawing

DECK = shipped_deck("pictomania-multilingual")


def test_every_viewer_gets_each_list_in_every_language():
    game = Pictomania(deck=DECK)
    listed = [DECK.message.lists[index] for index in game.state.hidden.pictomania.used_lists]
    shown = game.view("spectator").public.pictomania.lists
    assert [(each.language, each.words, each.translations) for each in shown] == [
        ("en", each.words, each.translations) for each in listed
    ]


def test_a_round_shows_no_word_twice_in_any_language():
    lists = deck_of({1: 40}).message.lists
    for index, listed in enumerate(lists):
        listed.translations.add(language="it", words=[f"uguale {index % 6}", *listed.words[1:]])
    game = Pictomania(deck=Deck(deck_pb2.Deck(language="en", other_languages=["it"], lists=lists)))
    assert len({each.translations[0].words[0] for each in game.public.lists}) == 6


def test_the_gallery_and_the_score_sheet_have_the_translations():
    game = drawing(deck=DECK)
    hand, canvases = game.hand("ana"), list(game.table.canvases)
    spanish, wrong = game.public.lists[hand.symbol].translations[2].words, hand.number % 7 + 1
    game.guess("bia", "ana", wrong)
    game.wait_for_deadline()
    drawn = next(drawings_of(PlayedRound(game.table, 1, canvases, game.events_seen_by("ana"))))
    assert drawn.translations[2] == deck_pb2.Translation(language="es", words=[spanish[hand.number - 1]])
    assert drawn.wrong_guesses[0].translations[2].words == [spanish[wrong - 1]]
    assert sheet(game.commits)["rounds"][0]["translations"]["es"][0] == spanish[hand.number - 1]
