"""`docs/integrate/limits.md` and the constants say the same."""

import re

import pytest

from inktable.formats.archives import verify
from inktable.formats.decks import text
from inktable.formats.decks.lexicon import recipe
from inktable.formats.sheets import package, rows, workbook
from inktable.formats.wordlists import parsed
from inktable.infra.runtime.serving import connection_limits
from inktable.infra.runtime.settings import Settings
from inktable.protocol import limits
from inktable_cli.tournament import organizing
from inktable_lobby.matchmaking import queue
from inktable_lobby.rooms import bots
from inktable_scoring.webhooks import limits as webhooks
from tests.support.examples import ROOT

HOMES = (
    limits,
    recipe,
    verify,
    connection_limits,
    queue,
    parsed,
    text,
    rows,
    workbook,
    package,
    webhooks,
    bots,
    organizing,
)
UNITS = {"KiB": 1024, "MiB": 1024**2, "minutes": 60, "hours": 3600, "days": 86_400}

_table = (ROOT / "docs/integrate/limits.md").read_text().partition("## The table")[2].partition("\n## ")[0]
ROWS = {
    name: said
    for said, names in re.findall(r"^\|(.*)\|([^|]*)\|$", _table, re.MULTILINE)
    for name in re.findall(r"`(\w+)`", names)
}


def test_every_constant_has_a_row():
    assert {name for name in vars(limits) if name.isupper()} <= {name.upper() for name in ROWS}


@pytest.mark.parametrize("name", ROWS)
def test_a_row_gives_its_constants_value(name):
    home = next((home for home in HOMES if hasattr(home, name)), None)
    value = getattr(home, name) if home else Settings.model_fields[name].default
    said = [
        float(number.replace(",", ""))
        * UNITS.get(unit, 1)
        * (1000 if name.upper().endswith("_MS") and unit != "ms" else 1)
        for number, unit in re.findall(r"(\d[\d,]*(?:\.\d+)?) ?(\w*)", ROWS[name])
    ]
    assert value in said
