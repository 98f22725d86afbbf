import json
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import pytest

COMMAND = Path(sys.executable).with_name("inktable")
FIVE = "Ana\nBia\nSilva, Caio\nDavi\nEva"


@pytest.fixture
def plan(tmp_path):
    def run(roster, flags):
        if roster is not None:
            (tmp_path / "roster.csv").write_text(roster, encoding="utf-8")
        command = [COMMAND, "tournament", "plan", "roster.csv", *flags.split()]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)

    return run


def test_sixteen_players_meet_once_each_in_five_rounds(plan):
    names = [f"Jogador nº {number}" for number in range(16)]
    roster = "Nome;E-mail\n" + "".join(f"{name};x@example.org\n" for name in names)
    result = plan(roster, "--rounds 5 --table-size 4 --json")
    printed = json.loads(result.stdout)
    assert (list(printed), printed["repeats"]) == (["rounds", "repeats"], 0)
    met = [pair for tables in printed["rounds"] for table in tables for pair in combinations(sorted(table), 2)]
    assert sorted(met) == list(combinations(sorted(names), 2))
    assert result.stderr == 'warning: line 1: the column "E-mail" is left out\n'


def test_the_text_shows_tables_and_byes(plan):
    assert plan(FIVE, "--rounds 1 --table-size 4").stdout.splitlines() == [
        "Round 1",
        '  Table 1: Ana, Bia, "Silva, Caio", Davi',
        "  Bye: Eva",
        "",
        "0 repeated meetings",
    ]


def test_no_limite_seats_teams_and_forms_the_missing_ones(plan):
    roster = "name,team,seed\nAna,Team 1,\nBia,team 1,\nCaio,,\nDavi,,3\nEva,,1\nFlor,,2"
    printed = json.loads(plan(roster, "--rounds 3 --table-size 2 --game no-limite --team-size 2 --json").stdout)
    assert printed["teams"] == {"Team 1": ["Ana", "Bia"], "Team 2": ["Eva", "Caio"], "Team 3": ["Flor", "Davi"]}
    assert sorted(printed["byes"]) == [["Team 1"], ["Team 2"], ["Team 3"]]
    assert printed["repeats"] == 0


@pytest.mark.parametrize(
    ("roster", "flags", "message"),
    [
        ("Ana,Rio\nBia,Faro", "--rounds 1 --table-size 3", 'pick one of 1 "Ana", 2 "Rio" with --column name=N'),
        (FIVE, "--rounds 1 --table-size 3 --column colour=1", "--column takes ROLE=COLUMN"),
        ("Ana\nBia", "--rounds 1 --table-size 3", "too few entrants: it has 2 players, and a table needs 3"),
        (FIVE, "--rounds 1 --table-size 7", "impossible table size: a table of pictomania seats 3 to 6 players"),
        (FIVE, "--rounds 33 --table-size 4", "a tournament has 1 to 32 rounds"),
        ("name,team\nAna,Red", "--rounds 1 --table-size 2 --game no-limite", 'line 2: the team "Red" has 1 player'),
        (None, "--rounds 1 --table-size 4", "cannot read roster.csv"),
    ],
)
def test_what_cannot_be_planned_gets_one_line(plan, roster, flags, message):
    result = plan(roster, flags)
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
    assert message in result.stderr


def test_a_roster_is_previewed_and_its_columns_are_chosen(plan):
    roster, flags = "Wer:Verein\nAna:Rio\nBia:Faro\nCaio:Rio", "--rounds 1 --table-size 3 --column Wer --column club=2"
    shown = plan(roster, f"{flags} --preview").stdout.splitlines()
    assert (shown[0].split(), shown[2].split()) == (["1=name", "2=club"], ["2", "Ana", "Rio"])
    assert shown[-1] == "3 entrants would be imported"
    assert sorted(json.loads(plan(roster, f"{flags} --json").stdout)["rounds"][0][0]) == ["Ana", "Bia", "Caio"]
