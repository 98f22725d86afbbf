"""Every release's archives, bundle and deck open whole, and a later format is refused by name."""

import hashlib
import json
import subprocess

import pytest

from inktable.formats.archives.archive import ArchiveError, read_archive, read_text
from inktable.formats.archives.bundle import finished_games, verify_bundle
from inktable.formats.archives.gallery import gallery
from inktable.formats.archives.playback import moment
from inktable.formats.archives.sheet import score_sheet
from inktable.formats.archives.verify import verify_archive
from inktable.formats.decks.text import parse
from inktable.formats.decks.writing import deck_fields
from inktable.formats.sheets.report import SheetError
from inktable.formats.wordlists.importing import import_words
from tests.compatibility.stored import RELEASES, each_release, facts_of, standings_of
from tests.support.examples import ROOT

pytestmark = pytest.mark.both_nats

FIRST = RELEASES / "0.1.0"
READ_IN_NODE = """
import { readFileSync } from "node:fs";
import { readArchive } from "@inktable/sdk";
const { gameId, players, commits, ink } = await readArchive(new Blob([readFileSync(process.argv[1])]));
console.log(JSON.stringify([gameId, players.map((each) => each.name), commits.length, ink.length]));
"""


@each_release
def test_the_files_are_as_they_were_made(release):
    expected = facts_of(release)["sha256"]
    assert {name: hashlib.sha256((release / name).read_bytes()).hexdigest() for name in expected} == expected


@each_release
@pytest.mark.parametrize("game", ["pictomania", "no-limite"])
def test_an_archive_verifies_and_replays(release, game):
    facts = facts_of(release)
    played = facts["games"][game]
    archive, _ = verify_archive(read_text(release / f"{game}.ndjson"), facts["archive_key"])
    sheet, _ = score_sheet(archive)
    found = {"id": sheet["game_id"], "players": sheet["players"], "totals": sheet["totals"]}
    assert found | {"rounds": len(sheet["rounds"])} == played
    for commit in archive.commits:
        assert played["id"] in json.dumps(moment(archive, commit.version, seat=0))
    drawn_on = {chunk.canvas_id for batch in archive.ink for chunk in batch.chunks}
    assert sum("<path" in text for name, text in gallery(archive).items() if name.endswith(".svg")) == len(drawn_on) > 0


@each_release
@pytest.mark.parametrize("game", ["pictomania", "no-limite"])
def test_the_typescript_sdk_reads_an_archive(release, game):
    file, played = release / f"{game}.ndjson", facts_of(release)["games"][game]
    read = subprocess.check_output(["node", "--input-type=module", "-e", READ_IN_NODE, file], cwd=ROOT / "clients")
    end = json.loads(file.read_bytes().splitlines()[-1])["end"]
    assert json.loads(read) == [played["id"], played["players"], end["commits"], end["inkBatches"]]


@each_release
def test_a_bundle_verifies_and_gives_its_standings_and_games(release):
    facts, file = facts_of(release), release / "tournament.ndjson"
    event, _ = verify_bundle(read_text(file), facts["archive_key"])
    assert {"id": event.id, "title": event.settings.title, "standings": standings_of(event)} == facts["tournament"]
    (game,) = finished_games(event)
    sheet, _ = score_sheet(read_archive(file, game.game_id))
    assert sorted(sheet["players"]) == sorted(name for _, name, _ in facts["tournament"]["standings"])


@each_release
def test_a_deck_file_gives_every_word_to_both_of_its_readers(release):
    data = (release / "imported.deck").read_bytes()
    imported = import_words(data)
    assert list(imported.warnings) == []
    for deck in (parse(data.decode(), "imported"), imported.deck):
        fields = deck_fields(deck)
        assert (fields["game"], fields["language"]) == ("no-limite", "pt-BR")
        words = [[w["text"], w["category"], w["points"], w.get("synonyms", [])] for w in fields["words"]]
        assert sorted(words) == sorted(facts_of(release)["words"])


@pytest.mark.parametrize(("name", "verify"), [("pictomania", verify_archive), ("tournament", verify_bundle)])
def test_a_later_archive_or_bundle_is_refused_by_its_version(name, verify):
    text = read_text(FIRST / f"{name}.ndjson").replace('"formatVersion":1', '"novelty":1,"formatVersion":99', 1)
    with pytest.raises(ArchiveError, match="format version 99, and this Inktable reads"):
        verify(text, None)


@pytest.mark.parametrize("text", ["format: 99\nnovelty: yes\ngame: charades\n", "# Mine\r\nFormat: 99\r\n[new]\r\ncat"])
def test_a_later_deck_is_refused_by_its_version(text):
    with pytest.raises(SheetError, match=r'format "99", and this Inktable reads'):
        import_words(text.encode())
