import copy
import gzip
import random

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from inktable.formats.archives.archive import Archive, ArchiveError, read_text, write_archive
from inktable.formats.archives.gallery import gallery
from inktable.formats.archives.playback import moment
from inktable.formats.archives.signature import fingerprint
from inktable.formats.archives.verify import verify_archive
from inktable.v1.archive_pb2 import ArchiveLine
from inktable.v1.ink_pb2 import InkBatch
from inktable.v1.player_pb2 import Player
from tests.support.pictomania import Pictomania

KEY, OTHER_KEY = (Ed25519PrivateKey.from_private_bytes(bytes([number]) * 32) for number in (1, 2))
PUBLIC = KEY.public_key().public_bytes_raw()
DEAL, CREDIT, GUESS = 2, 3, 4


@pytest.fixture(scope="module")
def played():
    game = Pictomania(3)
    game.wait_for_deadline()
    game.outage(5_000)
    game.move("ana", pictomania={"guess": {"pile": 1, "number": 2}})
    game.move("ana", pictomania={"finish": {}})
    game.wait_for_deadline()
    game.abandon("ana")
    header = ArchiveLine.Header(
        format_version=1,
        game_id="id",
        game="pictomania",
        ruleset_version=game.table.ruleset_version,
        deck=game.deck.message,
    )
    dot = {"x": [7], "y": [9], "t_ms": [0], "width": 40, "colour": 0xFF}
    chunks = [{"stroke": dot}, {"stroke": dot | {"x": [50]}}, {"undo": {}}, {"stroke": dot | {"tool": "TOOL_ERASER"}}]
    ink = InkBatch(round=1, chunks=[chunk | {"canvas_id": 2, "sequence": n} for n, chunk in enumerate(chunks)])
    return Archive(header, [Player(id=name, name=f"<{name}>") for name in game.names], game.commits, [ink])


@pytest.fixture
def archive(played):
    return copy.deepcopy(played)


@pytest.mark.parametrize(
    "key", [None, PUBLIC.hex().upper(), fingerprint(PUBLIC), "iojj3XQJ8ZX9UtstPLpdcspnCb8dlBIb83SIAbQPb1w=\n"]
)
def test_an_archive_verifies_with_its_key_in_any_form(archive, key):
    assert verify_archive(write_archive(archive, KEY), key) == (archive, PUBLIC)


def test_other_line_ends_and_gzip_do_not_matter(archive, tmp_path):
    (tmp_path / "game.gz").write_bytes(
        gzip.compress(write_archive(archive, KEY).replace("\n", "\r\n").encode("utf-8-sig"))
    )
    assert verify_archive(read_text(tmp_path / "game.gz"), PUBLIC.hex())[0] == archive


@pytest.mark.parametrize("key", [PUBLIC.hex(), ""])
def test_an_archive_that_was_signed_again_by_someone_else_fails_the_key(archive, key):
    with pytest.raises(ArchiveError, match="another key"):
        verify_archive(write_archive(archive, OTHER_KEY), key)


def test_any_changed_dropped_added_or_reordered_content_fails(archive):
    text, chance = write_archive(archive, KEY), random.Random(1)
    lines, forgeries = text.splitlines(), []
    for at, line in enumerate(lines):
        edits = [[], [line, line], [line + " "], [line.replace(":", ": ", 1)], [f"{line[:-1]},{line[1:]}"]]
        places = range(len(line)) if at == len(lines) - 1 else chance.sample(range(len(line)), 20)
        edits += [[line[:place] + chr(ord(line[place]) ^ 1) + line[place + 1 :]] for place in places]
        forgeries += [[*lines[:at], *edit, *lines[at + 1 :]] for edit in edits]
        forgeries += [[*lines[: at - 1], line, lines[at - 1], *lines[at + 1 :]]] if at else []
    for forgery in forgeries:
        with pytest.raises(ArchiveError):
            verify_archive("\n".join(forgery), None)


def commit(archive, version):
    return archive.commits[version - 1]


