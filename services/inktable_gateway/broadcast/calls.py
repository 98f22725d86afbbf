"""Answers a broadcast's viewers from shared copies of the games, and bounds the work that they cause."""

import asyncio
import time
from collections import deque
from typing import NamedTuple

from cachetools import TTLCache

from inktable.domain.decks.names import is_imported
from inktable.infra.runtime.tasks import Tasks
from inktable.protocol import limits
from inktable.protocol.fields import check_range
from inktable.protocol.grpc_client import Unimplemented
from inktable.protocol.refusal import Refusal, unavailable
from inktable.v1.broadcast_pb2 import GetBroadcastRequest, GetBroadcastResponse
from inktable.v1.player_pb2 import Actor
from inktable.v1.tournament_state_pb2 import ROUND_STATUS_DONE, Tournament, TournamentRound
from inktable_gateway.backend import Backend
from inktable_gateway.broadcast.game import GameOnAir, Source
from inktable_gateway.live.feeds import Feeds
from inktable_gateway.live.tournaments.feed import TournamentFeed

_MOST_KEPT = 512
_KEPT_UNUSED_S = 20
_CURRENT_FOR_S = 0.6
_READS_AT_ONCE = 4
# After this long a call is answered from the copies as they are.
_WAIT_FOR_READS_S = 0.4
_SHORTEST_INTERVAL_MS, _LONGEST_INTERVAL_MS = 1_000, 10_000


class _Index(NamedTuple):
    version: int
    # Each game's round and room id.
    games: dict[str, tuple[TournamentRound, str]]
    # Each round's game ids.
    rounds: list[tuple[str, ...]]


class Pacer:
    """Tells viewers when to ask again, so that their calls add up to a steady rate however many they are."""

    def __init__(self) -> None:
        self._due: deque[float] = deque()

    def next_interval_ms(self, now_s: float) -> int:
        while self._due and self._due[0] <= now_s:
            self._due.popleft()
        # Each viewer has one call due.
        interval_ms = len(self._due) * 1000 // limits.BROADCAST_CALLS_PER_S
        interval_ms = min(max(interval_ms, _SHORTEST_INTERVAL_MS), _LONGEST_INTERVAL_MS)
        self._due.append(now_s + interval_ms / 1000)
        return interval_ms


class BroadcastCalls:
    def __init__(self, backend: Backend, tournaments: Feeds[TournamentFeed], tasks: Tasks) -> None:
        self._backend, self._tournaments, self._tasks = backend, tournaments, tasks
        self._indexes: TTLCache[str, _Index] = TTLCache(_MOST_KEPT, _KEPT_UNUSED_S)
        self._games: TTLCache[Source, GameOnAir] = TTLCache(_MOST_KEPT, _KEPT_UNUSED_S)
        self._turns, self._pacer = asyncio.Semaphore(_READS_AT_ONCE), Pacer()
        self._reads_queued = 0
        # By a finished round's games: when the last of them ended.
        self._done_at_ms: TTLCache[tuple[str, ...], int] = TTLCache(_MOST_KEPT, _KEPT_UNUSED_S)
        self._finding_ends = asyncio.Lock()

    async def get_broadcast(self, caller: Actor, request: GetBroadcastRequest) -> GetBroadcastResponse:
        check_range("games", len(request.games), 0, limits.BROADCAST_GAMES_PER_CALL)
        tournament = await self._tournament_for(caller, request.tournament_id)
        index, response = self._index_of(tournament), GetBroadcastResponse()
        wanted: list[tuple[GameOnAir, str]] = []
        for game_id, resume_token in {each.game_id: each.resume_token for each in request.games}.items():
            if game_id not in index.games:
                continue
            if (source := await self._source_of(tournament, index, game_id)) is None:
                response.games.add(game_id=game_id, off_air=True)
            else:
                wanted.append((self._current(source), resume_token))
        if reads := [game.reading for game, _ in wanted if game.reading]:
            await asyncio.wait(reads, timeout=_WAIT_FOR_READS_S)
        ink_bytes = limits.BROADCAST_INK_BYTES
        for game, resume_token in wanted:
            answer, ink_bytes = game.answer(resume_token, ink_bytes)
            if answer is not None:
                response.games.append(answer)
        response.again_in_ms = self._pacer.next_interval_ms(time.monotonic())
        return response

    async def _tournament_for(self, caller: Actor, tournament_id: str) -> Tournament:
        try:
            async with self._tournaments.use(tournament_id) as feed:
                await feed.catch_up()
        except Unimplemented:
            raise unavailable("A tournament service that can broadcast") from None
        feed.check_may_read(caller)
        tournament = feed.view_for(caller)
        # Arbiters are refused too, because what their browser shows may be on a stream.
        if tournament.settings.room.no_spectators:
            raise Refusal("NO_SPECTATORS", "This tournament's tables take no spectators.")
        return tournament

    def _index_of(self, tournament: Tournament) -> _Index:
        index = self._indexes.get(tournament.id)
        if index is None or index.version != tournament.version:
            games = {
                game.game_id: (played, game.room_id)
                for played in tournament.rounds
                for table in played.tables
                for game in table.games[-1:]
                if game.room_code
            }
            rounds = [
                tuple(game.game_id for table in played.tables for game in table.games[-1:])
                for played in tournament.rounds
            ]
            index = _Index(tournament.version, games, rounds)
        self._indexes[tournament.id] = index
        return index

    async def _source_of(self, tournament: Tournament, index: _Index, game_id: str) -> Source | None:
        """Returns None while the game must wait for other tables, which are dealt the same secret list."""
        (played, room_id), settings = index.games[game_id], tournament.settings
        if not (settings.broadcast_behind and is_imported(settings.room.deck)):
            return Source(game_id, room_id, 0 if settings.broadcast_behind else None)
        if played.status != ROUND_STATUS_DONE:
            return None
        game_ids = index.rounds[played.number - 1]
        async with self._finding_ends:
            if (done_at_ms := self._done_at_ms.get(game_ids)) is None:
                results = [await self._backend.store.results.get(each) for each in game_ids]
                done_at_ms = max((result.ended_at_ms for result in results if result is not None), default=0)
            self._done_at_ms[game_ids] = done_at_ms
        return Source(game_id, room_id, done_at_ms)

    def _current(self, source: Source) -> GameOnAir:
        """Returns the game's copy, and queues a read of it if one is due."""
        game = self._games[source] = self._games.get(source) or GameOnAir(source, self._backend)
        is_due = game.reading is None and time.monotonic() - game.tried_at > _CURRENT_FOR_S
        if is_due and self._reads_queued < _MOST_KEPT:
            self._reads_queued += 1
            game.reading = self._tasks.spawn(self._read(game))
        return game

    async def _read(self, game: GameOnAir) -> None:
        await self._turns.acquire()
        try:
            await game.read()
        finally:
            game.reading = None
            self._reads_queued -= 1
            asyncio.get_running_loop().call_later(_READS_AT_ONCE / limits.BROADCAST_READS_PER_S, self._turns.release)
