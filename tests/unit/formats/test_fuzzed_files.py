"""Whatever a parser is given, it gives something usable or its own error."""

import gzip
import json
from contextlib import suppress

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from inktable.formats.archives.archive import (
    Archive,
    ArchiveError,
    messages_in,
    parse_archive,
    read_text,
    write_archive,
    write_signed,
)
from inktable.formats.archives.bundle import verify_bundle, write_opening
from inktable.formats.archives.gallery import gallery
from inktable.formats.archives.playback import moment
from inktable.formats.archives.sheet import score_sheet
from inktable.formats.archives.signature import check_signature
from inktable.formats.archives.verify import verify_archive
from inktable.formats.rosters.reading import read_roster
from inktable.formats.sheets.report import SheetError
from inktable.formats.wordlists.importing import import_words
from inktable.protocol import limits
from inktable.protocol.codecs import decode_binary, decode_json, encode_json
from inktable.protocol.fields import name_key, one_line
from inktable.protocol.ink.drawing import strokes_on
from inktable.protocol.ink.encoded_chunks import check_and_encode, encoded_batch
from inktable.protocol.refusal import Refusal
from inktable.v1.archive_pb2 import ArchiveLine
from inktable.v1.ink_pb2 import InkBatch, SendInkRequest
from inktable.v1.player_pb2 import Player
from inktable.v1.tournament_log_pb2 import BundleLine
from tests.support.fuzzing import damaged_bytes, damaged_json, fuzz
from tests.support.no_limite import no_limite
from tests.support.tournament import Event
from tests.unit.formats.archives.test_verify import KEY, played  # noqa: F401
from tests.unit.formats.wordlists.test_importing import files, xlsx

STROKE = {"x": [7, 4095], "y": [9, 3071], "t_ms": [0, 8], "width": 40, "colour": 255}
CHUNKS = [{"stroke": STROKE | {"continues": True}}, {"undo": {}}, {"stroke": STROKE}, {"clear": {}}, {"stroke": STROKE}]
INK = SendInkRequest(chunks=[chunk | {"canvas_id": 1, "sequence": n} for n, chunk in enumerate(CHUNKS)])
PEOPLE = [["name", "team", "club", "seed"], ["Ana", "Red", "Rio", "1"], ["João", "Red", "", "2"]]
WORDS = [["word", "category", "synonyms"], ["cat", "animal", "kitten"], ["maçã", "object", ""]]


def saved_forms(rows):
    text = "\r\n".join(map(";".join, rows))
    forms = [text.encode(), text.encode("utf-16"), text.encode("cp1252"), xlsx(Sheet=rows)]
    return files | st.sampled_from(forms).flatmap(damaged_bytes)


@fuzz(300)
@example((decode_json, rb'{"chunks": ["\ud800"]}'))
@example((decode_json, rb'{"\ud800": 1}'))
@given(
    st.tuples(st.just(decode_binary), damaged_bytes(INK.SerializeToString()))
    | st.tuples(st.just(decode_json), damaged_bytes(encode_json(INK).encode()))
    | st.tuples(st.just(decode_json), damaged_json(json.loads(encode_json(INK))).map(json.dumps).map(str.encode))
)
def test_ink_is_refused_or_can_be_kept_relayed_and_drawn_within_the_canvas(sent):
    decode, data = sent
    try:
        request = decode(SendInkRequest, data)
        encoded_chunks = check_and_encode(request.chunks)
    except Refusal as refusal:
        assert refusal.to_error().reason in ("MALFORMED", "INVALID_FIELD")  # noqa: PT017
        return
    assert InkBatch.FromString(encoded_batch(encoded_chunks, 1)).chunks == request.chunks
    assert len(decode_json(SendInkRequest, encode_json(request).encode()).chunks) == len(request.chunks)
    for stroke in strokes_on(1, request.chunks):
        assert len(stroke.x) == len(stroke.y)
        assert max(stroke.x) < limits.CANVAS_WIDTH


