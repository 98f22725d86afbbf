"""Generates the protos' Python and TypeScript code, their reference and their OpenAPI document.

With --check, it fails if any is out of date.
"""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from build_clients import MODULES, update
from inktable.infra.runtime.errors import StartupError
from nodejs import CLIENTS, node_environment
from reference import reference

ROOT = Path(__file__).resolve().parent.parent
PROTOS = ROOT / "protos"
TOOLS = Path(sys.executable).parent


def generate_python(out: Path) -> None:
    protos = sorted(PROTOS.rglob("*.proto"))
    public = [proto for proto in protos if proto.parent == PROTOS / "inktable/v1"]
    with_services = [proto for proto in public if "\nservice " in proto.read_text(encoding="utf-8")]
    path = os.pathsep.join([str(TOOLS), os.environ.get("PATH", "")])
    for plugins, files in [(("python", "mypy"), protos), (("grpc_python", "mypy_grpc"), with_services)]:
        outputs = [f"--{plugin}_out={'quiet:' if 'mypy' in plugin else ''}{out}" for plugin in plugins]
        command = [sys.executable, "-m", "grpc_tools.protoc", f"-I{PROTOS}", *outputs, *map(str, files)]
        subprocess.run(command, check=True, env={**os.environ, "PATH": path})


def generate_typescript(out: Path) -> None:
    """Generates TypeScript for the public API alone."""
    asyncio.run(update("install"))
    executable = MODULES / ".bin" / "protoc-gen-es"
    plugin = {"local": str(executable), "out": str(out), "opt": ["target=ts", "import_extension=js"]}
    template = json.dumps({"version": "v2", "plugins": [plugin]})
    command = [str(TOOLS / "buf"), "generate", "--template", template, "--path", "protos/inktable/v1"]
    subprocess.run(command, check=True, cwd=ROOT, env=asyncio.run(node_environment()))


def generate_reference(out: Path) -> None:
    (out / "reference.md").write_text(reference(), encoding="utf-8")


def generate_openapi(out: Path) -> None:
    # Imported late, because it needs the Python code that is generated before this document.
    from openapi.document import document

    (out / "openapi.json").write_text(document(), encoding="utf-8")


def generated_in(folder: Path, patterns: tuple[str, ...]) -> dict[Path, bytes]:
    return {file.relative_to(folder): file.read_bytes() for pattern in patterns for file in folder.rglob(pattern)}


def changes(generate: Callable[[Path], None], home: Path, *patterns: str) -> dict[Path, bytes | None]:
    """The new content of each file in `home` that is out of date, or None for one that should be gone."""
    with tempfile.TemporaryDirectory() as scratch:
        generate(Path(scratch))
        fresh = generated_in(Path(scratch), patterns)
    committed = generated_in(home, patterns)
    names = sorted(fresh.keys() | committed.keys())
    return {home / name: fresh.get(name) for name in names if fresh.get(name) != committed.get(name)}


def main() -> None:
    stale = changes(generate_python, ROOT / "libs", "*_pb2*.py", "*_pb2*.pyi")
    stale |= changes(generate_typescript, CLIENTS / "sdk" / "src" / "gen", "*_pb.ts")
    apply(stale)
    apply(changes(generate_reference, ROOT / "docs/integrate", "reference.md"))
    apply(changes(generate_openapi, ROOT / "services/inktable_gateway/transport", "openapi.json"))


def apply(stale: dict[Path, bytes | None]) -> None:
    if stale and "--check" in sys.argv:
        names = ", ".join(str(file.relative_to(ROOT)) for file in stale)
        sys.exit(f"Generated files are out of date; run `make generate`: {names}")
    for file, content in stale.items():
        if content is None:
            file.unlink()
        else:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)


if __name__ == "__main__":
    try:
        main()
    except StartupError as error:
        sys.exit(str(error))
