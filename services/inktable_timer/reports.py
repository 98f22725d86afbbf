"""Hears the presence reports of this replica's rooms, and logs who goes and comes back, there and in their games.

A game is seldom in its room's shard. So the replica that tracks a game passes on what the room's replica needs: the
game's attendance, and the calls that name the game.
"""

import time
from collections import defaultdict

from inktable.eventlog.router import Router
from inktable.infra.nats import subjects
from inktable.infra.nats.bus import Bus
from inktable.infra.nats.connection import Unsubscribe
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.logs import shard_of
from inktable.internal.v1.hosts_pb2 import PresenceReport
from inktable.internal.v1.rooms_pb2 import RoomCommand
from inktable.internal.v1.timers_pb2 import GameAttendances
from inktable.protocol.refusal import Refusal
from inktable.v1.game_log_pb2 import GameCommand
from inktable.v1.log_pb2 import Presence
from inktable_timer.deadlines import DeadlineTracker, TrackedLog
from inktable_timer.presence import PresenceTracker, attendance_in
from inktable_timer.shares import shards_in

# Rules replicas announce themselves four times a second. A longer silence means that they, NATS or this process stood
# still.
_STOOD_STILL_S = 1.5
# Further changes wait for a later check, by when they may no longer be true.
_COMMANDS_AT_ONCE = 256
_GAMES_PER_MESSAGE = 100


class ReportListener:
    def __init__(self, bus: Bus, games: DeadlineTracker, rooms: Router, tasks: Tasks) -> None:
        self._bus, self._games, self._rooms, self._tasks = bus, games, rooms, tasks
        self._presence = PresenceTracker(time.monotonic())
        self._checked_at = time.monotonic()
        # The held shards, each with the end of its subscription.
        self._shards: dict[int, Unsubscribe] = {}
        # The attendances for other replicas, by their room's shard and their game's id.
        self._unsent: defaultdict[int, dict[str, GameAttendances.Game]] = defaultdict(dict)
        self._changing: set[str] = set()

    async def start(self) -> None:
        await self._bus.subscribe(subjects.ALL_PRESENCE_REPORTS, self._receive)

    async def hold(self, shards: int) -> None:
        """Judges the rooms of these shards from now on, and no others."""
        wanted = shards_in(shards)
        released = [self._shards.pop(shard) for shard in self._shards.keys() - wanted]
        if released:
            self._presence.keep_only(lambda room_id: shard_of(room_id) in self._shards)
        for unsubscribe in released:
            await unsubscribe()
        for shard in wanted - self._shards.keys():
            self._shards[shard] = await self._bus.subscribe(subjects.presence(shard, "*"), self._receive)
            self.miss_calls()

    def miss_calls(self) -> None:
        """Notes that calls may be going unheard, because some game has no replica that knows its room."""
        self._presence.start_afresh(time.monotonic(), calls_only=True)

    def attend(self, log_id: str, tracked: TrackedLog) -> None:
        """Hands a room's or a game's attendance to the replica that judges its room."""
        if tracked.attendance is None:
            return
        if (shard := shard_of(tracked.room_id)) in self._shards:
            self._presence.attend(tracked.room_id, log_id, tracked.version, tracked.attendance, time.monotonic())
        elif log_id != tracked.room_id:
            self._unsent[shard][log_id] = GameAttendances.Game(
                id=log_id, room_id=tracked.room_id, version=tracked.version, attendance=tracked.attendance
            )

    def check(self) -> None:
        self._send_attendances()
        now = time.monotonic()
        if max(self._games.router.silence_s, now - self._checked_at) > _STOOD_STILL_S:
            self._presence.start_afresh(now)
        self._checked_at = now
        for room_id, log_id, presence in self._presence.changes(now):
            if log_id not in self._changing and len(self._changing) < _COMMANDS_AT_ONCE:
                self._changing.add(log_id)
                self._tasks.spawn(self._log_change(room_id, log_id, presence))

    async def forget_old(self) -> None:
        self._presence.forget_old(time.monotonic())

    def _receive(self, subject: str, data: bytes) -> None:
        now = time.monotonic()
        if subject.endswith(".games"):
            for game in GameAttendances.FromString(data).games:
                if shard_of(game.room_id) in self._shards:
                    self._presence.attend(game.room_id, game.id, game.version, game.attendance, now)
            return
        for place in PresenceReport.FromString(data).places:
            # A game that was reported before it was loaded has been taken for a room, so the games are asked too.
            if (place_id := place.id) in self._presence and place_id not in self._games.tracked:
                self._presence.see(place_id, place.connected_player_ids, place.calling_player_ids, now)
            else:
                self._see_elsewhere(place, now)

    def _see_elsewhere(self, place: PresenceReport.Place, now: float) -> None:
        """Handles a report of a game, of a room that is new, or of another replica's room."""
        game = self._games.tracked.get(place.id)
        room_id = place.id if game is None else game.room_id
        if not room_id:
            return
        if (shard := shard_of(room_id)) in self._shards:
            self._presence.see(room_id, place.connected_player_ids, place.calling_player_ids, now)
        elif game is not None:
            place.id = room_id
            self._bus.post(subjects.presence(shard, "seen"), PresenceReport(places=[place]).SerializeToString())

    def _send_attendances(self) -> None:
        unsent, self._unsent = self._unsent, defaultdict(dict)
        for shard, by_id in unsent.items():
            games = list(by_id.values())
            for start in range(0, len(games), _GAMES_PER_MESSAGE):
                some = GameAttendances(games=games[start : start + _GAMES_PER_MESSAGE])
                self._bus.post(subjects.presence(shard, "games"), some.SerializeToString())

    async def _log_change(self, room_id: str, log_id: str, presence: Presence) -> None:
        try:
            if log_id == room_id:
                reply = await self._rooms.send(log_id, RoomCommand(presence=presence))
            else:
                reply = await self._games.router.send(log_id, GameCommand(presence=presence))
        except Refusal as refusal:
            if refusal.is_retryable:
                raise
            self._presence.forget_log(room_id, log_id)  # It has ended, or is gone.
        else:
            if room_id in self._presence:
                self._presence.attend(room_id, log_id, reply.version, attendance_in(reply.watch), time.monotonic())
        finally:
            self._changing.discard(log_id)
