"""Turns a message of a log, a result or a report into the feed's entries."""

from collections.abc import Iterator
from typing import Any

from cachetools import LRUCache

from inktable.domain.engine.table import game_name
from inktable.infra.nats.stream import Stored
from inktable.infra.store.side_streams import result_in
from inktable.infra.store.store import Store
from inktable.internal.v1.feed_pb2 import FeedEntry
from inktable.internal.v1.hosts_pb2 import LogEntry
from inktable.internal.v1.reports_pb2 import ReportRecord
from inktable.internal.v1.rooms_pb2 import RoomCommit
from inktable.organizing.tournaments.events import RosterIndex, evolve
from inktable.protocol import webhook_types as types
from inktable.v1.feed_pb2 import FeedEvent
from inktable.v1.game_log_pb2 import GameCommit
from inktable.v1.player_pb2 import Player
from inktable.v1.report_pb2 import Report
from inktable.v1.room_pb2 import ROOM_STATUS_CLOSED
from inktable.v1.score_pb2 import Amendment
from inktable.v1.table_pb2 import OUTCOME_ABANDONED
from inktable.v1.tournament_log_pb2 import TournamentCommit, TournamentState
from inktable.v1.tournament_state_pb2 import ROUND_STATUS_DONE, TournamentResult, TournamentRound
from inktable_scoring.tournaments import state_after
from inktable_scoring.webhooks.events import type_and_id

_GAMES_KEPT = _ROOMS_KEPT = 10_000
_TOURNAMENTS_KEPT = 32
# The commands that bring members into a room that exists. In any other, `member_set` only changes a member.
_JOINING = ("join", "add_bot_player_id")


class Entries:
    """What it gives depends on the logs alone, so every replica makes the same entries. The caches only save reads."""

    def __init__(self, store: Store) -> None:
        self._store = store
        # The encoded fields that all of a game's events share.
        self._games: LRUCache[str, bytes] = LRUCache(_GAMES_KEPT)
        self._is_practice: LRUCache[str, bool] = LRUCache(_ROOMS_KEPT)
        self._tournaments: LRUCache[str, TournamentState] = LRUCache(_TOURNAMENTS_KEPT)

    async def of(self, kind: str, stored: Stored) -> list[FeedEntry]:
        if kind == "result":
            return await self._of_result(stored)
        if kind == "report":
            return [_of_report(stored)]
        log_id, entries = stored.subject.rpartition(".")[2], []
        for data in LogEntry.FromString(stored.data).commits:
            if kind == "game":
                entries += await self._of_game(log_id, GameCommit.FromString(data))
            elif kind == "room":
                entries += await self._of_room(log_id, RoomCommit.FromString(data))
            else:
                entries += await self._of_tournament(log_id, TournamentCommit.FromString(data))
        return entries

    async def _of_game(self, game_id: str, commit: GameCommit) -> list[FeedEntry]:
        """Takes only events that everyone is told, so the feed has no secret. A game's end comes from its result."""
        entries = []
        if commit.version == 1:
            table, event = commit.events[0].event.table.created, _game_event(game_id, commit)
            self._games[game_id] = event.SerializeToString()
            event.id, event.type, event.at_ms = f"game_{game_id}_started", types.GAME_STARTED, commit.at_ms
            event.seating.MergeFrom(FeedEvent.Seating(seats=table.seats, sides=table.sides))
            entries.append(FeedEntry(event=event))
        for logged in commit.events:
            if (
                logged.everyone
                and logged.event.table.HasField("round_scored")
                and (shared := await self._game(game_id))
            ):
                score, event = logged.event.table.round_scored, FeedEvent.FromString(shared)
                event.id, event.type = f"game_{game_id}_round_{score.round}", types.GAME_ROUND_SCORED
                event.at_ms = commit.at_ms
                event.round_score.CopyFrom(score)
                entries.append(FeedEntry(event=event))
        return entries

    async def _game(self, game_id: str) -> bytes | None:
        """It is None for a game whose log was being deleted when the feed was first read."""
        if game_id not in self._games and (first := await self._store.games.first(game_id)) is not None:
            self._games[game_id] = _game_event(game_id, GameCommit.FromString(first.commits[0])).SerializeToString()
        return self._games.get(game_id)

    async def _of_room(self, room_id: str, commit: RoomCommit) -> list[FeedEntry]:
        if commit.version == 1:
            self._is_practice[room_id] = commit.command.HasField("open_practice")
        entries = list(_room_entries(room_id, commit))
        if entries and room_id not in self._is_practice and (first := await self._store.rooms.first(room_id)):
            self._is_practice[room_id] = RoomCommit.FromString(first.commits[0]).command.HasField("open_practice")
        for entry in entries:
            entry.event.practice = self._is_practice.get(room_id, False)
        return entries

    async def _of_tournament(self, log_id: str, commit: TournamentCommit) -> list[FeedEntry]:
        state = self._tournaments.pop(log_id, None) or TournamentState()
        if state.version != commit.version - 1:
            state = TournamentState()
            if commit.version > 1:
                state = await state_after(self._store, log_id, lambda each: each.version == commit.version - 1)
        found, was_done, roster = [], _rounds_done(state), RosterIndex()
        for event in commit.events:
            evolve(state, event, roster)
            # A round that begins is set as done, and then each of its games makes it a playing one.
            if event.round_set.status == ROUND_STATUS_DONE:
                found.append((types.TOURNAMENT_ROUND_STARTED, event.round_set.number))
        found += [(types.TOURNAMENT_ROUND_ENDED, number) for number in sorted(_rounds_done(state) - was_done)]
        state.version, self._tournaments[log_id] = commit.version, state
        return [
            FeedEntry(
                event=FeedEvent(
                    id=f"tournament_{log_id}_{commit.version}_{kind.partition('.')[2]}_{number}",
                    type=kind,
                    at_ms=commit.at_ms,
                    tournament_id=log_id,
                    tournament=FeedEvent.TournamentUpdate(round=TournamentRound(number=number)),
                ),
                tournament_version=commit.version,
            )
            for kind, number in found
        ]

    async def _of_result(self, stored: Stored) -> list[FeedEntry]:
        """A ruling on a game that was abandoned or had not ended changes nothing, and gives no event."""
        result = result_in(stored)
        kind, event_id = type_and_id(result)
        event = FeedEvent(id=event_id, type=kind, at_ms=stored.at_ms)
        if isinstance(result, TournamentResult):
            event.tournament_id, event.revision = result.tournament_id, result.revision
        elif isinstance(result, Amendment):
            played = await self._store.results.find(result.game_id)
            if played is None or played[0] > stored.position or played[1].ending.outcome == OUTCOME_ABANDONED:
                return []
            event.game_id, event.revision = result.game_id, result.revision
        else:
            event.game_id, event.at_ms = result.game_id, result.ended_at_ms
            self._games.pop(result.game_id, None)
        return [FeedEntry(event=event, result_position=stored.position)]


