"""Signing keys, which are the one thing outside JetStream that cannot be rebuilt, and the keys derived from them."""

import hmac
import secrets
from collections.abc import Sequence
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.files import write_private
from inktable.infra.runtime.settings import SIGNING_KEY_CHARS, Settings

KEY_FILE = "signing.key"
# The records that list the public archive key of every signing key that the server has had.
ARCHIVE_KEY_RECORDS = "archive-key"
MOST_KEYS = 16
# Keys for these purposes prove who is speaking, so they rotate with the signing key.
_ROTATING_PURPOSES = ("tokens", "services", "archives")


def new_signing_key() -> str:
    return secrets.token_urlsafe(32)


def read_key_file(path: Path) -> list[str]:
    """Reads the signing keys, one on each line. The first is the one that signs."""
    try:
        text = path.read_bytes().decode("utf-8-sig", errors="replace")
    except FileNotFoundError:
        raise StartupError(f"no signing key: set INKTABLE_SIGNING_KEY, or let `inktable serve` make {path}") from None
    except OSError as error:
        raise StartupError(f"cannot use the signing key {path}: {error.strerror}") from None
    keys = list(dict.fromkeys(line.strip() for line in text.splitlines() if line.strip()))
    if min(map(len, keys), default=0) < SIGNING_KEY_CHARS:
        raise StartupError(f"each signing key in {path} must have at least {SIGNING_KEY_CHARS} characters")
    return keys


def write_key_file(path: Path, keys: Sequence[str]) -> None:
    try:
        write_private(path, "".join(f"{key}\n" for key in keys))
    except OSError as error:
        raise StartupError(f"cannot write the signing key {path}: {error.strerror}") from None


def with_signing_keys(settings: Settings) -> Settings:
    """Returns the settings with their signing keys, which come from the data folder unless a signing key is set."""
    if settings.signing_key is None:
        first, *others = read_key_file(settings.data_dir / KEY_FILE)
        others += settings.other_signing_keys.splitlines()
        settings = settings.model_copy(update={"signing_key": first, "other_signing_keys": "\n".join(others)})
    if len(_signing_keys(settings)) > MOST_KEYS:
        raise StartupError(f"there may be {MOST_KEYS} signing keys at most; retire the oldest")
    return settings


def derive_key(settings: Settings, purpose: str) -> bytes:
    """Derives a key for one purpose. It reveals nothing about the keys for other purposes.

    Ids and seeds must come out the same on every replica before, during and after a rotation. So only the keys for
    `_ROTATING_PURPOSES` come from the signing key, and the rest from the secret that is stored with the logs.
    """
    return _derive(settings.required("signing_key" if purpose in _ROTATING_PURPOSES else "lasting_secret"), purpose)


def accepted_keys(settings: Settings, purpose: str) -> list[bytes]:
    """Derives a key for this purpose from each signing key, starting with the one that signs."""
    return [_derive(key, purpose) for key in _signing_keys(settings)]


def archive_key(settings: Settings) -> Ed25519PrivateKey:
    return Ed25519PrivateKey.from_private_bytes(derive_key(settings, "archives"))


def public_archive_key(signing_key: str) -> bytes:
    return Ed25519PrivateKey.from_private_bytes(_derive(signing_key, "archives")).public_key().public_bytes_raw()


def public_archive_keys(settings: Settings) -> list[bytes]:
    return [public_archive_key(key) for key in _signing_keys(settings)]


def _signing_keys(settings: Settings) -> list[str]:
    return list(dict.fromkeys([settings.required("signing_key"), *settings.other_signing_keys.splitlines()]))


def _derive(secret: str, purpose: str) -> bytes:
    return hmac.digest(secret.encode(), purpose.encode(), "sha256")
