"""Structured logs on standard error: JSON lines, or plain text at a terminal.

Commands, events and chat are never logged, because they hold secret words and players' text.
"""

import logging
import sys
import time

import structlog
from aiohttp.http_exceptions import HttpProcessingError
from aiohttp.web import RequestPayloadError

# Whether debug lines are written. Code that would prepare one on a busy path tests this first.
is_debug = False


def configure_logging(level: str) -> None:
    global is_debug  # noqa: PLW0603
    is_debug = level == "debug"
    shared: list[structlog.typing.Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.processors.format_exc_info,
    ]
    render: structlog.typing.Processor = (
        structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback)
        if sys.stderr.isatty()
        else structlog.processors.JSONRenderer()
    )
    structlog.configure(
        processors=[*shared, render],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
    )
    libraries = logging.StreamHandler()
    libraries.setFormatter(structlog.stdlib.ProcessorFormatter(processor=render, foreign_pre_chain=shared))
    logging.basicConfig(handlers=[libraries], level=logging.WARNING, force=True)
    logging.getLogger("aiohttp.server").addFilter(_is_the_servers_fault)


def _is_the_servers_fault(record: logging.LogRecord) -> bool:
    """Filters out aiohttp's reports of clients that hang up or send broken HTTP.

    Those are not server errors, and a report may quote the client's token.
    """
    error = record.exc_info[1] if record.exc_info else None
    return not isinstance(error, ConnectionError | HttpProcessingError | RequestPayloadError)


class RareWarning:
    """Logs a warning at most once in `quiet_s`, with how often it has happened since the last one."""

    def __init__(self, quiet_s: float = 10) -> None:
        self._quiet_s = quiet_s
        self._times, self._quiet_until = 0, float("-inf")

    def __call__(self, event: str, **fields: object) -> None:
        self._times += 1
        if time.monotonic() >= self._quiet_until:
            structlog.get_logger().warning(event, times=self._times, **fields)
            self._times, self._quiet_until = 0, time.monotonic() + self._quiet_s
