"""Measures Inktable beside Colyseus and boardgame.io, with the servers on one core and the load on another."""

import argparse
import json
import os
import sys
import time
from pathlib import Path
from typing import Any

from bench import chart, machine, report
from bench.harness import Plan, say
from bench.peers.running import install
from bench.rows import beside_peers, capacity, growth, late, memory, recovery, spectators
from inktable.infra.runtime.open_files import raise_open_file_limit
from inktable.load.strokes import read_chunks
from inktable_cli.common.signals import run_until_stopped
from tests.support.shared import SHARED

ROWS = {
    "ink": (beside_peers.ink, report.ink),
    "moves": (beside_peers.moves, report.moves),
    "capacity": (capacity.take, capacity.tell),
    "late": (late.take, late.tell),
    "memory": (memory.take, memory.tell),
    "growth": (growth.take, growth.tell),
    "recovery": (recovery.take, recovery.tell),
    "spectators": (spectators.take, spectators.tell),
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("--quick", action="store_true", help="one short pass of the first two rows")
    parser.add_argument("--rows", help=f"some of {','.join(ROWS)}")
    parser.add_argument("--runs", type=int, help="of each row (default: 3)")
    parser.add_argument("--seconds", type=float, help="of an ink or moves window (default: 8); others follow it")
    parser.add_argument("--scale", type=float, default=1.0, help="a share of each row's games, for a trial")
    parser.add_argument("--only", choices=["inktable"], help="leave the peers out")
    parser.add_argument("--json", type=Path, metavar="FILE", help="save every run's figures")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draw the first two rows as SVG")
    asked = parser.parse_args()
    asked.rows = asked.rows.split(",") if asked.rows else list(ROWS)[: 2 if asked.quick else None]
    if asked.runs is None:
        asked.runs = 1 if asked.quick else 3
    if asked.seconds is None:
        asked.seconds = 4.0 if asked.quick else 8.0
    if unknown := set(asked.rows) - set(ROWS):
        parser.error(f"there is no row {min(unknown)!r}: choose from {','.join(ROWS)}")
    if not (asked.runs >= 1 and 1 <= asked.seconds <= 300 and 0 < asked.scale <= 4):
        parser.error("--runs is at least 1, --seconds from 1 to 300, and --scale above 0 and at most 4")
    if asked.chart and (asked.only or not {"ink", "moves"} <= set(asked.rows)):
        parser.error("--chart needs the ink and moves rows, with the peers")
    for file in (asked.json, asked.chart):
        if file and not file.parent.is_dir():
            parser.error(f"there is no folder {file.parent}")
    return asked


def make_plan(asked: argparse.Namespace, sketches: Path | None) -> Plan:
    if not hasattr(os, "sched_getaffinity") or len(cpus := sorted(os.sched_getaffinity(0))) < 2:
        sys.exit("The benchmark needs Linux and two cores.")
    peers = not asked.only and bool(set(asked.rows) & set(report.RIVALS))
    return Plan(asked.runs, asked.seconds, asked.scale, peers, cpus[-1], cpus[0], read_chunks(sketches))


async def run(asked: argparse.Namespace) -> dict[str, Any]:
    sketches = SHARED / "quickdraw" if (SHARED / "quickdraw").is_dir() else None
    plan = make_plan(asked, sketches)
    setting = machine.describe() | {"strokes": "Quick, Draw!" if sketches else "generated"}
    setting |= {"runs": plan.runs, "seconds": plan.seconds, "scale": plan.scale}
    if plan.peers:
        setting |= await install()
    os.sched_setaffinity(0, {plan.load_cpu})
    print(", ".join(f"{name} {value}" for name, value in setting.items()))
    print("Each figure is the median of the runs, with the lowest and the highest.", flush=True)
    rows: dict[str, Any] = {}
    for name in asked.rows:
        say(f"Measuring {name}")
        began_s, (take, tell) = time.monotonic(), ROWS[name]
        rows[name] = await take(plan)
        print(f"\n{name.title()}, in {time.monotonic() - began_s:.0f} s", *tell(rows[name]), sep="\n  ", flush=True)
        if asked.json:
            asked.json.write_text(json.dumps({"setting": setting, "rows": rows}, indent=1) + "\n")
    return rows


def main() -> None:
    asked = parse_arguments()
    raise_open_file_limit()
    if (rows := run_until_stopped(run(asked))) is None:
        sys.exit(130)
    if asked.chart:
        asked.chart.write_text(chart.draw(*(report.costs_us(rows[row]) for row in ("ink", "moves"))))
    ratios = {}
    for key, row in (("ink_ratio", "ink"), ("move_ratio", "moves")):
        found = report.cost_ratio(row, rows[row]) if row in rows else None
        ratios[key] = round(found.median, 3) if found else None
    print(f"\n{json.dumps(ratios)}")


if __name__ == "__main__":
    main()
