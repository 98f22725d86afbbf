"""Random games, with legal and illegal moves, and everything else that can happen at a table."""

from collections import Counter
from functools import partial
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inktable.domain.engine.draft import Draft
from inktable.domain.engine.table import is_over
from inktable.games.machine import GAME_MACHINE
from inktable.games.no_limite.play import guesses
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.v1.game_log_pb2 import GameState
from inktable.v1.no_limite_pb2 import (
    LINE_COLOUR_BLUE,
    LINE_COLOUR_PINK,
    NO_LIMITE_PHASE_REVIEW,
    NO_LIMITE_PHASE_WILDCARD,
    NoLimiteEvent,
)
from inktable.v1.table_pb2 import GAME_STATUS_PLAYING, Outcome
from tests.support.invariants import (
    Call,
    Transcript,
    attempt,
    check_bounded,
    check_ends_when_left_alone,
    check_fold,
    check_replay,
    seeded,
)
from tests.support.no_limite import deck_of, made_up_deck, made_up_word, no_limite

DECK = made_up_deck(((1, 2, 3),) * 3, each=6)
SETUPS = st.fixed_dictionaries(
    {
        "sizes": st.lists(st.integers(2, 4), min_size=2, max_size=4),
        "seed": st.binary(min_size=32, max_size=32),
        "fixed_seats": st.sampled_from([False, False, True]),
        "mime": st.sampled_from([(), (), "everyone"]),
        "create": st.fixed_dictionaries({"ruleset_version": st.sampled_from([2, 2, 2, 1])}),
        "uneven_teams": st.just(True),
        "spoken": st.sampled_from([False, False, True]),
        "always_pass": st.booleans(),
        "spectators_watch_all_play": st.booleans(),
        "precision": st.fixed_dictionaries({"typos": st.booleans()}),
        "choice_ms": st.sampled_from([15_000, 50, 900_000]),
        "falls_ms": st.sampled_from([[20_000, 40_000, 60_000], [500, 501, 9_000]]),
        "review_ms": st.sampled_from([8_000, 900]),
        "challenge_ms": st.sampled_from([180_000, 50]),
        "guess_interval_ms": st.sampled_from([1_000, 10]),
        "guess_burst": st.integers(1, 3),
        "last_space": st.integers(1, 9),
        "all_play_every": st.integers(1, 6),
        "rounds_per_team": st.sampled_from([50, 2]),
        "time_limit_ms": st.sampled_from([0, 0, 200_000]),
    }
)
# Hypothesis gives only the seed. A plain generator makes the steps, which are many and depend on the game so far.
RANDOMS = st.integers(0, 2**32).map(Random)

LONGEST = {
    "rulings": limits.RULINGS_PER_ROUND,
    **dict.fromkeys(["team_guesses", "close_guess_ids"], limits.PRIVATE_GUESSES_PER_VIEW),
    "guesses": limits.PUBLIC_GUESSES_PER_VIEW,
    "seen_words": len(DECK.message.words),
    "all_play_spaces": 10,
    "lines": 5,
    "scores": 200,
}
# The wait for the players, a pause, and seven deadlines for each of the current round and three idle ones.
MOST_DEADLINES = 2 + 4 * 7
GOALS = [
    *(field.name for field in NoLimiteEvent.DESCRIPTOR.fields),
    *("WRONG_PHASE", "NOT_YOUR_MOVE", "INVALID_FIELD", "ALREADY_DONE", "TOO_FAST", "CARD_NOT_STANDING"),
    *("INVALID_RULING", "NOT_HOST", "NOT_SEATED", "GAME_PAUSED", "WRONG_ROUND", "OUTCOME_CUT_SHORT", "replaced"),
    "substitute",
]


def next_step(game, random):
    """Returns a random `(actor, step)`. The actor is None for the server."""
    luck = random.random()
    if luck < 0.2 or game.table.status != GAME_STATUS_PLAYING:
        return table_step(game, random)
    if luck < 0.35:
        actor = random.choice([*game.names, "organizer", "spectator"])
        _, move = likely_move(game, random.choice(["roll", "wildcard", "order", "draw", "review"]), random)
    else:
        actor, move = likely_move(game, game.phase, random)
    stale = random.random() < 0.02
    return actor, Call("command", actor, move={"round": game.table.round + stale, "no_limite": move})


def table_step(game, random):
    player, actor = random.choice(game.names), random.choice(["rita", "rita", "organizer", "bia"])
    gone = [(number, seat) for number, seat in enumerate(game.table.seats) if seat.away or seat.removed]
    number, seat = random.choice(gone or list(enumerate(game.table.seats)))
    taker = random.choice(["eva", "ivo", player])
    options = [
        (30, None, Call("wait", random.choice([1, 400, 1_000, 7_000, 20_000]))),
        (3, None, Call("sleep", random.choice([20_000, 45_000]))),
        (2, None, Call("outage", 3_600_000)),
        (12, None, Call("away", player)),
        (8, None, Call("away", game.lead)),
        (2, None, Call("away", *random.sample(game.names, 3))),
        (8, None, Call("back", player)),
        (15, None, Call("back", *game.names)),
        (2, actor, Call("pause", actor)),
        (12, actor, Call("resume", actor)),
        (2, actor, Call("remove", player, actor)),
        (6 * (game.phase == "draw" and not game.public.all_play), game.lead, Call("remove", game.lead, game.lead)),
        (3, player, Call("play", player, ready={})),
        (8, None, Call("take_seat", random.choice([taker, seat.lender_player_id or taker]), number)),
        (0.5, actor, Call("table_move", actor, random.choice(["finish", "hold"]))),
    ]
    return random.choices(options, [weight for weight, *_ in options])[0][1:]


