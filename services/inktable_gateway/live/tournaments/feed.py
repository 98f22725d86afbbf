"""This gateway's copy of one tournament, which it pushes to followers and answers polls from."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass

from inktable.domain.engine.machine import SERVER
from inktable.domain.engine.table import governs
from inktable.infra.rpc.faults import as_refusal
from inktable.infra.rpc.internal import Upstream
from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.tasks import Tasks, in_slices, resolve
from inktable.internal.v1.tournaments_pb2 import ReadSnapshotRequest, ReadSnapshotResponse
from inktable.protocol.refusal import Refusal
from inktable.v1.live_pb2 import CallWait
from inktable.v1.player_pb2 import Actor, Player
from inktable.v1.tournament_pb2 import MyTable
from inktable.v1.tournament_state_pb2 import Tournament
from inktable_gateway.connections.connection import Connection
from inktable_gateway.connections.outgoing import Outgoing, outgoing
from inktable_gateway.connections.scheduler import Scheduler
from inktable_gateway.live.feeds import Feed
from inktable_gateway.live.tournaments.audience import Audience, View

# A followed tournament is read this often even without a notification. One may be lost, a replica of release 0.1.0
# sends none, and a name changes without one.
_CHECK_EVERY_S = 1.0
# After a read that found a change, the next waits for this long for each entrant. That is a few times the work that a
# change costs the two services, and half a second for the largest tournament.
_REST_S_PER_ENTRANT = 0.0005
# After a read that several callers shared, or that found no change for a poll, the next waits for this long, so that
# polls cost the tournament service little however many they are.
_GATHERING_S = 0.05
_WOKEN_PER_TURN = 16
# Followers are sent away after reads have failed for this long, so that their pages do not pass for current.
_FAILING_S = 5.0


@dataclass(eq=False)
class _Follower:
    caller: Actor
    # The encoded table that they were last sent.
    table: bytes


class TournamentFeed(Feed):
    def __init__(self, tournament_id: str, service: Upstream, scheduler: Scheduler, tasks: Tasks) -> None:
        super().__init__()
        self._id, self._service, self._tasks = tournament_id, service, tasks
        self._tag, self._called_until_ms = "", 0
        self._view = self._arbiters_view = View(Tournament())
        self._tables: dict[str, bytes] = {}
        # Each is paced on its own, so that a hall full of entrants delays neither the desk nor the projector.
        self._arbiters, self._entrants, self._public = (Audience(scheduler) for _ in range(3))
        self._followers: dict[Connection, _Follower] = {}
        # Those who wait for the next read, and the task that reads while anyone waits or follows.
        self._waiting: list[asyncio.Future[None]] = []
        self._reading: asyncio.Task[None] | None = None
        self._is_read_due = asyncio.Event()
        self._read_at = time.monotonic()

    @property
    def wait_left_ms(self) -> int:
        return max(0, self._called_until_ms - now_ms())

    async def load(self) -> None:
        await self._read()

    async def reload(self) -> None:
        self._is_read_due.set()

    def receive(self, topic: str, data: bytes) -> None:
        if topic == "version" and int(data) > self._view.tournament.version:
            self._is_read_due.set()

    def rename(self, player: Player) -> None:
        """The next check finds a new name."""

    def is_busy(self) -> bool:
        return self._reading is not None

    async def catch_up(self) -> None:
        """Waits for a read that began after this call, so the caller sees every change that it may know of."""
        self._waiting.append(read := asyncio.get_running_loop().create_future())
        self._is_read_due.set()
        self._start_reading()
        await read

    def check_may_read(self, caller: Actor) -> None:
        """A platform's user has a token that names no tournament, and is known by being on the roster."""
        is_own = caller.tournament_id == self._id or governs(caller, self._id) or caller.player_id in self._tables
        if self._view.tournament.settings.room.private and not is_own:
            raise Refusal("PRIVATE", "This tournament is only for its arbiters and entrants.")

    def view_for(self, caller: Actor) -> Tournament:
        return (self._arbiters_view if governs(caller, self._id) else self._view).tournament

    def table_of(self, player_id: str) -> MyTable | None:
        if player_id not in self._tables:
            return None
        table = MyTable.FromString(self._tables[player_id])
        table.wait_left_ms = self.wait_left_ms
        return table

    async def add(self, caller: Actor, connection: Connection, known_tag: str) -> None:
        others = self._entrants if caller.player_id in self._tables else self._public
        await (self._arbiters if governs(caller, self._id) else others).add(connection, known_tag)
        self.check_may_read(caller)  # The roster may have changed meanwhile.
        self._followers[connection] = _Follower(caller, self._tables.get(caller.player_id, b""))
        connection.put(self._table_message(caller.player_id))
        connection.put(self._wait_message())
        self._start_reading()

    def remove(self, connection: Connection) -> None:
        self._followers.pop(connection, None)
        for audience in (self._arbiters, self._entrants, self._public):
            audience.remove(connection)

    def _table_message(self, player_id: str) -> Outgoing:
        return outgoing(my_table=self.table_of(player_id) or MyTable())

    def _wait_message(self) -> Outgoing:
        return outgoing(call_wait=CallWait(left_ms=self.wait_left_ms))

    def _start_reading(self) -> None:
        self._reading = self._reading or self._tasks.spawn(self._keep_reading())

    async def _keep_reading(self) -> None:
        try:
            while self._waiting or self._followers:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_CHECK_EVERY_S):
                        await self._is_read_due.wait()
                await asyncio.sleep(await self._read_for_all())
        finally:
            self._reading = None

    async def _read_for_all(self) -> float:
        """Reads the tournament, wakes those who waited for that, and returns how long to rest."""
        self._is_read_due.clear()
        waiting, self._waiting = self._waiting, []
        failure: Refusal | None = None
        rest_s = _GATHERING_S if waiting else 0.0
        try:
            if await self._read():
                rest_s = max(_GATHERING_S if len(waiting) > 1 else 0.0, len(self._tables) * _REST_S_PER_ENTRANT)
        except Exception as error:
            failure, rest_s = as_refusal(error), _GATHERING_S
            if not failure.is_retryable or time.monotonic() - self._read_at > _FAILING_S:
                for connection in self._followers:
                    connection.close(failure)
        async for reads in in_slices(waiting, _WOKEN_PER_TURN):
            for read in reads:
                resolve(read, failure)
        return rest_s

    async def _read(self) -> bool:
        """Returns whether the tournament had changed."""
        request = ReadSnapshotRequest(tournament_id=self._id, known_tag=self._tag)
        snapshot = await self._service.call(SERVER, request, ReadSnapshotResponse)
        self._read_at = time.monotonic()
        if snapshot.tag == self._tag:
            return False
        self._adopt(snapshot)
        return True

    def _dismiss_removed(self) -> None:
        for connection, follower in self._followers.items():
            try:
                self.check_may_read(follower.caller)
            except Refusal as refusal:
                connection.close(refusal)

    def _adopt(self, snapshot: ReadSnapshotResponse) -> None:
        self._tag, self._view = snapshot.tag, View(snapshot.tournament)
        self._arbiters_view = View(snapshot.for_arbiters) if snapshot.HasField("for_arbiters") else self._view
        player_ids = (entrant.player_id for entrant in snapshot.tournament.entrants)
        before, self._tables = self._tables, dict(zip(player_ids, snapshot.my_tables, strict=True))
        if not before.keys() <= self._tables.keys():
            self._dismiss_removed()
        if is_new_wait := snapshot.called_until_ms != self._called_until_ms:
            self._called_until_ms = snapshot.called_until_ms
            wait = self._wait_message()
            for connection in self._followers:
                connection.put(wait)
        self._arbiters.show(self._arbiters_view)
        self._public.show(self._view)
        self._entrants.show(self._view)
        for connection, follower in self._followers.items():
            table = self._tables.get(follower.caller.player_id, b"")
            # A call that was cancelled and made again between two reads leaves the same table, and needs a new answer.
            if table != follower.table or (table and is_new_wait):
                follower.table = table
                connection.put(self._table_message(follower.caller.player_id))
