"""Converts refusals to and from `google.rpc.Status` and Connect errors."""

import base64
import json
from typing import Any

from google.protobuf import json_format
from google.protobuf.message import DecodeError
from google.rpc import code_pb2
from google.rpc.error_details_pb2 import ErrorInfo
from google.rpc.status_pb2 import Status

from inktable.protocol.refusal import Refusal

DOMAIN = "inktable"
# The HTTP status of each Connect code that the server gives.
HTTP_STATUSES = {
    "invalid_argument": 400,
    "failed_precondition": 400,
    "unauthenticated": 401,
    "permission_denied": 403,
    "not_found": 404,
    "resource_exhausted": 429,
    "internal": 500,
    "unimplemented": 501,
    "unavailable": 503,
    "deadline_exceeded": 504,
}


def error_info(refusal: Refusal) -> ErrorInfo:
    error = refusal.to_error()
    return ErrorInfo(reason=error.reason, domain=DOMAIN, metadata=error.metadata)


def to_status(refusal: Refusal) -> Status:
    status = Status(code=refusal.code, message=refusal.message)
    status.details.add().Pack(error_info(refusal))
    return status


def from_status(status: Status) -> Refusal | None:
    info = ErrorInfo()
    if any(detail.Unpack(info) for detail in status.details):
        return Refusal(info.reason, status.message, **info.metadata)
    return None


def connect_code(refusal: Refusal) -> str:
    return str(code_pb2.Code.Name(refusal.code)).lower()


def connect_error(refusal: Refusal) -> dict[str, Any]:
    """Returns the refusal as the JSON body of a Connect error."""
    info = error_info(refusal)
    detail = {
        "type": info.DESCRIPTOR.full_name,
        "value": base64.b64encode(info.SerializeToString(deterministic=True)).decode().rstrip("="),
        "debug": json_format.MessageToDict(info),
    }
    return {"code": connect_code(refusal), "message": refusal.message, "details": [detail]}


def from_connect_error(body: bytes) -> Refusal | None:
    """Parses the body of a Connect error. Returns None if it is not Inktable's, such as a proxy's error page."""
    try:
        error = json.loads(body)
        info = ErrorInfo.FromString(base64.b64decode(error["details"][0]["value"] + "=="))
        return Refusal(info.reason, error["message"], **info.metadata)
    except (ValueError, LookupError, TypeError, DecodeError):
        return None
