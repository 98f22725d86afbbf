"""Drives a room the way the command processor does. A player's id is their name."""

import itertools

from inktable.domain.engine.machine import SERVER
from inktable.internal.v1.rooms_pb2 import RoomCommand, RoomState
from inktable.organizing.rooms import practice
from inktable.organizing.rooms.draft import RoomContext
from inktable.organizing.rooms.machine import ROOMS
from inktable.v1.player_pb2 import AUTHORITY_ORGANIZER, Actor
from inktable.v1.room_pb2 import CreatePracticeRoomRequest

PICTOMANIA = {"game": {"pictomania": {}}}


def no_limite(**settings):
    return {"game": {"no_limite": settings}}


class Room:
    def __init__(self, settings, host, *others, **opening):
        self.state, self.commits, self.now_ms = RoomState(), [], 1_000
        self.deck = RoomContext("sha", ["en"])
        self._request_ids = itertools.count()
        create = {"room_id": "room", "code": "CODE", "seed": bytes(32), "settings": settings}
        self.command(host, **opening or {"create": create})
        self.join(*others)

    @property
    def public(self):
        return self.state.public

    @property
    def teams(self):
        return [list(team.player_ids) for team in self.public.teams]

    def command(self, name, **command):
        """`name` is None for the server. "organizer" acts with an organizer's authority."""
        actor = (
            Actor(player_id=name, authority=AUTHORITY_ORGANIZER if name == "organizer" else None) if name else SERVER
        )
        request_id = str(next(self._request_ids)) if name else ""
        self.state, commit = ROOMS.commit(self.state, actor, request_id, RoomCommand(**command), self.now_ms, self.deck)
        self.commits += [] if commit is None else [commit]
        assert ROOMS.fold(self.commits) == self.state

    def wait(self, ms):
        self.now_ms += ms
        self.state, commits = ROOMS.catch_up(self.state, self.now_ms, 0, self.deck)
        self.commits += commits

    def join(self, *names, spectator=False):
        for name in names:
            self.command(name, join={"spectator": spectator})

    def leave(self, name):
        self.command(name, remove_player_id=name)

    def away(self, *names):
        self.command(None, presence={"away_player_ids": names})

    def back(self, *names):
        self.command(None, presence={"back_player_ids": names})

    def drain_outbox(self):
        entries = list(self.state.errands)
        self.command(None, errands_done=entries[-1].number)
        return entries

    def start(self, **options):
        """Returns the command that creates the game."""
        self.command(self.public.host_player_id, start=options)
        return self.drain_outbox()[-1].command.create


def practice_room(is_bot=False, **fields):
    """Ana's practice room, and the command that creates its game."""
    request = CreatePracticeRoomRequest(**fields)
    opponents = [str(number) for number in range(sum(practice.side_sizes(request)) - 1)]
    opening = {"room_id": "room", "game_id": "game", "request": request, "opponent_ids": opponents, "bot": is_bot}
    room = Room(None, "Ana", open_practice=opening)
    return room, room.drain_outbox()[-1].command.create
