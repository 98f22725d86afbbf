"""A room's spectators, in a process of their own: `python -m bench.crowd FILE`, where FILE says what they do.

They share the load's core, but run only when it would be idle, so they never delay the players who are being timed.
"""

import asyncio
import json
import os
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from inktable.load.calls import Calls
from inktable.load.link import Link
from inktable.load.pictomania.generator import for_each, wait_for
from inktable.protocol.ink.chunks import Key, key_of
from inktable.protocol.refusal import Refusal
from inktable.v1.live_pb2 import FollowResponse
from inktable.v1.room_pb2 import JoinRoomRequest, JoinRoomResponse
from inktable_cli.common.signals import run_until_stopped

_LAST_UPDATE_WAIT_S = 3.0
# A frame is recognised by its length and by this many bytes at each end, which hold its first and last chunks' keys.
_END_BYTES = 128


async def seat(url: str, code: str, count: int) -> dict[str, Any]:
    """Each spectator joins the room and connects. Counts what they are all sent, until each has the last change."""
    tokens, lost, rooms, sent_bytes, version = [], [], {}, 0, 0

    async def join(number: int) -> None:
        nonlocal version

        def note(data: bytes) -> None:
            nonlocal sent_bytes
            sent_bytes += len(data)
            if data[0] >> 3 == FollowResponse.ROOM_FIELD_NUMBER:
                rooms[number] = data

        tokens.append(token := await calls.new_player())
        room = (await calls.call(token, JoinRoomRequest(code=code, spectator=True), JoinRoomResponse)).room
        version = max(version, room.version)
        await Link(dict.fromkeys(FollowResponse.DESCRIPTOR.fields_by_number, note), lost.append).open(
            url, token, room.id
        )

    def all_are_current() -> bool:
        return sum(FollowResponse.FromString(data).room.version >= version for data in rooms.values()) == count

    began_s = time.monotonic()
    async with Calls(url) as calls:
        await for_each(range(count), join)
    await wait_for(all_are_current, _LAST_UPDATE_WAIT_S)
    return {"tokens": tokens, "seconds": time.monotonic() - began_s, "bytes": sent_bytes, "dropped": len(lost)}


class LateViewer:
    """Counts the ink that one connection gets. Viewers get the same frames, so each frame is parsed once for all."""

    def __init__(self, keys_by_frame: dict[bytes, list[Key]]) -> None:
        self._keys_by_frame = keys_by_frame
        self.frames: set[bytes] = set()
        self.chunks = self.bytes = 0
        self.dropped_for = ""

    def on_ink(self, data: bytes) -> None:
        frame = b"%d%b%b" % (len(data), data[:_END_BYTES], data[-_END_BYTES:])
        if frame not in self._keys_by_frame:
            self._keys_by_frame[frame] = [key_of(chunk) for chunk in FollowResponse.FromString(data).ink.chunks]
        self.bytes += len(data)
        if frame not in self.frames:
            self.frames.add(frame)
            self.chunks += len(self._keys_by_frame[frame])

    def on_lost(self, refusal: Refusal) -> None:
        self.dropped_for = refusal.reason


async def arrive(url: str, room_id: str, tokens: list[str], chunks: int, limit_s: float) -> dict[str, Any]:
    """All the spectators connect at once, and wait for the round's `chunks`. One who is dropped does not come back."""
    keys_by_frame: dict[bytes, list[Key]] = {}
    viewers = {token: LateViewer(keys_by_frame) for token in tokens}

    async def connect(token: str, viewer: LateViewer) -> None:
        try:
            await Link({FollowResponse.INK_FIELD_NUMBER: viewer.on_ink}, viewer.on_lost).open(url, token, room_id)
        except Refusal as refusal:
            viewer.on_lost(refusal)

    began_s, began_cpu_s = time.monotonic(), time.process_time()
    connecting = asyncio.gather(*(connect(*each) for each in viewers.items()))
    await wait_for(lambda: all(each.dropped_for or each.chunks >= chunks for each in viewers.values()), limit_s)
    seconds, cpu_s = time.monotonic() - began_s, time.process_time() - began_cpu_s
    connecting.cancel()
    with suppress(asyncio.CancelledError):
        await connecting
    # Different frames could repeat a chunk, so a viewer is complete only by the keys that it got.
    complete = sum(
        count
        for frames, count in Counter(frozenset(each.frames) for each in viewers.values()).items()
        if len({key for frame in frames for key in keys_by_frame[frame]}) == chunks
    )
    return {
        "seconds": seconds,
        "complete": complete,
        "dropped": Counter(each.dropped_for for each in viewers.values() if each.dropped_for),
        "bytes": sum(each.bytes for each in viewers.values()),
        "crowd_cpu_share": cpu_s / seconds,
    }


if __name__ == "__main__":
    os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
    asked = json.loads(Path(sys.argv[1]).read_text())
    work = {"seat": seat, "arrive": arrive}[asked.pop("act")](**asked)
    print(json.dumps(run_until_stopped(work)), flush=True)
