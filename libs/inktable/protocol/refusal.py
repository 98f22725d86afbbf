"""`Refusal`, the only error that a request can get, and the status code of each reason."""

from typing import Self

from google.rpc import code_pb2

from inktable.v1.error_pb2 import Error, Reason

_CODES = {
    "MALFORMED": code_pb2.INVALID_ARGUMENT,
    "INVALID_FIELD": code_pb2.INVALID_ARGUMENT,
    "REQUEST_ID_REUSED": code_pb2.INVALID_ARGUMENT,
    "DECK_UNSUITABLE": code_pb2.INVALID_ARGUMENT,
    "WORD_LIST_UNREADABLE": code_pb2.INVALID_ARGUMENT,
    "ROSTER_UNREADABLE": code_pb2.INVALID_ARGUMENT,
    "DUPLICATE_NAME": code_pb2.INVALID_ARGUMENT,
    "NAME_NOT_ALLOWED": code_pb2.INVALID_ARGUMENT,
    "TOO_LARGE": code_pb2.RESOURCE_EXHAUSTED,
    "TOO_FAST": code_pb2.RESOURCE_EXHAUSTED,
    "TOO_SLOW": code_pb2.RESOURCE_EXHAUSTED,
    "RATE_LIMITED": code_pb2.RESOURCE_EXHAUSTED,
    "OVERLOADED": code_pb2.RESOURCE_EXHAUSTED,
    "STORAGE_FULL": code_pb2.RESOURCE_EXHAUSTED,
    "ROOM_FULL": code_pb2.RESOURCE_EXHAUSTED,
    "CANVAS_FULL": code_pb2.RESOURCE_EXHAUSTED,
    "UNKNOWN_METHOD": code_pb2.UNIMPLEMENTED,
    "UNAUTHENTICATED": code_pb2.UNAUTHENTICATED,
    "TOKEN_EXPIRED": code_pb2.UNAUTHENTICATED,
    "TOKEN_REVOKED": code_pb2.UNAUTHENTICATED,
    "ID_TOKEN_INVALID": code_pb2.UNAUTHENTICATED,
    "UNAVAILABLE": code_pb2.UNAVAILABLE,
    "INTERNAL": code_pb2.INTERNAL,
    "ROOM_NOT_FOUND": code_pb2.NOT_FOUND,
    "DECK_NOT_FOUND": code_pb2.NOT_FOUND,
    "GAME_NOT_FOUND": code_pb2.NOT_FOUND,
    "GAME_EXPIRED": code_pb2.NOT_FOUND,
    "TOURNAMENT_NOT_FOUND": code_pb2.NOT_FOUND,
    "SEASON_NOT_FOUND": code_pb2.NOT_FOUND,
    "PLAYER_NOT_FOUND": code_pb2.NOT_FOUND,
    "WEBHOOK_NOT_FOUND": code_pb2.NOT_FOUND,
    "CONTENT_NOT_FOUND": code_pb2.NOT_FOUND,
    "REPORT_NOT_FOUND": code_pb2.NOT_FOUND,
    "NOT_QUEUED": code_pb2.NOT_FOUND,
    "TARGET_NOT_ALLOWED": code_pb2.INVALID_ARGUMENT,
    "MISSING_SCOPE": code_pb2.PERMISSION_DENIED,
    "NOT_PERMITTED": code_pb2.PERMISSION_DENIED,
    "GUESTS_NOT_ALLOWED": code_pb2.PERMISSION_DENIED,
    "PLAYER_BANNED": code_pb2.PERMISSION_DENIED,
    "PLAYER_MUTED": code_pb2.PERMISSION_DENIED,
    "ROOM_LOCKED": code_pb2.PERMISSION_DENIED,
    "NO_SPECTATORS": code_pb2.PERMISSION_DENIED,
    "PRIVATE": code_pb2.PERMISSION_DENIED,
    "NOT_ARBITER": code_pb2.PERMISSION_DENIED,
    "NOT_ENTRANT": code_pb2.PERMISSION_DENIED,
    "NOT_IN_ROOM": code_pb2.PERMISSION_DENIED,
    "NOT_HOST": code_pb2.PERMISSION_DENIED,
    "NOT_SEATED": code_pb2.PERMISSION_DENIED,
    "NOT_YOUR_PEN": code_pb2.PERMISSION_DENIED,
    "PLAYER_REMOVED": code_pb2.PERMISSION_DENIED,
}


class Refusal(Exception):
    """A request was not carried out. `reason` is a name from the `Reason` enum, without its prefix."""

    def __init__(self, reason: str, message: str, /, **metadata: object) -> None:
        super().__init__(f"{reason}: {message}")
        self.reason = reason
        self.message = message
        self.metadata = {key: str(value) for key, value in metadata.items()}

    @property
    def code(self) -> int:
        """The `google.rpc.Code`."""
        return int(_CODES.get(self.reason, code_pb2.FAILED_PRECONDITION))

    @property
    def is_retryable(self) -> bool:
        """Whether to send the same request again: its outcome is unknown, or it may be accepted later."""
        return self.reason in ("UNAVAILABLE", "INTERNAL", "RATE_LIMITED", "OVERLOADED", "STORAGE_FULL")

    # The released name of `is_retryable`.
    is_passing = is_retryable

    @property
    def retry_after_s(self) -> float:
        """How long the server asks the caller to wait before retrying, or 0 if it gave no hint."""
        hint = self.metadata.get("retry_after_ms", "")
        return int(hint) / 1000 if hint.isdecimal() else 0

    def to_error(self) -> Error:
        Reason.Value(f"REASON_{self.reason}")  # Raises if the reason is missing from the public `Reason` enum.
        return Error(code=self.code, reason=self.reason, message=self.message, metadata=self.metadata)

    @classmethod
    def from_error(cls, error: Error) -> Self:
        return cls(error.reason, error.message, **error.metadata)


def invalid(field: str, must: str, **metadata: object) -> Refusal:
    return Refusal("INVALID_FIELD", f"{field} must {must}.", field=field, **metadata)


def upgrading() -> Refusal:
    return Refusal("UNAVAILABLE", "This call works once the server's upgrade is complete. Send the same request again.")


def unavailable(what: str) -> Refusal:
    return Refusal("UNAVAILABLE", f"{what} is not answering. Send the same request again.")
