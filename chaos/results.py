"""`python -m chaos.results FILE` sums up the results of several runs, one on each line, as Markdown tables."""

import fileinput
import json
from collections.abc import Mapping, Sequence
from typing import Any

# A run fails if any of these counts is above 0.
FAILURES = (
    *("lost", "duplicated", "unfinished", "diverged", "leaked"),
    *("mistimed", "misrestored", "errors", "failed_faults"),
)
_TOTALS = ("games", "acknowledged", "ink_stored", "deadlines", "faults", *FAILURES)


def summary(results: Sequence[Mapping[str, Any]]) -> str:
    def listed(key: str) -> str:
        return ", ".join(map(str, sorted({result[key] for result in results})))

    lines = [f"Seeds {listed('seed')}, with {listed('tables')} tables on NATS {listed('nats')}.", ""]
    lines += ["| Count | Total |", "|---|---|"]
    lines += [f"| `{key}` | {sum(result[key] for result in results):,} |" for key in _TOTALS]
    lines += ["", "| Fault | Each run's longest stall |", "|---|---|"]
    by_run = [result["longest_stall_s"] for result in results]
    for kind in sorted(set().union(*by_run)):
        stalls = [each[kind] for each in by_run if kind in each]
        lines.append(f"| `{kind}` | {min(stalls):.1f} to {max(stalls):.1f} s |")
    return "\n".join(lines)


if __name__ == "__main__":
    with fileinput.input() as lines:
        print(summary([json.loads(line) for line in lines]))
