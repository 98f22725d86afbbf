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

import structlog
import uvloop

from chaos.cluster.sabotage import SABOTAGES
from chaos.faults.kinds import FAULTS
from chaos.results import FAILURES
from chaos.run import Plan, run
from inktable.infra.runtime.errors import StartupError


def main() -> None:
    parser = argparse.ArgumentParser(prog="make chaos ARGS=...", description=__doc__)
    parser.add_argument("--games", type=int, default=100, help="how many tables play at once (default 100)")
    parser.add_argument("--rounds", type=int, default=1, help="how often each kind of fault comes (default 1)")
    parser.add_argument("--seed", type=int, default=1, help="for the faults' order and targets (default 1)")
    parser.add_argument("--think", type=float, default=15, help="the most seconds before a move (default 15)")
    parser.add_argument("--finish", type=float, default=180, help="the most seconds for the last games (default 180)")
    parser.add_argument(
        "--faults", nargs="+", choices=FAULTS, default=list(FAULTS), metavar="KIND", help=" ".join(FAULTS)
    )
    parser.add_argument("--sabotage", choices=SABOTAGES, help="break a guarantee, to see the checker fail")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new folder for the servers' logs and data")
    given = parser.parse_args()
    if not 1 <= given.games <= 1000 or given.rounds < 1 or given.think < 0:
        parser.error("--games is 1 to 1000, --rounds is 1 or more, and --think is not negative")
    if given.keep is not None:
        try:
            given.keep.mkdir(parents=True)
        except OSError as error:
            parser.error(f"cannot make {given.keep}: {error.strerror}")
    # The run's own connection meets the faults too, and its warnings would bury the report.
    structlog.configure(
        wrapper_class=structlog.make_filtering_bound_logger("error"),
        logger_factory=structlog.PrintLoggerFactory(sys.stderr),
    )
    plan = Plan(given.games, given.rounds, given.seed, given.think, given.finish, given.faults, given.sabotage)
    with nullcontext(given.keep) if given.keep else tempfile.TemporaryDirectory(prefix="inktable-chaos-") as folder:
        try:
            result = uvloop.run(run(plan, Path(folder).absolute()))
        except StartupError as error:
            sys.exit(f"error: {error}")
    print(json.dumps(result))
    sys.exit(any(result[kind] for kind in FAILURES))


main()
