"""What only a backup of version 1 needs: its snapshots were taken one after another, some time after its cut."""

from contextlib import suppress

from inktable.infra.nats.bus import Bus
from inktable.infra.nats.stream import Conflict, Stream
from inktable.infra.runtime.errors import StartupError
from inktable.infra.store.backup.file import Cut

_INK = "INKTABLE_INK"


async def roll_back_to(bus: Bus, cut: Cut) -> None:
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
