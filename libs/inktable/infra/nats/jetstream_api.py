"""Requests to JetStream's API."""

import json
from typing import Any

from inktable.infra.nats.bus import Bus

Answer = dict[str, Any]


async def call_api(
    bus: Bus, action: str, request: dict[str, Any] | None, wait_s: float, *, resend_s: float = 0
) -> Answer:
    """Returns JetStream's answer, which may be an error. Raises UNAVAILABLE if none comes in time."""
    data = json.dumps(request).encode() if request else b""
    answer: Answer = json.loads((await bus.request(f"$JS.API.{action}", data, wait_s, resend_s=resend_s)).decode())
    return answer


def error_code(answer: Answer) -> int | None:
    code: int | None = answer.get("error", {}).get("err_code")
    return code
