"""`PlayBack` takes commits that anyone may have written."""

import asyncio
import copy
import tracemalloc
from functools import cache

import pytest
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message
from hypothesis import given, settings
from hypothesis import strategies as st

from inktable.domain.decks.blocklist import Blocklist
from inktable.formats.archives import frames
from inktable.formats.archives.frames import frame_of
from inktable.games.machine import GAME_MACHINE
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.v1.game_log_pb2 import GameCommit, GameState
from inktable.v1.replay_pb2 import PlayBackRequest
from inktable_rules.masking import Masking
from inktable_rules.untrusted import play_back
from tests.support.game import refused
from tests.support.no_limite import no_limite, seed_rolling
from tests.support.pictomania import Pictomania

KEY = b"key"


@cache
def played(name):
    if name == "pictomania":
        game = Pictomania(3)
        game.wait_for_deadline()
        game.outage(5_000)
        game.move("ana", pictomania={"guess": {"pile": 1, "number": 2}})
        game.move("ana", pictomania={"finish": {}})
        game.wait_for_deadline()
        game.abandon("ana")
        return game.commits
    game = no_limite((3, 3), seed=seed_rolling(True, False)).start_timer()
    game.guess("beto", "a blob")
    game.win(0, 0)
    game.run_out_timer().void("rita", 0)
    game.pause("rita")
    game.resume("rita")
    game.end_round()
    game.remove("bela", by="rita")
    return game.play_round().commits


def play(commits, **fields):
    return asyncio.run(play_back(PlayBackRequest(commits=commits, **fields), KEY, Masking(Blocklist)))


@pytest.mark.parametrize("seat", [None, 0, 2])
@pytest.mark.parametrize("name", ["pictomania", "no-limite"])
def test_commits_sent_one_by_one_give_the_frames_of_the_whole_state(name, seat):
    whole, carried = GameState(), b""
    for commit in played(name):
        GAME_MACHINE.apply(whole, commit)
        answer = play([commit], state=carried, seat=seat)
        carried = answer.state
        assert list(answer.frames) == [frame_of("", whole, commit, seat)]


def test_the_largest_table_with_the_longest_guesses_fits_its_requests():
    game = no_limite((16,) * 4, guess_burst=20).start_timer()
    for number, name in enumerate([name for name in game.names if name not in game.muted] * 3):
        game.guess(name, "".join(chr(0x20000 + (number * 80 + index) * 7919 % 40_000) for index in range(80)))
    left, state, pages = game.commits, b"", 0
    while left:
        answer = play(left, state=state)
        assert len(answer.state) < limits.REQUEST_BYTES // 4
        assert sum(frame.ByteSize() for frame in answer.frames[:-1]) < limits.FRAME_PAGE_BYTES
        left, state, pages = left[len(answer.frames) :], answer.state, pages + 1
    assert pages > 1
    assert list(answer.frames[-1].secrets) == list(game.state.private)


def test_a_refusal_names_the_field():
    commits = played("pictomania")
    state = play(commits[:1]).state
    for field, request in [
        ("commits", {"commits": []}),
        ("commits", {"commits": commits[1:]}),
        ("commits", {"commits": [GameCommit(version=1)]}),
        ("commits", {"commits": [GameCommit(version=2, events=commits[0].events)], "state": state}),
        ("state", {"commits": commits[1:], "state": state[:-1]}),
        ("state", {"commits": commits[1:], "state": GAME_MACHINE.fold(commits[:1]).SerializeToString()}),
        ("seat", {"commits": commits, "seat": 3}),
    ]:
        with refused("INVALID_FIELD") as caught:
            play(**request)
        assert caught.value.metadata["field"] == field


