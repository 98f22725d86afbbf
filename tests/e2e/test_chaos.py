import json
import sys
from pathlib import Path

import pytest

from chaos.results import FAILURES, summary
from tests.support.process import run

ROOT = Path(__file__).parents[2]


@pytest.mark.timeout(600)
async def test_a_short_chaos_run_loses_nothing():
    faults = ["kill-rules", "step-clock-ahead", "backup", "flush-redis", "cut-stores"]
    arguments = ["--games", 4, "--think", 1, "--faults", *faults]
    done = await run(
        *arguments, command=[sys.executable, "-m", "tests.support.forked_chaos"], cwd=ROOT, fork=False, limit_s=500
    )
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout.splitlines()[-1])
    assert not any(result[kind] for kind in FAILURES)
    assert sorted(result["longest_stall_s"]) == sorted(faults)
    assert min(result["acknowledged"], result["ink_stored"]) > 0
    assert f"| `faults` | {len(faults) * 2} |" in summary([result, result])
