"""Runs Python on a kernel built with AddressSanitizer and UBSan: `python scripts/sanitize_kernel.py -m MODULE ...`.

The build goes into a scratch copy of the gateway, so the checkout's own kernel stays as it is. It needs Linux and GCC.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from build_kernel import KERNEL, MissingToolError, build

# Without the release's -fwrapv, a signed overflow is reported too.
_FLAGS = ("-O1", "-g", "-fno-omit-frame-pointer", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")


def asan_library() -> str:
    """The sanitizer's runtime. Python is not built with it, so it has to be preloaded."""
    if sys.platform == "linux" and shutil.which("gcc"):
        library = subprocess.check_output(["gcc", "-print-file-name=libasan.so"], text=True).strip()
        if Path(library).is_absolute():  # GCC repeats the bare name of a file that it does not have.
            return library
    raise MissingToolError("it needs Linux, and GCC with its libasan")


def run_sanitized(arguments: list[str]) -> int:
    os.environ["CC"] = "gcc"
    with tempfile.TemporaryDirectory() as scratch:
        variables = {
            "LD_PRELOAD": asan_library(),
            "PYTHONPATH": os.pathsep.join(filter(None, [scratch, os.environ.get("PYTHONPATH")])),
            "INKTABLE_KERNEL": "compiled",
            # Python's own allocator would hide the bounds of small objects inside its pools.
            "PYTHONMALLOC": "malloc",
            # Python leaves much unfreed at exit, on purpose.
            "ASAN_OPTIONS": "detect_leaks=0",
            "UBSAN_OPTIONS": "print_stacktrace=1",
        }
        gateway = Path(scratch, KERNEL.parent.name)
        shutil.copytree(KERNEL.parent, gateway, ignore=shutil.ignore_patterns("*.so", "__pycache__"))
        build(gateway / KERNEL.name, _FLAGS)
        return subprocess.run([sys.executable, *arguments], env=os.environ | variables, check=False).returncode


if __name__ == "__main__":
    try:
        sys.exit(run_sanitized(sys.argv[1:]))
    except MissingToolError as error:
        sys.exit(f"The kernel cannot be built with sanitizers: {error}.")
