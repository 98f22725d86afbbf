"""Reading and writing the files that commands are given."""

import os
import sys
from pathlib import Path

from inktable.infra.runtime.errors import StartupError


def read_sheet_file(file: Path, hint: str = "") -> bytes:
    """A word list or a roster, and no more of it than shows that it is too large. "-" is standard input."""
    from inktable.formats.sheets.rows import MOST_BYTES

    try:
        with sys.stdin.buffer if str(file) == "-" else file.open("rb") as stream:
            return stream.read(MOST_BYTES + 1)
    except OSError as error:
        raise StartupError(f"cannot read {file}: {error.strerror}{hint}") from None


def write_out(text: str, out: Path | None) -> None:
    """With no path, to standard output. A file that is already there stays whole unless the new one is."""
    if out is None:
        sys.stdout.buffer.write(text.encode())
        return
    try:
        if out.exists() and not out.is_file():
            raise StartupError(f"cannot write {out}: it is not a file")
        target = Path(os.path.realpath(out))
        partial = target.with_name(f".inktable-{os.getpid()}.partial")
        try:
            partial.write_bytes(text.encode())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise StartupError(f"cannot write {out}: {error.strerror}") from None