@fuzz(150)
@given(saved_forms(WORDS))
def test_a_damaged_word_list_gives_a_deck_or_its_error(data):
    with suppress(SheetError):
        assert import_words(data).deck.ByteSize()


@fuzz(300)
@given(saved_forms(PEOPLE))
def test_a_damaged_roster_gives_distinct_names_that_the_server_takes_or_its_error(data):
    with suppress(SheetError):
        names = [person.name for person in read_roster(data).people]
        assert [one_line("name", name, limits.NAME_CHARS) for name in names] == names
        assert len(set(map(name_key, names))) == len(names) > 0


@st.composite
def damaged_lines(draw, text):
    lines = text.splitlines()
    for _ in range(draw(st.integers(1, 2))):
        at = draw(st.integers(0, len(lines) - 1))
        if fields := json.loads(lines[at]):
            lines[at] = json.dumps(draw(damaged_json(fields)), separators=(",", ":"))
    return "\n".join(lines)


def signed_again(text, line_type):
    """As anyone can, with a key of their own."""
    *lines, closing = (line for _, line in messages_in(text, line_type))
    return write_signed(lines, closing, KEY)


@pytest.fixture(scope="module")
def archives(played):  # noqa: F811
    game = no_limite().start_timer()
    game.guess("rui", "a guess")
    game.wait(10**9)
    header = ArchiveLine.Header(format_version=1, game_id="id", game="no_limite", ruleset_version=1)
    players = [Player(id=seat.player_id) for seat in game.state.public.table.seats]
    # Without their decks, which are nearly all of a file and slow to read.
    other = Archive(header, players, game.commits, played.ink)
    header = ArchiveLine.Header(format_version=1, game_id="id", game="pictomania", ruleset_version=1)
    return [write_archive(each, KEY) for each in (Archive(header, played.players, played.commits, played.ink), other)]


@fuzz(150)
@given(st.data())
def test_a_damaged_archive_can_be_shown_or_gives_its_error(archives, data):
    text = data.draw(st.sampled_from(archives).flatmap(damaged_lines))
    with suppress(ArchiveError):
        archive = parse_archive(text)
        for show in (score_sheet, gallery, lambda a: moment(a, None, None), lambda a: moment(a, 2, 0)):
            with suppress(ArchiveError):
                assert show(archive)
        verify_archive(signed_again(text, ArchiveLine), None)


def test_half_a_surrogate_pair_for_a_fields_name_is_no_archive_line():
    with pytest.raises(ArchiveError, match="line 1 is not an archive line"):
        parse_archive(r'{"\ud800": 1}')


@fuzz(100)
@given(st.data())
def test_damaged_bytes_never_verify_as_another_game(archives, tmp_path_factory, data):
    good, path = archives[0].encode(), tmp_path_factory.getbasetemp() / "fuzzed"
    path.write_bytes(data.draw(st.sampled_from([good, gzip.compress(good, mtime=0)]).flatmap(damaged_bytes)))
    with suppress(ArchiveError):
        archive = parse_archive(text := read_text(path))
        check_signature(text, ArchiveLine, None)
        assert archive == parse_archive(archives[0])


@pytest.fixture(scope="module")
def bundle():
    event = Event("ABCDEF", table_size=3)
    event.start()
    event.rule(disqualify_competitor=1)
    text = write_opening(event.commits, [Player(id=name, name=name) for name in [*"ABCDEF", "olga"]], KEY)
    verify_bundle(text, None)
    return text


@fuzz(150)
@given(st.data())
def test_a_damaged_bundle_verifies_with_the_standings_that_it_states_or_gives_its_error(bundle, data):
    with suppress(ArchiveError):
        text = signed_again(data.draw(damaged_lines(bundle)), BundleLine)
        tournament, _ = verify_bundle(text, None)
        assert tournament.standings == list(messages_in(text, BundleLine))[-2][1].standings.standings
