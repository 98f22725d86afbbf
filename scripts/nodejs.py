"""Runs a command with Node and npm on PATH: `python scripts/nodejs.py COMMAND...`.

They are the machine's own if the locked Vite accepts them, and else come from conda-forge into the user's cache.
"""

import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from inktable.infra.runtime.errors import StartupError
from inktable_launcher.programs.conda_tools import CondaTool

CLIENTS = Path(__file__).resolve().parent.parent / "clients"
LOCK = CLIENTS / "package-lock.json"


@dataclass(frozen=True)
class Versions:
    """An npm range made of `^x.y.z` and `>=x.y.z`, joined by `||`."""

    text: str

    def includes(self, version: tuple[int, ...]) -> bool:
        return any(version >= oldest and (later or version[0] == oldest[0]) for oldest, later in self._spans())

    def for_conda(self) -> str:
        return "|".join(
            f">={'.'.join(map(str, oldest))}{'' if later else f',<{oldest[0] + 1}'}" for oldest, later in self._spans()
        )

    def _spans(self) -> list[tuple[tuple[int, ...], bool]]:
        """Each alternative's oldest version, and whether it takes later major versions too."""
        spans = []
        for alternative in self.text.split("||"):
            match = re.fullmatch(r"\s*(\^|>=)\s*(\d+(?:\.\d+)*)\s*", alternative)
            if match is None:
                raise StartupError(f"cannot read the range of Node versions that Vite asks for: {self.text}")
            spans.append((tuple(map(int, match[2].split("."))), match[1] == ">="))
        return spans


async def node_environment() -> dict[str, str]:
    """This process's environment, with a PATH whose `node` and `npm` Vite accepts."""
    wanted = Versions(json.loads(LOCK.read_bytes())["packages"]["node_modules/vite"]["engines"]["node"])
    path = os.get_exec_path()
    if not has_usable_node(path, wanted):
        advice = f"put Node {wanted.text} and npm on PATH"
        node = CondaTool("nodejs", wanted.for_conda(), lambda folder: has_usable_node([str(folder)], wanted), advice)
        path.insert(0, str(await node.installed()))
    return {**os.environ, "PATH": os.pathsep.join(path), "npm_config_update_notifier": "false"}


def has_usable_node(folders: list[str], wanted: Versions) -> bool:
    node, npm = (shutil.which(name, path=os.pathsep.join(folders)) for name in ("node", "npm"))
    if node is None or npm is None:
        return False
    try:
        answer = subprocess.check_output([node, "--version"], stdin=subprocess.DEVNULL, text=True, timeout=30)
    except (OSError, subprocess.SubprocessError):
        return False
    match = re.match(r"v(\d+)\.(\d+)\.(\d+)", answer)
    return match is not None and wanted.includes(tuple(map(int, match.groups())))


if __name__ == "__main__":
    try:
        os.execvpe(sys.argv[1], sys.argv[1:], asyncio.run(node_environment()))
    except StartupError as error:
        sys.exit(str(error))
