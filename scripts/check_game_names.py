"""Fails if source code outside a game's own folders names that game, in any file but the registries.

Code that names a game tends to branch on it, and a third game then silently becomes one of the first two.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from inktable.games.registry import GAMES

ROOT = Path(__file__).resolve().parents[1]

REGISTRIES = {
    "clients/sdk/src/index.ts",
    "clients/web/src/games/index.ts",
    "libs/inktable/bots/registry.py",
    "libs/inktable/client/__init__.py",
    "libs/inktable/games/registry.py",
    "libs/inktable/load/__init__.py",
}

_SOURCE = re.compile(r"(libs|services|clients)/.*\.(py|ts|tsx|css|html)")
_GENERATED_OR_TEST = re.compile(r".*(_pb2(_grpc)?\.py|/gen/.*|/test/.*)")


def offences(root: Path) -> Iterator[str]:
    """Yields a message for each line that names a game outside its own files: those with its name in their path."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    paths = subprocess.run(listing, cwd=root, check=True, capture_output=True, text=True).stdout.split("\0")
    # "no-limite" is also written no_limite, noLimite and No Limite.
    spellings = {name: re.compile(name.replace("-", "[-_ ]?"), re.IGNORECASE) for name in GAMES}
    for path in paths:
        if path in REGISTRIES or not _SOURCE.fullmatch(path) or _GENERATED_OR_TEST.fullmatch(path):
            continue
        lines = (root / path).read_text(encoding="utf-8").splitlines() if (root / path).exists() else []
        for name, spelling in spellings.items():
            if not spelling.search(path):
                yield from (f"{path}:{n}: names {name}" for n, line in enumerate(lines, 1) if spelling.search(line))


if __name__ == "__main__":
    if found := list(offences(ROOT)):
        sys.exit("\n".join([*found, "Ask the game's definition instead: see docs/develop/adding-a-game.md."]))
