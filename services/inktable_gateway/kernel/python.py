"""The kernel in Python, for an install that had no C compiler."""


def unmask(mask: bytes, payload: bytes) -> bytes:
    """The payload of a client's WebSocket frame, with its mask removed (RFC 6455, section 5.3)."""
    if len(mask) != 4:
        raise ValueError("a mask has four bytes")
    size = len(payload)
    # One XOR of two long integers is much cheaper than one for each byte.
    key = (mask * (size // 4 + 1))[:size]
    return (int.from_bytes(payload, "little") ^ int.from_bytes(key, "little")).to_bytes(size, "little")
