"""Picks the kernel that this process runs."""

import hashlib
import os
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from inktable.infra.runtime.errors import StartupError

_EXTENSION = "inktable_gateway.kernel.compiled"
_FOLDER = Path(__file__).parent
_REMEDY = "With a C compiler and Python's headers, run `make kernel` or install Inktable again"


def choose() -> tuple[Literal["compiled", "python"], str]:
    """The kernel's name, and a phrase that tells the operator which it is and how to get the compiled one."""
    # The choice is made on import, before any settings are loaded, so that callers can import the kernel's names.
    wanted = os.environ.get("INKTABLE_KERNEL", "")
    if wanted not in ("", "compiled", "python"):
        raise StartupError("INKTABLE_KERNEL is not valid: Input should be 'compiled' or 'python'")
    if wanted == "python":
        return "python", "the slower Python kernel, because INKTABLE_KERNEL is python"
    problem = _load_extension()
    if problem is None:
        return "compiled", "the compiled kernel"
    if wanted == "compiled":
        raise StartupError(f"INKTABLE_KERNEL is compiled, but that kernel {problem}. {_REMEDY}")
    return "python", f"the slower Python kernel, because the compiled one {problem}. {_REMEDY}"


def _load_extension() -> str | None:
    """Imports the compiled kernel, or returns what is wrong with it."""
    spec = find_spec(_EXTENSION)
    if spec is None or spec.origin is None:
        return "is not built"
    # `scripts/build_kernel.py` writes this digest into the extension, so a stale one is found without running it.
    sources = sorted([*_FOLDER.glob("*.pyx"), *_FOLDER.glob("*.px[di]")])
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
    if digest.encode() not in Path(spec.origin).read_bytes():
        return "was built from other source"
    try:
        import_module(_EXTENSION)
    except ImportError as error:
        return f"does not load ({error})"
    return None