def _game_event(game_id: str, first: GameCommit) -> FeedEvent:
    table = first.events[0].event.table.created
    return FeedEvent(
        game_id=game_id,
        room_id=table.room_id,
        tournament_id=table.tournament_id,
        game=game_name(first.command.create.settings),
        players=[Player(id=seat.player_id) for seat in table.seats],
        practice=table.practice,
    )


def _room_entries(room_id: str, commit: RoomCommit) -> Iterator[FeedEntry]:
    def entry(number: int, kind: str, **fields: Any) -> FeedEntry:
        event_id = f"room_{room_id}_{commit.version}_{number}"
        return FeedEntry(event=FeedEvent(id=event_id, type=kind, at_ms=commit.at_ms, room_id=room_id, **fields))

    is_joining = commit.version == 1 or commit.command.WhichOneof("kind") in _JOINING
    for number, event in enumerate(commit.events):
        if is_joining and event.HasField("member_set"):
            joined = event.member_set
            players, membership = [Player(id=joined.player_id)], FeedEvent.Membership(spectator=joined.spectator)
            yield entry(number, types.PLAYER_JOINED, players=players, membership=membership)
        elif event.HasField("member_left"):
            left = event.member_left
            players, membership = [Player(id=left.player_id)], FeedEvent.Membership(removed=left.removed)
            yield entry(number, types.PLAYER_LEFT, players=players, membership=membership)
        elif event.status == ROOM_STATUS_CLOSED:
            yield entry(number, types.ROOM_CLOSED)


def _rounds_done(state: TournamentState) -> set[int]:
    return {each.number for each in state.public.rounds if each.status == ROUND_STATUS_DONE}


def _of_report(stored: Stored) -> FeedEntry:
    report = ReportRecord.FromString(stored.data).report
    event = FeedEvent(game_id=report.game_id, room_id=report.room_id, report=Report(id=report.id))
    if stored.subject.endswith(".closed"):
        event.id, event.type, event.at_ms = f"report_{report.id}_closed", types.REPORT_CLOSED, report.closed_at_ms
    else:
        event.id, event.type, event.at_ms = f"report_{report.id}", types.REPORT_CREATED, report.created_at_ms
    return FeedEntry(event=event)
