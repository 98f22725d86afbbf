"""Random evenings: a room's commands, with its outbox delivered to real games."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from inktable.domain.engine.scoreboard import scoreboard_of
from inktable.domain.engine.table import holders_of, is_over
from inktable.games.machine import GAME_MACHINE
from inktable.organizing.rooms.seats import player_counts
from inktable.protocol.refusal import Refusal
from inktable.v1.game_log_pb2 import GameCommand, GameState
from inktable.v1.player_pb2 import Actor
from inktable.v1.room_pb2 import ROOM_STATUS_CLOSED, ROOM_STATUS_OPEN, ROOM_STATUS_PLAYING
from inktable.v1.table_pb2 import PAUSE_CAUSE_REQUESTED
from inktable_lobby.rooms.processor import NOTHING_LEFT_TO_DO
from tests.support import pictomania
from tests.support.no_limite import made_up_deck
from tests.support.room import PICTOMANIA, Room, no_limite

NAMES = "abcdefgh"
GAMES = {
    "pictomania": (PICTOMANIA, pictomania.DECK),
    "no-limite": (no_limite(), made_up_deck(((1, 2, 3),) * 3, each=6)),
}
NEW_EVENTS = ("locked", "code", "host_lent", "evening_set", "watchers_deadline_ms", "dealt")


class Evening:
    """A room and its latest game, joined as the lobby, the rules service and the timer join them."""

    def __init__(self, settings, deck):
        self.room, self.deck, self.game = Room(settings, *NAMES[:5]), deck, GameState()
        self.reached = Counter()

    @property
    def table(self):
        return self.game.public.table

    def tell_game(self, actor, command, request_id=""):
        self.game, _ = GAME_MACHINE.catch_up(self.game, self.room.now_ms, 0, self.deck)
        self.game, commit = GAME_MACHINE.commit(self.game, actor, request_id, command, self.room.now_ms, self.deck)
        self.reached.update(logged.event.table.WhichOneof("kind") for logged in (commit.events if commit else ()))

    def set_presence(self, name, field):
        if self.room.public.status == ROOM_STATUS_PLAYING and not is_over(self.table):
            self.tell_game(Actor(), GameCommand(presence={field: [name]}))
        self.room.command(None, presence={field: [name]})

    def table_move(self, name, kind):
        self.tell_game(Actor(player_id=name), GameCommand(move={"table": {kind: {}}}))

    def wait(self, ms):
        self.room.wait(ms)
        self.game, _ = GAME_MACHINE.catch_up(self.game, self.room.now_ms, 0, self.deck)

    def deliver(self):
        """Drains the outbox, which any other refusal would block for good, and tells the room of its game's end."""
        room = self.room
        while room.state.errands:
            for entry in room.drain_outbox():
                if entry.command.HasField("create"):
                    self.game = GameState()
                try:
                    self.tell_game(entry.actor, entry.command, f"errand {entry.number}")
                except Refusal as refusal:
                    if refusal.reason not in NOTHING_LEFT_TO_DO:
                        raise
        if room.public.status == ROOM_STATUS_PLAYING and is_over(self.table):
            room.deck = room.deck._replace(result=scoreboard_of(room.public.game_id, self.game))
            room.command(None, ended_game_id=room.public.game_id, dealt=[room.state.version])


def take_step(evening, random):
    room, name, other = evening.room, *random.sample(NAMES, 2)
    host = random.choice([*[room.public.host_player_id] * 4, room.public.owner_player_id or name, "organizer"])
    room.deck = room.deck._replace(new_code=f"CODE{room.state.version}")
    seat = {"game_id": room.public.game_id, "seat": random.randrange(6)}
    options = {
        lambda: room.join(name, spectator=random.random() < 0.3): 12,
        lambda: room.leave(name): 2,
        lambda: room.leave(random.choice([each.lender_player_id or name for each in evening.table.seats] or [name])): 1,
        lambda: room.command(host, free_seat_player_id=name): 2,
        lambda: room.command(host, remove_player_id=name): 0.2,
        lambda: room.command(host, update_access={"locked": random.random() < 0.2, "new_code": True}): 1,
        lambda: room.command(host, pass_host_player_id=name): 1,
        lambda: room.command(host, reset_evening={}): 0.3,
        lambda: room.command(host, start={"without_away": random.random() < 0.5, "even_teams": True}): 6,
        lambda: room.command(name, update_member={"spectator": random.random() < 0.3}): 2,
        lambda: room.command(name, update_member={"watching_ending": random.random() < 0.7}): 8,
        lambda: room.command(name, update_member={"give_seat_to_player_id": other}): 2,
        lambda: room.command(name, take_seat=seat): 14,
        lambda: evening.set_presence(name, "away_player_ids"): 9,
        lambda: evening.set_presence(name, "back_player_ids"): 14,
        lambda: evening.table_move(host, random.choice(["finish", "finish", "abandon", "resume"])): 2,
        lambda: evening.wait(random.choice([1_000, 20_000, 61_000, 61_000, 200_000])): 10,
        lambda: evening.wait(1_800_000): 0.3,
    }
    with suppress(Refusal):
        random.choices(list(options), list(options.values()))[0]()


def check(evening):
    room, table = evening.room.public, evening.table
    members = {member.player_id: member for member in room.members}
    players = [member for member in room.members if not member.spectator]
    assert room.host_player_id in members
    assert room.owner_player_id in ("", *(each for each in members if members[each].away))
    assert sum(not each.waiting for each in players) == min(len(players), player_counts(room.settings.game)[-1])
    if room.status == ROOM_STATUS_OPEN:
        assert not room.waits_for_watchers
        return
    assert table.host_player_id == room.host_player_id
    # Nobody here pauses a game, so only the room's wait may.
    assert table.pause_cause != PAUSE_CAUSE_REQUESTED or room.waits_for_watchers
    assert len(set(holders_of(table.seats))) == len(holders_of(table.seats))
    holders = {each for seat in table.seats if not seat.removed for each in (seat.player_id, seat.lender_player_id)}
    assert holders <= {"", *(member.player_id for member in players)}


@pytest.mark.parametrize("game", GAMES)
def test_a_room_and_its_games_agree_whatever_happens(game):
    reached = Counter()
    for seed in range(12):
        evening, random = Evening(*GAMES[game]), Random(seed)
        for _ in range(150):
            take_step(evening, random)
            evening.deliver()
            if evening.room.public.status == ROOM_STATUS_CLOSED:
                break
            check(evening)
        reached += evening.reached
        reached.update(e.WhichOneof("kind") for commit in evening.room.commits for e in commit.events)
    assert [goal for goal in (*NEW_EVENTS, "seat_passed", "loan_ended", "host_changed") if not reached[goal]] == []
