"""Checks who signed an archive."""

import base64
import hashlib
import json

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from google.protobuf import json_format

from inktable.formats.archives.archive import ArchiveError, Line, write_line


def fingerprint(public_key: bytes) -> str:
    return f"SHA256:{_base64(hashlib.sha256(public_key).digest())}"


def check_signature(text: str, line_type: type[Line], expected_key: str | None) -> bytes:
    """Verifies the signature, and returns the signer's public key. `text` must already parse as `line_type` lines."""
    *signed, last = [line for line in text.split("\n") if line.strip()]
    closing = json_format.ParseDict(json.loads(last), line_type())
    signer = closing.end.public_key
    if not closing.end.signature:
        raise ArchiveError("it is not signed")
    # The signature cannot cover its own line, so that line must be in its canonical form.
    if last != write_line(closing):
        raise ArchiveError("its closing line was changed")
    try:
        Ed25519PublicKey.from_public_bytes(signer).verify(closing.end.signature, "\n".join(signed).encode())
    except (InvalidSignature, ValueError):
        raise ArchiveError("its signature does not match: it was changed after it was exported") from None
    if expected_key is not None and not _identifies(expected_key.strip(), signer):
        raise ArchiveError(f"it was signed by another key, {fingerprint(signer)}")
    return signer


def _identifies(given: str, key: bytes) -> bool:
    return given.lower() == key.hex() or given.rstrip("=") in (_base64(key), fingerprint(key))


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode().rstrip("=")
