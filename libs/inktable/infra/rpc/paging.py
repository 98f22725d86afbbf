"""Page sizes and page tokens."""

from collections.abc import Sequence
from itertools import accumulate

from inktable.protocol import limits
from inktable.protocol.codecs import M
from inktable.protocol.refusal import invalid


def page_size(asked: int, most: int = limits.PAGE_SIZE) -> int:
    return min(asked or most, most)


def number_in(page_token: str, default: int = 0) -> int:
    if not page_token:
        return default
    if not (page_token.isascii() and page_token.isdigit() and len(page_token) < 16):
        raise invalid("page_token", "be the one that the previous page gave")
    return int(page_token)


def page_of(keys: Sequence[str], page_token: str, size: int) -> tuple[list[str], str]:
    """One page of sorted keys, and the next page's token."""
    rest = [key for key in keys if key > page_token]
    return rest[:size], rest[size - 1] if len(rest) > size else ""


def fitting(messages: Sequence[M], most_bytes: int) -> Sequence[M]:
    """As many of the first messages as fit in a page, and at least one."""
    sizes = accumulate(message.ByteSize() for message in messages)
    return messages[: max(1, sum(size <= most_bytes for size in sizes))]
