"""The last release, taken from the repository's history, for the run to upgrade from."""

import subprocess
import sys
from pathlib import Path

from inktable.infra.runtime.errors import StartupError

VERSION, COMMIT = "0.1.0", "04f138cc1f9c6b97735a45c6c8b6e76d351f2a40"
_REPOSITORY = Path(__file__).parents[2]
# The release has the same package names as the installed code, so the program checks which of the two it has got.
_PROGRAM = """
import sys
sys.path[:0] = [{folder!r} + "/libs", {folder!r} + "/services"]
import inktable, inktable_cli.main
assert all(each.__file__.startswith({folder!r}) for each in (inktable, inktable_cli.main))
inktable_cli.main.main()
"""


def unpack_release(folder: Path, repository: Path = _REPOSITORY) -> list[str]:
    """Puts the release's source in a new folder, and returns its `inktable` command."""
    archive = subprocess.run(
        ["git", "-C", repository, "archive", COMMIT, "libs", "services", "decks"], capture_output=True, check=False
    )
    if archive.returncode:
        raise StartupError(
            f"the upgrade needs release {VERSION}, and git cannot find its commit {COMMIT[:7]} here. "
            "In a shallow clone, run `git fetch --unshallow`; or leave `upgrade` out of --faults"
        )
    folder.mkdir()
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return [sys.executable, "-c", _PROGRAM.format(folder=str(folder))]
