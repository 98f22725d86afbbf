"""Reads the `OTEL_*` variables that OpenTelemetry's library leaves to the program, or reads in its own way.

As the specification says, an empty variable counts as unset, and an unknown value is ignored with a warning.
"""

import os
from urllib.parse import unquote

import structlog

log = structlog.get_logger()

_DEFAULT_TIMEOUT_MS = 10_000


def exporters() -> set[str]:
    """Returns where spans go. Nowhere is the default, unless an endpoint is set."""
    if _read("OTEL_SDK_DISABLED").lower() == "true":
        return set()
    named = {name.strip() for name in _read("OTEL_TRACES_EXPORTER").lower().split(",")} - {""}
    if unknown := named - {"otlp", "console", "none"}:
        log.warning("OTEL_TRACES_EXPORTER takes otlp, console and none", ignored=sorted(unknown))
    if known := named - unknown:
        return set() if "none" in known else known
    return {"otlp"} if _read_otlp("ENDPOINT") else set()


def is_over_grpc() -> bool:
    protocol = _read_otlp("PROTOCOL").lower()
    if protocol not in ("", "grpc", "http/protobuf"):
        log.warning("OTEL_EXPORTER_OTLP_PROTOCOL takes grpc or http/protobuf", ignored=protocol)
    return protocol == "grpc"


def timeout_s() -> float:
    """The specification gives an export's time limit in milliseconds, which the library would take for seconds."""
    text = _read_otlp("TIMEOUT") or str(_DEFAULT_TIMEOUT_MS)
    if text.isdecimal() and 0 < int(text) < 2**31:
        return int(text) / 1000
    log.warning("OTEL_EXPORTER_OTLP_TIMEOUT takes a number of milliseconds above 0", ignored=text)
    return _DEFAULT_TIMEOUT_MS / 1000


def name_alone(service: str) -> str:
    """Returns the `service.name` of a service that was started by itself."""
    return _given_name() or f"inktable-{service}"


def name_among_others(service: str) -> str:
    """Returns the `service.name` of a service that shares its variables with the others of `inktable serve`."""
    return f"{_given_name() or 'inktable'}-{service}"


def unset_empty_variables() -> None:
    for name in [name for name in os.environ if name.startswith("OTEL_") and not _read(name)]:
        del os.environ[name]


def _given_name() -> str:
    pairs = (pair.partition("=") for pair in _read("OTEL_RESOURCE_ATTRIBUTES").split(","))
    attributes = {key.strip(): unquote(value.strip()) for key, _, value in pairs}
    return _read("OTEL_SERVICE_NAME") or attributes.get("service.name", "")


def _read_otlp(option: str) -> str:
    return _read(f"OTEL_EXPORTER_OTLP_TRACES_{option}") or _read(f"OTEL_EXPORTER_OTLP_{option}")


def _read(name: str) -> str:
    return os.environ.get(name, "").strip()
