"""Makes a new server's signing key."""

from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.keys import ARCHIVE_KEY_RECORDS, KEY_FILE, new_signing_key, write_key_file
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.store import open_records


def has_signing_key(settings: Settings) -> bool:
    return settings.signing_key is not None or (settings.data_dir / KEY_FILE).exists()


async def make_first_key(settings: Settings) -> None:
    """Refuses if the data in NATS has had a key before, because a new one would end every token."""
    path = settings.data_dir / KEY_FILE
    async with open_records(settings) as store:
        if await store.records(ARCHIVE_KEY_RECORDS).keys():
            raise StartupError(
                f"this server has had a signing key, but {path} is missing; put it back or set INKTABLE_SIGNING_KEY, "
                f"or run `inktable signing-key rotate --data-dir {settings.data_dir}` for a new key, "
                "which ends every token"
            )
    write_key_file(path, [new_signing_key()])
