import hashlib

import pytest

from inktable.domain.engine.chance import practice_seed
from inktable.domain.engine.machine import SERVER
from inktable.formats.decks.catalog import shipped_deck
from inktable.games.machine import GAME_MACHINE
from inktable.v1.game_log_pb2 import GameState
from inktable.v1.table_pb2 import GAME_STATUS_PAUSED
from tests.support.game import START_MS, Game, refused
from tests.support.pictomania import DECK, Pictomania


@pytest.mark.parametrize("named", [0, 1, 3])
def test_a_move_is_refused_in_any_round_but_the_one_it_names(named):
    game = Pictomania()
    game.wait(190_000)
    with refused("WRONG_ROUND") as caught:
        game.command("ana", move={"round": named, "pictomania": {"ready": {}}})
    assert caught.value.metadata == {"round": "2"}


def test_a_table_move_need_not_name_a_round_but_may_not_name_another():
    game = Pictomania()
    with refused("WRONG_ROUND"):
        game.command("ana", move={"round": 2, "table": {"pause": {}}})
    game.command("ana", move={"table": {"pause": {}}})
    assert game.table.status == GAME_STATUS_PAUSED


@pytest.mark.parametrize("move", [{}, {"pictomania": {}}, {"table": {}}, {"no_limite": {}}])
def test_a_move_must_be_one_of_this_games(move):
    with refused("INVALID_FIELD"):
        Pictomania().move("ana", **move)


def test_a_spectator_cannot_play():
    with refused("NOT_SEATED"):
        Pictomania().ready("spectator")


def test_an_ended_game_takes_no_move():
    game = Pictomania()
    game.abandon("ana")
    with refused("GAME_OVER"):
        game.pause("ana")


def test_a_game_that_was_never_created_is_not_found():
    with refused("GAME_NOT_FOUND"):
        GAME_MACHINE.commit(GameState(), SERVER, "", GAME_MACHINE.expire, START_MS, DECK)


def test_a_game_is_created_once():
    game = Pictomania()
    with refused("ALREADY_DONE"):
        game.command(None, create=game.commits[0].command.create)


def test_the_seeds_hash_is_public_from_the_first_event_and_the_seed_from_the_last():
    seed = bytes(range(32))
    game = Pictomania(seed=seed)
    for _ in range(5):
        game.play_round()
    first, *between, last = game.events_seen_by("spectator")
    assert first.table.created.seed_hash == hashlib.sha256(seed).digest()
    assert not any(seed in event.SerializeToString() for event in (first, *between))
    assert last.table.ended.seed == seed


def test_a_log_with_a_missing_or_repeated_commit_does_not_fold():
    first, second, third, *_ = Pictomania().start_drawing().commits
    for log in ([first, third], [first, second, second]):
        with pytest.raises(ValueError, match="cannot follow"):
            GAME_MACHINE.fold(log)


def test_a_game_of_a_later_ruleset_is_not_decided_by_this_one():
    game = Pictomania()
    game.table.ruleset_version += 1
    with refused("UNAVAILABLE") as caught:
        game.command(None, set_host={"player_id": game.names[1]})
    assert f"ruleset {game.table.ruleset_version}" in caught.value.message


def test_a_practice_seed_marks_its_game_even_if_it_is_passed_as_a_fair_one():
    settings, deck = {"pictomania": {}}, shipped_deck("pictomania-en")
    marked = Game(settings, deck, "ABC", seed=b"", practice_seed=42).table
    assert (marked.practice, marked.rated) == (True, False)
    assert Game(settings, deck, "ABC", seed=practice_seed(42)).table == marked
    assert not Game(settings, deck, "ABC").table.practice
