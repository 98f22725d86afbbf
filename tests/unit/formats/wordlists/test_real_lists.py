"""Lists and cases from other projects, which are not ours to ship. They are read from beside the checkout."""

import csv
from collections import Counter

import pytest
from typer.testing import CliRunner

from inktable.formats.wordlists.importing import import_words
from inktable.v1.deck_pb2 import CATEGORY_OBJECT
from inktable_cli.deck import deck
from tests.support.shared import shared


def imported(name):
    return import_words(shared(f"wordlists/{name}").read_bytes())


@pytest.mark.parametrize(
    ("name", "language", "by_points"),
    [
        ("en_pypictionary_levels.csv", "en", {1: 18, 2: 27, 3: 27}),
        ("en_scribblers_2020_tagged.txt", "en", {0: 1, 1: 181, 2: 776, 3: 1031 + 1573}),
        ("it_skribbl_comma.txt", "it", {0: 2831 - 3}),
        ("pt_imagem_acao_objects.json", "pt-BR", {1: 382}),
        ("pt_imagem_e_acao_facil.txt", "pt-BR", {0: 371 - 75 - 1}),
        ("pt_imagem_e_acao_filmes.txt", "pt-BR", {0: 117 - 2}),
    ],
)
def test_a_real_list_gives_all_its_words_and_their_points(name, language, by_points):
    made = imported(name).deck
    assert (made.game, made.language) == ("no-limite", language)
    assert Counter(word.points for word in made.words) == by_points
    assert not any("#" in word.text or word.text.endswith(":") for word in made.words)


def test_titles_keep_their_commas_and_notes():
    name = "pt_imagem_e_acao_filmes.txt"
    lines = shared(f"wordlists/{name}").read_text(encoding="utf-8").splitlines()
    assert [word.text for word in imported(name).deck.words] == list(dict.fromkeys(filter(None, lines)))


def test_a_heading_among_the_words_gives_a_pile_to_those_below():
    piles = [word.category for word in imported("pt_imagem_e_acao_facil.txt").deck.words]
    assert piles == sorted(piles)
    assert set(piles) == {0, CATEGORY_OBJECT}


def test_every_agreed_verdict_holds_with_the_shipped_decks():
    rows = list(csv.DictReader(shared("cases/guesses.tsv").read_text(encoding="utf-8").splitlines(), delimiter="\t"))
    assert rows
    for row in rows:
        arguments = ["match", row["word"], row["guess"], "--language", row["language"], "--allow", row["allow"]]
        assert CliRunner().invoke(deck, arguments).output == row["verdict"] + "\n", row
