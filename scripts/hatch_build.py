"""The build hook that puts the compiled kernel and the web app into the wheel."""

import atexit
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class WheelHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # The gateway then runs the checkout's own kernel, and serves its build of the app.
            self._build_kernel()
            return
        self._add_kernel(build_data)
        self._add_web_app(build_data)

    def _build_kernel(self, *arguments: str) -> None:
        command = [sys.executable, str(Path(self.root, "scripts", "build_kernel.py")), "--optional", *arguments]
        if subprocess.run(command, check=False).returncode != 0:
            sys.exit(1)  # The script has said why.

    def _add_kernel(self, build_data: dict[str, Any]) -> None:
        scratch = tempfile.mkdtemp()
        atexit.register(shutil.rmtree, scratch)
        self._build_kernel("--into", scratch)
        # Without a compiler there is no extension, and the wheel stays pure.
        for extension in Path(scratch).iterdir():
            build_data["force_include"][str(extension)] = f"inktable_gateway/kernel/{extension.name}"
            build_data.update(pure_python=False, infer_tag=True)

    def _add_web_app(self, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        # The script needs Inktable's launcher, and pip's isolated build environment is itself reached by PYTHONPATH.
        path = os.pathsep.join(filter(None, [str(root / "libs"), str(root / "services"), os.environ.get("PYTHONPATH")]))
        command = [sys.executable, str(root / "scripts" / "build_clients.py"), "build"]
        if subprocess.run(command, env={**os.environ, "PYTHONPATH": path}, check=False).returncode != 0:
            sys.exit("The wheel carries the web app, and cannot be built without it.")
        build_data["force_include"][str(root / "clients" / "web" / "dist")] = "inktable_gateway/web"
