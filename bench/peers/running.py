"""Installs Colyseus and boardgame.io, and measures one of them under load."""

import asyncio
import json
import os
import sys
import tempfile
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path

from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.ports import free_port
from inktable_launcher.programs.children import exited, spawn, stop
from inktable_launcher.programs.conda_tools import CondaTool
from inktable_launcher.programs.locks import file_lock
from scripts.nodejs import Versions, has_usable_node

HERE = Path(__file__).resolve().parent
MODULES = HERE / "node_modules"
# A copy of the lock file, written when an install has finished.
INSTALLED = MODULES / ".installed"

WORKLOADS = {
    "colyseus-batched": ("ink", "play"),
    "colyseus": ("ink", "moves"),
    "boardgame.io": ("moves",),
    "boardgame.io-file": ("moves",),
}

_NODE = Versions(">=22")
_INSTALL_WAIT_S = 1200
# For starting, seating the players, warming up and draining, on a busy machine.
_OVERHEAD_LIMIT_S = 120


@dataclass(frozen=True)
class PeerFlow:
    # Chunks delivered to other players, or moves that the whole table saw, in the window.
    count: int
    # From when a message was due until another player saw it. One never seen counts as seen when the run ended.
    p50_ms: float
    p99_ms: float
    # Deliveries or moves that were due in the window, and how many of them had not happened when the run ended.
    due: int
    missing: int


@dataclass(frozen=True)
class PeerRun:
    # By kind: "ink" and "moves".
    flows: dict[str, PeerFlow]
    # All the CPU time of the server's process in the window.
    cpu_s: float
    # How much of its core the load generator used in the window, from 0 to 1.
    load_cpu_share: float


async def install() -> dict[str, str]:
    """Installs the locked peers unless they are there, and gives their versions and Node's."""
    environment = await _node_environment()
    lock = (HERE / "package-lock.json").read_bytes()
    busy = f"another process is still installing into {MODULES}"
    async with file_lock(HERE / ".installing", wait_s=_INSTALL_WAIT_S, busy=busy):
        if not INSTALLED.exists() or INSTALLED.read_bytes() != lock:
            print(f"Installing Colyseus and boardgame.io into {MODULES}", file=sys.stderr)
            await _output_of(["npm", "ci", "--ignore-scripts", "--prefer-offline"], environment, _INSTALL_WAIT_S)
            INSTALLED.write_bytes(lock)
    packages = json.loads(lock)["packages"]
    return {
        "colyseus": packages["node_modules/@colyseus/core"]["version"],
        "boardgame.io": packages["node_modules/boardgame.io"]["version"],
        "node": (await _output_of(["node", "--version"], environment, 30)).strip().removeprefix("v"),
    }


async def run_peer(
    name: str,
    workload: str,
    *,
    games: int,
    warm_up_s: float,
    seconds: float,
    server_cpu: int,
    load_cpu: int,
    strokes_file: Path,
) -> PeerRun:
    """Starts the peer, warms it up, and measures it for `seconds`. Needs `install` first."""
    if workload not in WORKLOADS.get(name, ()):
        raise ValueError(f"there is no {workload} room for {name}; there are {WORKLOADS}")
    environment = await _node_environment()
    framework = "colyseus" if name.startswith("colyseus") else "boardgame"
    async with AsyncExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="inktable-peer-")))
        log = scratch / "server.log"
        plan = {
            "port": free_port(),
            "workload": workload,
            "batched": name == "colyseus-batched",
            "store": str(scratch / "store") if name == "boardgame.io-file" else None,
            "games": games,
            "warmUpS": warm_up_s,
            "seconds": seconds,
            "strokesFile": str(Path.cwd() / strokes_file),
        }
        server = spawn(_pinned(server_cpu, f"{framework}/server.js", plan), env=environment, log=log, cwd=HERE)
        stack.push_async_callback(stop, server, 0)
        load = _pinned(load_cpu, f"{framework}/load.js", plan | {"serverPid": server.pid})
        try:
            answer = await _output_of(load, environment, seconds + _OVERHEAD_LIMIT_S)
            if server.poll() is not None:
                raise StartupError(f"the server ended with status {server.returncode} before the run did")
        except StartupError as error:
            raise StartupError(f"{error}\nThe server of {name} said: {log.read_text() or 'nothing'}") from None
    found = json.loads(answer.splitlines()[-1])
    return PeerRun(**found | {"flows": {kind: PeerFlow(**flow) for kind, flow in found["flows"].items()}})


def _pinned(cpu: int, script: str, plan: dict[str, object]) -> list[str]:
    return ["taskset", "--cpu-list", str(cpu), "node", script, json.dumps(plan)]


async def _node_environment() -> dict[str, str]:
    path = os.get_exec_path()
    if not has_usable_node(path, _NODE):
        advice = f"put Node {_NODE.text} and npm on PATH"
        node = CondaTool("nodejs", "22.*", lambda folder: has_usable_node([str(folder)], _NODE), advice)
        path.insert(0, str(await node.installed()))
    settings = {"PATH": os.pathsep.join(path), "NODE_ENV": "production", "npm_config_update_notifier": "false"}
    return {key: value for key, value in os.environ.items() if key != "DEBUG"} | settings


async def _output_of(command: list[str], environment: dict[str, str], limit_s: float) -> str:
    with tempfile.NamedTemporaryFile("r") as output:
        process = spawn(command, env=environment, log=Path(output.name), cwd=HERE)
        try:
            status = await asyncio.wait_for(exited(process), limit_s)
        except TimeoutError:
            raise StartupError(f"{' '.join(command)} took over {limit_s:.0f} s: {output.read()}") from None
        finally:
            await stop(process, 0)
        if status != 0:
            raise StartupError(f"{' '.join(command)} ended with status {status}: {output.read()}")
        return output.read()
