"""Plays back commits that anyone may have written, and keeps nothing between calls."""

import hmac
import zlib

from google.protobuf.message import Message

from inktable.formats.archives.archive import ArchiveError
from inktable.formats.archives.frames import FramePage, TimeSlice, advance, frame_of
from inktable.formats.archives.playback import playing_back
from inktable.games.registry import GAMES, game_of, game_with_field
from inktable.protocol.refusal import invalid
from inktable.protocol.withholding import guesses_in
from inktable.v1.game_log_pb2 import GameCommit, GameState
from inktable.v1.game_pb2 import Event, GameSettings
from inktable.v1.replay_pb2 import PlayBackRequest, PlayBackResponse
from inktable_rules.masking import Masking

_SEAL_BYTES = 32

# Limits on untrusted commits. The rules trust their own events, and an event of a few bytes can make them copy a great
# deal. No real game comes near these limits.
_STATE_BYTES = 1024 * 1024
_VALUES_PER_COMMIT = 4096
_TEXT_CHARS = 512
_LIST_ENTRIES = 256
_SHORT_LISTS = {"inktable.v1.Side.seats": 64} | {
    name: most for game in GAMES.values() for name, most in game.replay_bounds.short_lists.items()
}
_LONG_LISTS = {"inktable.v1.SeenBefore.bitmap", "inktable.v1.SeenBefore.longest_unseen"} | {
    name for game in GAMES.values() for name in game.replay_bounds.long_lists
}


async def play_back(request: PlayBackRequest, key: bytes, masking: Masking) -> PlayBackResponse:
    """Applies a page of commits, and returns their frames and the new state.

    The caller carries the state between calls. `key` signs it, so that only a state made here is accepted back.
    """
    state = _unseal(request.state, key) if request.state else GameState()
    if not request.commits:
        raise invalid("commits", "have at least one entry")
    seat, page, time_slice = request.seat if request.HasField("seat") else None, FramePage(), TimeSlice()
    for commit in request.commits:
        try:
            with playing_back():
                await _check_guesses(commit, time_slice)
                _apply(state, commit)
                if seat is not None and seat >= len(state.private):
                    break
                await masking.apply_in_slices(frame := frame_of("", state, commit, seat), None, time_slice)
                page.add(frame)
        except ArchiveError:
            must = f"be a game's, in order, and the one of version {commit.version} is not"
            raise invalid("commits", must, version=commit.version) from None
        if page.is_full:
            break
        await time_slice.yield_if_spent()
    if not page.frames:
        raise invalid("seat", f"be below {len(state.private)}")
    return PlayBackResponse(frames=page.frames, state=_seal(state, key))


async def _check_guesses(commit: GameCommit, time_slice: TimeSlice) -> None:
    """`_spend` skips the long lists, but each guess in them is masked in one go."""
    for guess in guesses_in(commit):
        if len(guess.text) > _TEXT_CHARS:
            raise ValueError("too large")
        await time_slice.yield_if_spent()


def _apply(state: GameState, commit: GameCommit) -> None:
    left = _VALUES_PER_COMMIT
    ruleset_version = state.public.table.ruleset_version
    for index, logged in enumerate(commit.events):
        left = _spend(logged, left)
        if logged.event.table.HasField("created") != (state.version == index == 0):
            raise ValueError("a game is created once, first of all")
        ruleset_version = ruleset_version or logged.event.table.created.ruleset_version
        _check_settings(logged.event, ruleset_version)
    advance(state, commit)
    # Drop the lists that are long or only grow, and from which no view is made.
    del state.hidden.scores[:]
    state.hidden.ClearField("seen_before")
    if field := state.hidden.WhichOneof("game"):
        game_with_field(field).replay_bounds.trim(state)
    if not state.private or state.ByteSize() > _STATE_BYTES:
        raise ValueError("no game has such a state")


def _spend(value: object, left: int) -> int:
    """Checks a value's sizes, and gives how many more values the commit may have."""
    if left <= 0 or (isinstance(value, str | bytes) and len(value) > _TEXT_CHARS):
        raise ValueError("too large")
    if isinstance(value, Message):
        for field, held in value.ListFields():
            if field.full_name in _LONG_LISTS:
                continue
            items = held if field.is_repeated else [held]
            if len(items) > _SHORT_LISTS.get(field.full_name, _LIST_ENTRIES):
                raise ValueError("too long a list")
            for item in items:
                left = _spend(item, left)
    return left - 1


def _check_settings(event: Event, ruleset_version: int) -> None:
    game = str(event.WhichOneof("kind"))
    if game in GameSettings.DESCRIPTOR.fields_by_name and getattr(event, game).HasField("set_up"):
        settings = GameSettings(**{game: getattr(event, game).set_up.settings})
        game_of(settings).rules(ruleset_version).apply_defaults(settings)


def _seal(state: GameState, key: bytes) -> bytes:
    packed = zlib.compress(state.SerializeToString(), 1)
    return hmac.digest(key, packed, "sha256") + packed


def _unseal(sealed: bytes, key: bytes) -> GameState:
    seal, packed = sealed[:_SEAL_BYTES], sealed[_SEAL_BYTES:]
    if not hmac.compare_digest(seal, hmac.digest(key, packed, "sha256")):
        raise invalid("state", "be the one that the previous answer gave")
    return GameState.FromString(zlib.decompress(packed))
