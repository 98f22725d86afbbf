"""Each release's set of fixtures, and what was true when it was made."""

import json
import tarfile
import tomllib
from pathlib import Path

import pytest

from tests.support.examples import ROOT

VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
RELEASES = Path(__file__).parent / "releases"
OLDEST_FIRST = sorted(RELEASES.glob("[0-9]*"), key=lambda folder: [int(part) for part in folder.name.split(".")])
# The names under which a set may have a tournament, both in its facts and as a bundle.
BUNDLES = {"tournament", "league"}
# How long after a set's last game its data is opened again, by the tests and to make the next release's set.
MINUTES_LATER_MS = 600_000


def facts_of(release):
    return json.loads((release / "facts.json").read_bytes())


def each_release_with(fact):
    """Runs a test on the sets that have this fact. An earlier release had no such thing to store."""
    releases = [release for release in OLDEST_FIRST if fact in facts_of(release)]
    return pytest.mark.parametrize("release", releases, ids=[release.name for release in releases])


each_release = each_release_with("games")
_ARCHIVES = [(release, name) for release in OLDEST_FIRST for name in facts_of(release)["games"]]
each_archive = pytest.mark.parametrize(("release", "name"), _ARCHIVES, ids=[f"{r.name}-{n}" for r, n in _ARCHIVES])


def unpack(release, data):
    with tarfile.open(release / "data.tar.xz") as packed:
        packed.extraction_filter = getattr(tarfile, "data_filter", None)  # Python has filters from 3.11.4 on.
        packed.extractall(data)


def standings_of(tournament):
    return [[row.rank, row.name, row.points] for row in tournament.standings]
