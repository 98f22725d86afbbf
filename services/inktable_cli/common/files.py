"""Reading and writing the files that commands are given."""

import os
import sys
from pathlib import Path

from inktable.infra.runtime.errors import StartupError


def read_sheet_file(file: Path, hint: str = "") -> bytes:
    """Reads a word list or a roster. "-" is standard input.

    It stops one byte past the size limit, which is enough for the parser to refuse the file as too large.
    """
    from inktable.formats.sheets.rows import MOST_BYTES

    try:
        with sys.stdin.buffer if str(file) == "-" else file.open("rb") as stream:
            return stream.read(MOST_BYTES + 1)
    except OSError as error:
        raise StartupError(f"cannot read {file}: {error.strerror}{hint}") from None


def write_out(content: str | bytes, out: Path | None) -> None:
    """Writes the content to `out`, or to standard output if that is None.

    An existing file is replaced only once the new one is complete.
    """
    data = content.encode() if isinstance(content, str) else content
    if out is None:
        if isinstance(content, bytes) and sys.stdout.isatty():
            raise StartupError("this format is not text; give --out FILE")
        sys.stdout.buffer.write(data)
        return
    try:
        if out.exists() and not out.is_file():
            raise StartupError(f"cannot write {out}: it is not a file")
        target = Path(os.path.realpath(out))
        partial = target.with_name(f".inktable-{os.getpid()}.partial")
        try:
            partial.write_bytes(data)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise StartupError(f"cannot write {out}: {error.strerror}") from None
