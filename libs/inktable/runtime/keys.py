"""The signing key: the one thing outside JetStream that cannot be rebuilt."""

import hmac
import secrets

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from inktable.runtime.errors import StartupError
from inktable.runtime.files import write_private
from inktable.runtime.settings import Settings

_FILE = "signing.key"


def load_signing_key(settings: Settings, *, create: bool = False) -> str:
    if settings.signing_key is not None:
        return settings.signing_key
    path = settings.data_dir / _FILE
    try:
        if create and not path.exists():
            write_private(path, secrets.token_urlsafe(32) + "\n")
        key = path.read_bytes().decode("utf-8-sig", errors="replace").strip()
    except FileNotFoundError:
        raise StartupError(f"no signing key: set INKTABLE_SIGNING_KEY, or let `inktable serve` make {path}") from None
    except OSError as error:
        raise StartupError(f"cannot use the signing key {path}: {error.strerror}") from None
    if len(key) < 32:
        raise StartupError(f"the signing key in {path} must have at least 32 characters")
    return key


def derive_key(settings: Settings, purpose: str) -> bytes:
    """A key for one purpose, which tells nothing of the others."""
    return hmac.digest(settings.required("signing_key").encode(), purpose.encode(), "sha256")


def archive_key(settings: Settings) -> Ed25519PrivateKey:
    return Ed25519PrivateKey.from_private_bytes(derive_key(settings, "archives"))
