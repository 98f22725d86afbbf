"""Divides the rooms among the bots service's replicas.

If two replicas briefly play for the same bot, the game refuses the second one's moves.
"""

import hashlib
import secrets
import time

from inktable.infra.nats import subjects
from inktable.infra.nats.bus import Bus
from inktable.infra.store.people.hosted_bots import REPLICAS
from inktable.internal.v1.hosts_pb2 import Announcement

# A replica that is silent this long loses its rooms. This is well within the time after which a seat is away.
_SILENT_AFTER_S = 2.0
# A new replica listens this long for the others before it takes any room.
_LISTEN_S = 0.6


class RoomSharding:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._id = secrets.token_hex(6)
        self._heard_at: dict[str, float] = {}
        self._started_at = time.monotonic()

    async def listen(self) -> None:
        await self._bus.subscribe(subjects.announcements(REPLICAS), self._on_announcement)

    async def announce(self, leaving: bool = False) -> None:
        announcement = Announcement(replica_id=self._id, leaving=leaving)
        self._bus.post(subjects.announcements(REPLICAS), announcement.SerializeToString())

    def owns(self, room_id: str) -> bool:
        """Whether this replica plays for the room's bots, by rendezvous hash among the live replicas.

        The others' silence is measured up to this replica's own latest announcement, so a NATS outage moves no rooms.
        """
        now = self._heard_at.get(self._id, self._started_at)
        alive = [replica for replica, at in self._heard_at.items() if now - at < _SILENT_AFTER_S]
        first = min(alive, key=lambda replica: hashlib.blake2s(f"{replica}{room_id}".encode()).digest(), default="")
        return first == self._id and now - self._started_at >= _LISTEN_S

    def _on_announcement(self, subject: str, data: bytes) -> None:
        announcement, now = Announcement.FromString(data), time.monotonic()
        self._heard_at = {replica: at for replica, at in self._heard_at.items() if now - at < 2 * _SILENT_AFTER_S}
        if announcement.leaving:
            self._heard_at.pop(announcement.replica_id, None)
        else:
            self._heard_at[announcement.replica_id] = now
