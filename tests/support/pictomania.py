"""A game of Pictomania, played by name or at random."""

import itertools
from dataclasses import dataclass
from functools import cache

from hypothesis import strategies as st

from inktable.domain.decks.deck import Deck
from inktable.domain.engine.chance import Chance
from inktable.v1 import deck_pb2
from inktable.v1.pictomania_pb2 import PictomaniaPhase
from inktable.v1.table_pb2 import GAME_STATUS_PLAYING
from tests.support.game import Game
from tests.support.invariants import Call, table_steps, weighted

NAMES = ["ana", "bia", "caio", "duda", "edu", "fabi"]


def deck_of(lists_by_level, shared=()):
    """Words read "list 4 word 2". Each entry of `shared` maps indexes of lists to a word that each is to hold."""
    levels = [level for level, count in lists_by_level.items() for _ in range(count)]
    lists = []
    for index, level in enumerate(levels):
        words = [group[index] for group in shared if index in group]
        words += [f"list {index} word {number}" for number in range(len(words), 7)]
        lists.append(deck_pb2.WordList(level=level, words=words))
    return Deck(deck_pb2.Deck(name="test", game="pictomania", language="en", lists=lists))


DECK = deck_of({1: 8, 2: 14, 3: 8, 4: 8})


def seeds():
    return (number.to_bytes(32) for number in itertools.count())


def dealt(seed, players, round_number=1):
    """Each seat's symbol and number, worked out without playing, to search for a seed. Check the real deal after."""
    symbols = Chance(seed, f"{round_number}/symbols").sample(range(6), players)
    numbers = Chance(seed, f"{round_number}/numbers").sample(range(1, 8), players)
    return list(zip(symbols, numbers, strict=True))


@cache
def _seed_dealing(numbers):
    return next(seed for seed in seeds() if tuple(number for _, number in dealt(seed, len(numbers))) == numbers)


class Pictomania(Game):
    """Starts in the first round's study. The first player is the host."""

    def __init__(self, players=4, *, settings=None, deck=DECK, **options):
        names = [*NAMES, "gil"][:players] if isinstance(players, int) else players
        super().__init__({"pictomania": settings or {}}, deck, names, **options)

    @property
    def public(self):
        return self.state.public.pictomania

    @property
    def phase(self):
        return PictomaniaPhase.Name(self.public.phase).removeprefix("PICTOMANIA_PHASE_").lower()

    @property
    def present(self):
        return [seat.player_id for seat in self.table.seats if not seat.away and not seat.removed]

    @property
    def black_sheep(self):
        assert self.phase == "reveal"
        return self.names[self.public.reveal.black_sheep] if self.public.reveal.HasField("black_sheep") else None

    @property
    def totals(self):
        return {name: side.score for name, side in zip(self.names, self.table.sides, strict=True)}

    @property
    def places(self):
        return {self.names[standing.side]: standing.place for standing in self.table.ending.standings}

    def hand(self, name):
        return self.view(name).private.pictomania.hand

    def items(self, name):
        """The lines of a player's latest round score."""
        return {item.label: item.points for item in self.table.last_score.sides[self.seat(name)].items}

    def points(self, name):
        return self.table.last_score.sides[self.seat(name)].points

    def ready(self, *names):
        for name in names:
            self.move(name, pictomania={"ready": {}})

    def guess(self, name, pile, number):
        self.move(name, pictomania={"guess": {"pile": self.seat(pile), "number": number}})

    def guess_right(self, name, pile):
        self.guess(name, pile, self.hand(pile).number)

    def finish(self, *names):
        for name in names:
            self.move(name, pictomania={"finish": {}})

    def start_drawing(self):
        """Everyone present is ready until the next drawing begins."""
        while self.phase != "draw":
            self.ready(*self.present)
        return self

    def play_round(self, *right_guesses):
        """Plays a round to its reveal, with these `(guesser, pile)` guesses and nobody finishing."""
        self.start_drawing()
        for name, pile in right_guesses:
            self.guess_right(name, pile)
        self.wait_for_deadline()


def drawing(players=4, *, numbers=None, **options):
    """A game whose first drawing has just begun, if need be with these numbers dealt to these players."""
    if numbers is None:
        return Pictomania(players, **options).start_drawing()
    game = Pictomania(list(numbers), seed=_seed_dealing(tuple(numbers.values())), **options).start_drawing()
    assert {name: game.hand(name).number for name in numbers} == numbers
    return game


@dataclass
class Guess:
    """A step whose pile and number need not exist."""

    name: str
    pile: int
    number: int

    def __call__(self, game):
        game.move(self.name, pictomania={"guess": {"pile": self.pile, "number": self.number}})


def end_phase(game):
    if game.view("spectator").clock.running:
        game.wait_for_deadline()


def next_steps(game):
    """Legal and illegal steps as `(actor, step)`, weighted towards those that fit the game as it stands."""
    return _steps(len(game.names), game.phase if game.table.status == GAME_STATUS_PLAYING else "stopped")


@cache
def _steps(players, phase):
    names = NAMES[:players]
    movers = st.sampled_from([*names, *names, "spectator"])

    def moves(*choices):
        return st.builds(lambda name, move: (name, Call("move", name, **move)), movers, st.sampled_from(choices))

    piles, numbers = st.sampled_from(range(players + 1)), st.sampled_from([*range(1, 8), 0, 8])
    guess = st.builds(Guess, movers, piles, numbers).map(lambda step: (step.name, step))
    ready, finish = moves({"pictomania": {"ready": {}}}), moves({"pictomania": {"finish": {}}})
    malformed = moves({"round": 1, "pictomania": {"finish": {}}}, {"pictomania": {}}, {"no_limite": {}})
    table, time_out = table_steps(names), st.just((None, end_phase))
    weights = {"draw": (14, 1, 3, 1, 4, 1), "stopped": (1, 1, 1, 0, 12, 0)}.get(phase, (1, 6, 1, 1, 3, 5))
    return weighted(zip(weights, (guess, ready, finish, malformed, table, time_out), strict=True))