def likely_move(game, phase, random):
    """Returns a move of that phase, usually well formed, and someone who is likely to be allowed to make it."""
    drawer, slot = random.choice(game.drawers or game.names), random.choice([0, 1, 2, 0, 1, 2, 3])
    match phase:
        case "wildcard":
            return game.lead, {"choose_line": {"line": random.randrange(7)}}
        case "order" if game.public.proposed_order and random.random() < 0.8:
            return drawer, {"accept_order": {}}
        case "order":
            kind = random.choice(["order", "order", "order", "arrange"])
            return game.lead, {kind: {"cards": random.sample(range(3), random.choice([3, 3, 3, 2]))}}
        case "draw" if game.public.settings.spoken:
            return drawer, {"take_card": {"slot": slot}}
        case "draw":
            team = game.table.sides[game.table.seats[game.seat(drawer)].side]
            word = random.choice(game.words or ["kite"])
            text = random.choice([word, word, word[:-2] + "aa", "kite"])
            return game.names[random.choice(team.seats)], {"guess": {"text": text}}
        case "review":
            return review_move(game, slot, random)
    return game.roller, {"roll": {"colour": random.choice([LINE_COLOUR_PINK, LINE_COLOUR_BLUE, LINE_COLOUR_BLUE, 0])}}


def review_move(game, slot, random):
    luck = random.random()
    if luck < 0.8:
        waiting = [name for seat, name in enumerate(game.names) if seat not in game.public.ready_seats]
        return random.choice(waiting or game.names), {"ready" if luck < 0.77 else "challenge": {}}
    if luck < 0.86:
        return "rita", {"release" if game.public.holding_player_ids else "hold": {}}
    guess_id = random.choice([1, *(guess.id for guess in game.public.guesses)])
    decision = random.choice([{"void_card": {}}, {"award_to_guess": guess_id}, {"award_to_team": random.randrange(4)}])
    return random.choice(["rita", "organizer"]), {"rule": {"slot": slot, "reason": "why not", **decision}}


def check_position(game):
    public, table = game.public, game.table
    assert all(0 <= space <= public.settings.last_space for space in game.spaces)
    if is_over(table):
        return
    if game.phase != "review":
        knowing = [name for name in game.names if game.private(name).words or game.private(name).lines]
        assert set(knowing) <= set(game.drawers) & set(game.muted)
    if table.status == GAME_STATUS_PLAYING:
        assert game.time_left_ms > 0
        awaited = {"roll": [public.roller_seat, *public.drawer_seats], "wildcard": [public.lead_seat]}
        assert not any(table.seats[seat].away or table.seats[seat].removed for seat in awaited.get(game.phase, []))


def test_random_games_replay_fold_stay_bounded_and_end():
    reached = Counter()

    @seeded(30)
    @given(SETUPS, RANDOMS)
    def play(setup, random):
        game = no_limite(deck=DECK, **setup)
        for number in range(240):
            if refusal := attempt(game, partial(next_step(game, random)[1], game)):
                reached[refusal.reason] += 1
            game.catch_up()
            check_position(game)
            reached["replaced"] += not set(game.muted) <= set(game.drawers)
            reached["substitute"] += "eva" in game.names
            if number % 40 == 0:
                check_bounded(game, receipts=len(game.names) + 3, **LONGEST)
                check_ends_when_left_alone(game, MOST_DEADLINES)
            if is_over(game.table):
                break
        check_replay(game)
        check_fold(game)
        check_ends_when_left_alone(game, MOST_DEADLINES)
        reached.update(each.event.no_limite.WhichOneof("kind") for commit in game.commits for each in commit.events)
        reached.update([Outcome.Name(game.table.ending.outcome), "won" if game.public.last_result.wins_game else None])

    play()
    assert reached["won"] >= 8
    assert [goal for goal in GOALS if not reached[goal]] == []


