"""Sends a word list's file in parts."""

import uuid
from typing import TypeVar

from google.protobuf.message import Message

from inktable.client.caller import Caller
from inktable.protocol import limits
from inktable.v1.room_pb2 import ImportDeckRequest, PreviewDeckRequest

M = TypeVar("M", bound=Message)


async def call_with_file(
    client: Caller, request: ImportDeckRequest | PreviewDeckRequest, data: bytes | str, response_type: type[M]
) -> M:
    """Makes the call once for each part, and returns the last answer. A text is the `file_id` of an earlier upload."""
    request.request_id, size = uuid.uuid4().hex, limits.UPLOAD_PART_BYTES
    if isinstance(data, str):
        request.file_id = data
        return await client.call(request, response_type)
    while True:
        request.data = data[request.part * size : (request.part + 1) * size]
        request.more = (request.part + 1) * size < len(data)
        response = await client.call(request, response_type)
        if not request.more:
            return response
        request.part += 1
