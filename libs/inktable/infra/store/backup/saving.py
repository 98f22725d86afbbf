"""Makes a backup.

JetStream's snapshots cannot be used: one stream's is not the stream at one moment, let alone all streams'. So a backup
copies the streams, follows their changes until it finds a moment at which all copies are right, and writes those out.
"""

import asyncio
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from inktable.infra.nats.bus import Bus
from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.errors import StartupError
from inktable.infra.store.backup.api import patiently, stream_info, stream_names
from inktable.infra.store.backup.copies import copying
from inktable.infra.store.backup.file import FORMAT_VERSION, MANIFEST, Manifest
from inktable.infra.store.backup.moment import find_moment
from inktable.infra.store.backup.scratch import scratch_database

_ALWAYS_THERE = {"INKTABLE_RECORD", "INKTABLE_ROOM", "INKTABLE_TOURNAMENT", "INKTABLE_RESULT"}
_MESSAGES_PER_WRITE = 64


async def back_up(bus: Bus, signing_keys: Sequence[str], out: IO[bytes], scratch_folder: Path) -> None:
    names = await patiently(stream_names, bus)
    if not set(names) >= _ALWAYS_THERE:
        raise StartupError("there is nothing to back up: no Inktable server has run on this data")
    with scratch_database(scratch_folder) as database:
        async with copying(bus, {name: await patiently(stream_info, bus, name) for name in names}, database) as copies:
            await find_moment(bus, copies)
        if set(await patiently(stream_names, bus)) - set(names):  # A copied game's ink could be in the new stream.
            raise StartupError("a stream was added during the backup; try again")
        manifest = Manifest(
            format="inktable-backup",
            version=FORMAT_VERSION,
            made_at_ms=now_ms(),
            signing_keys=list(signing_keys),
            streams={copy.name: copy.info for copy in copies},
        )
        with ZipFile(out, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            for copy in copies:
                with archive.open(manifest.member_for(copy.name), "w", force_zip64=True) as member:
                    messages = iter(copy.table)
                    while data := b"".join(message.encoded() for message in islice(messages, _MESSAGES_PER_WRITE)):
                        member.write(data)
                        await asyncio.sleep(0)  # NATS's pings must be answered, and a signal must stop the work.
            archive.writestr(MANIFEST, manifest.model_dump_json(exclude_none=True))
