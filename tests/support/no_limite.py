"""A game of No Limite, played by name. Teams are red, blue, green and yellow, and a name starts like its team."""

import itertools
from functools import cache

from inktable.domain.decks.deck import Deck
from inktable.domain.engine.chance import Chance
from inktable.domain.engine.table import visible_canvases
from inktable.v1 import deck_pb2
from inktable.v1.no_limite_pb2 import LINE_COLOUR_PINK, NoLimitePhase
from tests.support.game import Game

RED, BLUE, GREEN, YELLOW = range(4)
RULESET_1 = {"ruleset_version": 1}
ACTION, OBJECT, MIX = deck_pb2.CATEGORY_ACTION, deck_pb2.CATEGORY_OBJECT, deck_pb2.CATEGORY_MIX
_NAMES = [
    ["rita", "rui", "rosa", "raul"],
    ["bia", "beto", "bela", "bruno"],
    ["gil", "gabi", "gui", "gina"],
    ["yara", "yuri", "yago", "yone"],
]


def deck_of(words):
    return Deck(deck_pb2.Deck(name="test", game="no-limite", language="en", words=words))


def made_up_word(label):
    """Nine letters that are no other label's word, nor close to it."""
    chance = Chance(b"words", str(label))
    return "".join(chance.choice("bcdfghjklmnpqrtvwxz") for _ in range(9))


@cache
def made_up_deck(values=((1,), (2,), (3,)), each=20):
    """The Action, Object and Mix piles have `each` words of each of their values."""
    return deck_of(
        {"text": made_up_word((category, points, number)), "category": category, "points": points}
        for category, pile_values in zip((ACTION, OBJECT, MIX), values, strict=True)
        for points in pile_values
        for number in range(each)
    )


def deck_dealing(action, object_):
    """A deck whose Action and Object piles are these words alone."""
    filler = [{"text": made_up_word(number), "category": MIX} for number in range(28)]
    return deck_of([{"category": ACTION, **action}, {"category": OBJECT, **object_}, *filler])


@cache
def seed_rolling(*wildcards):
    """A seed whose first rounds do and do not roll the wildcard, as listed."""
    for number in itertools.count():
        seed = number.to_bytes(32)
        rolled = [Chance(seed, f"{round_}/die").below(6) == 5 for round_ in range(1, len(wildcards) + 1)]
        if tuple(rolled) == wildcards:
            return seed
    raise AssertionError


def no_limite(
    sizes=(2, 2), *, deck=None, seed=None, table=None, mime=(), host=None, fixed_seats=False, create=None, **settings
):
    """By default Action is worth 1, Object 2 and Mix 3, rita is the host, and the first rolls are no wildcards."""
    teams = [
        [*_NAMES[team], *(f"{_NAMES[team][0]}{number}" for number in range(4, size))][:size]
        for team, size in enumerate(sizes)
    ]
    names = [name for row in itertools.zip_longest(*teams) for name in row if name]
    return NoLimite(
        {"no_limite": {"teams": len(sizes), **settings}},
        deck or made_up_deck(),
        names,
        sides=teams,
        seed=seed or seed_rolling(*[False] * 6),
        table=table,
        mime=names if mime == "everyone" else mime,
        host=host,
        fixed_seats=fixed_seats,
        **(create or {}),
    )


class NoLimite(Game):
    @property
    def public(self):
        return self.state.public.no_limite

    @property
    def phase(self):
        return NoLimitePhase.Name(self.public.phase).removeprefix("NO_LIMITE_PHASE_").lower()

    @property
    def spaces(self):
        return [side.score for side in self.table.sides]

    @property
    def drawers(self):
        return [self.names[seat] for seat in self.public.drawer_seats]

    @property
    def lead(self):
        return self.names[self.public.lead_seat]

    @property
    def roller(self):
        return self.names[self.public.roller_seat]

    @property
    def muted(self):
        return [self.names[seat] for seat in self.table.muted_seats]

    @property
    def words(self):
        """This round's three words, in the order of the cards."""
        return [self.deck.message.words[word].text for word in self.state.hidden.no_limite.words]

    @property
    def holders(self):
        """By slot: the team that holds the card, or None."""
        return [card.won_by if card.HasField("won_by") else None for card in self.public.cards]

    @property
    def time_left_ms(self):
        return self.view(None).clock.time_left_ms

    @property
    def places(self):
        """By team."""
        return [each.place for each in sorted(self.table.ending.standings, key=lambda each: each.side)]

    def private(self, name):
        return self.view(name).private.no_limite

    def everything_sent_to(self, name):
        """The present view and all events so far, as text."""
        return "".join(map(str, [self.view(name), *self.events_seen_by(name)]))

    def pens_watched_by(self, name):
        visible = visible_canvases(self.table, self.seat(name))
        return [self.names[canvas.pen_seat] for canvas in self.table.canvases if canvas.id in visible]

    def play(self, name, **move):
        return self.move(name, no_limite=move)

    def roll(self, name=None, colour=LINE_COLOUR_PINK):
        self.play(name or self.roller, roll={"colour": colour})

    def choose_line(self, name, line):
        self.play(name, choose_line={"line": line})

    def order(self, name, *cards):
        self.play(name, order={"cards": cards})

    def arrange(self, name, *cards):
        self.play(name, arrange={"cards": cards})

    def accept(self, name):
        self.play(name, accept_order={})

    def guess(self, name, text):
        """Returns the guess's id."""
        return self.play(name, guess={"text": text}).version

    def take(self, name, slot):
        self.play(name, take_card={"slot": slot})

    def ready(self, *names):
        for name in names:
            self.play(name, ready={})

    def challenge(self, name):
        self.play(name, challenge={})

    def hold(self, name):
        self.play(name, hold={})

    def release(self, name):
        self.play(name, release={})

    def void(self, name, slot, reason="drew letters"):
        self.play(name, rule={"slot": slot, "reason": reason, "void_card": {}})

    def award(self, name, slot, reason="near enough", **to):
        """To a `guess` or a `team`."""
        self.play(name, rule={"slot": slot, "reason": reason, **{f"award_to_{kind}": to[kind] for kind in to}})

    def start_timer(self, *cards):
        """Makes whichever moves are still needed. The cards stand as dealt unless an order is given."""
        if self.phase == "roll":
            self.roll()
        if self.phase == "wildcard":
            self.choose_line(self.lead, 1)
        self.order(self.lead, *(cards or range(3)))
        for name in self.drawers:
            if self.phase == "order" and name != self.lead:
                self.accept(name)
        return self

    def win(self, team, *slots):
        """A guesser of the team types the words of these slots."""
        seats = [seat for seat in self.table.sides[team].seats if seat not in self.table.muted_seats]
        guesser = next(seat for seat in seats if not self.table.seats[seat].away and not self.table.seats[seat].removed)
        for slot in slots:
            self.guess(self.names[guesser], self.words[slot])

    def run_out_timer(self):
        while self.phase == "draw":
            self.wait_for_deadline()
        return self

    def end_round(self):
        self.run_out_timer()
        self.wait_for_deadline()

    def play_round(self, red=(), blue=(), green=(), yellow=()):
        """Each team in turn wins the slots listed for it, and the other cards fall."""
        self.start_timer()
        for team, slots in enumerate([red, blue, green, yellow]):
            if slots:
                self.win(team, *slots)
        self.end_round()
        return self
