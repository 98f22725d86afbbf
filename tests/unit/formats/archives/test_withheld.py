"""An archive from which something was taken down verifies, says so, and can hide nothing else."""

import copy

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from inktable.formats.archives.archive import Archive, ArchiveError, write_archive
from inktable.formats.archives.gallery import gallery
from inktable.formats.archives.playback import moment
from inktable.formats.archives.sheet import score_sheet
from inktable.formats.archives.verify import verify_archive
from inktable.formats.archives.withheld import withhold
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.v1.archive_pb2 import ArchiveLine
from inktable.v1.content_pb2 import Withheld
from inktable.v1.ink_pb2 import InkBatch
from inktable.v1.player_pb2 import Player
from tests.support.no_limite import no_limite

KEY = Ed25519PrivateKey.from_private_bytes(bytes(32))
KINDS = ["wrong", "close", "right", "last right", "awarded"]


def archive_of(game):
    header = ArchiveLine.Header(
        format_version=1,
        game_id="id",
        game="no-limite",
        ruleset_version=game.table.ruleset_version,
        deck=game.deck.message,
    )
    dot = {"x": [7], "y": [9], "t_ms": [0], "width": 40}
    ink = [InkBatch(round=1, chunks=[{"canvas_id": each, "stroke": dot} for each in ids]) for ids in ([1, 2], [1])]
    return Archive(header, [Player(id=name, name=name) for name in game.names], game.commits, ink)


def guesser_in(game):
    return next(
        game.names[seat] for seat in game.table.sides[game.public.turn].seats if game.names[seat] not in game.muted
    )


@pytest.fixture(scope="module")
def played():
    """An ALL PLAY round and an ordinary one. Gives the archive, and by round and kind each guess's id and text."""
    game, guesses = no_limite(guess_burst=20, all_play_every=20), {}
    for number in (1, 2):
        game.start_timer()
        assert game.public.all_play == (number == 1)
        name, words = guesser_in(game), game.words
        texts = {
            "awarded": f"near enough {number}",
            "wrong": f"rude word {number}",
            "close": words[0][:-2] + "aa",
            "right": words[1].upper(),
            "other": words[0],
            "last right": words[2].title(),
        }
        guesses |= {(number, kind): (game.guess(name, text), text) for kind, text in texts.items()}
        assert list(game.private(name).close_guess_ids) == [guesses[number, "close"][0]]
        game.award("rita", 0, guess=guesses[number, "awarded"][0])
        game.end_round()
    game.abandon("rita")
    return archive_of(game), guesses


def without(archive, **ids):
    withhold(archive := copy.deepcopy(archive), Withheld(game_id="id", **ids))
    return archive


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("number", [1, 2])
def test_a_guess_with_any_verdict_loses_its_text_and_nothing_else(played, number, kind):
    whole, (guess_id, typed) = played[0], played[1][number, kind]
    assert typed in write_archive(whole, KEY)

    text = write_archive(without(whole, guess_ids=[guess_id]), KEY)

    assert typed not in text
    archive, _ = verify_archive(text, None)
    (sheet, lines), (before, _) = score_sheet(archive), score_sheet(whole)
    assert sheet.pop("withheld") == {"canvas_ids": [], "guess_ids": [guess_id]}
    next(each for each in before["rounds"][number - 1]["guesses"] if each["id"] == guess_id)["text"] = "***"
    assert sheet == before
    assert lines[-1] == f"Withheld by a moderator: the text of the guess at version {guess_id}."


def test_a_seat_that_used_its_whole_allowance_on_single_letters_still_verifies(monkeypatch):
    monkeypatch.setattr(limits, "GUESS_BYTES_PER_ROUND", 4 * 5 * (1 + limits.GUESS_OVERHEAD_BYTES))
    game = no_limite(guess_burst=20).start_timer()
    ids = [game.guess(guesser_in(game), "a") for _ in range(5)]
    with pytest.raises(Refusal, match="no guesses left"):
        game.guess(guesser_in(game), "a")
    game.abandon("rita")
    archive, _ = verify_archive(write_archive(without(archive_of(game), guess_ids=ids), KEY), None)
    assert archive.header.withheld.guess_ids == ids


def test_a_withheld_drawing_is_named_in_place_of_its_picture(played):
    archive, _ = verify_archive(write_archive(without(played[0], canvas_ids=[1]), KEY), None)
    assert [[chunk.canvas_id for chunk in batch.chunks] for batch in archive.ink] == [[2]]
    files = gallery(archive)
    assert (len(files), files["index.html"].count("withheld by a moderator")) == (2, 1)
    assert moment(archive, None, 0)["withheld"]["canvasIds"] == [1]


def event_of(archive, version, kind):
    events = (logged.event.no_limite for logged in archive.commits[version - 1].events)
    return getattr(next(event for event in events if event.HasField(kind)), kind)


def unlisted(archive, right, wrong):
    archive.header.withheld.guess_ids.remove(wrong)


def listed_without_cause(archive, right, wrong):
    archive.header.withheld.guess_ids.append(right + 1)


def no_guess(archive, right, wrong):
    archive.header.withheld.guess_ids.append(1)


def no_canvas(archive, right, wrong):
    archive.header.withheld.canvas_ids.append(99)


def ink_left(archive, right, wrong):
    archive.header.withheld.canvas_ids.append(1)


def first_format(archive, right, wrong):
    archive.header.format_version = 1


def nothing_listed(archive, right, wrong):
    archive.header.ClearField("withheld")


def other_text(archive, right, wrong):
    archive.commits[right - 1].command.move.no_limite.guess.text = "planted"


def other_team(archive, right, wrong):
    event_of(archive, right, "card_won").team ^= 1


def other_word(archive, right, wrong):
    event_of(archive, right, "card_won").word = "planted"


def other_guesser(archive, right, wrong):
    archive.commits[right - 1].actor.player_id = "nobody"


@pytest.mark.parametrize(
    ("forge", "complaint"),
    [
        (unlisted, "not what the rules make"),
        (listed_without_cause, "not what the rules make"),
        (no_guess, "does not have"),
        (no_canvas, "does not have"),
        (ink_left, "has ink"),
        (first_format, "format version 2"),
        (nothing_listed, "format version 2"),
        (other_text, "not what the rules make"),
        (other_team, "not what the rules make"),
        (other_word, "not what the rules make"),
        (other_guesser, "rules refuse"),
    ],
)
def test_even_its_signer_can_change_nothing_else_under_cover_of_a_takedown(played, forge, complaint):
    right, wrong = played[1][2, "right"][0], played[1][2, "wrong"][0]
    forge(archive := without(played[0], guess_ids=[wrong, right]), right, wrong)
    with pytest.raises(ArchiveError, match=complaint):
        verify_archive(write_archive(archive, KEY), None)
