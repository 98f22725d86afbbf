"""The data folder. One server at a time locks it, and writes its NATS URL there for the operator's commands."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path

from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.files import write_private
from inktable.infra.runtime.logs import configure_logging
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.store import Store, open_records
from inktable.protocol.refusal import Refusal
from inktable_launcher.embedded import READY_WAIT_S, embedded_nats
from inktable_launcher.programs.locks import file_lock, is_locked

_LOCK = "inktable.lock"
_NATS_URL = "nats.url"


@contextmanager
def using(folder: Path) -> Iterator[None]:
    """Turns an `OSError` in the block into a one-line error about the data folder."""
    try:
        yield
    except OSError as error:
        raise StartupError(f"cannot use the data folder {folder}: {error.strerror}") from None


@asynccontextmanager
async def holding(folder: Path) -> AsyncIterator[None]:
    """Makes the data folder if need be, and locks it for as long as the block lasts."""
    async with AsyncExitStack() as stack:
        with using(folder):
            await asyncio.to_thread(folder.mkdir, mode=0o700, parents=True, exist_ok=True)
            busy = f"another server is using the data folder {folder}; choose another with --data-dir"
            await stack.enter_async_context(file_lock(folder / _LOCK, wait_s=0.5, busy=busy))
            (folder / _NATS_URL).unlink(missing_ok=True)
        stack.callback((folder / _NATS_URL).unlink, missing_ok=True)
        yield


def announce_nats(folder: Path, url: str) -> None:
    with using(folder):
        write_private(folder / _NATS_URL, url)


@asynccontextmanager
async def nats_for(settings: Settings) -> AsyncIterator[str]:
    """Yields the URL of the given NATS, or of the folder's running server's, or of one started for the block."""
    if url := settings.nats_url or await _announced_nats(settings.data_dir):
        yield url
    else:
        async with embedded_nats(settings.data_dir, settings.nats_server) as url:
            yield url


def check_exists(settings: Settings) -> None:
    """Keeps a command that only reads from making a new data folder by mistake."""
    if not (settings.nats_url or settings.data_dir.exists()):
        raise StartupError(f"there is no data folder {settings.data_dir}; give --data-dir or --nats-url")


@asynccontextmanager
async def operator_store(settings: Settings) -> AsyncIterator[Store]:
    """The server's records, for a command that runs beside it or while it is stopped."""
    configure_logging("error")
    try:
        async with nats_for(settings) as url, open_records(settings.model_copy(update={"nats_url": url})) as store:
            yield store
    except Refusal as refusal:
        raise StartupError(refusal.message) from None


async def _announced_nats(folder: Path) -> str | None:
    """The NATS URL of the server that holds the folder, or None if none does. Waits for a server that is starting."""
    with suppress(TimeoutError):
        async with asyncio.timeout(READY_WAIT_S):
            while True:
                with using(folder), suppress(FileNotFoundError):
                    return (folder / _NATS_URL).read_text(encoding="utf-8") if is_locked(folder / _LOCK) else None
                await asyncio.sleep(0.05)
    raise StartupError(f"the server that holds {folder} has not started its NATS")
