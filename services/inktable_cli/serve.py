"""`inktable serve` and `inktable service`. Each imports its work only when it runs."""

import gc
from enum import StrEnum
from typing import Annotated

import typer

from inktable_cli.bots.evaluating import Sketches
from inktable_cli.common.options import DataDir, NatsUrl

# The garbage collector runs less often than by default, since most objects die young, by their reference counts. This
# is set before the server's imports, which would otherwise spend a tenth of their time collecting.
_OBJECTS_PER_COLLECTION = 10_000


class ServiceName(StrEnum):
    gateway = "gateway"
    lobby = "lobby"
    rules = "rules"
    timer = "timer"
    scoring = "scoring"
    tournament = "tournament"
    bots = "bots"


Host = Annotated[str | None, typer.Option(metavar="H", help="The address to bind.  [default: 127.0.0.1]")]
Port = Annotated[
    int | None,
    typer.Option(metavar="N", help="The port for the web app, Connect, the WebSocket and health.  [default: 8080]"),
]
GrpcPort = Annotated[int | None, typer.Option(metavar="N", help="The port for gRPC.  [default: 50051]")]
MetricsPort = Annotated[int | None, typer.Option(metavar="N", help="Serve Prometheus metrics on this port.")]
RedisUrl = Annotated[str | None, typer.Option(metavar="URL", help="Use this Redis server.")]


def serve(
    host: Host = None,
    port: Port = None,
    grpc_port: GrpcPort = None,
    metrics_port: MetricsPort = None,
    data_dir: DataDir = None,
    nats_url: NatsUrl = None,
    redis_url: RedisUrl = None,
    processes: Annotated[bool, typer.Option("--processes", help="Give each service its own process.")] = False,
    sketches: Sketches = None,
) -> None:
    """Run the whole server. It starts its own NATS and Redis unless it is given some.

    Each flag is also a variable: --grpc-port is INKTABLE_GRPC_PORT.
    """
    flags = locals() | {"processes": processes or None}
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    from inktable.infra.runtime.settings import load_settings
    from inktable_cli.common.signals import run_until_stopped
    from inktable_launcher.serve import serve_all

    run_until_stopped(serve_all(load_settings(**flags)))


def service(
    name: ServiceName,
    host: Host = None,
    port: Port = None,
    grpc_port: GrpcPort = None,
    metrics_port: MetricsPort = None,
    data_dir: DataDir = None,
    nats_url: NatsUrl = None,
    redis_url: RedisUrl = None,
    sketches: Sketches = None,
) -> None:
    """Run one service, against NATS and Redis servers that are already running."""
    flags = locals() | {"name": None}
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    from inktable.infra.runtime.settings import load_settings
    from inktable_cli.common.signals import run_until_stopped
    from inktable_launcher.service import serve_one

    run_until_stopped(serve_one(name, load_settings(**flags)))
