"""Every release's archives, bundle and deck open whole, and a later format is refused by name."""

import hashlib
import json
import subprocess

import pytest

from inktable.domain.decks.deck import Deck
from inktable.domain.decks.judge import Verdict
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
from inktable.games.registry import GAMES
from inktable.v1.deck_pb2 import Precision
from tests.compatibility.stored import RELEASES, each_archive, each_release, each_release_with, facts_of, standings_of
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


@each_archive
def test_an_archive_verifies_and_replays(release, name):
    facts = facts_of(release)
    played = facts["games"][name]
    archive, _ = verify_archive(read_text(release / f"{name}.ndjson"), facts["archive_key"])
    sheet, _ = score_sheet(archive)
    found = {"id": sheet["game_id"], "players": sheet["players"], "totals": sheet["totals"]}
    assert found | {"rounds": len(sheet["rounds"])} == {fact: played[fact] for fact in (*found, "rounds")}
    for commit in archive.commits:
        assert played["id"] in json.dumps(moment(archive, commit.version, seat=0))
    drawn_on = {chunk.canvas_id for batch in archive.ink for chunk in batch.chunks}
    assert sum("<path" in text for file, text in gallery(archive).items() if file.endswith(".svg")) == len(drawn_on)
    assert drawn_on or archive.header.withheld.canvas_ids


@each_archive
def test_the_typescript_sdk_reads_an_archive(release, name):
    file, played = release / f"{name}.ndjson", facts_of(release)["games"][name]
    read = subprocess.check_output(["node", "--input-type=module", "-e", READ_IN_NODE, file], cwd=ROOT / "clients")
    end = json.loads(file.read_bytes().splitlines()[-1])["end"]
    players = played["players"] + played.get("former_players", [])
    assert json.loads(read) == [played["id"], players, end["commits"], end["inkBatches"]]


@each_release
def test_a_bundle_verifies_and_gives_its_standings_and_games(release):
    facts, file = facts_of(release), release / "tournament.ndjson"
    event, _ = verify_bundle(read_text(file), facts["archive_key"])
    assert {"id": event.id, "title": event.settings.title, "standings": standings_of(event)} == facts["tournament"]
    (game,) = finished_games(event)
    sheet, _ = score_sheet(read_archive(file, game.game_id))
    assert sorted(sheet["players"]) == sorted(name for _, name, _ in facts["tournament"]["standings"])


@each_release_with("league")
def test_a_bundle_of_teams_keeps_its_own_list_and_its_teams_names(release):
    facts, file = facts_of(release), release / "league.ndjson"
    event, _ = verify_bundle(read_text(file), facts["archive_key"])
    assert {"id": event.id, "title": event.settings.title, "standings": standings_of(event)} == facts["league"]
    archive = read_archive(file, finished_games(event)[0].game_id)
    assert sorted(archive.team_names) == sorted(name for _, name, _ in facts["league"]["standings"])
    assert sorted(word.text for word in archive.header.deck.words) == sorted(text for text, *_ in facts["words"])


@each_release_with("won_by_forms")
def test_an_archives_lexicon_gives_verdicts_that_its_deck_alone_does_not(release):
    header, forms = read_archive(release / "no-limite.ndjson").header, facts_of(release)["won_by_forms"]
    kind = GAMES[header.game].rules(header.ruleset_version).judge

    def accepted(deck):
        judge, words = deck.judged_by(kind).judge, [word for word in header.deck.words if word.text in forms]
        return {word.text for word in words if judge.verdict(word, forms[word.text], Precision()) == Verdict.RIGHT}

    assert accepted(Deck(header.deck)) < accepted(Deck(header.deck).with_lexicon(header.lexicon)) == forms.keys()


@each_release_with("withheld")
def test_an_archive_says_what_it_withholds_and_whether_it_is_of_a_practice_game(release):
    archive, taken = read_archive(release / "withheld.ndjson"), facts_of(release)["withheld"]
    withheld = archive.header.withheld
    assert (archive.header.format_version, withheld.canvas_ids, withheld.guess_ids) == (
        2,
        [taken["canvas"]],
        [taken["guess"]],
    )
    assert archive.commits[taken["guess"] - 1].command.move.no_limite.guess.text == "***"
    assert (archive.header.practice, read_archive(release / "practice.ndjson").header.practice) == (False, True)


@each_release_with("multilingual")
def test_a_deck_file_of_several_languages_gives_the_deck_that_its_game_was_dealt_from(release):
    made = facts_of(release)["multilingual"]
    deck = Deck(parse((release / "multilingual.deck").read_text(encoding="utf-8"), made["deck"]))
    assert list(deck.languages) == made["languages"]
    assert deck.message == read_archive(release / "pictomania.ndjson").header.deck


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
