"""Each refusal of a tournament's rules that has a `why` is worded by the app, and listed in the manual."""

import re

from tests.support.examples import ROOT

FILES = [
    *(ROOT / "libs/inktable/organizing/tournaments").rglob("*.py"),
    ROOT / "services/inktable_tournament/corrections.py",
]
SOURCE = "".join(path.read_text() for path in FILES)
CODED = re.findall(r'(?:wrong_stage\(|_invalid_ruling\(|why=f?)\s*"([^"]+)"', SOURCE)
FILLED = {
    "too_many_{who}": ["too_many_entrants", "too_many_arbiters"],
    "too_few_{who}": ["too_few_entrants", "too_few_teams"],
}
WHYS = {why for coded in CODED for why in FILLED.get(coded, [coded])}
# The app offers nothing that would be refused for a platform's user.
NOT_WORDED = {"platform"}


def test_the_app_words_exactly_the_rules_refusals():
    texts = (ROOT / "clients/web/src/tournament/texts/en.ts").read_text().partition("whys: {")[2]
    of_seasons = set(re.findall(r"`(\w+)`", (ROOT / "docs/organize/seasons.md").read_text())) - WHYS
    assert set(re.findall(r"^    (\w+):", texts, re.MULTILINE)) - of_seasons == WHYS - NOT_WORDED


def test_the_manual_lists_them():
    assert set(re.findall(r"`(\w+)`", (ROOT / "docs/organize/tournaments.md").read_text())) >= WHYS