def event(archive, version, game_or_table, kind):
    events = (getattr(logged.event, game_or_table) for logged in commit(archive, version).events)
    return next(getattr(each, kind) for each in events if each.HasField(kind))


@pytest.mark.parametrize(
    ("message", "field", "value", "cause"),
    [
        (lambda a: event(a, 7, "table", "ended"), "seed", bytes([1]) * 32, "its seed"),
        (lambda a: a.header.deck, "language", "it", "its deck"),
        (lambda a: a.header.lexicon.paradigms.add() and a.header, "game_id", "id", "its lexicon"),
        (lambda a: a.header, "game", "no-limite", "another game"),
        (lambda a: a.players[0], "id", "someone", "its names"),
        (lambda a: event(a, DEAL, "pictomania", "hand_dealt").hand, "word", "easy", "version 2 is not what the rules"),
        (lambda a: commit(a, CREDIT).command.credit, "credit_ms", 5_001, "version 3 gives back more"),
        (lambda a: commit(a, CREDIT).actor, "authority", 0, "version 3 has a command that is not its actor's"),
        (lambda a: commit(a, GUESS).command.move.pictomania.guess, "pile", 0, r"version 4 .* refuse \(OWN_PILE"),
        (lambda a: commit(a, GUESS), "at_ms", 2**42, "version 4 was taken after a deadline"),
        (lambda a: commit(a, GUESS + 1), "request_id", "request-0", "version 5 repeats"),
        (lambda a: event(a, 6, "table", "round_scored").sides[0], "points", 9, "version 6 is not what the rules"),
    ],
)
def test_a_server_that_signs_a_game_that_breaks_the_rules_is_found_out(archive, message, field, value, cause):
    setattr(message(archive), field, value)
    with pytest.raises(ArchiveError, match=cause):
        verify_archive(write_archive(archive, KEY), PUBLIC.hex())


def test_a_moment_shows_a_seat_only_its_own_secrets_and_an_arbiter_everything(archive):
    guesser, other, everything = (moment(archive, GUESS, seat) for seat in (0, 1, None))
    assert guesser["view"]["private"]["pictomania"]["guesses"] == [{"pile": 1, "number": 2}]
    assert other["view"]["private"]["pictomania"]["guesses"] == []
    assert [list(each["pictomania"]) for each in other["events"]] == [["cardPlaced"]]
    assert everything["private"][:2] == [guesser["view"]["private"], other["view"]["private"]]


@pytest.mark.parametrize(
    ("version", "seat", "cause"), [(0, 0, "versions 1 to 7"), (8, 0, "versions 1 to 7"), (1, 3, "seats 0 to 2")]
)
def test_a_moment_that_the_game_does_not_have_is_refused(archive, version, seat, cause):
    with pytest.raises(ArchiveError, match=cause):
        moment(archive, version, seat)


def test_the_gallery_has_the_strokes_that_stand_and_keeps_names_as_text(archive):
    files = gallery(archive)
    assert list(files) == ["round-001-seat-1.svg", "index.html"]
    assert [line for line in files["round-001-seat-1.svg"].splitlines() if "<path" in line] == [
        '<path d="M7 9L7 9" stroke="#0000ff" stroke-width="40"/>',
        '<path d="M7 9L7 9" stroke="#ffffff" stroke-width="40"/>',
    ]
    word = moment(archive, DEAL, 1)["view"]["private"]["pictomania"]["hand"]["word"]
    assert f"&lt;bia&gt;: {word}" in files["index.html"]


@pytest.mark.parametrize(
    "lexicon",
    [
        {"numerals": [{"spellings": ["7"] * 100}]},
        {"numerals": [{"spellings": ["7", str(number)]} for number in range(1000)]},
        {"paradigms": [{"stems": ["a"], "endings": ["b"] * 1001}]},
    ],
)
def test_a_lexicon_that_would_exhaust_the_judge_is_refused(archive, lexicon):
    archive.header.MergeFrom(ArchiveLine.Header(lexicon=lexicon))
    with pytest.raises(ArchiveError, match="over 1,000 forms"):
        verify_archive(write_archive(archive, KEY), None)
