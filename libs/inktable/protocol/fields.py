"""Checks of single fields. Each refusal names the field."""

import re
import unicodedata
from collections.abc import Mapping

from google.protobuf.message import Message

from inktable.protocol import limits
from inktable.protocol.refusal import invalid

_REQUEST_ID = re.compile(rf"[!-~]{{1,{limits.REQUEST_ID_CHARS}}}")
_ID = re.compile(r"[a-z2-7]{16}")
# Controls, line breaks, and the marks that reverse the text around them.
_FORBIDDEN = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def is_id(text: str) -> bool:
    """Whether this could be one of the server's ids, and so is safe in a subject or a key."""
    return _ID.fullmatch(text) is not None


def check_request_id(request_id: str) -> None:
    if not _REQUEST_ID.fullmatch(request_id):
        raise invalid("request_id", f"be 1 to {limits.REQUEST_ID_CHARS} visible ASCII characters")


def check_range(field: str, value: int, low: int, high: int) -> None:
    if not low <= value <= high:
        raise invalid(field, f"be from {low} to {high}, not {value}", min=low, max=high)


def default_number(settings: Message, field: str, default: int, low: int, high: int) -> None:
    """Gives an optional setting its default, or checks the value that it has."""
    if settings.HasField(field):
        check_range(field, getattr(settings, field), low, high)
    else:
        setattr(settings, field, default)


def default_phase_ms(settings: Message, field: str, default: int) -> None:
    default_number(settings, field, default, limits.SHORTEST_PHASE_MS, limits.LONGEST_PHASE_MS)


def one_line(field: str, text: str, most_chars: int) -> str:
    """Checks that a player's text is one line of limited length, and returns it trimmed.

    A command is logged as it was sent, so the untrimmed length is limited too.
    """
    sent_chars, text = len(text), text.strip()
    too_long = len(text) > most_chars or sent_chars > 2 * most_chars
    if too_long or _shows_nothing(text):
        raise invalid(field, f"be 1 to {most_chars} characters", min=1, max=most_chars)
    if _FORBIDDEN.search(text):
        raise invalid(field, "be one line, without control characters", why="control_characters")
    return text


def as_one_line(text: str, most_chars: int) -> str:
    """Makes any text into one that `one_line` takes, or into "" if it shows nothing."""
    # JSON can spell half a surrogate pair, which UTF-8 cannot.
    text = " ".join(_FORBIDDEN.sub(" ", text).encode(errors="ignore").decode().split())
    text = unicodedata.normalize("NFC", text[: 4 * most_chars])[:most_chars].strip()
    return "" if _shows_nothing(text) else text


def _shows_nothing(text: str) -> bool:
    return all(unicodedata.category(char)[0] in "CZ" for char in text)


def optional_reason(text: str) -> str:
    """Checks the reason that is given for an act, and returns it trimmed."""
    return one_line("reason", text, limits.REASON_CHARS) if text.strip() else ""


def check_reference(reference: str) -> None:
    if not _is_line(reference, limits.REFERENCE_CHARS):
        most = limits.REFERENCE_CHARS
        raise invalid("reference", f"be one line of at most {most} characters", max=most)


def check_metadata(metadata: Mapping[str, str]) -> None:
    if len(metadata) > (most := limits.METADATA_ENTRIES):
        raise invalid("metadata", f"have at most {most} entries", max=most)
    for key, value in metadata.items():
        if not (key and _is_line(key, limits.METADATA_KEY_CHARS)):
            raise invalid("metadata", f"have keys of 1 to {limits.METADATA_KEY_CHARS} characters, on one line")
        if not _is_line(value, most := limits.METADATA_VALUE_CHARS):
            raise invalid("metadata", f"have values of at most {most} characters, on one line", max=most)


def _is_line(text: str, most_chars: int) -> bool:
    """For a platform's own values, which come back exactly as they were sent, and so are not trimmed."""
    return len(text) <= most_chars and not _FORBIDDEN.search(text)


def name_key(name: str) -> str:
    """Returns a key that is equal for names that differ only in letter case, spacing or the encoding of accents."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
