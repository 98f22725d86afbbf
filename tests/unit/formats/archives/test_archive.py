import gzip
from dataclasses import replace

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from inktable.client import table
from inktable.formats.archives.archive import Archive, ArchiveError, parse_archive, read_archive, write_archive
from inktable.formats.archives.gallery import figures_of
from inktable.formats.archives.sheet import score_sheet
from inktable.formats.decks.catalog import shipped_deck
from inktable.v1.archive_pb2 import ArchiveLine
from inktable.v1.ink_pb2 import InkBatch
from inktable.v1.player_pb2 import Player
from tests.support.game import Game

KEY = Ed25519PrivateKey.from_private_bytes(bytes(32))
NAMES = ["João", "Bia \U0001f3a8", 'a "quoted" \\ name']


@pytest.fixture(scope="module")
def archive():
    deck = shipped_deck("pictomania-en")
    game = Game({"pictomania": {}}, deck, ["a", "b", "c"])
    game.wait(170_000)
    game.command("a", move=table.abandon())
    header = ArchiveLine.Header(format_version=1, game_id="id", game="pictomania", deck=deck.message)
    players = [Player(id=player_id, name=name) for player_id, name in zip("abc", NAMES, strict=True)]
    return Archive(header, players, game.commits, [InkBatch(round=1, chunks=[{"canvas_id": 1, "undo": {}}])])


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", " \n\n").encode("utf-16"),
        lambda text: text.rstrip().encode("cp1252"),
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace('"formatVersion":1', '"formatVersion":"1"').encode(),
    ],
    ids=["clean", "windows", "old-mac", "utf-16-with-blank-lines", "no-last-line-end", "gzip", "quoted-number"],
)
def test_an_archive_reads_back_whole_however_it_was_saved(archive, tmp_path, save):
    (tmp_path / "game").write_bytes(save(write_archive(archive, KEY)))
    assert read_archive(tmp_path / "game") == archive


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda lines: [], "header"),
        (lambda lines: lines[1:], "header"),
        (lambda lines: lines[:-1], "cut short"),
        (lambda lines: [*lines[:3], lines[3][:40]], "line 4 is not"),
        (lambda lines: [*lines[:3], *lines[4:]], "counts other"),
        (lambda lines: [*lines, *lines], "line 9 is out of place"),
        (lambda lines: [*lines[:2], "[]", *lines[2:]], "line 3 is not"),
        (lambda lines: [*lines[:2], "{}", *lines[2:]], "line 3 is out of place"),
        (
            lambda lines: [lines[0].replace('"formatVersion":1', '"formatVersion":3,"new":1'), *lines[1:]],
            "format version 3",
        ),
        (lambda lines: [*lines[:2], lines[3], lines[2], *lines[4:]], "do not add up"),
    ],
)
def test_a_damaged_archive_is_refused_with_the_line_and_the_cause(archive, damage, cause):
    with pytest.raises(ArchiveError, match=cause):
        score_sheet(parse_archive("\n".join(damage(write_archive(archive, KEY).splitlines()))))


@pytest.mark.parametrize("damage", [{"y": [1, 2]}, {"x": [2**31]}, {"colour": 2**24}, {"width": 0}])
def test_a_damaged_stroke_is_refused_before_it_is_painted(archive, damage):
    stroke = {"x": [1], "y": [1], "t_ms": [0], "width": 8} | damage
    with pytest.raises(ArchiveError, match="its ink is damaged"):
        figures_of(replace(archive, ink=[InkBatch(round=1, chunks=[{"canvas_id": 1, "stroke": stroke}])]))


def test_a_cut_gzip_file_is_refused(archive, tmp_path):
    (tmp_path / "game.gz").write_bytes(gzip.compress(write_archive(archive, KEY).encode())[:200])
    with pytest.raises(ArchiveError, match="ended"):
        read_archive(tmp_path / "game.gz")


def test_an_abandoned_games_sheet_has_its_scored_rounds_and_no_winner(archive):
    sheet, lines = score_sheet(archive)
    assert (sheet["players"], sheet["outcome"], sheet["winners"], sheet["totals"]) == (
        NAMES,
        "abandoned",
        [],
        [-3, -3, -3],
    )
    assert len(sheet["rounds"]) == 1
    assert "   -3  João" in lines
