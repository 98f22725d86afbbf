import json
import subprocess
import sys
from pathlib import Path

import pytest

from inktable.formats.decks.catalog import shipped_file

COMMAND = Path(sys.executable).with_name("inktable")
LIST = "Palavra;Categoria;Nível\r\nmaçã;objeto;fácil\r\nEu, Robô;;\r\nMAÇÃ;;\r\n".encode("cp1252")


@pytest.fixture
def deck(tmp_path):
    (tmp_path / "list.csv").write_bytes(LIST)

    def run(*arguments):
        command = [COMMAND, "deck", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)

    return run


def test_list_names_each_deck_with_its_size(deck):
    assert "pictomania-it                       1,386 words in 198 lists" in deck("list").stdout.splitlines()


def test_import_prints_json_and_writes_a_deck_that_reads_back(deck):
    printed = json.loads(deck("import", "list.csv", "--json", "--out", "mine.deck").stdout)
    assert printed["words"] == [
        {"text": "maçã", "category": "object", "points": 1},
        {"text": "Eu, Robô", "category": None, "points": None},
    ]
    assert printed["warnings"] == [
        "the language, pt-BR, is a guess; name it with --language",
        'line 4: "MAÇÃ" is a duplicate (line 2), and is dropped',
    ]
    assert json.loads(deck("import", "mine.deck", "--json").stdout) == printed | {
        "warnings": [],
        "language_guessed": False,
    }


def test_import_previews_a_list_and_takes_choices(deck, tmp_path):
    (tmp_path / "two.txt").write_bytes("apple+maçã\nbread+pão".encode("mac-roman"))
    choices = ["two.txt", "--separator", "+", "--encoding", "mac-roman", "--column", "2", "--out", "mine.deck"]
    shown = deck("import", *choices, "--preview").stdout.splitlines()
    assert (shown[0].split(), shown[1].split()) == (["1=unused", "2=word"], ["1", "apple", "maçã"])
    assert (shown[-1], (tmp_path / "mine.deck").exists()) == ("2 words would be imported", False)
    assert deck("import", *choices).stdout == (
        'mine.deck: 2 words, for no-limite in pt-BR (a guess); the first is "maçã" (--heading leaves it out)\n'
    )
    assert (tmp_path / "mine.deck").read_text(encoding="utf-8").endswith("maçã\npão\n")


def test_a_written_deck_keeps_its_leave_to_repeat_words(deck, tmp_path):
    lists = "cow | pig | hen | fox | owl | bee | ant\ncow | cup | pen | hat | box | car | bus"
    (tmp_path / "a.deck").write_text(f"game: pictomania\nlanguage: en\nrepeats: yes\n[level 1]\n{lists}")
    deck("import", "a.deck", "--out", "b.deck")
    assert "\nrepeats: yes\n" in (tmp_path / "b.deck").read_text()
    assert deck("import", "b.deck").stderr == "b.deck: 14 words in 2 lists, for pictomania in en\n"


def test_check_reads_each_language_of_a_deck(deck, tmp_path):
    assert deck("check", "pictomania-multilingual").stdout.endswith("1,050 words in 150 lists, 0 problems\n")
    text = shipped_file("pictomania-multilingual").read_text().replace("| maiale |", "| mucca |")
    (tmp_path / "mine.deck").write_text(text)
    assert deck("check", "mine.deck").stdout.startswith('it: line 9: "mucca" is a duplicate')


def test_check_passes_a_shipped_deck_and_fails_a_file_with_problems(deck):
    good, bad = deck("check", "pictomania-en", "--json"), deck("check", "list.csv")
    assert (good.returncode, json.loads(good.stdout)) == (
        0,
        {"words": 1386, "lists": 198, "problems": [], "warnings": []},
    )
    assert (bad.returncode, bad.stdout.splitlines()[-1]) == (1, "list.csv: 2 words, 2 problems")


def test_match_prints_the_verdict_and_succeeds_even_for_a_wrong_guess(deck):
    result = deck("match", "departamento", "setor", "--language", "pt-BR", "--allow", "short,typos")
    assert (result.returncode, result.stdout) == (0, "wrong\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["import", "nowhere.csv"], "cannot read nowhere.csv"),
        (["import", "list.csv", "--out", "./list.csv"], "choose another file"),
        (["import", "list.csv", "--out", "no/folder.deck"], "cannot write no/folder.deck"),
        (["import", "list.csv", "--game", "pictomania", "--out", "old.deck"], "line 2: a Pictomania list has 7 words"),
        (["check", "chess-en"], "the decks are no-limite-en"),
        (["match", "cat", "cat", "--allow", "none,typos"], "--allow takes"),
    ],
)
def test_a_failure_is_one_line_and_changes_no_file(deck, tmp_path, arguments, message):
    (tmp_path / "old.deck").write_bytes(b"old")
    result = deck(*arguments)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert message in result.stderr
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"list.csv": LIST, "old.deck": b"old"}


def test_check_warns_of_words_that_are_forms_of_each_other(deck, tmp_path):
    words = ["wag your tail", "wagging tail", *(f"{a}{b}{a}{b}oz" for a in "bcdfgh" for b in "klmnpq")]
    (tmp_path / "forms.txt").write_text("\n".join(words))
    checked = deck("check", "forms.txt", "--language", "en")
    assert checked.returncode == 0
    assert 'a form of the other: "wag your tail" and "wagging tail"\n' in checked.stderr
