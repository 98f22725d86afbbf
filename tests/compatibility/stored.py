"""Each release's set of fixtures, and what was true when it was made."""

import json
from pathlib import Path

import pytest

RELEASES = Path(__file__).parent / "releases"

each_release = pytest.mark.parametrize("release", sorted(RELEASES.glob("[0-9]*")), ids=lambda folder: folder.name)


def facts_of(release):
    return json.loads((release / "facts.json").read_bytes())


def standings_of(tournament):
    return [[row.rank, row.name, row.points] for row in tournament.standings]
