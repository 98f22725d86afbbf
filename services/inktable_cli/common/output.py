"""Printing helpers, including those for untrusted text from a file or from other people."""

import sys
from collections.abc import Iterable
from datetime import UTC, datetime


def printable(text: str) -> str:
    """Replaces control characters with "?", so that untrusted text cannot send escape codes to the terminal."""
    return "".join(char if char.isprintable() or char == "\n" else "?" for char in text)


def print_safely(*lines: str) -> None:
    print(printable("\n".join(lines)), flush=True)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print(printable(f"warning: {warning}"), file=sys.stderr)


def utc_time(at_ms: int) -> str:
    return datetime.fromtimestamp(at_ms / 1000, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
