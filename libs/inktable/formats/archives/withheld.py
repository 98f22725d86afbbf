"""What a moderator has taken down: how an archive leaves it out, and says so."""

from collections.abc import Container

from inktable.formats.archives.archive import WITHHELD_FORMAT, Archive
from inktable.games.registry import GAMES
from inktable.protocol.withholding import WITHHELD_TEXT, field_finder_of, withhold_guesses
from inktable.v1.content_pb2 import Withheld
from inktable.v1.game_log_pb2 import GameCommit

guess_texts_in = field_finder_of({game.typed_text.guess_move for game in GAMES.values()})


def withhold(archive: Archive, withheld: Withheld) -> None:
    """Takes these drawings and guesses out of an archive, and lists them in its header."""
    archive.header.format_version = WITHHELD_FORMAT
    archive.header.withheld.CopyFrom(withheld)
    canvas_ids, guess_ids = set(withheld.canvas_ids), set(withheld.guess_ids)
    for commit in archive.commits:
        withhold_in_commit(commit, guess_ids)
    for batch in archive.ink:
        for index in reversed(range(len(batch.chunks))):
            if batch.chunks[index].canvas_id in canvas_ids:
                del batch.chunks[index]
    archive.ink = [batch for batch in archive.ink if batch.chunks]


def withhold_in_commit(commit: GameCommit, guess_ids: Container[int]) -> None:
    """Hides these guesses in the commit's events, and in its move if that made one of them."""
    withhold_guesses(commit, guess_ids)
    if commit.version in guess_ids:
        for move, name in guess_texts_in(commit.command):
            setattr(move, name, WITHHELD_TEXT)


def describe_withheld(withheld: Withheld) -> list[str]:
    """Says what an archive lacks, in a line for its drawings and one for its guesses, if it lacks any."""
    canvas_ids, guess_ids = withheld.canvas_ids, withheld.guess_ids
    lists = {
        "the ink of canvases" if canvas_ids[1:] else "the ink of canvas": canvas_ids,
        "the text of the guesses at versions" if guess_ids[1:] else "the text of the guess at version": guess_ids,
    }
    return [f"Withheld by a moderator: {what} {', '.join(map(str, ids))}." for what, ids in lists.items() if ids]
