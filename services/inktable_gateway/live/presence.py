"""Reports to the timer service which players this gateway has seen."""

import asyncio
import math
import time
from collections import defaultdict
from contextlib import suppress

from inktable.infra.nats import subjects
from inktable.infra.nats.bus import Bus
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.logs import shard_of
from inktable.infra.store.store import has_old_timer
from inktable.internal.v1.hosts_pb2 import PresenceReport
from inktable.protocol.fields import is_id
from inktable.protocol.refusal import Refusal

# A report each second lets a room set an allowance as short as 2 s. Only sightings are reported, so a killed gateway
# needs no goodbye, and an old socket's late close means nothing.
REPORT_EVERY_S = 1.0
_REPORT_SOON_S = 0.05
_PLACES_PER_MESSAGE = 100
_LOOK_FOR_OLD_TIMER_EVERY_S = 2.0
# A timer drops out of sight while NATS elects a leader, so one that has been seen counts for this much longer.
_OLD_TIMER_COUNTS_S = 30.0


class PresenceReporter:
    def __init__(self, bus: Bus, tasks: Tasks) -> None:
        self._bus, self._tasks = bus, tasks
        self._is_due = False
        self._connected: defaultdict[str, set[str]] = defaultdict(set)
        self._calling: defaultdict[str, set[str]] = defaultdict(set)
        # A timer of release 0.1.0 knows no shards, and would call every player away. So until then, each report goes to
        # all timers.
        self._unsharded_until = math.inf
        tasks.every(_LOOK_FOR_OLD_TIMER_EVERY_S, self._look_for_old_timer)

    def saw_connection(self, room_id: str, player_id: str) -> None:
        self._connected[room_id].add(player_id)

    def saw_call(self, room_or_game_id: str, player_id: str) -> None:
        if is_id(room_or_game_id):
            self._calling[room_or_game_id].add(player_id)

    def report_soon(self) -> None:
        """Schedules an early report. One report serves all the players who connect before it goes out."""
        if not self._is_due:
            self._is_due = True
            self._tasks.spawn(self._report_after_pause())

    async def _report_after_pause(self) -> None:
        await asyncio.sleep(_REPORT_SOON_S)
        self.report()

    def report(self) -> None:
        self._is_due = False
        connected, self._connected = self._connected, defaultdict(set)
        calling, self._calling = self._calling, defaultdict(set)
        is_sharded = time.monotonic() > self._unsharded_until
        reports: defaultdict[int | None, PresenceReport] = defaultdict(PresenceReport)
        for place_id in connected.keys() | calling.keys():
            places = reports[shard := shard_of(place_id) if is_sharded else None].places
            places.add(
                id=place_id, connected_player_ids=connected.get(place_id), calling_player_ids=calling.get(place_id)
            )
            if len(places) == _PLACES_PER_MESSAGE:
                self._send(shard, reports.pop(shard))
        for shard, report in reports.items():
            self._send(shard, report)

    def _send(self, shard: int | None, report: PresenceReport) -> None:
        subject = subjects.ALL_PRESENCE_REPORTS if shard is None else subjects.presence(shard, "seen")
        self._bus.post(subject, report.SerializeToString())

    async def _look_for_old_timer(self) -> None:
        with suppress(Refusal):
            if await has_old_timer(self._bus):
                self._unsharded_until = time.monotonic() + _OLD_TIMER_COUNTS_S
            elif self._unsharded_until == math.inf:
                self._unsharded_until = -math.inf
