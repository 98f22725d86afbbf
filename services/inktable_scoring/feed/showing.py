"""Adds to a stored entry what it only points to: names, references, metadata, results and standings."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, Generic, TypeVar

import structlog

from inktable.domain.engine.table import game_name
from inktable.infra.store.store import Store
from inktable.internal.v1.feed_pb2 import FeedEntry
from inktable.protocol.refusal import Refusal
from inktable.v1.feed_pb2 import FeedEvent
from inktable.v1.score_pb2 import Amendment, Scoreboard
from inktable.v1.tournament_state_pb2 import TournamentResult
from inktable_scoring.eligibility import as_rated
from inktable_scoring.feed.cursors import cursor_of
from inktable_scoring.follower import amend
from inktable_scoring.tournaments import add_names, creator_reference, state_after, state_behind

log = structlog.get_logger()

T = TypeVar("T")


class _ReadOnce(Generic[T]):
    def __init__(self, read: Callable[[str], Coroutine[Any, Any, T]]) -> None:
        self._read = read
        self._reads: dict[str, asyncio.Task[T]] = {}

    def get(self, key: str) -> asyncio.Task[T]:
        if key not in self._reads:
            self._reads[key] = asyncio.create_task(self._read(key))
        return self._reads[key]


class Showing:
    """Use one for each page. Its events share their look-ups, and the next page sees a rename or an erasure."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._references, self._metadata = _ReadOnce(store.references.get), _ReadOnce(store.game_metadata.get)

    async def show(self, offset: int, entry: FeedEntry) -> FeedEvent | None:
        """Returns None for a report that has expired, and for an entry that would fail at every try."""
        try:
            return await self._show(offset, entry)
        except Exception as error:
            if isinstance(error, Refusal) and error.is_retryable:
                raise
            log.exception("the feed skipped an event", event_id=entry.event.id)
            return None

    async def _show(self, offset: int, entry: FeedEntry) -> FeedEvent | None:
        store, event = self._store, FeedEvent(cursor=cursor_of(self._store.epoch, offset))
        event.MergeFrom(entry.event)
        if event.HasField("report"):
            if (record := await store.reports.get(event.report.id)) is None:
                return None
            event.report.CopyFrom(record.report)
            players = [event.report.reporter, event.report.author]
        else:
            await self._add_details(event, entry)
            players = list(event.players)
        ids = [player.id for player in players]
        references = await asyncio.gather(*map(self._references.get, ids))
        for player, named, reference in zip(players, await store.players.get_all(ids), references, strict=True):
            player.CopyFrom(named)
            if reference:
                event.references[player.id] = reference
        if event.game_id:
            event.metadata.update(await self._metadata.get(event.game_id))
        return event

    async def _add_details(self, event: FeedEvent, entry: FeedEntry) -> None:
        results = self._store.results
        result = await results.at(entry.result_position) if entry.result_position else None
        if isinstance(result, Scoreboard):
            _add_scoreboard(event, result)
        elif isinstance(result, Amendment):
            scoreboard = await results.get(result.game_id)
            assert scoreboard is not None
            amend(scoreboard, result)
            _add_scoreboard(event, scoreboard)
        elif result is not None or entry.tournament_version:
            await self._add_tournament(event, result, entry.tournament_version)

    async def _add_tournament(self, event: FeedEvent, result: TournamentResult | None, version: int) -> None:
        store, log_id, update = self._store, event.tournament_id, event.tournament
        if result is None:
            tournament = (await state_after(store, log_id, lambda commit: commit.version == version)).public
            update.round.CopyFrom(tournament.rounds[update.round.number - 1])
        else:
            tournament = (await state_behind(store, log_id, result)).public
            update.standings.extend(result.standings)
        await add_names(store, tournament, update.standings)
        event.game, update.title = game_name(tournament.settings.room.game), tournament.settings.title
        update.entrants.extend(tournament.entrants)
        update.competitors.extend(tournament.competitors)
        update.creator_reference = await creator_reference(store, log_id)


def _add_scoreboard(event: FeedEvent, scoreboard: Scoreboard) -> None:
    event.scoreboard.CopyFrom(as_rated(scoreboard))
    event.game, event.room_id, event.tournament_id = scoreboard.game, scoreboard.room_id, scoreboard.tournament_id
    event.practice = scoreboard.practice
    for seat in scoreboard.seats:
        event.players.add(id=seat.player_id)
