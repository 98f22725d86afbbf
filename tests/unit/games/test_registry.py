from dataclasses import replace

import pytest

from inktable.bots.registry import SKETCHERS, STAND_INS
from inktable.formats.archives.archive import read_text
from inktable.formats.archives.verify import verify_archive
from inktable.formats.decks.catalog import shipped_deck
from inktable.games.machine import GAME_MACHINE
from inktable.games.registry import GAMES
from inktable.protocol.refusal import Refusal
from inktable.v1.game_pb2 import Event, GameSettings, Move, PublicState
from tests.compatibility.stored import each_archive, facts_of
from tests.support.game import refused
from tests.support.next_release import NEXT_GAMES
from tests.support.no_limite import RED, no_limite
from tests.support.pictomania import Pictomania

each_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)


@pytest.fixture
def upgrade(monkeypatch):
    return lambda: [monkeypatch.setitem(GAMES, name, game) for name, game in NEXT_GAMES.items()]


@pytest.mark.parametrize(
    ("message", "oneof"), [(GameSettings, "game"), (PublicState, "game"), (Move, "kind"), (Event, "kind")]
)
def test_the_protos_and_the_registry_have_the_same_games(message, oneof):
    in_protos = {field.name for field in message.DESCRIPTOR.oneofs_by_name[oneof].fields} - {"table"}
    assert in_protos == {game.latest.field for game in GAMES.values()}


@each_game
def test_every_ruleset_can_fill_in_empty_settings_and_then_changes_nothing_more(game):
    for rules in game.rulesets:
        rules.apply_defaults(settings := GameSettings(**{rules.field: {}}))
        filled = settings.SerializeToString()
        rules.apply_defaults(settings)
        assert settings.SerializeToString() == filled


@each_game
def test_a_games_default_deck_is_shipped_and_can_be_played(game):
    deck = shipped_deck(game.default_deck)
    assert deck.message.game == game.name
    game.latest.check_deck(deck)


@each_game
def test_a_game_has_the_automatic_players_that_its_definition_promises(game):
    field = game.latest.field
    try:
        game.check_bots(GameSettings(**{field: {}}))
    except Refusal:
        assert field not in SKETCHERS
        assert game.quick_match is None
    else:
        assert field in SKETCHERS
    assert game.demo is None or field in STAND_INS


def test_a_definition_cannot_drop_or_skip_a_ruleset():
    game = NEXT_GAMES["pictomania"]
    for rulesets in (game.rulesets[1:], game.rulesets[::-1], (game.rulesets[0], NEXT_GAMES["no-limite"].latest)):
        with pytest.raises(ValueError, match="numbered from 1"):
            replace(game, rulesets=rulesets)


def test_games_that_share_a_deck_are_each_judged_by_their_own_ruleset(upgrade):
    old = no_limite().start_timer()
    upgrade()
    new = no_limite().start_timer()
    assert old.deck is new.deck
    for game in (old, new):
        guesser = next(name for name in ("rita", "rui") if name not in game.muted)
        game.guess(guesser, game.words[0] + "s")
    assert (old.holders[0], new.holders[0]) == (RED, None)


def test_a_log_is_folded_by_its_own_ruleset(upgrade):
    old = Pictomania(3)
    upgrade()
    new = Pictomania(3)
    assert [list(GAME_MACHINE.fold(game.commits).public.pictomania.tokens) for game in (old, new)] == [[2, 1], [4, 2]]


def test_a_release_does_not_fold_a_log_whose_ruleset_it_lacks(upgrade, monkeypatch):
    upgrade()
    commits = Pictomania(3).commits
    monkeypatch.undo()
    with refused("UNAVAILABLE"):
        GAME_MACHINE.fold(commits)


@each_archive
def test_a_released_archive_still_verifies_once_there_is_a_later_ruleset(upgrade, release, name):
    upgrade()
    archive, _ = verify_archive(read_text(release / f"{name}.ndjson"), facts_of(release)["archive_key"])
    assert archive.header.ruleset_version < GAMES[archive.header.game].latest.version
