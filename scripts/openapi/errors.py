"""Connect's errors, as schemas and responses."""

from http import HTTPStatus

from inktable.protocol.refusal import Refusal
from inktable.protocol.status import DOMAIN, HTTP_STATUSES, connect_code
from openapi.schemas import Json, Types, described, ref
from proto_sources import PACKAGE, REASON

_TEXT = {"type": "string"}
# Each call lists these. The others come of a mistake in HTTP itself, or of a time limit that the caller set.
_NAMED = {
    400: "InvalidRequest",
    401: "Unauthenticated",
    403: "PermissionDenied",
    404: "NotFound",
    429: "ResourceExhausted",
    500: "Internal",
    503: "Unavailable",
}
_OTHER = "OtherFailure"
_OTHER_TEXT = (
    "405: not a POST. 408: the body came too slowly. 415: an unknown `content-type`. 501: an unknown call or "
    "`content-encoding`. 504: `connect-timeout-ms` has passed, and the call may still take effect."
)
_RETRY_AFTER = {
    "description": "The metadata's `retry_after_ms`, if it has one, rounded up to seconds.",
    "schema": {"type": "integer"},
}


def json_body(type_name: str) -> Json:
    return {"content": {"application/json": {"schema": ref(type_name)}}}


def error_refs() -> Json:
    """The responses that any call can give."""
    names = [*_NAMED.items(), ("default", _OTHER)]
    return {str(status): {"$ref": f"#/components/responses/{name}"} for status, name in names}


def error_responses() -> Json:
    responses = {}
    for status, name in _NAMED.items():
        codes = " or ".join(f"`{code}`" for code, its_status in HTTP_STATUSES.items() if its_status == status)
        headers = {"headers": {"Retry-After": _RETRY_AFTER}} if status == HTTPStatus.TOO_MANY_REQUESTS else {}
        responses[name] = described(headers | json_body("ConnectError"), f"The `code` is {codes}.")
    return responses | {_OTHER: described(json_body("ConnectError"), _OTHER_TEXT)}


def error_schemas(types: Types) -> Json:
    _, *values = types.values(PACKAGE + REASON).items()
    reasons = {name.removeprefix("REASON_"): meaning for name, meaning in values}
    meanings = "\n".join(
        f"- `{reason}` ({HTTP_STATUSES[connect_code(Refusal(reason, ''))]}): {meaning}"
        for reason, meaning in reasons.items()
    )
    return {
        "ConnectError": _object(
            "Why a call failed. Switch on `details[0].debug.reason`.",
            code={"type": "string", "enum": list(HTTP_STATUSES)},
            message=described(_TEXT, "The cause in English, for people."),
            details={"type": "array", "items": ref("ErrorDetail"), "minItems": 1},
        ),
        "ErrorDetail": _object(
            "A `google.rpc.ErrorInfo`, in binary and in JSON.",
            type=described(_TEXT, '"google.rpc.ErrorInfo".'),
            # This is not `format: byte`, whose decoders often insist on padding.
            value=described(_TEXT, "The binary form, in base64 without padding."),
            debug=ref("ErrorInfo"),
        ),
        "ErrorInfo": _object(
            "The cause, for programs.",
            optional="metadata",
            reason=described(_TEXT, f"A `{REASON}`. It is plain text here, because later releases add reasons."),
            domain=described(_TEXT, f'"{DOMAIN}".'),
            metadata=described(
                {"type": "object", "additionalProperties": _TEXT},
                "Values for a translated message, such as the `field` at fault and its `min` and `max`. "
                "Its keys, and the fields that it names, are in snake_case.",
            ),
        ),
        REASON: described(
            {"type": "string", "enum": list(reasons)},
            "The values of `ErrorInfo.reason` in this release, each with its usual HTTP status.",
            meanings,
        ),
    }


def _object(description: str, *, optional: str = "", **properties: Json) -> Json:
    required = [name for name in properties if name != optional]
    return described({"type": "object", "properties": properties, "required": required}, description)
