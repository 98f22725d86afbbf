"""Measures Inktable beside Colyseus and boardgame.io, with the servers on one core and the load on another."""

import argparse
import json
import os
import sys
import time
import traceback
from dataclasses import replace
from pathlib import Path
from typing import Any

from bench import builds, chart, machine
from bench.figures import Figure
from bench.harness import Plan, say, scratch
from bench.peers.running import install
from bench.rows import beside_peers, capacity, growth, hall, late, memory, reconnect, recovery, spectators, timer
from chaos.cluster import release
from inktable.infra.runtime.open_files import raise_open_file_limit
from inktable.load.strokes import read_chunks
from inktable_cli.common.signals import run_until_stopped
from tests.support.shared import SHARED

# A row has `take`, which measures, and `tell`, which reports. It may have a `headline`, for the last line of output.
ROWS = {
    "ink": beside_peers.Ink(),
    "moves": beside_peers.Moves(),
    "play": beside_peers.Play(),
    "capacity": capacity,
    "late": late,
    "memory": memory,
    "recovery": recovery,
    "reconnect": reconnect,
    "timer": timer,
    "growth": growth,
    "spectators": spectators,
    "hall": hall,
}
WITH_PEERS = {"ink", "moves", "play"}
WITH_BASELINE = {"play", "capacity", "recovery", "reconnect", "hall"}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("--quick", action="store_true", help="one short pass of the first two rows")
    parser.add_argument("--rows", help=f"some of {','.join(ROWS)}")
    parser.add_argument("--runs", type=int, help="of each row (default: 3)")
    parser.add_argument("--seconds", type=float, help="of an ink or moves window (default: 8); others follow it")
    parser.add_argument("--scale", type=float, default=1.0, help="a share of each row's games, for a trial")
    parser.add_argument("--only", choices=["inktable"], help="leave out the peers, the Python kernel and the release")
    parser.add_argument("--baseline", metavar="REV", help=f"a commit to compare with (default: {release.VERSION})")
    parser.add_argument("--json", type=Path, metavar="FILE", help="save every run's figures")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draw the first two rows as SVG")
    parser.set_defaults(baseline_everywhere=False)
    asked = parser.parse_args()
    asked.rows = asked.rows.split(",") if asked.rows else list(ROWS)[: 2 if asked.quick else None]
    if asked.runs is None:
        asked.runs = 1 if asked.quick else 3
    if asked.seconds is None:
        asked.seconds = 4.0 if asked.quick else 8.0
    if unknown := set(asked.rows) - set(ROWS):
        parser.error(f"there is no row {min(unknown)!r}: choose from {','.join(ROWS)}")
    if not (asked.runs >= 1 and 1 <= asked.seconds <= 300 and 0 < asked.scale <= 8):
        parser.error("--runs is at least 1, --seconds from 1 to 300, and --scale above 0 and at most 8")
    if asked.chart and (asked.only or not {"ink", "moves"} <= set(asked.rows)):
        parser.error("--chart needs the ink and moves rows, with the peers")
    for file in (asked.json, asked.chart):
        if file and not file.parent.is_dir():
            parser.error(f"there is no folder {file.parent}")
    if asked.baseline:
        asked.baseline = release.find_commit(asked.baseline) or parser.error(f"git has no commit {asked.baseline!r}")
        asked.baseline_everywhere = True
    elif not asked.only and WITH_BASELINE & set(asked.rows):
        asked.baseline = release.find_commit(release.COMMIT)
        if not asked.baseline:
            say(f"Git does not have release {release.VERSION} here, so nothing is compared with it.")
    return asked


def make_plan(asked: argparse.Namespace, sketches: Path | None, folder: Path) -> Plan:
    if not hasattr(os, "sched_getaffinity") or len(cpus := sorted(os.sched_getaffinity(0))) < 2:
        sys.exit("The benchmark needs Linux and two cores.")
    return Plan(
        runs=asked.runs,
        seconds=asked.seconds,
        scale=asked.scale,
        peers=not asked.only and bool(WITH_PEERS & set(asked.rows)),
        server_cpu=cpus[-1],
        load_cpu=cpus[0],
        chunks=read_chunks(sketches),
        current=builds.current(),
        baseline=builds.baseline(asked.baseline, folder / "baseline") if asked.baseline else None,
    )


async def run(asked: argparse.Namespace, folder: Path) -> dict[str, Any]:
    sketches = SHARED / "quickdraw" if (SHARED / "quickdraw").is_dir() else None
    plan = make_plan(asked, sketches, folder)
    setting = machine.describe() | {"strokes": "Quick, Draw!" if sketches else "generated"}
    setting |= {"runs": plan.runs, "seconds": plan.seconds, "scale": plan.scale, "kernel": plan.current.kernel}
    if asked.baseline:
        setting["baseline"] = asked.baseline[:7]
    if plan.peers:
        setting |= await install()
    os.sched_setaffinity(0, {plan.load_cpu})
    print(", ".join(f"{name} {value}" for name, value in setting.items()))
    print("Each figure is the median of the runs, with the lowest and the highest.", flush=True)
    rows: dict[str, Any] = {}
    for name in asked.rows:
        say(f"Measuring {name}")
        began_s, row = time.monotonic(), ROWS[name]
        is_compared = asked.baseline_everywhere or name in WITH_BASELINE
        try:
            rows[name] = await row.take(plan if is_compared else replace(plan, baseline=None))
        except Exception:  # The other rows are still worth their time.
            traceback.print_exc()
            print(f"\n{name.title()} FAILED", flush=True)
            continue
        if asked.json:
            asked.json.write_text(json.dumps({"setting": setting, "rows": rows}, indent=1) + "\n")
        print(f"\n{name.title()}, in {time.monotonic() - began_s:.0f} s", *row.tell(rows[name]), sep="\n  ", flush=True)
    return rows


def last_line(rows: dict[str, Any]) -> dict[str, float | None]:
    found = dict.fromkeys(("ink_ratio", "move_ratio", "play_ratio"))
    for name, runs in rows.items():
        if hasattr(ROWS[name], "headline"):
            found |= ROWS[name].headline(runs)
    medians = {key: value.median if isinstance(value, Figure) else value for key, value in found.items()}
    return {key: round(value, 3) if isinstance(value, float) else value for key, value in medians.items()}


def main() -> None:
    asked = parse_arguments()
    raise_open_file_limit()
    with scratch() as folder:
        if (rows := run_until_stopped(run(asked, folder))) is None:
            sys.exit(130)
    if asked.chart and {"ink", "moves"} <= rows.keys():
        asked.chart.write_text(chart.draw(*(beside_peers.costs_us(rows[row]) for row in ("ink", "moves"))))
    print(f"\n{json.dumps(last_line(rows))}")
    if set(asked.rows) - rows.keys():
        sys.exit(1)


if __name__ == "__main__":
    main()
