"""Printing, also of text that came from a file or from other people."""

import sys
from collections.abc import Iterable


def printable(text: str) -> str:
    """Such text must not drive the terminal."""
    return "".join(char if char.isprintable() or char == "\n" else "?" for char in text)


def print_safely(*lines: str) -> None:
    print(printable("\n".join(lines)), flush=True)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print(printable(f"warning: {warning}"), file=sys.stderr)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
