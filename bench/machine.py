"""Describes the machine that the figures were taken on."""

import os
import platform
import statistics
import time
from pathlib import Path
from typing import Any

import psutil

from bench.harness import scratch

_FSYNCS = 200


def describe() -> dict[str, Any]:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    return {
        "cpu": next((line.partition(": ")[2] for line in lines if line.startswith("model name")), platform.machine()),
        "cores": os.cpu_count(),
        "memory_gib": round(psutil.virtual_memory().total / 2**30, 1),
        "system": f"{platform.system()} {platform.release()}",
        "python": platform.python_version(),
        "fsync_ms": round(_fsync_ms(), 3),
        "load_average": round(os.getloadavg()[0], 2),
    }


def _fsync_ms() -> float:
    """The median time of an fsync after a small append."""
    times = []
    with scratch() as folder, (folder / "appends").open("ab", buffering=0) as file:
        for _ in range(_FSYNCS):
            file.write(os.urandom(512))
            began_s = time.perf_counter()
            os.fsync(file.fileno())
            times.append(time.perf_counter() - began_s)
    return statistics.median(times) * 1000
