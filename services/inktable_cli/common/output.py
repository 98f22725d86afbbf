"""Printing helpers, including those for untrusted text from a file or from other people."""

import sys
from collections.abc import Iterable


def printable(text: str) -> str:
    """Replaces control characters with "?", so that untrusted text cannot send escape codes to the terminal."""
    return "".join(char if char.isprintable() or char == "\n" else "?" for char in text)


def print_safely(*lines: str) -> None:
    print(printable("\n".join(lines)), flush=True)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print(printable(f"warning: {warning}"), file=sys.stderr)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