class Witness:
    """Follows a game, and notes by the rules alone what one viewer has a right to know."""

    def __init__(self, game, viewer):
        self.game, self.viewer = game, viewer
        self.known_words = set()
        # The steps that were other teams' wrong guesses in an ALL PLAY round that has not ended.
        self.unheard_steps = set()
        self._state, self._commits_seen = GameState(), 0

    def note(self, step_number):
        for commit in self.game.commits[self._commits_seen :]:
            self._note_guess(commit, step_number)
            self._state.version, self._state.at_ms = commit.version, commit.at_ms
            for logged in commit.events:
                GAME_MACHINE.evolve(self._state, logged)
                self._note_words()
        self._commits_seen = len(self.game.commits)

    def _note_words(self):
        public, hidden = self._state.public.no_limite, self._state.hidden.no_limite
        seat = self.game.seat(self.viewer)
        if public.phase == NO_LIMITE_PHASE_WILDCARD and seat == public.lead_seat:
            self.known_words.update(*(line.words for line in hidden.lines))
        if public.phase == NO_LIMITE_PHASE_REVIEW:
            self.unheard_steps.clear()
        for word, card in zip(hidden.words, public.cards, strict=False):
            if public.phase == NO_LIMITE_PHASE_REVIEW or seat in public.drawer_seats or card.HasField("won_by"):
                self.known_words.add(word)

    def _note_guess(self, commit, step_number):
        """Notes what a guess tells the viewer. Call it before the guess's commit is applied to the state."""
        if not commit.command.move.no_limite.HasField("guess"):
            return
        public, seats, text = (
            self._state.public.no_limite,
            self.game.table.seats,
            commit.command.move.no_limite.guess.text,
        )
        dealt = zip(self._state.hidden.no_limite.words, public.cards, strict=True)
        standing = {DECK.message.words[word].text: word for word, card in dealt if not (card.fallen or card.word)}
        guesser, seat = self.game.seat(commit.actor.player_id), self.game.seat(self.viewer)
        if guesser == seat:
            self.known_words.update(word for near, word in standing.items() if near[:-2] == text[:-2])
        elif public.all_play and text not in standing and (seat is None or seats[seat].side != seats[guesser].side):
            self.unheard_steps.add(step_number)


def transcript_of(game, viewer, steps):
    transcript = Transcript(game, viewer)
    for actor, step in steps:
        refusal = attempt(game, partial(step, game))
        transcript.note(refusal if actor == viewer else None)
    return transcript.sent


def twin_transcripts(setup, random):
    """What one viewer is sent of a random game, and of a twin in which all that they may not know is different.

    The twin's deck keeps only the words that they know, so a guess can be close in one game and wrong in the other.
    """
    game, steps = no_limite(deck=DECK, **setup), []
    witness, least_steps = Witness(game, random.choice([*game.names, "spectator"])), random.randrange(80)
    while len(steps) < 150 and not is_over(game.table) and not (len(steps) > least_steps and witness.unheard_steps):
        steps.append(next_step(game, random))
        was_watching = witness.viewer not in game.names
        attempt(game, partial(steps[-1][1], game))
        if was_watching and witness.viewer in game.names:  # With the seat they get back all that it has learnt.
            steps.pop()
            break
        witness.note(len(steps) - 1)
    other_deck = deck_of(
        word
        if index in witness.known_words
        else {"text": made_up_word(index), "category": word.category, "points": word.points}
        for index, word in enumerate(DECK.message.words)
    )
    other_deck.sha256 = DECK.sha256
    other_steps = [
        (actor, Call("guess", actor, "something else") if number in witness.unheard_steps else step)
        for number, (actor, step) in enumerate(steps)
    ]
    return (
        transcript_of(no_limite(deck=DECK, **setup), witness.viewer, steps),
        transcript_of(no_limite(deck=other_deck, **setup), witness.viewer, other_steps),
    )


@seeded(40)
@given(SETUPS, RANDOMS)
def test_a_viewer_gets_the_same_bytes_whatever_they_may_not_know(setup, random):
    sent, sent_by_twin = twin_transcripts(setup, random)
    assert sent == sent_by_twin


def twins_differ(**settings):
    setups = ({"sizes": (3, 3), "seed": number.to_bytes(32), **settings} for number in range(60))
    transcripts = (twin_transcripts(setup, Random(number)) for number, setup in enumerate(setups))
    return any(sent != sent_by_twin for sent, sent_by_twin in transcripts)


@pytest.mark.parametrize("kind", ["lines_shown", "words_shown", "team_guessed", "guess_was_close"])
def test_the_twins_catch_a_secret_event_that_is_told_to_everyone(kind, monkeypatch):
    tell = Draft.tell

    def blurt(draft, seats, event):
        return draft.tell_all(event) if event.HasField(kind) else tell(draft, seats, event)

    monkeypatch.setattr(Draft, "tell", blurt)
    assert twins_differ()


def test_the_twins_catch_a_refusal_that_gives_away_a_fallen_word(monkeypatch):
    guess = guesses.guess

    def refuse_fallen_word(draft, seat, text):
        dealt = zip(draft.state.hidden.no_limite.words, draft.state.public.no_limite.cards, strict=True)
        if any(card.fallen and draft.deck.message.words[word].text == text for word, card in dealt):
            raise Refusal("CARD_NOT_STANDING", "That card has fallen.")
        guess(draft, seat, text)

    monkeypatch.setattr(guesses, "guess", refuse_fallen_word)
    assert twins_differ(falls_ms=[50, 51, 60_000])
