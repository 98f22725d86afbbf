"""Puts a log's state into some of its entries, so that a replica which finds Redis empty folds only a short tail."""

from inktable.domain.engine.machine import State
from inktable.internal.v1.hosts_pb2 import LogEntry

# Checkpoints are at least this many commits apart, and a large state's are further, so as to add little to a log.
FEWEST_COMMITS = 16
_BYTES_PER_COMMIT = 256
# An entry's commits and its checkpoint must fit one NATS message together.
_ENTRY_BYTES = 512 * 1024


class Checkpoints:
    """What one replica knows of one log's checkpoints."""

    __slots__ = ("_due_version", "_position")

    def __init__(self) -> None:
        self._position, self._due_version = 0, FEWEST_COMMITS

    def add_to(self, entry: LogEntry, state: State) -> None:
        """Gives the entry a checkpoint if one is due, and otherwise names the latest."""
        if entry.version >= self._due_version:
            encoded = state.SerializeToString()
            self._due_version = entry.version + max(FEWEST_COMMITS, len(encoded) // _BYTES_PER_COMMIT)
            if entry.ByteSize() + len(encoded) <= _ENTRY_BYTES:
                entry.checkpoint = encoded
                return
        entry.checkpoint_position = self._position

    def note_stored(self, entry: LogEntry, position: int) -> None:
        if entry.checkpoint:
            self._position = position
