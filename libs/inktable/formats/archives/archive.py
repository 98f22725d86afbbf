"""The archive format: one `ArchiveLine` on each line, in proto3 JSON."""

import codecs
import gzip
import json
import re
import time
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from google.protobuf import json_format

from inktable.v1.archive_pb2 import ArchiveLine
from inktable.v1.game_log_pb2 import GameCommit
from inktable.v1.ink_pb2 import InkBatch
from inktable.v1.player_pb2 import Player
from inktable.v1.tournament_log_pb2 import BundleLine

FORMAT_VERSION = 1
# Only an archive that withholds something has this format. Release 0.1.0 would take such a file for a forged one.
WITHHELD_FORMAT = 2
MOST_BYTES = 1024**3

Line = TypeVar("Line", ArchiveLine, BundleLine)

_ORDER = ["header", "names", "commit", "ink", "end"]
# Protobuf raises SystemError for a field name that holds half a surrogate pair.
_UNREADABLE = (json_format.Error, ValueError, TypeError, AttributeError, OverflowError, RecursionError, SystemError)


class ArchiveError(Exception):
    """The file is not a complete, valid archive. The message says where and why."""


@dataclass
class Archive:
    header: ArchiveLine.Header
    players: list[Player] = field(default_factory=list)
    commits: list[GameCommit] = field(default_factory=list)
    ink: list[InkBatch] = field(default_factory=list)
    team_names: list[str] = field(default_factory=list)

    @property
    def end(self) -> ArchiveLine.End:
        return ArchiveLine.End(names=len(self.players), commits=len(self.commits), ink_batches=len(self.ink))


def write_archive(archive: Archive, key: Ed25519PrivateKey) -> str:
    messages = [
        ArchiveLine(header=archive.header),
        ArchiveLine(names=ArchiveLine.Names(players=archive.players, team_names=archive.team_names)),
        *(ArchiveLine(commit=commit) for commit in archive.commits),
        *(ArchiveLine(ink=batch) for batch in archive.ink),
    ]
    return write_signed(messages, ArchiveLine(end=archive.end), key)


def write_signed(lines: Iterable[Line], closing: Line, key: Ed25519PrivateKey) -> str:
    written = []
    for line in lines:
        written.append(write_line(line))
        # A server does this in a thread. Its event loop would otherwise wait 5 ms for the GIL after each system call.
        time.sleep(0)
    signed = "\n".join(written)
    closing.end.public_key, closing.end.signature = key.public_key().public_bytes_raw(), key.sign(signed.encode())
    return f"{signed}\n{write_line(closing)}\n"


def write_line(line: ArchiveLine | BundleLine) -> str:
    """Encodes a line as ASCII-only JSON, so that no editor or shell can alter a word by changing the encoding."""
    return json.dumps(json_format.MessageToDict(line), separators=(",", ":"))


def read_archive(path: Path, game_id: str | None = None) -> Archive:
    """Reads an archive file. With `game_id`, reads that game's archive out of a tournament's bundle."""
    text = read_text(path)
    if game_id is None:
        return parse_archive(text)
    for part in split_at_archives(text)[1:]:
        if header_of(part).game_id == game_id:
            return parse_archive(part)
    raise ArchiveError(f"it holds no game {game_id!a}")


def header_of(text: str) -> ArchiveLine.Header:
    """Reads only the first line of an archive that `split_at_archives` has given."""
    return next(messages_in(text.partition("\n")[0], ArchiveLine))[1].header


def split_at_archives(text: str) -> list[str]:
    """Splits a bundle's text into what comes before the first archive, and then each archive."""
    return re.split(r'^(?={"header":)', text, flags=re.MULTILINE)


def read_text(path: Path) -> str:
    """Reads a file as text with LF line ends. Accepts gzip, a byte order mark, UTF-16 and any line ends."""
    try:
        with path.open("rb") as file:
            data = (gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file).read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise ArchiveError(f"it is over {MOST_BYTES // 1024**2} MiB")
        text = data.decode("utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")
    except (OSError, EOFError, zlib.error) as error:
        raise ArchiveError(str(getattr(error, "strerror", None) or error)) from None
    except UnicodeDecodeError:
        raise ArchiveError("it is not UTF-8 text") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def is_bundle(text: str) -> bool:
    return re.match(r'\s*{\s*"tournament"\s*:', text) is not None


def parse_archive(text: str) -> Archive:
    if is_bundle(text):
        raise ArchiveError("it is a tournament's bundle, not one game's archive; pick a game with --game")
    lines = messages_in(text, ArchiveLine)
    _, first = next(lines, (0, ArchiveLine()))
    if not first.HasField("header"):
        raise ArchiveError("it does not start with an archive's header")
    archive, previous = Archive(first.header), "header"
    for number, line in lines:
        kind = line.WhichOneof("kind")
        if kind is None or _ORDER.index(kind) < _ORDER.index(previous) + (kind not in ("commit", "ink")):
            raise ArchiveError(f"line {number} is out of place")
        previous = kind
        if kind == "names":
            archive.players += line.names.players
            archive.team_names += line.names.team_names
        elif kind == "commit":
            archive.commits.append(line.commit)
        elif kind == "ink":
            archive.ink.append(line.ink)
        elif _counts(line.end) != _counts(archive.end):
            raise ArchiveError(f"line {number} counts other names, commits or ink than come before it")
    if previous != "end":
        raise ArchiveError("it is cut short: the closing line is missing")
    return archive


def _counts(end: ArchiveLine.End) -> tuple[int, int, int]:
    return end.names, end.commits, end.ink_batches


def messages_in(lines: str, line_type: type[Line]) -> Iterator[tuple[int, Line]]:
    for number, text in enumerate(lines.split("\n"), 1):
        if not text.strip():
            continue
        try:
            fields = json.loads(text)
            if isinstance(header := fields.get("header", fields.get("tournament")), dict):
                latest = WITHHELD_FORMAT if "header" in fields else FORMAT_VERSION
                _check_format(header.get("formatVersion", header.get("format_version")), latest)
            yield number, json_format.ParseDict(fields, line_type())
        except _UNREADABLE as error:
            cause = ascii(str(error).partition("\n")[0][:200])[1:-1].rstrip(".")
            raise ArchiveError(f"line {number} is not an archive line ({cause})") from None


def _check_format(version: object, latest: int) -> None:
    known = range(FORMAT_VERSION, latest + 1)
    if version not in (*known, *map(str, known)):  # Proto3 JSON allows a number in quotes.
        versions = " or ".join(map(str, known))
        raise ArchiveError(f"it has format version {version!a}, and this Inktable reads version {versions}")
