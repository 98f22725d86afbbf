"""A backup's file: a ZIP of a manifest and each stream's messages.

Version 1 has JetStream's snapshot of each stream instead, and a cut to roll them back to.
"""

import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal
from zipfile import BadZipFile, ZipFile

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.settings import SigningKey

FORMAT_VERSION = 2
MANIFEST = "inktable-backup.json"
STREAM_NAME = r"^(INKTABLE_[A-Z0-9_]+|OBJ_inktable_decks)$"

_MANIFEST_BYTES = 256 * 1024 * 1024
_DAMAGE_ERRORS = (
    BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    NotImplementedError,
    RuntimeError,
    ValueError,
    OSError,
)


class StreamState(BaseModel):
    messages: Annotated[int, Field(ge=0)]
    first_seq: Annotated[int, Field(ge=0)]
    last_seq: Annotated[int, Field(ge=0, lt=2**62)]


class StreamInfo(BaseModel):
    """A stream's configuration and state, as JetStream reported them."""

    config: dict[str, Any]
    state: StreamState


class Cut(BaseModel):
    """A consistent point in time across the streams. A restore drops whatever the snapshots hold after it."""

    model_config = ConfigDict(ser_json_bytes="hex", val_json_bytes="hex")

    # Each stream's last position at the cut.
    positions: dict[str, int]
    # The records that get deleted as play goes on, by subject, as read just before the cut.
    records: dict[str, bytes]


class _Header(BaseModel):
    format: Literal["inktable-backup"]
    version: int


class Manifest(_Header):
    made_at_ms: Annotated[int, Field(ge=0, lt=2**47)]
    signing_keys: Annotated[list[SigningKey], Field(min_length=1, repr=False)]
    cut: Cut | None = None
    streams: dict[Annotated[str, StringConstraints(pattern=STREAM_NAME)], StreamInfo]

    @property
    def game_streams(self) -> int:
        return sum(name.startswith("INKTABLE_GAME_") for name in self.streams)

    def member_for(self, stream: str) -> str:
        return f"{stream}.snapshot" if self.version == 1 else f"{stream}.messages"


@contextmanager
def open_backup(path: Path) -> Iterator[tuple[Manifest, ZipFile]]:
    """Opens a backup, after verifying the whole file against its checksums."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise StartupError(f"cannot read {path}: {error.strerror}") from None
    with file:
        try:
            archive = ZipFile(file)
            manifest = _checked(path, archive)
        except _DAMAGE_ERRORS:
            raise StartupError(f"{path} is not an Inktable backup, or it is cut short or damaged") from None
        yield manifest, archive


def _checked(path: Path, archive: ZipFile) -> Manifest:
    names = set(archive.namelist())
    if MANIFEST not in names or archive.getinfo(MANIFEST).file_size > _MANIFEST_BYTES:
        raise StartupError(f"{path} is not an Inktable backup")
    text = archive.read(MANIFEST)
    try:
        if not 1 <= (version := _Header.model_validate_json(text).version) <= FORMAT_VERSION:
            raise StartupError(f"{path} is a backup of format {version}, and this Inktable reads 1 to {FORMAT_VERSION}")
        manifest = Manifest.model_validate_json(text)
    except ValidationError:
        raise StartupError(f"{path} is damaged: its manifest cannot be read") from None
    for stream in {"INKTABLE_RECORD", *manifest.streams, *(manifest.cut.positions if manifest.cut else ())}:
        if stream not in manifest.streams or manifest.member_for(stream) not in names:
            raise StartupError(f"{path} is damaged: it lacks the stream {stream}")
    if archive.testzip() is not None:
        raise BadZipFile
    return manifest
