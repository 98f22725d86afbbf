"""Generates the Python code for the protos. With --check, fails if the committed code differs."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROTOS = ROOT / "protos"
LIBS = ROOT / "libs"


def generate(out: Path) -> None:
    protos = sorted(PROTOS.rglob("*.proto"))
    with_services = [proto for proto in protos if "\nservice " in proto.read_text(encoding="utf-8")]
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    for plugins, files in [(("python", "mypy"), protos), (("grpc_python", "mypy_grpc"), with_services)]:
        outputs = [f"--{plugin}_out={'quiet:' if 'mypy' in plugin else ''}{out}" for plugin in plugins]
        command = [sys.executable, "-m", "grpc_tools.protoc", f"-I{PROTOS}", *outputs, *map(str, files)]
        subprocess.run(command, check=True, env={**os.environ, "PATH": path})


def generated_in(folder: Path) -> dict[Path, bytes]:
    files = [*folder.rglob("*_pb2*.py"), *folder.rglob("*_pb2*.pyi")]
    return {file.relative_to(folder): file.read_bytes() for file in files}


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        generate(Path(scratch))
        fresh = generated_in(Path(scratch))
    committed = generated_in(LIBS)
    stale = sorted(name for name in fresh.keys() | committed.keys() if fresh.get(name) != committed.get(name))
    if stale and "--check" in sys.argv:
        sys.exit(f"Generated code is out of date; run `make generate`: {', '.join(map(str, stale))}")
    for name in stale:
        if name in fresh:
            (LIBS / name).write_bytes(fresh[name])
        else:
            (LIBS / name).unlink()


if __name__ == "__main__":
    main()
