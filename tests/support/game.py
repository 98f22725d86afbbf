"""Drives a game as the command processor does, with named players and a clock that only the test moves."""

import itertools
from contextlib import contextmanager

import pytest

from inktable.domain.engine.machine import SERVER
from inktable.domain.engine.settings import apply_table_defaults
from inktable.domain.engine.views import events_for, snapshot_of, view_for
from inktable.games.machine import GAME_MACHINE
from inktable.games.registry import game_of
from inktable.protocol.refusal import Refusal
from inktable.v1.game_log_pb2 import CreateGame, GameCommand, GameState
from inktable.v1.game_pb2 import GameSettings
from inktable.v1.player_pb2 import AUTHORITY_ORGANIZER, Actor
from inktable.v1.table_pb2 import TableSettings

START_MS = 1_800_000_000_000


@contextmanager
def refused(reason):
    with pytest.raises(Refusal) as caught:
        yield caught
    assert caught.value.to_error().reason == reason


class Game:
    """A player's id is their name. "organizer" acts with an organizer's authority."""

    def __init__(
        self, settings, deck, names, *, sides=None, host=None, seed=bytes(32), mime=(), table=None, bots=(), **create
    ):
        self.deck, self.names = deck, list(names)
        self.state, self.commits, self.now_ms = GameState(), [], START_MS
        self._request_ids = itertools.count()
        settings, table = GameSettings(**settings), TableSettings(**(table or {}))
        create.setdefault("ruleset_version", game_of(settings).latest.version)
        game_of(settings).rules(create["ruleset_version"]).apply_defaults(settings)
        apply_table_defaults(table)
        command = CreateGame(
            room_id="room",
            settings=settings,
            table_settings=table,
            entrants=[{"player_id": name, "agrees_to_mime": name in mime, "bot": name in bots} for name in names],
            sides=[{"seats": self.seats(*side)} for side in sides or [[name] for name in names]],
            host_player_id=self.names[0] if host is None else host,
            seed=seed,
            deck_sha256=deck.sha256,
            lexicon_sha256=deck.lexicon_sha256,
            **create,
        )
        self.command(None, create=command)

    @property
    def table(self):
        return self.state.public.table

    @property
    def winners(self):
        return [self.names[seat] for seat in self.table.ending.winner_seats]

    def seat(self, name):
        """None for anyone without a seat."""
        return self.names.index(name) if name in self.names else None

    def seats(self, *names):
        return [self.names.index(name) for name in names]

    def view(self, name):
        return view_for(snapshot_of("game", self.state), self.seat(name), self.now_ms)

    def events_seen_by(self, name):
        return [event for commit in self.commits for event in events_for(commit.events, self.seat(name))]

    def command(self, name, **command):
        """`name` is None for the server. Returns the commit, if the command made one."""
        self.catch_up()
        authority = AUTHORITY_ORGANIZER if name == "organizer" else None
        actor = SERVER if name is None else Actor(player_id=name, authority=authority)
        request_id = "" if name is None else f"request-{next(self._request_ids)}"
        self.state, commit = GAME_MACHINE.commit(
            self.state, actor, request_id, GameCommand(**command), self.now_ms, self.deck
        )
        if commit is not None:
            self.commits.append(commit)
        return commit

    def move(self, name, **move):
        self.catch_up()
        return self.command(name, move={"round": self.table.round, **move})

    def catch_up(self, lost_ms=0):
        self.state, commits = GAME_MACHINE.catch_up(self.state, self.now_ms, lost_ms, self.deck)
        self.commits += commits

    def wait(self, ms):
        """Lets time pass, with a timer that is never late."""
        until_ms = self.now_ms + ms
        while (deadline_ms := GAME_MACHINE.next_deadline(self.state)) is not None and deadline_ms <= until_ms:
            self.now_ms = max(self.now_ms, deadline_ms)
            self.catch_up()
        self.now_ms = until_ms

    def wait_for_deadline(self):
        self.wait(GAME_MACHINE.next_deadline(self.state) - self.now_ms)

    def sleep(self, ms):
        """Lets time pass, with a timer that does not fire."""
        self.now_ms += ms

    def outage(self, ms):
        self.now_ms += ms
        self.catch_up(lost_ms=ms)

    def away(self, *names):
        self.command(None, presence={"away_player_ids": names})

    def back(self, *names):
        self.command(None, presence={"back_player_ids": names})

    def remove(self, name, by):
        self.command(by, remove={"player_id": name})

    def pause(self, name):
        self.move(name, table={"pause": {}})

    def resume(self, name):
        self.move(name, table={"resume": {}})

    def abandon(self, name):
        self.move(name, table={"abandon": {}})

    def table_move(self, name, kind):
        self.move(name, table={kind: {}})

    def take_seat(self, name, seat):
        """Returns whether they got it."""
        self.command(name, take_seat={"seat": seat})
        self.names = [each.player_id for each in self.table.seats]
        return self.seat(name) == seat

    def set_host(self, name):
        self.command(None, set_host={"player_id": name})
