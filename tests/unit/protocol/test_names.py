"""Blank names, and names that look alike, by the cases that the TypeScript SDK also runs."""

import json

import pytest

from inktable.protocol.names import checked_name, display_names
from tests.support.examples import ROOT
from tests.support.game import refused

CASES = json.loads((ROOT / "vectors/names.json").read_text())


@pytest.mark.parametrize("name", CASES["blank"], ids=ascii)
def test_a_name_that_shows_nothing_is_refused(name):
    with refused("INVALID_FIELD"):
        checked_name("name", name)


@pytest.mark.parametrize("name", CASES["visible"], ids=ascii)
def test_a_name_with_anything_visible_is_kept_whole(name):
    assert checked_name("name", f" {name} ") == name


@pytest.mark.parametrize("case", CASES["alike"], ids=lambda case: case["about"])
def test_names_that_look_alike_are_told_apart(case):
    names, shown = ({each["id"]: each[field] for each in case["people"]} for field in ("name", "shown"))
    assert display_names(names) == shown
