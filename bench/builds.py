"""The builds of Inktable that are measured: this checkout, the same on its Python kernel, and an earlier commit."""

import os
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from chaos.cluster.release import REPOSITORY, command_for, unpack
from tests.support.process import environment

CURRENT, PYTHON_KERNEL, BASELINE = "inktable", "inktable-python", "baseline"
_PACKAGE_FOLDERS = ("libs", "services")
_BUILD_KERNEL = "scripts/build_kernel.py"


@dataclass(frozen=True)
class Build:
    name: str
    source: Path
    kernel: str = os.environ.get("INKTABLE_KERNEL") or "compiled"

    @property
    def command(self) -> list[str]:
        return command_for(self.source)

    def environment(self, **settings: object) -> dict[str, str]:
        """`PYTHONPATH` is for any Python that the server itself starts."""
        path = os.pathsep.join(str(self.source / folder) for folder in _PACKAGE_FOLDERS)
        return environment(kernel=self.kernel, **settings) | {"PYTHONPATH": path}

    def on_python_kernel(self) -> "Build":
        return replace(self, name=PYTHON_KERNEL, kernel="python")


def current() -> Build:
    return _compiled(Build(CURRENT, REPOSITORY))


def baseline(commit: str, folder: Path) -> Build:
    """Unpacks the commit into a new folder. It runs on the libraries that are installed for this checkout."""
    unpack(commit, folder)
    return _compiled(Build(BASELINE, folder))


def _compiled(build: Build) -> Build:
    """Compiles the kernel, if the build has one, and the bytecode, so that no start of the server pays for that."""
    commands = [["-m", "compileall", "-q", *_PACKAGE_FOLDERS]]
    if build.kernel == "compiled" and (build.source / _BUILD_KERNEL).exists():
        commands.append([_BUILD_KERNEL])
    for command in commands:
        if subprocess.run([sys.executable, *command], cwd=build.source, check=False).returncode:
            sys.exit(f"The source in {build.source} could not be compiled.")
    return build
