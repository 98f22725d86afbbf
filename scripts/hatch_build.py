"""The build hook that puts the web app into the wheel."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class WebAppHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # the gateway then serves the checkout's own build
            return
        root = Path(self.root)
        # The script needs Inktable's launcher, and pip's isolated build environment is itself reached by PYTHONPATH.
        path = os.pathsep.join(filter(None, [str(root / "libs"), str(root / "services"), os.environ.get("PYTHONPATH")]))
        command = [sys.executable, str(root / "scripts" / "build_clients.py"), "build"]
        if subprocess.run(command, env={**os.environ, "PYTHONPATH": path}, check=False).returncode != 0:
            sys.exit("The wheel carries the web app, and cannot be built without it.")
        build_data["force_include"][str(root / "clients" / "web" / "dist")] = "inktable_gateway/web"
