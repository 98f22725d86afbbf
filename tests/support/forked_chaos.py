"""`python -m chaos`, with its fourteen service processes forked so that they start sooner."""

import runpy

import chaos.cluster.node
from tests.support import forked

if __name__ == "__main__":
    chaos.cluster.node.spawn = forked.start
    runpy.run_module("chaos", run_name="__main__")
