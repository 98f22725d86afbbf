"""Checks that an archive is what a server signed, and that its game was played by the rules."""

import hashlib

from inktable.domain.decks.deck import Deck
from inktable.domain.engine.machine import version_made_by
from inktable.domain.engine.table import game_name
from inktable.formats.archives.archive import Archive, ArchiveError, parse_archive
from inktable.formats.archives.playback import final_state, playing_back
from inktable.formats.archives.signature import check_signature
from inktable.games.machine import GAME_MACHINE
from inktable.protocol.refusal import Refusal
from inktable.v1.archive_pb2 import ArchiveLine
from inktable.v1.game_log_pb2 import GameCommit, GameState
from inktable.v1.player_pb2 import AUTHORITY_SERVER

_SERVERS_COMMANDS = ("create", "expire", "presence", "credit", "set_host")


def verify_archive(text: str, expected_key: str | None) -> tuple[Archive, bytes]:
    """Returns the archive and its signer's key, or raises ArchiveError at the first thing that is wrong."""
    archive = parse_archive(text)
    signer = check_signature(text, ArchiveLine, expected_key)
    with playing_back():
        deck, state = Deck(archive.header.deck), GameState()
        _check_pins(archive, final_state(archive), deck)
        for commit in archive.commits:
            state = _decide_again(state, commit, deck)
    return archive, signer


def _check_pins(archive: Archive, final: GameState, deck: Deck) -> None:
    table, header = final.public.table, archive.header
    if (header.game, header.ruleset_version) != (game_name(final.public), table.ruleset_version):
        raise ArchiveError("its header names another game or ruleset than its commits do")
    if deck.sha256 != table.deck_sha256:
        raise ArchiveError("its deck is not the one that the game pinned")
    if hashlib.sha256(table.ending.seed).digest() != table.seed_hash:
        raise ArchiveError("its seed is not the one whose hash was shown at the start")
    if [player.id for player in archive.players] != [seat.player_id for seat in table.seats]:
        raise ArchiveError("its names are not those of the game's seats")


def _decide_again(state: GameState, logged: GameCommit, deck: Deck) -> GameState:
    """Decides a logged command again, checks that it gives the logged commit, and returns the next state.

    It also repeats the checks that the command processor makes before it decides.
    """
    kind, where = logged.command.WhichOneof("kind"), f"version {logged.version}"
    if (kind in _SERVERS_COMMANDS) != (logged.actor.authority == AUTHORITY_SERVER):
        raise ArchiveError(f"{where} has a command that is not its actor's to give")
    if kind not in ("expire", "credit") and GAME_MACHINE.is_due(state, logged.at_ms):
        raise ArchiveError(f"{where} was taken after a deadline had passed")
    if kind == "credit" and logged.command.credit.credit_ms > logged.at_ms - state.at_ms:
        raise ArchiveError(f"{where} gives back more time than had passed")
    if version_made_by(state, logged.actor, logged.request_id) is not None:
        raise ArchiveError(f"{where} repeats a request")
    try:
        state, decided = GAME_MACHINE.commit(state, logged.actor, logged.request_id, logged.command, logged.at_ms, deck)
    except Refusal as refusal:
        raise ArchiveError(f"{where} is a command that the rules refuse ({refusal.reason})") from None
    if decided != logged:
        raise ArchiveError(f"{where} is not what the rules make of its command")
    return state
