"""Reports to the timer service which players this gateway has seen."""

import asyncio
from collections import defaultdict
from itertools import islice

from inktable.infra.nats import subjects
from inktable.infra.nats.bus import Bus
from inktable.infra.runtime.tasks import Tasks
from inktable.internal.v1.hosts_pb2 import PresenceReport
from inktable.protocol.fields import is_id

# A report each second lets a room set an allowance as short as 2 s. Only sightings are reported, so a killed gateway
# needs no goodbye, and an old socket's late close means nothing.
REPORT_EVERY_S = 1.0
_REPORT_SOON_S = 0.05
_PLACES_PER_MESSAGE = 100


class PresenceReporter:
    def __init__(self, bus: Bus, tasks: Tasks) -> None:
        self._bus, self._tasks = bus, tasks
        self._is_due = False
        self._connected: defaultdict[str, set[str]] = defaultdict(set)
        self._calling: defaultdict[str, set[str]] = defaultdict(set)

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
        places = (
            PresenceReport.Place(id=place, connected_player_ids=connected[place], calling_player_ids=calling[place])
            for place in connected.keys() | calling.keys()
        )
        while some := list(islice(places, _PLACES_PER_MESSAGE)):
            self._bus.post(subjects.PRESENCE_REPORTS, PresenceReport(places=some).SerializeToString())
