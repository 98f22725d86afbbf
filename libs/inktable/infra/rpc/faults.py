"""Turns any exception into a refusal."""

import structlog

from inktable.protocol.refusal import Refusal

log = structlog.get_logger()


def as_refusal(error: Exception) -> Refusal:
    """Returns a refusal as it is. Any other error is logged and becomes INTERNAL, so no detail reaches the client."""
    if isinstance(error, Refusal):
        return error
    log.error("request failed", exc_info=error)
    return Refusal("INTERNAL", "The server failed. Send the same request again.")
