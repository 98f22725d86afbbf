"""Divides the logs' shards among the timer replicas that hear each other.

There is no lock or lease. Two replicas that hold one shard only repeat each other's requests, so every doubt is settled
by holding on. A set of shards is an integer with a bit for each.
"""

import hashlib
import math
import secrets
from collections.abc import Iterable, Mapping
from functools import lru_cache

from inktable.infra.store.logs import SHARDS
from inktable.internal.v1.timers_pb2 import TimerAnnouncement

ALL_SHARDS = (1 << SHARDS) - 1
ANNOUNCE_EVERY_S = 0.1

# These waits are counted in echoes: this replica's own announcements, as they come back from NATS. So a replica that is
# frozen or cut off, or whose NATS is down, does not take the others for dead.
_LISTEN_FIRST_ECHOES = 3
_SILENT_AFTER_ECHOES = 5
_SETTLED_AFTER_ECHOES = 10


def shards_in(shards: int) -> list[int]:
    return [shard for shard in range(SHARDS) if shards >> shard & 1]


@lru_cache(maxsize=4)
def divide(replica_ids: frozenset[str]) -> Mapping[str, int]:
    """Returns each replica's shards. A rendezvous hash moves few of them at a change, and a cap keeps shares even."""
    shares, most = dict.fromkeys(replica_ids, 0), math.ceil(SHARDS / len(replica_ids))
    for shard in range(SHARDS):
        _, owner = min(
            (hashlib.blake2s(f"{replica_id} {shard}".encode()).digest(), replica_id)
            for replica_id, share in shares.items()
            if share.bit_count() < most
        )
        shares[owner] |= 1 << shard
    return shares


class Shares:
    def __init__(self) -> None:
        self.replica_id = secrets.token_hex(6)
        # The latest announcement of each other replica that is alive.
        self.peers: dict[str, TimerAnnouncement] = {}
        self._own = 0
        self._sent = self._sent_at_echo = self._echoes = 0
        # By the count of echoes: when each peer was last heard, when one last came or went, and when every shard last
        # had a holder.
        self._heard_at: dict[str, int] = {}
        self._changed_at = self._covered_at = 0

    def announcement(
        self, held: int, loaded: int, counts: Iterable[TimerAnnouncement.Count] = (), *, leaving: bool = False
    ) -> TimerAnnouncement:
        self._sent += 1
        return TimerAnnouncement(
            replica_id=self.replica_id,
            number=self._sent,
            leaving=leaving,
            held_shards=held,
            loaded_shards=loaded,
            own_shards=self._own,
            counts=counts,
        )

    def start_alone(self) -> None:
        """Notes that no other replica is running, so there is none to listen for first."""
        self._echoes = max(self._echoes, _LISTEN_FIRST_ECHOES)

    def hear(self, announcement: TimerAnnouncement) -> None:
        replica_id = announcement.replica_id
        if replica_id == self.replica_id:
            self._count_echo(announcement.number)
        elif announcement.leaving:
            self._forget(replica_id)
        else:
            if replica_id not in self.peers:
                self._changed_at = self._echoes
            self.peers[replica_id], self._heard_at[replica_id] = announcement, self._echoes

    def wanted(self, held: int) -> int:
        """Returns the shards to hold: this replica's share, and those that it holds until their owner has loaded them.

        Replicas that do not all hear each other can leave a shard without a holder. After a while, everyone takes it.
        """
        if self._echoes < _LISTEN_FIRST_ECHOES:
            return held
        self._own = divide(frozenset([self.replica_id, *self.peers]))[self.replica_id]
        handed_over, unheld = 0, ALL_SHARDS & ~held
        for peer in self.peers.values():
            handed_over |= peer.own_shards & peer.loaded_shards
            unheld &= ~peer.held_shards
        if not unheld:
            self._covered_at = self._echoes
        abandoned = unheld if self._echoes - self._covered_at > _SETTLED_AFTER_ECHOES else 0
        return self._own | (held & ~handed_over) | abandoned

    def is_settled(self, loaded: int) -> bool:
        """Whether every shard is loaded somewhere, and no replica has just come or gone."""
        for peer in self.peers.values():
            loaded |= peer.loaded_shards
        return loaded == ALL_SHARDS and self._echoes - self._changed_at > _SETTLED_AFTER_ECHOES

    def _count_echo(self, number: int) -> None:
        # Announcements that waited for a connection come back all at once, and count as one.
        if number > self._sent_at_echo:
            self._sent_at_echo, self._echoes = self._sent, self._echoes + 1
            for replica_id, heard_at in list(self._heard_at.items()):
                if self._echoes - heard_at >= _SILENT_AFTER_ECHOES:
                    self._forget(replica_id)

    def _forget(self, replica_id: str) -> None:
        if self.peers.pop(replica_id, None) is not None:
            del self._heard_at[replica_id]
            self._changed_at = self._echoes
