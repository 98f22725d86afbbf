"""The work of `inktable backup` and `inktable restore`."""

import os
from collections.abc import Callable, Coroutine, Iterator
from contextlib import AbstractAsyncContextManager, contextmanager, nullcontext
from datetime import UTC, datetime
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Any

import typer
from rich.filesize import decimal

from inktable.infra.nats.bus import Bus, connect_bus
from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.keys import KEY_FILE, public_archive_key, read_key_file, with_signing_keys, write_key_file
from inktable.infra.runtime.logs import configure_logging
from inktable.infra.runtime.settings import Settings, load_settings
from inktable.infra.store.backup.file import open_backup
from inktable.infra.store.backup.restoring import restore
from inktable.infra.store.backup.saving import back_up
from inktable.infra.store.store import Store, check_usable
from inktable.protocol.refusal import Refusal
from inktable_cli.common.output import print_safely
from inktable_cli.common.signals import run_until_stopped
from inktable_launcher.data_folder import holding, nats_for, using
from inktable_launcher.embedded import embedded_nats


def run(
    work: Callable[[Settings, Path], Coroutine[Any, Any, str]], file: Path, data_dir: Path | None, nats_url: str | None
) -> None:
    settings = load_settings(data_dir=data_dir, nats_url=nats_url)
    configure_logging("error")
    try:
        report = run_until_stopped(work(settings, file))
    except Refusal:
        raise StartupError("JetStream is not answering; try again") from None
    if report is None:
        raise typer.Exit(130)
    print_safely(report)


async def write_backup(settings: Settings, file: Path) -> str:
    if not (settings.nats_url or settings.data_dir.exists()):
        raise StartupError(f"there is no data folder {settings.data_dir}; give --data-dir or --nats-url")
    settings = with_signing_keys(settings)
    keys = [settings.required("signing_key"), *settings.other_signing_keys.splitlines()]
    async with nats_for(settings) as url, _connected(settings, url) as bus:
        await check_usable(bus)
        with _replacing(file) as out:
            await back_up(bus, keys, out)
            used = await Store(bus, game_streams=0).records("archive-key").keys()
            if used and public_archive_key(keys[0]).hex() not in used:
                raise StartupError("the server has never had this signing key; restart it, or give its own key")
            size = out.tell()
    return f"Wrote {file} ({decimal(size)}). It holds the signing keys, so keep it secret."


async def restore_backup(settings: Settings, file: Path) -> str:
    """A server that has its keys in variables needs no data folder."""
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
                await restore(bus, manifest, archive, lambda: None if has_keys else write_key_file(key_file, keys))
    made = datetime.fromtimestamp(manifest.made_at_ms / 1000, UTC)
    lines = [f"Restored the backup of {made:%Y-%m-%d %H:%M:%S} UTC."]
    if not has_keys:
        lines.append(f"Its signing keys are in {key_file}.")
    if manifest.game_streams != settings.game_streams:
        lines.append(f"Start the server with INKTABLE_GAME_STREAMS={manifest.game_streams}.")
    return "\n".join(lines)


def _has_keys(settings: Settings, signing_key: str) -> bool:
    """Refuses if the server would start with keys that end the backup's tokens."""
    key_file = settings.data_dir / KEY_FILE
    if settings.signing_key is not None:
        if signing_key not in (settings.signing_key, *settings.other_signing_keys.splitlines()):
            raise StartupError("INKTABLE_SIGNING_KEY is not the backup's key; unset it to get the backup's own")
        return True
    if key_file.exists() and signing_key not in read_key_file(key_file):
        raise StartupError(f"{key_file} is another server's; restore to a new data folder")
    return key_file.exists()


def _connected(settings: Settings, url: str) -> AbstractAsyncContextManager[Bus]:
    return connect_bus(url, settings.nats_ca_file, settings.stream_replicas)


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    """Only the owner can read the file, and a failure leaves what was there."""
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
