"""The opponents in practice games, against the rules alone. No time passes, so no clock can be what moves a game on."""

import itertools

import pytest

from inktable.bots.no_limite.script import WRONG_GUESSES
from inktable.bots.registry import SCRIPTS
from inktable.bots.script import Draw, Play, Scene
from inktable.client import no_limite, pictomania
from inktable.domain.decks.judge import Verdict
from inktable.domain.decks.lexicon_judge import LexiconJudge
from inktable.domain.engine.machine import SERVER
from inktable.domain.engine.table import is_over
from inktable.domain.engine.views import snapshot_of, view_for
from inktable.formats.decks.catalog import shipped_deck
from inktable.formats.decks.lexicon.building import with_own_lexicon
from inktable.games.machine import GAME_MACHINE
from inktable.games.registry import GAMES
from inktable.protocol import limits
from inktable.v1.deck_pb2 import Precision
from inktable.v1.game_log_pb2 import GameCommand, GameState
from inktable.v1.player_pb2 import Actor
from inktable.v1.table_pb2 import OUTCOME_COMPLETED
from inktable_bots.practice import ink_for
from tests.support.practice import next_move
from tests.support.room import practice_room


class Practice:
    def __init__(self, **request):
        room, create = practice_room(**request)
        self.deck, self.seat = shipped_deck(room.public.settings.deck), request.get("seat", 0)
        self.state, self.events, self._made = GameState(), [], set()
        self._commit(SERVER, GameCommand(create=create))

    @property
    def scene(self):
        return Scene(snapshot_of("game", self.state), self.deck.message.language)

    @property
    def view(self):
        return view_for(snapshot_of("game", self.state), self.seat, 0)

    def steps(self):
        return list(SCRIPTS[self.state.public.WhichOneof("game")](self.scene))

    def move(self, seat, move):
        move.round = self.state.public.table.round
        self._commit(Actor(player_id=self.state.public.table.seats[seat].player_id), GameCommand(move=move))

    def play(self, until=lambda view: False):
        while not is_over(self.state.public.table) and not until(self.view):
            own, plays = next_move(self.view), [step for step in self.steps() if isinstance(step, Play)]
            assert (own is None) == bool(plays), "exactly one side must be due to move, or there is a race or a stall"
            if own is not None:
                self.move(self.seat, own)
            for seat, move, name in plays:
                key = self.state.public.table.round, seat, name
                assert key not in self._made
                self._made.add(key)
                self.move(seat, move)
        return self

    def _commit(self, actor, command):
        self.state, commit = GAME_MACHINE.commit(self.state, actor, "", command, 0, self.deck)
        self.events += [logged.event for logged in commit.events]


TABLES = [
    *({"game": {"pictomania": {}}, "opponents": count, "seat": count - 1} for count in range(2, 6)),
    *({"game": {"no_limite": {}}, "seat": seat} for seat in range(6)),
    {"game": {"no_limite": {"teams": 4}}, "seat": 9},
    {"game": {"no_limite": {"teams": 3}}, "opponents": limits.PRACTICE_OPPONENTS, "seat": 5},
]


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_a_game_is_played_out_with_no_race_and_no_wait(table):
    for seed, language in enumerate(WRONG_GUESSES):
        played = Practice(seed=seed, language=language, **table).play().state.public.table
        assert (played.ending.outcome, played.practice, played.rated) == (OUTCOME_COMPLETED, True, False)


def test_every_game_with_a_practice_preset_has_a_script():
    assert {game.latest.field for game in GAMES.values() if game.practice} == set(SCRIPTS)


@pytest.mark.parametrize("opponents", [2, 5])
def test_in_pictomania_the_players_drawing_gets_a_right_and_a_wrong_guess_in_every_round(opponents):
    events = Practice(game={"pictomania": {}}, opponents=opponents).play().events
    reveals = [event.pictomania.revealed for event in events if event.pictomania.HasField("revealed")]
    assert [{bool(card.token) for card in each.cards if card.pile == 0} for each in reveals] == [{True, False}] * 5


def test_what_a_pictomania_player_sees_of_the_opponents_guesses_depends_on_no_hand():
    game = Practice(game={"pictomania": {}}).play(until=lambda view: view.public.pictomania.phase == pictomania.DRAW)
    game.move(0, pictomania.finish())

    def seen():
        return [(step.seat, step.move.pictomania.guess.pile) for step in game.steps() if isinstance(step, Play)]

    before = seen()
    for private in game.state.private:
        private.pictomania.hand.number = private.pictomania.hand.number % 7 + 1
    assert seen() == before


def test_after_a_challenge_the_opponents_are_ready_again():
    game = Practice(game={"no_limite": {}}).play(until=lambda view: view.public.no_limite.phase == no_limite.REVIEW)
    game.move(0, no_limite.ready())
    first = game.steps()[0]
    game.move(first.seat, first.move)
    game.move(0, no_limite.challenge())
    assert game.steps() == []
    game.move(0, no_limite.ready())
    assert [step.name != first.name for step in game.steps()] == [True] * 5


@pytest.mark.parametrize("language", WRONG_GUESSES)
def test_the_wrong_guess_is_wrong_for_every_word(language):
    deck = with_own_lexicon(shipped_deck(f"no-limite-sketchbook-{language}")).judged_by(LexiconJudge)
    precision = Precision(synonyms=True, short_names=True, typos=True)
    verdicts = {deck.judge.verdict(word, WRONG_GUESSES[language], precision) for word in deck.message.words}
    assert verdicts.isdisjoint([Verdict.RIGHT, Verdict.CLOSE])


def test_every_word_has_a_drawing_that_fits_one_request():
    game = Practice(game={"no_limite": {}})
    listed = (each.words for each in shipped_deck("pictomania-sketchbook-en").message.lists)
    for word in {*itertools.chain(*listed), *(word.text for word in game.deck.message.words)}:
        assert 1 < len(ink_for(game.scene, Draw(1, 1, word, 1))) <= limits.CHUNKS_PER_REQUEST
