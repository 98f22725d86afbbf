"""Restores a backup, wholly or not at all."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from zipfile import ZipFile

from inktable.infra.nats.bus import Bus, NoResponders
from inktable.infra.nats.stream import Conflict, Stream
from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.backup import snapshots
from inktable.infra.store.backup.file import Cut, Manifest, member_for
from inktable.infra.store.store import RESTORING, Store
from inktable.protocol.refusal import Refusal

_IN_PROGRESS_SUBJECT = "restore.at-work"
_INK = "INKTABLE_INK"


async def restore(bus: Bus, manifest: Manifest, archive: ZipFile, save_keys: Callable[[], None]) -> None:
    """Restores a backup into a NATS that has no Inktable data.

    The stream `RESTORING` marks an unfinished restore. While it exists no server starts, and the next restore may
    delete the data that it finds.
    """
    with suppress(NoResponders):
        await bus.request(_IN_PROGRESS_SUBJECT, b"", 5.0)
        raise StartupError("another restore is at work on this NATS")
    async with Tasks() as tasks:

        def answer(reply_to: str, _: bytes) -> None:
            tasks.spawn(bus.publish(reply_to, b""))

        await bus.serve(_IN_PROGRESS_SUBJECT, answer)
        found = await snapshots.stream_names(bus)
        if found and RESTORING not in found:
            raise StartupError("there is Inktable data here already; restore to a new data folder or an empty NATS")
        await Stream(bus, RESTORING).ensure(["restore.unfinished"])
        try:
            await _delete_streams(bus)
            for name, snapshot in manifest.streams.items():
                with archive.open(member_for(name)) as source:
                    await snapshots.load(bus, name, snapshot, source)
                await Stream(bus, name).wait_for_leader()
            await _roll_back_to(bus, manifest.cut)
            await Store(bus, manifest.game_streams).records("server").put("epoch", secrets.token_hex(4).encode())
            save_keys()
        except BaseException:
            with suppress(Refusal, StartupError):
                await _delete_streams(bus)
                await snapshots.ask(bus, f"STREAM.DELETE.{RESTORING}")
            raise
        await snapshots.ask(bus, f"STREAM.DELETE.{RESTORING}")


async def _delete_streams(bus: Bus) -> None:
    for name in set(await snapshots.stream_names(bus)) - {RESTORING}:
        await snapshots.ask(bus, f"STREAM.DELETE.{name}")


async def _roll_back_to(bus: Bus, cut: Cut) -> None:
    """Drops what the restored streams hold after the cut, and repairs the active index of each shortened log."""
    records = Stream(bus, "INKTABLE_RECORD")
    for subject, value in cut.records.items():
        with suppress(Conflict):
            await records.append(subject, value, after=0)
    shortened: set[str] = set()
    for name in sorted(cut.positions, key=_INK.__eq__):
        stream, position = Stream(bus, name), cut.positions[name]
        if await stream.last_position() < position:
            raise StartupError(f"the backup is damaged: the stream {name} ends early")
        logs: set[str] = set()
        while (stored := await stream.next(">", position)) is not None:
            position, (kind, *rest) = stored.position, stored.subject.split(".")
            # Later ink is dropped only for games whose log was shortened. Other games' ink is on canvases that were
            # open at the cut, and may be an erasure's copy of older ink.
            if name != _INK or rest[0] in shortened:
                await stream.delete(position)
            if kind in ("game", "room", "tournament"):
                logs.add(stored.subject)
        for subject in logs:
            kind, _, log_id = subject.split(".")
            shortened.add(log_id)
            index_entry = f"record.live-{kind}.{log_id}"
            await (records.append(index_entry, b"") if await stream.last(subject) else records.purge(index_entry))
