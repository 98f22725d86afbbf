"""Where a backup keeps its copies of the streams until it has found its moment: SQLite, so that memory is bounded."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

from inktable.infra.runtime.errors import StartupError
from inktable.infra.store.backup.messages import Message

_CACHE_KIB = 32 * 1024
_ROLLUP = b"\r\nNats-Rollup: sub\r\n"


@contextmanager
def scratch_database(folder: Path) -> Iterator[sqlite3.Connection]:
    """Yields a database whose file has no name, so that not even a killed backup leaves it behind."""
    try:
        with NamedTemporaryFile(dir=folder) as file:
            database = sqlite3.connect(file.name)
            database.executescript(
                "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA locking_mode = EXCLUSIVE;"
                f"PRAGMA cache_size = -{_CACHE_KIB}; BEGIN"
            )
        with closing(database):
            yield database
    except sqlite3.DatabaseError as error:
        raise StartupError(f"cannot write a scratch file in {folder}: {error}") from None


class MessageTable:
    """One stream's messages. Like the stream, it drops a subject's oldest once there are too many."""

    def __init__(self, database: sqlite3.Connection, stream: str, kept_per_subject: int) -> None:
        self._execute, self._table, self._kept_per_subject = database.execute, stream, kept_per_subject
        self.count = 0
        self._execute(f"CREATE TABLE {stream} (position INTEGER PRIMARY KEY, time_ns, subject TEXT, headers, data)")
        self._execute(f"CREATE INDEX {stream}_subjects ON {stream} (subject)")

    def __iter__(self) -> Iterator[Message]:
        return map(Message._make, self._execute(f"SELECT * FROM {self._table} ORDER BY position"))

    def add(self, message: Message) -> None:
        self._execute(f"INSERT INTO {self._table} VALUES (?, ?, ?, ?, ?)", message)
        self.count += 1
        if (kept := 1 if _ROLLUP in message.headers else self._kept_per_subject) > 0:
            surplus = f"SELECT position FROM {self._table} WHERE subject = ? ORDER BY position DESC LIMIT -1 OFFSET ?"
            for (position,) in self._execute(surplus, (message.subject, kept)).fetchall():
                self.delete(position)

    def delete(self, position: int) -> None:
        self._delete("position = ?", position)

    def delete_before(self, position: int) -> None:
        self._delete("position < ?", position)

    def purge(self, pattern: str, before: int) -> None:
        """Deletes the messages before a position whose subjects match a pattern with NATS's wildcards."""
        wildcards = {"*": r"[^.]+", ">": r".+"}
        matches = re.compile(
            r"\.".join(wildcards.get(token, re.escape(token)) for token in pattern.split("."))
        ).fullmatch
        prefix = re.split(r"[*>]", pattern)[0]
        found = f"SELECT position, subject FROM {self._table} WHERE subject BETWEEN ? AND ? AND +position < ?"
        for position in [
            at for at, subject in self._execute(found, (prefix, prefix + "\U0010ffff", before)) if matches(subject)
        ]:
            self.delete(position)

    def _delete(self, condition: str, position: int) -> None:
        self.count -= self._execute(f"DELETE FROM {self._table} WHERE {condition}", (position,)).rowcount
