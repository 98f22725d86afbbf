"""Reads a client's bytes as a message, in binary or in proto3 JSON."""

import json
from typing import TypeVar

from google.protobuf import json_format
from google.protobuf.message import DecodeError, Message

from inktable.protocol import limits
from inktable.protocol.refusal import Refusal

M = TypeVar("M", bound=Message)


def too_large() -> Refusal:
    return Refusal("TOO_LARGE", f"A message may have {limits.REQUEST_BYTES} bytes.", max=limits.REQUEST_BYTES)


def decode_binary(message_type: type[M], data: bytes) -> M:
    if len(data) > limits.REQUEST_BYTES:
        raise too_large()
    try:
        message = message_type.FromString(data)
    except DecodeError:
        raise Refusal("MALFORMED", f"The bytes are not a {message_type.DESCRIPTOR.name}.") from None
    message.DiscardUnknownFields()  # Otherwise they would be stored and relayed without any check.
    return message


def decode_json(message_type: type[M], data: bytes) -> M:
    """Parses proto3 JSON. An unknown field is refused, so that a misspelt setting cannot take its default unseen."""
    if len(data) > limits.REQUEST_BYTES:
        raise too_large()
    try:
        fields = json.loads(data or b"{}")
        if not isinstance(fields, dict):
            raise ValueError("it must be an object")
        return json_format.ParseDict(fields, message_type())
    except (json_format.Error, ValueError, TypeError, OverflowError, RecursionError) as error:
        cause = ascii(str(error).partition("\n")[0][:300])[1:-1].rstrip(".")
        raise Refusal("MALFORMED", f"The JSON is not a {message_type.DESCRIPTOR.name}: {cause}.") from None
    except SystemError:  # Protobuf raises this when a name has half of a surrogate pair.
        raise Refusal("MALFORMED", f"The JSON is not a {message_type.DESCRIPTOR.name}: a name is not text.") from None


def encode_json(message: Message) -> str:
    """Encodes a message as proto3 JSON. Zero values are included, so that clients see seat 0 and a score of 0."""
    fields = json_format.MessageToDict(message, always_print_fields_with_no_presence=True)
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))
