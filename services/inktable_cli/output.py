"""Printing and saving text that came from a file or from other people."""

import sys
from pathlib import Path
from typing import TextIO

from inktable.runtime.errors import StartupError


def printable(text: str) -> str:
    """Such text must not drive the terminal."""
    return "".join(char if char.isprintable() or char == "\n" else "?" for char in text)


def print_safely(*lines: str, file: TextIO | None = None) -> None:
    print(printable("\n".join(lines)), file=file or sys.stdout, flush=True)


def write_out(text: str, out: Path | None) -> None:
    """A file's text, byte for byte. With no path it goes to standard output."""
    if out is None:
        sys.stdout.buffer.write(text.encode())
        return
    try:
        out.write_bytes(text.encode())
    except OSError as error:
        raise StartupError(f"cannot write {out}: {error.strerror}") from None
