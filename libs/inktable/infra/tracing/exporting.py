"""Switches a process's tracing on, if its variables ask for it."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

from inktable.infra.runtime.errors import StartupError
from inktable.infra.tracing import environment, spans


@asynccontextmanager
async def exporting_traces(names: Mapping[str, str]) -> AsyncIterator[None]:
    """Exports the spans of the services that run in the block. `names` gives each one's `service.name`."""
    if not (exporters := environment.exporters()):
        yield
        return
    from inktable.infra.tracing.sdk import Pipeline  # Only a server that traces pays for importing the SDK.

    try:
        pipeline = Pipeline(exporters)
        spans.use_tracers({service: pipeline.tracer(name) for service, name in names.items()})
    except (ValueError, OSError) as error:
        raise StartupError(f"an OTEL_* variable is not valid: {error}") from None
    try:
        yield
    finally:
        spans.use_tracers({})
        await pipeline.close()
