"""NATS's client protocol, as bytes."""

import re
import secrets
from collections.abc import Callable, Mapping
from typing import NamedTuple

PING, PONG = b"PING\r\n", b"PONG\r\n"
NO_RESPONDERS = b"503"

# White space would end a subject early, and NATS closes the connection after a line of over 4 KB.
_is_subject = re.compile(r"[^ \t\r\n]{1,900}").fullmatch


class Unsendable(Exception):
    """A message was not sent, and never will be."""


class Message(NamedTuple):
    subject: str
    # Where to send an answer, or "".
    reply: str
    # The block of headers as it was sent, or nothing.
    headers: bytes
    data: bytes

    @property
    def status(self) -> bytes:
        """The code of a message from NATS itself, whose headers begin like "NATS/1.0 408". Others have none."""
        return self.headers[9:12] if self.headers[8:9] == b" " else b""


def new_inbox() -> str:
    """Returns a subject for replies that nobody else uses."""
    return f"_INBOX.{secrets.token_urlsafe(12)}"


def check_subject(subject: str) -> None:
    if not _is_subject(subject):
        raise Unsendable("the subject is not valid")


def publish(subject: str, data: bytes, reply: str, headers: Mapping[str, str] | None, max_payload: int) -> bytes:
    block = _header_block(headers) if headers else b""
    if (size := len(block) + len(data)) > max_payload:
        raise Unsendable("the message is larger than NATS allows")
    check_subject(subject)
    line = f"HPUB {subject} {reply} {len(block)} {size}\r\n" if block else f"PUB {subject} {reply} {size}\r\n"
    return b"".join((line.encode(), block, data, b"\r\n"))


def subscribe(subject: str, subscription_id: str) -> bytes:
    return f"SUB {subject} {subscription_id}\r\n".encode()


def unsubscribe(subscription_id: str) -> bytes:
    return f"UNSUB {subscription_id}\r\n".encode()


def _header_block(headers: Mapping[str, str]) -> bytes:
    block = "NATS/1.0\r\n"
    for name, value in headers.items():
        if "\r" in value or "\n" in value:
            raise Unsendable("a header has a line break")
        block += f"{name}: {value}\r\n"
    return (block + "\r\n").encode()


class Parser:
    """Splits what a server sends, in whatever pieces it arrives, into messages and other lines."""

    def __init__(self, on_message: Callable[[str, Message], None], on_line: Callable[[str], None]) -> None:
        """`on_message` also gets the id of the message's subscription."""
        self._on_message, self._on_line = on_message, on_line
        self._unparsed = bytearray()
        # Parsing goes on once there are this many bytes, so that a large message is not copied for each of its pieces.
        self._needed = 0

    def feed(self, data: bytes) -> None:
        if self._unparsed:
            self._unparsed += data
            if len(self._unparsed) < self._needed:
                return
            data, self._needed = bytes(self._unparsed), 0
            self._unparsed.clear()
        at, size = 0, len(data)
        while at < size and (line_end := data.find(b"\r\n", at)) >= 0:
            line, start = data[at:line_end].decode("utf-8", "replace"), line_end + 2
            words = line.split(" ")
            if words[0] == "MSG":  # MSG subject id [reply] size
                body, reply = start, words[3] if len(words) == 5 else ""
            elif words[0] == "HMSG":  # HMSG subject id [reply] headers_size size
                body, reply = start + int(words[-2]), words[3] if len(words) == 6 else ""
            else:
                self._on_line(line)
                at = start
                continue
            if (end := start + int(words[-1])) + 2 > size:
                self._needed = end + 2 - at
                break
            self._on_message(words[2], Message(words[1], reply, data[start:body], data[body:end]))
            at = end + 2
        if at < size:
            self._unparsed += data[at:]
