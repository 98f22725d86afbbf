"""Compiles the gateway's kernel beside its source: `python scripts/build_kernel.py`.

It does nothing if the source, Python, Cython and the flags are unchanged. `CC`, `CFLAGS`, `LDFLAGS` and, on macOS,
`ARCHFLAGS` apply.
"""

import argparse
import hashlib
import os
import platform
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

KERNEL = Path(__file__).resolve().parent.parent / "services" / "inktable_gateway" / "kernel"
EXTENSION_NAME = f"compiled{sysconfig.get_config_var('EXT_SUFFIX')}"

# The C file is thrown away, so line directives make compilers, profilers and sanitizers name the Cython's own lines.
_CYTHON_OPTIONS = ("-3", "--line-directives", "--module-name", "inktable_gateway.kernel.compiled")
# Python builds its own extensions with these.
_RELEASE_FLAGS = ("-O3", "-DNDEBUG", "-fwrapv")


class MissingToolError(Exception):
    """This machine cannot compile any extension, so nothing is known to be wrong with the kernel."""


def build(into: Path, flags: Sequence[str] = _RELEASE_FLAGS) -> None:
    """Puts the extension in the folder `into`. Exits if the kernel's own source does not compile."""
    target, compiler = into / EXTENSION_NAME, _compiler(flags)
    stamp = _stamp(compiler)
    if target.exists() and stamp.encode() in target.read_bytes():
        return
    with tempfile.TemporaryDirectory() as folder:
        c_file, built = Path(folder, "compiled.c"), Path(folder, target.name)
        _check_tools(compiler, Path(folder))
        print("Compiling the gateway's kernel", file=sys.stderr)
        _must(sys.executable, "-m", "cython", *_CYTHON_OPTIONS, "compiled.pyx", "-o", c_file, cwd=KERNEL)
        with c_file.open("a", encoding="utf-8") as text:
            text.write(f'\n__attribute__((used)) const char inktable_kernel_stamp[] = "{stamp}";\n')
        _must(*compiler, c_file, "-o", built)
        # A running server has the old file mapped, and would crash if it were overwritten in place.
        Path(shutil.copy(built, target.with_name(f"{target.name}.{os.getpid()}"))).replace(target)


def build_for_install(into: Path) -> None:
    """Builds the kernel if this machine can. `INKTABLE_KERNEL` can insist on it, or do without it."""
    wanted = os.environ.get("INKTABLE_KERNEL")
    if wanted == "python":
        return
    try:
        build(into)
    except MissingToolError as error:
        if wanted == "compiled":
            raise
        print(f"Inktable will run on its slower Python kernel: {error}.", file=sys.stderr)


def _compiler(flags: Sequence[str]) -> list[str]:
    """The command that compiles and links an extension."""

    def given(name: str, default: str = "") -> list[str]:
        return shlex.split(os.environ.get(name) or default)

    # The compiler that sysconfig names is the one that built Python, often on another machine.
    program = given("CC", next(filter(shutil.which, ["cc", "gcc", "clang"]), "cc"))
    linking = ["-shared"]
    if sys.platform == "darwin":
        linking = ["-bundle", "-undefined", "dynamic_lookup", *given("ARCHFLAGS", f"-arch {platform.machine()}")]
    headers = [f"-I{sysconfig.get_path(name)}" for name in ("include", "platinclude")]
    return [*program, "-fPIC", *linking, *headers, *flags, *given("CFLAGS"), *given("LDFLAGS")]


def _stamp(compiler: list[str]) -> str:
    """Digests of the source and of how it is built. The kernel's `choice.py` looks for the first in the extension."""
    sources = sorted([*KERNEL.glob("*.pyx"), *KERNEL.glob("*.px[di]")])
    source = b"".join(file.read_bytes() for file in sources)
    recipe = repr([sys.version, version("cython"), _CYTHON_OPTIONS, compiler]).encode()
    return " ".join(hashlib.sha256(part).hexdigest() for part in (source, recipe))


def _check_tools(compiler: list[str], scratch: Path) -> None:
    """Compiles a file that holds none of our code, so that a later failure can only be the kernel's own."""
    probe = scratch / "probe.c"
    for header, problem in [
        ("stdlib.h", f"there is no working C compiler (tried {compiler[0]})"),
        ("Python.h", "Python's headers are missing (on Debian and Ubuntu, they are in python3-dev)"),
    ]:
        probe.write_text(f"#include <{header}>\nint probe(void) {{ return 0; }}\n", encoding="utf-8")
        try:
            subprocess.run([*compiler, probe, "-o", scratch / "probe.so"], capture_output=True, check=True)
        except (OSError, subprocess.CalledProcessError):
            raise MissingToolError(problem) from None


def _must(*command: str | Path, cwd: Path | None = None) -> None:
    if subprocess.run(command, cwd=cwd, check=False).returncode != 0:
        sys.exit("The kernel's source does not compile. INKTABLE_KERNEL=python does without it.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--optional", action="store_true", help="succeed without a C compiler, as an install does")
    parser.add_argument("--into", type=Path, default=KERNEL, metavar="DIR", help="put the extension in this folder")
    arguments = parser.parse_args()
    try:
        (build_for_install if arguments.optional else build)(arguments.into)
    except MissingToolError as error:
        sys.exit(f"The compiled kernel cannot be built: {error}. INKTABLE_KERNEL=python does without it.")


if __name__ == "__main__":
    main()
