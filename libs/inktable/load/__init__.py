"""The load generator: many six-player games from one core, timed from when each message was due."""

from inktable.load.pictomania.generator import Generator
from inktable.load.pictomania.workloads import Drawing, Moving, Playing, Workload

__all__ = ["Drawing", "Generator", "Moving", "Playing", "Workload"]
