"""What must hold of any game, whatever was played. Each check takes a `tests.support.game.Game`."""

import copy

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from inktable.domain.engine.table import is_over
from inktable.domain.engine.views import events_for
from inktable.games.machine import GAME_MACHINE
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.v1.game_log_pb2 import GameState


def seeded(examples):
    """Hypothesis settings under which every run plays the same games."""
    return settings(
        max_examples=examples, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
    )


def fork(game):
    """A game with the same past and its own future."""
    twin = copy.copy(game)
    twin.state, twin.commits = copy.deepcopy(game.state), list(game.commits)
    return twin


def attempt(game, action):
    """Calls `action()`, which sends at most one command. Returns its refusal, if any, which must change nothing."""
    game.catch_up()
    state, commit_count = game.state.SerializeToString(), len(game.commits)
    try:
        action()
    except Refusal as refusal:
        assert (game.state.SerializeToString(), len(game.commits)) == (state, commit_count)
        refusal.to_error()  # Raises for a reason that clients do not know.
        return refusal
    return None


def check_replay(game):
    """Deciding the logged commands again, from nothing but the deck, gives the logged commits."""
    state = GameState()
    for logged in game.commits:
        state, again = GAME_MACHINE.commit(
            state, logged.actor, logged.request_id, logged.command, logged.at_ms, game.deck
        )
        assert again.SerializeToString() == logged.SerializeToString(), f"version {logged.version} differs"


def check_fold(game):
    """The events alone add up to the state."""
    assert GAME_MACHINE.fold(game.commits).SerializeToString() == game.state.SerializeToString()


def check_ends_when_left_alone(game, most_deadlines):
    """With no further command, the game ends within this many deadlines. `game` itself is not advanced."""
    game = fork(game)
    for _ in range(most_deadlines):
        if not is_over(game.table):
            game.wait_for_deadline()
    assert is_over(game.table)
    assert GAME_MACHINE.next_deadline(game.state) is None


def check_bounded(game, **longest):
    """No list in the state is longer than `longest` allows for its field's name, or else than there are seats."""
    receipts = limits.RECEIPTS_PER_ACTOR
    longest = {"receipts": limits.ACTORS_PER_LOG, "request_hashes": receipts, "versions": receipts, **longest}
    longest["muted_player_ids"] = 2 * limits.SEAT_PASSES_PER_GAME

    def visit(message):
        for field, value in message.ListFields():
            if field.is_repeated:
                assert len(value) <= longest.get(field.name, len(game.names)), f"{field.full_name} has {len(value)}"
            if field.message_type:
                for item in value if field.is_repeated else [value]:
                    visit(item)

    visit(game.state)


class Transcript:
    """Every byte that one viewer is sent from the game's start, the seed's hash aside. Any name may be a spectator."""

    def __init__(self, game, viewer):
        self.game, self.viewer = game, viewer
        self.sent = []
        self._commits_seen = 0
        self.note()

    def note(self, refusal=None):
        """Call after each step, with the refusal if the step was the viewer's own."""
        for commit in self.game.commits[self._commits_seen :]:
            for event in map(copy.deepcopy, events_for(commit.events, self.game.seat(self.viewer))):
                if event.table.HasField("created"):
                    event.table.created.ClearField("seed_hash")
                self.sent.append(event.SerializeToString())
        self._commits_seen = len(self.game.commits)
        view = self.game.view(self.viewer)
        view.public.table.ClearField("seed_hash")
        self.sent.append(view.SerializeToString())
        if refusal is not None:
            self.sent.append(refusal.to_error().SerializeToString(deterministic=True))


def weighted(options):
    """One of these `(weight, strategy)` pairs' strategies."""
    return st.sampled_from([each for weight, each in options for _ in range(weight)]).flatmap(lambda each: each)


def table_steps(names):
    """What can befall any game, as `(actor, step)`: call `step(game)`. The actor is None for the server.

    Steps that end a game are rare, so that most games get somewhere.
    """
    players = st.sampled_from(names)
    actors = st.sampled_from([names[0], "organizer", *names, "spectator"])
    endings = st.sampled_from(["abandon", "finish"])

    def calls(method, *arguments, actor=None):
        return st.tuples(*arguments).map(lambda drawn: (None if actor is None else drawn[actor], Call(method, *drawn)))

    options = [
        (6, calls("wait", st.sampled_from([1, 900, 7_000, 20_000]))),
        (3, calls("away", players)),
        (1, calls("away", players, players)),
        (8, calls("back", *map(st.just, names))),
        (2, calls("back", players)),
        (2, calls("pause", actors, actor=0)),
        (6, calls("resume", actors, actor=0)),
        (2, calls("outage", st.sampled_from([4_000, 3_600_000]))),
        (1, calls("sleep", st.sampled_from([20_000, 200_000]))),
        (1, calls("set_host", players)),
        (2, calls("table_move", actors, st.sampled_from(["hold", "hold", "release"]), actor=0)),
        (2, calls("take_seat", st.sampled_from(["eva", "eva", *names]), st.sampled_from(range(len(names))))),
        (1, st.one_of(calls("remove", players, actors, actor=1), calls("table_move", actors, endings, actor=0))),
    ]
    return weighted(options)


class Call:
    """A call of one of a game's methods, which reads as one in a failing example."""

    def __init__(self, method, *arguments, **keywords):
        self.method, self.arguments, self.keywords = method, arguments, keywords

    def __call__(self, game):
        return getattr(game, self.method)(*self.arguments, **self.keywords)

    def __repr__(self):
        shown = [*map(repr, self.arguments), *(f"{key}={value!r}" for key, value in self.keywords.items())]
        return f"game.{self.method}({', '.join(shown)})"