@pytest.mark.parametrize(
    "events",
    [
        [{"set_up": {"settings": {"teams": 2**32 - 1}}}],
        [{"words_shown": {"seats": [0] * 250, "words": ["w" * 500] * 250}}],
        [{"lined_up": {"drawer_seats": [0] * 250}}],
        [{"timer_started": {"cards": [0] * 250}}],
        [{"team_guessed": {"text": "w" * 200_000}}],
        [{"readied": {}}] * 30_000,
    ],
    ids=lambda events: next(iter(events[0])),
)
def test_an_event_that_would_cost_far_more_than_its_bytes_is_refused_unapplied(events):
    commits = played("no-limite")[:4]
    state, junk = play(commits).state, GameCommit(version=5, events=[{"event": {"no_limite": e}} for e in events])
    tracemalloc.start()
    try:
        with refused("INVALID_FIELD"):
            play([junk], state=state)
        assert tracemalloc.get_traced_memory()[1] < 2**22
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("blocked", "text", "turns_each"), [([], "darn", 1), (["darn"], "****", 2)])
async def test_other_work_gets_turns_while_a_rounds_guesses_are_checked_and_masked(
    monkeypatch, blocked, text, turns_each
):
    monkeypatch.setattr(frames, "_SLICE_S", 0)
    monkeypatch.setattr(limits, "FRAME_PAGE_S", 3600)
    commits, guesses = copy.deepcopy(played("no-limite")), [{"text": f"darn {number}"} for number in range(500)]
    reveal = next(each for each in commits if any(one.event.no_limite.HasField("revealed") for one in each.events))
    reveal.events.add(everyone=True, event={"no_limite": {"revealed": {"guesses": guesses, "words": ["w"] * 3}}})
    request, blocklist = PlayBackRequest(commits=commits[: reveal.version]), Blocklist(blocked)
    playing, turns = asyncio.create_task(play_back(request, KEY, Masking(lambda: blocklist))), 0
    while not playing.done():
        turns += 1
        await asyncio.sleep(0)
    shown = playing.result().frames[-1].events[-1].no_limite.revealed.guesses
    assert [guess.text for guess in shown] == [f"{text} {number}" for number in range(500)]
    assert turns >= turns_each * len(guesses)


def messages_in(message):
    yield message
    for field, held in message.ListFields():
        for item in held if field.is_repeated else [held]:
            if isinstance(item, Message):
                yield from messages_in(item)


def junk_for(field):
    if field.type in (FieldDescriptor.TYPE_STRING, FieldDescriptor.TYPE_BYTES):
        return st.text() if field.type == FieldDescriptor.TYPE_STRING else st.binary()
    low, high = {
        FieldDescriptor.CPPTYPE_UINT32: (0, 2**32 - 1),
        FieldDescriptor.CPPTYPE_UINT64: (0, 2**64 - 1),
        FieldDescriptor.CPPTYPE_INT64: (-(2**63), 2**63 - 1),
    }.get(field.cpp_type, (-(2**31), 2**31 - 1))
    return st.booleans() if field.type == FieldDescriptor.TYPE_BOOL else st.sampled_from([low, high, 0, 1, 2, 7, 99])


def spoil(data, commits):
    commit = data.draw(st.sampled_from(commits))
    if data.draw(st.integers(0, 4)) == 0:
        other = data.draw(st.sampled_from(played("pictomania") + played("no-limite")))
        commit.events.append(data.draw(st.sampled_from(list(other.events))))
        return
    inside = [each for logged in commit.events for each in messages_in(logged) if each.DESCRIPTOR.fields]
    message = data.draw(st.sampled_from([commit, *inside]))
    field = data.draw(st.sampled_from(list(message.DESCRIPTOR.fields)))
    held = getattr(message, field.name)
    if data.draw(st.integers(0, 3)) == 0:
        message.ClearField(field.name)
    elif field.message_type:
        held.add() if field.is_repeated else held.SetInParent()
    elif field.is_repeated:
        held.insert(0, data.draw(junk_for(field)))
    else:
        setattr(message, field.name, data.draw(junk_for(field)))


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(["pictomania", "no-limite"]), st.integers(1, 4), st.none() | st.integers(0, 7), st.data())
def test_spoilt_commits_give_frames_or_invalid_field(name, changes, seat, data):
    commits = copy.deepcopy(played(name))
    for _ in range(changes):
        spoil(data, commits)
    try:
        outcome = [frame.view.version for frame in play(commits, seat=seat).frames]
    except Refusal as refusal:
        outcome = refusal.reason
    assert outcome in ("INVALID_FIELD", list(range(1, len(outcome) + 1)))


@settings(max_examples=50, derandomize=True, deadline=None, database=None)
@given(st.binary(min_size=1))
def test_a_state_that_the_server_did_not_make_is_refused(state):
    with refused("INVALID_FIELD"):
        play(played("pictomania")[1:], state=state)
