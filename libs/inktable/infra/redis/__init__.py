"""Redis, which holds only what can be rebuilt from JetStream: cached states and projections."""

import sys
from importlib import import_module

# redis-py imports OpenTelemetry's SDK if it can, for metrics that Inktable does not use. That would slow the start of
# every process, so the SDK is hidden from it: importing a name whose entry is None fails.
if "opentelemetry" not in sys.modules:
    sys.modules["opentelemetry"] = None  # type: ignore[assignment]
    try:
        import_module("redis.asyncio")
    finally:
        del sys.modules["opentelemetry"]
