"""The `inktable` command as a release with other words would be. Its first argument is a folder of decks to ship."""

import sys
from pathlib import Path

from inktable.formats.decks import catalog
from inktable_cli.main import main


def command(folder):
    return [sys.executable, "-m", __name__, str(folder)]


if __name__ == "__main__":
    files = catalog._files() | {file.stem: file for file in Path(sys.argv.pop(1)).glob("*.deck")}
    catalog._files = lambda: files
    main()
