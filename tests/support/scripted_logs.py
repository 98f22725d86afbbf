"""What a timer sees of a deployment, without its rules: real logs in NATS, and replicas that answer for them."""

import asyncio
import secrets
from dataclasses import dataclass, field
from typing import Self

from inktable.domain.engine.chance import Chance
from inktable.eventlog.replica import ANNOUNCE_EVERY_S
from inktable.eventlog.timer_summary import TimerSummary
from inktable.infra.nats import subjects
from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.logs import Logs
from inktable.infra.store.store import Store
from inktable.internal.v1.hosts_pb2 import Announcement, CommandReply, CommandRequest, LogEntry
from inktable.internal.v1.rooms_pb2 import RoomCommand
from inktable.v1.game_log_pb2 import GameCommand
from inktable.v1.log_pb2 import Presence

# About the size of a move's commit.
_COMMIT = bytes(300)


@dataclass
class ScriptedLog:
    id: str
    logs: Logs
    summary: TimerSummary
    version: int = 0
    position: int = 0
    # How late each of its deadlines was asked for.
    lateness_ms: list[int] = field(default_factory=list)
    # Each player, every time that they were called away.
    called_away: list[str] = field(default_factory=list)
    _turn: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def commit(self, *, with_summary: bool = True) -> None:
        async with self._turn:
            entry = LogEntry(version=self.version + 1, commits=[_COMMIT], watch=self.summary if with_summary else None)
            self.position = await self.logs.append(self.id, entry, self.position)
            self.version += 1


class ScriptedLogs:
    """Rooms with a game each. A game's next deadline comes `deadline_every_ms` after the last was applied."""

    def __init__(self, store: Store, deadline_every_ms: int) -> None:
        self.games: list[ScriptedLog] = []
        self.rooms: list[ScriptedLog] = []
        self._store, self._deadline_every_ms = store, deadline_every_ms
        self._by_id: dict[str, ScriptedLog] = {}
        self._ids = Chance(secrets.token_bytes(32), "scripted")
        self._tasks = Tasks()

    async def __aenter__(self) -> Self:
        for kind in ("game", "room"):
            await self._store.bus.serve(subjects.commands(kind, "scripted"), self._take)
        self._tasks.every(ANNOUNCE_EVERY_S, self._announce)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._tasks.cancel()

    async def add(self, count: int, players: int, away_after_ms: int, unary_away_after_ms: int) -> None:
        """Adds that many rooms and games, with deadlines that are spread evenly."""
        for number in range(count):
            summary = TimerSummary(
                room_id=self._ids.new_id(),
                present_player_ids=[self._ids.new_id() for _ in range(players)],
                away_after_ms=away_after_ms,
                unary_away_after_ms=unary_away_after_ms,
            )
            room = ScriptedLog(summary.room_id, self._store.rooms, summary)
            game = ScriptedLog(self._ids.new_id(), self._store.games, TimerSummary())
            game.summary.CopyFrom(summary)
            game.summary.deadline_ms = now_ms() + self._deadline_every_ms * (number + 1) // count
            self._by_id |= {room.id: room, game.id: game}
            await asyncio.gather(room.commit(), game.commit())
            self.rooms.append(room)
            self.games.append(game)

    @property
    def called_away(self) -> set[str]:
        return {player_id for log in self._by_id.values() for player_id in log.called_away}

    async def _announce(self) -> None:
        for kind in ("game", "room"):
            self._store.bus.post(subjects.announcements(kind), Announcement(replica_id="scripted").SerializeToString())

    def _take(self, reply_to: str, data: bytes) -> None:
        self._tasks.spawn(self._answer(reply_to, CommandRequest.FromString(data)))

    async def _answer(self, reply_to: str, request: CommandRequest) -> None:
        log = self._by_id[request.id]
        if request.command:
            command_type = GameCommand if log.logs.kind == "game" else RoomCommand
            _change_presence(log, command_type.FromString(request.command).presence)
            await log.commit()
        elif 0 < log.summary.deadline_ms <= now_ms():
            log.lateness_ms.append(now_ms() - log.summary.deadline_ms)
            log.summary.deadline_ms = now_ms() + self._deadline_every_ms
            await log.commit()
        self._store.bus.post(reply_to, CommandReply(version=log.version, watch=log.summary).SerializeToString())


def _change_presence(log: ScriptedLog, presence: Presence) -> None:
    log.called_away += presence.away_player_ids
    players = {*log.summary.present_player_ids, *log.summary.away_player_ids}
    away = {*log.summary.away_player_ids, *presence.away_player_ids} - {*presence.back_player_ids}
    log.summary.present_player_ids[:], log.summary.away_player_ids[:] = sorted(players - away), sorted(away)
