"""Turns whatever went wrong into a refusal."""

import structlog

from inktable.protocol.refusal import Refusal

log = structlog.get_logger()


def as_refusal(error: Exception) -> Refusal:
    """A fault's details go to the log and never to the client."""
    if isinstance(error, Refusal):
        return error
    log.error("request failed", exc_info=error)
    return Refusal("INTERNAL", "The server failed. Send the same request again.")
