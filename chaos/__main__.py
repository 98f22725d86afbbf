"""`make chaos`. The last line printed is the result, in JSON. It exits 1 if anything failed."""

import argparse
import json
import os
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path

os.environ.setdefault("GRPC_VERBOSITY", "NONE")
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")

import uvloop

from chaos.cluster import SERVICES
from chaos.faults import FAULTS
from chaos.run import FAILURES, Plan, run
from chaos.sabotage import SABOTAGES
from inktable.infra.runtime.errors import StartupError


def main() -> None:
    parser = argparse.ArgumentParser(prog="make chaos ARGS=...", description=__doc__)
    parser.add_argument("--games", type=int, default=100, help="how many tables play at once (default 100)")
    parser.add_argument("--seconds", type=float, default=120, help="how long faults keep coming (default 120)")
    parser.add_argument("--seed", type=int, default=1, help="for the faults' order and targets (default 1)")
    parser.add_argument("--think", type=float, default=15, help="the most seconds before a move (default 15)")
    parser.add_argument("--finish", type=float, default=180, help="the most seconds for the last games (default 180)")
    parser.add_argument(
        "--faults", nargs="+", choices=FAULTS, default=list(FAULTS), metavar="KIND", help=" ".join(FAULTS)
    )
    parser.add_argument("--service", choices=SERVICES, help="whose replica is partitioned or has a wrong clock")
    parser.add_argument("--sabotage", choices=SABOTAGES, help="break a guarantee, to see the checker fail")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new folder for the servers' logs and data")
    given = parser.parse_args()
    if not 1 <= given.games <= 1000 or given.seconds <= 0 or given.think < 0:
        parser.error("--games is 1 to 1000, --seconds is above 0, and --think is not negative")
    if given.keep is not None:
        try:
            given.keep.mkdir(parents=True)
        except OSError as error:
            parser.error(f"cannot make {given.keep}: {error.strerror}")
    plan = Plan(
        given.games, given.seconds, given.seed, given.think, given.finish, given.faults, given.service, given.sabotage
    )
    with nullcontext(given.keep) if given.keep else tempfile.TemporaryDirectory(prefix="inktable-chaos-") as folder:
        try:
            result = uvloop.run(run(plan, Path(folder).absolute()))
        except StartupError as error:
            sys.exit(f"error: {error}")
    print(json.dumps(result))
    sys.exit(any(result[kind] for kind in FAILURES))


main()
