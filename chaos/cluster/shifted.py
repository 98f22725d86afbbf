"""`python -m chaos.cluster.shifted FILE SABOTAGE ...` runs `inktable` with a wall clock that the run can shift.

The file holds the offset, and is mapped into memory, so a change takes effect at once. SABOTAGE may be empty.
"""

import mmap
import struct
import sys
import time
from pathlib import Path

_OFFSET_NS = struct.Struct("q")


def set_offset(file: Path, offset_s: float) -> None:
    file.touch()
    with file.open("r+b") as opened:  # Truncating a file that is mapped would crash its reader.
        opened.write(_OFFSET_NS.pack(round(offset_s * 1e9)))


def _shift_clock(file: Path) -> None:
    with file.open("rb") as opened:
        offset = mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ)
    true_ns = time.time_ns
    time.time_ns = lambda: true_ns() + _OFFSET_NS.unpack_from(offset)[0]
    time.time = lambda: time.time_ns() / 1e9


if __name__ == "__main__":
    _shift_clock(Path(sys.argv.pop(1)))

    from chaos.cluster.sabotage import SABOTAGES
    from inktable_cli.main import main

    if sabotage := sys.argv.pop(1):
        SABOTAGES[sabotage]()
    main()
