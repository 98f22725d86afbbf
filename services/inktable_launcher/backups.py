"""Backs up and restores a data folder or a given NATS, together with the signing keys."""

import os
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from inktable.infra.nats.bus import Bus, connect_bus
from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.keys import (
    ARCHIVE_KEY_RECORDS,
    KEY_FILE,
    public_archive_key,
    read_key_file,
    with_signing_keys,
    write_key_file,
)
from inktable.infra.runtime.logs import configure_logging
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.backup.api import patiently
from inktable.infra.store.backup.checking import check_backup
from inktable.infra.store.backup.file import open_backup
from inktable.infra.store.backup.restoring import restore
from inktable.infra.store.backup.saving import back_up
from inktable.infra.store.store import Store, check_usable
from inktable.protocol.refusal import Refusal
from inktable_launcher.data_folder import check_exists, holding, nats_for, using
from inktable_launcher.embedded import embedded_nats


@dataclass(frozen=True)
class Restored:
    made_at_ms: int
    game_streams: int
    # Where the backup's signing keys were written, unless the server had them already.
    key_file: Path | None
    # How many records the server had that the file lacks, as one of version 1 can.
    lost_records: int


async def write_backup(settings: Settings, file: Path) -> int:
    """Writes a backup to `file`, checks it, and returns its size in bytes."""
    configure_logging("error")
    check_exists(settings)
    settings = with_signing_keys(settings)
    keys = [settings.required("signing_key"), *settings.other_signing_keys.splitlines()]
    async with nats_for(settings) as url, _connected(settings, url) as bus:
        await check_usable(bus)
        with _replacing(file) as out:
            await back_up(bus, keys, out, file.parent)
            out.flush()
            await check_backup(bus, Path(out.name))
            used = await patiently(Store(bus, game_streams=0).records(ARCHIVE_KEY_RECORDS).keys)
            if used and public_archive_key(keys[0]).hex() not in used:
                raise StartupError("the server has never had this signing key; restart it, or give its own key")
            return out.tell()


async def restore_backup(settings: Settings, file: Path) -> Restored:
    """Restores a backup. It needs no data folder if both a NATS URL and a signing key are given."""
    configure_logging("error")
    key_file = settings.data_dir / KEY_FILE
    with open_backup(file) as (manifest, archive):
        keys = manifest.signing_keys
        async with nullcontext() if settings.nats_url and settings.signing_key else holding(settings.data_dir):
            with using(settings.data_dir):
                has_keys = _has_keys(settings, keys[0])
            nats = nullcontext(settings.nats_url) if settings.nats_url else None
            async with (
                nats or embedded_nats(settings.data_dir, settings.nats_server) as url,
                _connected(settings, url) as bus,
            ):
                lost = await restore(
                    bus, manifest, archive, lambda: None if has_keys else write_key_file(key_file, keys)
                )
    return Restored(manifest.made_at_ms, manifest.game_streams, None if has_keys else key_file, lost)


def _has_keys(settings: Settings, signing_key: str) -> bool:
    """Whether the server already has the backup's signing key.

    Refuses if the server would start with other keys, which would invalidate the backup's tokens.
    """
    key_file = settings.data_dir / KEY_FILE
    if settings.signing_key is not None:
        if signing_key not in (settings.signing_key, *settings.other_signing_keys.splitlines()):
            raise StartupError("INKTABLE_SIGNING_KEY is not the backup's key; unset it to get the backup's own")
        return True
    if key_file.exists() and signing_key not in read_key_file(key_file):
        raise StartupError(f"{key_file} is another server's; restore to a new data folder")
    return key_file.exists()


@asynccontextmanager
async def _connected(settings: Settings, url: str) -> AsyncIterator[Bus]:
    try:
        async with connect_bus(url, settings.nats_ca_file, settings.stream_replicas) as bus:
            yield bus
    except Refusal:
        raise StartupError("JetStream is not answering; try again") from None


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    """Yields a temporary file that replaces `path` on success. Only its owner can read it."""
    if path.exists() and not path.is_file():
        raise StartupError(f"cannot write {path}: it is not a file")
    try:
        with NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as draft:
            try:
                yield draft
                draft.flush()
                os.fsync(draft.fileno())
                Path(draft.name).replace(path)
            finally:
                Path(draft.name).unlink(missing_ok=True)
    except OSError as error:
        raise StartupError(f"cannot write {path}: {error.strerror}") from None
