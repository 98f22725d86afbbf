"""Earlier code, taken from the repository's history: the chaos run upgrades from it, and the benchmark measures it."""

import subprocess
import sys
from pathlib import Path

from inktable.infra.runtime.errors import StartupError

VERSION, COMMIT = "0.1.0", "04f138cc1f9c6b97735a45c6c8b6e76d351f2a40"
REPOSITORY = Path(__file__).resolve().parents[2]
# Every commit has the same package names as the installed code, so the program checks which of the two it has got.
_PROGRAM = """
import sys
sys.path[:0] = [{folder!r} + "/libs", {folder!r} + "/services"]
import inktable, inktable_cli.main
assert all(each.__file__.startswith({folder!r}) for each in (inktable, inktable_cli.main))
inktable_cli.main.main()
"""


def find_commit(revision: str, repository: Path = REPOSITORY) -> str | None:
    """The id of the commit that `revision` names, if there is a git and it has that commit."""
    words = ["rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}"]
    try:
        return subprocess.check_output(["git", "-C", repository, *words], stderr=subprocess.DEVNULL, text=True).strip()
    except (OSError, subprocess.CalledProcessError):
        return None


def unpack(commit: str, folder: Path, repository: Path = REPOSITORY) -> None:
    """Puts the source of a commit's server in a new folder."""
    archive = subprocess.check_output(
        ["git", "-C", repository, "archive", commit, "libs", "services", "decks", "scripts"]
    )
    folder.mkdir()
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)


def command_for(folder: Path) -> list[str]:
    """The `inktable` command that runs the source in this folder, whichever is installed."""
    return [sys.executable, "-c", _PROGRAM.format(folder=str(folder))]


def unpack_release(folder: Path, repository: Path = REPOSITORY) -> list[str]:
    """Puts the release's source in a new folder, and returns its `inktable` command."""
    if find_commit(COMMIT, repository) is None:
        raise StartupError(
            f"the upgrade needs release {VERSION}, and git cannot find its commit {COMMIT[:7]} here. "
            "In a shallow clone, run `git fetch --unshallow`; or leave `upgrade` out of --faults"
        )
    unpack(COMMIT, folder, repository)
    return command_for(folder)
