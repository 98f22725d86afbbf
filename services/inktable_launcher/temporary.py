"""A throwaway server on loopback, for the demos."""

import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from inktable.infra.runtime.ports import LOOPBACK, free_port
from inktable.infra.runtime.settings import load_settings
from inktable_launcher.processes import start, until_ready
from inktable_launcher.programs.children import stop

# These override the operator's variables, so that a demo never touches their real NATS, Redis or ports.
_STANDALONE = {
    "nats_url": None,
    "redis_url": None,
    "metrics_port": None,
    "tls_cert_file": None,
    "tls_key_file": None,
    "nats_ca_file": None,
    "stream_replicas": 1,
}


@asynccontextmanager
async def temporary_server() -> AsyncIterator[str]:
    """Gives the server's URL. Its data is deleted when the block ends."""
    with tempfile.TemporaryDirectory(prefix="inktable-demo-") as folder:
        own = load_settings(
            host=LOOPBACK, port=free_port(), grpc_port=free_port(), data_dir=folder, processes=False, log_level="error"
        ).model_copy(update=_STANDALONE)
        process = await start(own, "serve")
        try:
            await until_ready(own, process)
            yield f"http://{LOOPBACK}:{own.port}"
        finally:
            await stop(process)
