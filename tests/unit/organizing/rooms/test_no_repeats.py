"""A room plays one game after another, and each is told what the room has seen."""

from itertools import chain

import pytest

from inktable.domain.decks.deck import Deck
from inktable.domain.decks.seen import fingerprints
from inktable.formats.decks.catalog import shipped_deck
from inktable.formats.wordlists.parsed import MOST_WORDS
from inktable.games.no_limite.piles import piles_of
from inktable.games.registry import pinned_rules
from inktable.organizing.rooms.draft import RoomContext
from inktable.organizing.rooms.games import seen_before
from inktable.protocol import limits
from inktable.v1 import deck_pb2
from tests.support import no_limite, pictomania
from tests.support.room import PICTOMANIA, Room
from tests.support.room import no_limite as no_limite_room


def room_for(settings):
    return Room(settings, "Ana", "Bia", "Caio", "Duda")


def start(room, deck, make_game, **options):
    room.deck = RoomContext(deck.sha256, seen_before=seen_before(room.state, deck))
    create = room.start()
    return make_game(deck=deck, seed=create.seed, seen_before=create.seen_before, **options)


def end(room, game):
    entries = list(pinned_rules(game.state.public).dealt(game.state))
    dealt = [each for entry in entries for each in fingerprints(game.deck, entry)]
    room.command(None, ended_game_id=room.public.game_id, dealt=dealt)
    return entries


def lists_of_a_game(room, deck, **options):
    game = start(room, deck, pictomania.Pictomania, **options)
    for _ in range(5):
        game.play_round(("ana", "bia"))
    return end(room, game)


def words_of_a_game(room, deck, rounds=6):
    """Returns the words of each deal."""
    game = start(room, deck, lambda deck, seed, **create: no_limite.no_limite(deck=deck, seed=seed, create=create))
    for _ in range(rounds):
        game.play_round()
    end(room, game)
    events = (logged.event.no_limite for commit in game.commits for logged in commit.events)
    deals = (event.lines_dealt for event in events if event.HasField("lines_dealt"))
    return [{word for line in deal.lines for word in line.words} for deal in deals]


@pytest.mark.parametrize("name", ["pictomania-en", "pictomania-multilingual"])
def test_no_list_comes_again_until_the_deck_runs_out_and_then_the_oldest_do(name):
    room, deck = room_for(PICTOMANIA), shipped_deck(name)
    size = len(deck.message.lists)
    dealt = list(chain.from_iterable(lists_of_a_game(room, deck) for _ in range(size // 30 + 2)))
    assert len(set(dealt[:size])) == size
    assert set(dealt[size : size + 6]) <= set(dealt[:30])
    assert set(dealt[size : size + 30]) <= set(dealt[:60])


def test_the_rounds_keep_their_levels_once_the_deck_has_run_out():
    room, deck = room_for(PICTOMANIA), pictomania.deck_of({1: 12, 2: 24, 3: 12, 4: 12})
    games = [lists_of_a_game(room, deck) for _ in range(4)]
    assert [set(game) for game in games[2:]] == [set(game) for game in games[:2]]
    assert [deck.message.lists[index].level for index in games[3][::6]] == [1, 2, 2, 3, 4]


def test_a_room_remembers_through_another_deck_an_edit_and_another_language():
    room, deck = room_for(PICTOMANIA), shipped_deck("pictomania-multilingual")
    first = lists_of_a_game(room, deck)
    lists_of_a_game(room, pictomania.DECK)
    spanish = lists_of_a_game(room, shipped_deck("pictomania-es"))
    edited = Deck(deck_pb2.Deck(language="en", lists=deck.message.lists[::-1]))
    last = [len(deck.message.lists) - 1 - index for index in lists_of_a_game(room, edited)]
    assert len({*first, *spanish, *last}) == 90


def test_ruleset_1_deals_as_if_the_room_had_seen_nothing():
    room, deck = room_for(PICTOMANIA), shipped_deck("pictomania-multilingual")
    lists_of_a_game(room, deck)
    told = start(room, deck, pictomania.Pictomania, ruleset_version=1)
    untold = pictomania.Pictomania(deck=deck, seed=told.state.hidden.seed, ruleset_version=1)
    assert told.state == untold.state
    assert not told.public.lists[0].translations


def test_no_viewer_is_told_what_the_room_has_seen():
    room = room_for(PICTOMANIA)
    lists_of_a_game(room, pictomania.DECK)
    game = start(room, pictomania.DECK, pictomania.Pictomania)
    assert game.state.hidden.seen_before.bitmap
    assert not any(event.table.HasField("seen_before") for event in game.events_seen_by("ana"))


def test_no_word_comes_again_until_its_pile_runs_out_and_then_one_of_the_older_half_does():
    room, deck = room_for(no_limite_room()), no_limite.made_up_deck(values=((1, 2), (2,), (1, 2, 3)), each=12)
    deals = list(chain.from_iterable(words_of_a_game(room, deck) for _ in range(8)))
    for pile in piles_of(deck.judged_by(pinned_rules(no_limite.no_limite().state.public).judge)).piles:
        last_dealt: dict[int, int] = {}
        repeats = 0
        for number, deal in enumerate(deals):
            for word in deal & last_dealt.keys():
                repeats += 1
                assert last_dealt.keys() == pile.words
                assert sum(when < last_dealt[word] for when in last_dealt.values()) < len(pile.words) / 2
            last_dealt |= dict.fromkeys(deal & pile.words, number)
        assert repeats


def test_the_memory_is_bounded_and_a_game_of_the_largest_deck_is_told_it_in_a_few_kilobytes():
    room, deck = room_for(no_limite_room()), no_limite.deck_of({"text": f"w{n}"} for n in range(MOST_WORDS))
    room.state.dealt.extend(range(limits.DEALT_PER_ROOM))
    room.commits[-1].events.add(dealt={"fingerprints": room.state.dealt})
    room.start()
    dealt = [fingerprints(deck, word)[0] for word in range(MOST_WORDS)]
    room.command(None, ended_game_id=room.public.game_id, dealt=dealt)
    assert len(room.state.dealt) == limits.DEALT_PER_ROOM
    seen = seen_before(room.state, deck)
    assert seen.bitmap == b"\xff" * (MOST_WORDS // 8)
    assert seen.ByteSize() < 10_000
