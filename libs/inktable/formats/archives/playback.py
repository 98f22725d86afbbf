"""An archived game at any version."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from inktable.domain.engine.definition import UNKNOWN_RULESET
from inktable.domain.engine.table import is_over
from inktable.formats.archives.archive import Archive, ArchiveError
from inktable.formats.archives.frames import frame_of
from inktable.games.machine import GAME_MACHINE
from inktable.protocol.refusal import Refusal
from inktable.v1.game_log_pb2 import GameState
from inktable.v1.table_pb2 import Canvas


@contextmanager
def playing_back() -> Iterator[None]:
    """Turns errors from replaying commits into ArchiveError.

    The rules trust their own events, so commits that were edited can fail in any of these ways.
    """
    try:
        yield
    except (ValueError, LookupError, StopIteration, AssertionError, ArithmeticError, Refusal) as error:
        if isinstance(error, Refusal) and (version := error.metadata.get(UNKNOWN_RULESET)):
            raise ArchiveError(f"it was played by ruleset {version}, which this Inktable does not have") from None
        raise ArchiveError(f"its commits do not add up to a game ({error})") from None


def final_state(archive: Archive) -> GameState:
    state = GAME_MACHINE.fold(archive.commits)
    if not is_over(state.public.table):
        raise ArchiveError("its commits stop before the game's end")
    return state


def canvases_of(archive: Archive) -> list[tuple[int, Canvas]]:
    """Returns every canvas of the game, each with its round number."""
    found, number = [], 0
    for event in (logged.event.table for commit in archive.commits for logged in commit.events):
        number = event.round_started.round or number
        found += [(number, canvas) for canvas in event.canvases_opened.canvases]
    return found


def moment(archive: Archive, version: int | None, seat: int | None) -> dict[str, Any]:
    """Returns, as JSON, what a seat was sent at a version. Without a seat, it returns every secret and the commit."""
    version = len(archive.commits) if version is None else version
    if not 1 <= version <= len(archive.commits):
        raise ArchiveError(f"it has versions 1 to {len(archive.commits)}, not {version}")
    with playing_back():
        state, commit = GAME_MACHINE.fold(archive.commits[:version]), archive.commits[version - 1]
        if seat is not None and not 0 <= seat < len(state.private):
            raise ArchiveError(f"it has seats 0 to {len(state.private) - 1}, not {seat}")
        frame = frame_of(archive.header.game_id, state, commit, seat)
    shown: dict[str, Any] = {"players": [player.name for player in archive.players], "view": _json(frame.view)}
    if archive.header.HasField("withheld"):
        shown["withheld"] = _json(archive.header.withheld)
    if seat is None:
        return shown | {"private": [_json(private) for private in frame.secrets], "commit": _json(commit)}
    return shown | {"events": [_json(event) for event in frame.events]}


def _json(message: Message) -> dict[str, Any]:
    return MessageToDict(message, always_print_fields_with_no_presence=True)
