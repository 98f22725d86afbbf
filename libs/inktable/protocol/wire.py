"""Protobuf's wire format for nested messages, so that a part can be encoded once and spliced into many messages."""

from collections.abc import Sequence

_BYTES = [bytes([value]) for value in range(256)]


def sized(payload: bytes) -> bytes:
    """Prefixes the payload with its length, as a varint."""
    if (size := len(payload)) < 0x80:
        return _BYTES[size] + payload
    if size < 0x4000:
        return _BYTES[size & 0x7F | 0x80] + _BYTES[size >> 7] + payload
    length = bytearray()
    while size > 0x7F:
        length.append(size & 0x7F | 0x80)
        size >>= 7
    length.append(size)
    return b"".join((length, payload))


def tag(field_number: int) -> bytes:
    """Returns the tag that precedes a length-prefixed payload in this field."""
    assert field_number < 16, "a higher number takes two bytes"
    return _BYTES[field_number << 3 | 2]


def repeated(field_tag: bytes, sized_payloads: Sequence[bytes]) -> bytes:
    return field_tag + field_tag.join(sized_payloads) if sized_payloads else b""
