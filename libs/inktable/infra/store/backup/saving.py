"""Makes a backup.

Snapshots taken one after another are inconsistent in any order: a room starts a game, whose end the room then logs. So
a backup first finds a cut, a set of stream positions that all held at one moment, and a restore drops what came later.
The result is what a crash at that moment would have left.
"""

import asyncio
import time
from collections.abc import Sequence
from typing import IO
from zipfile import ZipFile

from inktable.infra.nats.bus import Bus
from inktable.infra.nats.stream import Stream
from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.tasks import now_ms
from inktable.infra.store.backup import snapshots
from inktable.infra.store.backup.file import FORMAT_VERSION, MANIFEST, Cut, Manifest, member_for

# Everything that passes between a game and any other log goes through these streams.
_BETWEEN_GAMES = ("INKTABLE_ROOM", "INKTABLE_TOURNAMENT", "INKTABLE_RESULT")
# These streams only derive from the logs, so any position before the cut will do.
_DERIVED = ("INKTABLE_INK", "INKTABLE_RETIRED")
# These streams are saved first: records cannot be rolled back to the cut, and ink must not be newer than its game's
# snapshot.
_FIRST = ("INKTABLE_RECORD", "INKTABLE_RETIRED", "INKTABLE_INK")
_TRANSIENT_RECORDS = ("live-game", "live-room", "live-tournament", "code", "membership", "listed", "hosted-bot")
_CUT_WAIT_S = 60.0
_TRIES_PER_READING = 50


async def back_up(bus: Bus, signing_keys: Sequence[str], out: IO[bytes]) -> Manifest:
    names = await snapshots.stream_names(bus)
    if not {*_FIRST, *_BETWEEN_GAMES} <= set(names):
        raise StartupError("there is nothing to back up: no Inktable server has run on this data")
    cut = await _find_cut(bus, [name for name in names if name.startswith("INKTABLE_GAME_")])
    manifest = Manifest(
        format="inktable-backup",
        version=FORMAT_VERSION,
        made_at_ms=now_ms(),
        signing_keys=list(signing_keys),
        cut=cut,
        streams={},
    )
    with ZipFile(out, "w") as archive:
        for name in dict.fromkeys([*_FIRST, *names]):
            with archive.open(member_for(name), "w", force_zip64=True) as member:
                manifest.streams[name] = await snapshots.save(bus, name, member)
        archive.writestr(MANIFEST, manifest.model_dump_json())
    return manifest


async def _find_cut(bus: Bus, game_streams: Sequence[str]) -> Cut:
    """Finds a cut by reading the game streams' positions while the `_BETWEEN_GAMES` streams do not move.

    This needs no clock and blocks no writer.
    """

    async def positions(names: Sequence[str]) -> dict[str, int]:
        found = await asyncio.gather(*(Stream(bus, name).last_position() for name in names))
        return dict(zip(names, found, strict=True))

    give_up_at, stream = time.monotonic() + _CUT_WAIT_S, Stream(bus, "INKTABLE_RECORD")
    while time.monotonic() < give_up_at:
        records = {
            each.subject: each.data for kind in _TRANSIENT_RECORDS async for each in stream.read(f"record.{kind}.>")
        }
        derived, after = await positions(_DERIVED), await positions(_BETWEEN_GAMES)
        for _ in range(_TRIES_PER_READING):
            before, games, after = after, await positions(game_streams), await positions(_BETWEEN_GAMES)
            if before == after:
                return Cut(positions=derived | games | after, records=records)
    raise StartupError(f"rooms and results did not stand still for a moment in {_CUT_WAIT_S:g} s; try again")
