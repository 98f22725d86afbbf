"""Checks that an archive is what a server signed, and that its game was played by the rules."""

import hashlib
from collections import Counter
from collections.abc import Set

from inktable.domain.decks.deck import Deck
from inktable.domain.engine.machine import version_made_by
from inktable.domain.engine.table import game_name, holders_of
from inktable.formats.archives.archive import WITHHELD_FORMAT, Archive, ArchiveError, parse_archive
from inktable.formats.archives.playback import canvases_of, final_state, playing_back
from inktable.formats.archives.signature import check_signature
from inktable.formats.archives.trusting import with_each_verdict, with_placeholder
from inktable.formats.archives.withheld import withhold_in_commit
from inktable.games.machine import GAME_MACHINE
from inktable.protocol.refusal import Refusal
from inktable.protocol.withholding import guesses_in
from inktable.v1.archive_pb2 import ArchiveLine
from inktable.v1.deck_pb2 import Lexicon
from inktable.v1.game_log_pb2 import GameCommit, GameState
from inktable.v1.player_pb2 import AUTHORITY_SERVER

_SERVERS_COMMANDS = ("create", "expire", "presence", "credit", "set_host")
# No server's lexicon comes near this. The judge's work grows with the square of the forms that a number has.
MOST_FORMS_PER_WORD = 1000


def verify_archive(text: str, expected_key: str | None) -> tuple[Archive, bytes]:
    """Returns the archive and its signer's key, or raises ArchiveError at the first thing that is wrong."""
    archive = parse_archive(text)
    signer = check_signature(text, ArchiveLine, expected_key)
    _check_lexicon(archive.header.lexicon)
    with playing_back():
        deck, state = Deck(archive.header.deck).with_lexicon(archive.header.lexicon), GameState()
        _check_pins(archive, final_state(archive), deck)
        _check_withheld(archive)
        guess_ids = set(archive.header.withheld.guess_ids)
        for commit in archive.commits:
            state = _decide_again(state, commit, deck, guess_ids)
    return archive, signer


def _check_lexicon(lexicon: Lexicon) -> None:
    """Anyone can sign an archive, so its lexicon may have been made to exhaust whoever verifies it."""
    forms: Counter[str] = Counter()
    for numeral in lexicon.numerals:
        for spelling in numeral.spellings:
            forms[spelling] += len(numeral.spellings)
    if max([0, *forms.values(), *(len(each.endings) for each in lexicon.paradigms)]) > MOST_FORMS_PER_WORD:
        raise ArchiveError(f"its lexicon gives a word over {MOST_FORMS_PER_WORD:,} forms")


def _check_pins(archive: Archive, final: GameState, deck: Deck) -> None:
    table, header = final.public.table, archive.header
    if (header.game, header.ruleset_version) != (game_name(final.public), table.ruleset_version):
        raise ArchiveError("its header names another game or ruleset than its commits do")
    if header.practice and not table.practice:
        raise ArchiveError("its header calls it a practice game, and its commits do not")
    if deck.sha256 != table.deck_sha256:
        raise ArchiveError("its deck is not the one that the game pinned")
    if table.lexicon_sha256 and not deck.lexicon_sha256:
        raise ArchiveError("it lacks its game's lexicon, as when release 0.1.0 exports a newer game; export it again")
    if deck.lexicon_sha256 != table.lexicon_sha256:
        raise ArchiveError("its lexicon is not the one that the game pinned")
    if hashlib.sha256(table.ending.seed).digest() != table.seed_hash:
        raise ArchiveError("its seed is not the one whose hash was shown at the start")
    if [player.id for player in archive.players] != holders_of(table.seats):
        raise ArchiveError("its names are not those of the game's seats")


def _check_withheld(archive: Archive) -> None:
    """Checks that the header lists only this game's canvases and typed guesses, and that those canvases are blank."""
    header, withheld = archive.header, archive.header.withheld
    canvas_ids, guess_ids = set(withheld.canvas_ids), set(withheld.guess_ids)
    if {header.HasField("withheld"), bool(canvas_ids or guess_ids)} != {header.format_version == WITHHELD_FORMAT}:
        raise ArchiveError(f"it must have format version {WITHHELD_FORMAT} if it withholds something, and only then")
    if not header.HasField("withheld"):
        return
    canvases = {canvas.id for _, canvas in canvases_of(archive)}
    guesses = {guess.id for commit in archive.commits for guess in guesses_in(commit)}
    if withheld.game_id != header.game_id or not (canvas_ids <= canvases and guess_ids <= guesses):
        raise ArchiveError("it withholds a canvas or a guess that its game does not have")
    if any(chunk.canvas_id in canvas_ids for batch in archive.ink for chunk in batch.chunks):
        raise ArchiveError("it has ink on a canvas that it says is withheld")


def _decide_again(state: GameState, logged: GameCommit, deck: Deck, withheld_guess_ids: Set[int]) -> GameState:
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
    is_withheld = logged.version in withheld_guess_ids
    command = with_placeholder(logged.command) if is_withheld else logged.command
    for judging in with_each_verdict(deck) if is_withheld else [deck]:
        try:
            after, decided = GAME_MACHINE.commit(state, logged.actor, logged.request_id, command, logged.at_ms, judging)
        except Refusal as refusal:
            raise ArchiveError(f"{where} is a command that the rules refuse ({refusal.reason})") from None
        if decided is not None:
            withhold_in_commit(decided, withheld_guess_ids)
        if decided == logged:
            return after
    raise ArchiveError(f"{where} is not what the rules make of its command")
