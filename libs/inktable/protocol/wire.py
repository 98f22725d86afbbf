"""Protobuf's wire format for nested messages, so that a part can be encoded once and spliced into many messages."""

from collections.abc import Sequence

_BYTES = [bytes([value]) for value in range(256)]


def sized(payload: bytes) -> bytes:
    """Prefixes the payload with its length, as a varint."""
    if (size := len(payload)) < 0x80:
        return _BYTES[size] + payload
    if size < 0x4000:
        return _BYTES[size & 0x7F | 0x80] + _BYTES[size >> 7] + payload
    return varint(size) + payload


def varint(number: int) -> bytes:
    encoded = bytearray()
    while number > 0x7F:
        encoded.append(number & 0x7F | 0x80)
        number >>= 7
    encoded.append(number)
    return bytes(encoded)


def tag(field_number: int) -> bytes:
    """Returns the tag that precedes a length-prefixed payload in this field."""
    assert field_number < 16, "a higher number takes two bytes"
    return _BYTES[field_number << 3 | 2]


def repeated(field_tag: bytes, sized_payloads: Sequence[bytes]) -> bytes:
    return field_tag + field_tag.join(sized_payloads) if sized_payloads else b""
