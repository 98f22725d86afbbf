"""Rooms of real clients, brought to the moment that a test is about."""

import asyncio

from inktable.client import no_limite, pictomania
from inktable.games.machine import GAME_MACHINE
from inktable.infra.runtime.clock import now_ms
from inktable.infra.store.store import open_store
from inktable.internal.v1.hosts_pb2 import LogEntry
from inktable.v1.game_log_pb2 import GameCommit
from inktable.v1.player_pb2 import Actor
from inktable.v1.room_pb2 import RoomSettings

NEVER_MS = 900_000
QUICK_AWAY = {"away_after_ms": 3_000, "unary_away_after_ms": 3_000}


def pictomania_room(table=None, **settings):
    slow = {"study_ms": NEVER_MS, "draw_ms": NEVER_MS, "reveal_ms": NEVER_MS}
    return RoomSettings(game={"pictomania": slow | settings}, table=table)


def no_limite_room(table=None, **settings):
    slow = {"choice_ms": 120_000, "falls_ms": [100_000, 110_000, 120_000], "review_ms": 120_000}
    return RoomSettings(game={"no_limite": slow | {"guess_interval_ms": 10} | settings}, table=table)


def quick_no_limite_room(**settings):
    return no_limite_room(**{"falls_ms": [400, 500, 600], "last_space": 12} | settings)


async def in_step(lives):
    """Waits until everyone has seen what anyone has."""
    version = max(live.view.version for live in lives)
    for live in lives:
        await live.wait_for(lambda live=live: live.view.version >= version)


async def everyone(lives, move):
    await asyncio.gather(*(live.play(move) for live in lives))
    await in_step(lives)


async def start_drawing(party):
    """Starts a game and plays up to its first drawing. Returns the game's id."""
    game_id = await party.start()
    if party.lives[0].view.public.HasField("pictomania"):
        await everyone(party.lives, pictomania.ready())
    else:
        await roll_and_order(party.lives)
    return game_id


async def roll_and_order(lives):
    def public():
        return max((live.view for live in lives), key=lambda view: view.version).public.no_limite

    await lives[public().roller_seat].play(no_limite.roll(no_limite.PINK))
    if public().phase == no_limite.WILDCARD:
        await lives[public().lead_seat].play(no_limite.choose_line(1))
    await lives[public().lead_seat].play(no_limite.order([0, 1, 2]))
    for seat in set(public().drawer_seats) - {public().lead_seat}:
        if public().phase == no_limite.ORDER:
            await lives[seat].play(no_limite.accept_order())
    await in_step(lives)


async def end_pictomania_round(lives):
    """From drawing to the next round's drawing."""
    await everyone(lives[:-1], pictomania.finish())
    await in_step(lives)
    await everyone(lives, pictomania.ready())
    await everyone(lives, pictomania.ready())


async def logged_commits(settings, game_id):
    async with open_store(settings) as store:
        return [GameCommit.FromString(data) async for _, data in store.games.read(game_id)]


def assert_one_legal_sequence(commits, deck):
    """Deciding each logged command again gives the logged commit, and no request is there twice."""
    state = GAME_MACHINE.state_type()
    for logged in commits:
        state, decided = GAME_MACHINE.commit(state, logged.actor, logged.request_id, logged.command, logged.at_ms, deck)
        assert decided == logged
    requests = [(commit.actor.player_id, commit.request_id) for commit in commits if commit.request_id]
    assert len(requests) == len(set(requests))


def assert_holds_the_acknowledged_moves(commits, stand_ins):
    """The players' moves in the log are exactly those that were acknowledged, each at the version that it was given."""
    logged = {}
    for commit in commits:
        if commit.command.HasField("move"):
            move = type(commit.command.move)()
            move.CopyFrom(commit.command.move)
            move.round = 0
            logged[commit.version] = commit.actor.player_id, move
    acknowledged = [
        (version, (stand_in.live.player_id, move)) for stand_in in stand_ins for version, move in stand_in.acknowledged
    ]
    assert sorted(acknowledged, key=lambda pair: pair[0]) == list(logged.items())


async def append_unannounced(logs, machine, log_id, player_id, command, context, summary=None):
    """Decides and appends a command as a replica would that then died. Returns the new state."""
    stored = [entry async for entry in logs.read(log_id)]
    state = machine.fold(machine.commit_type.FromString(data) for _, data in stored)
    state, commit = machine.commit(state, Actor(player_id=player_id), "unannounced", command, now_ms(), context)
    entry = LogEntry(version=state.version, commits=[commit.SerializeToString()], watch=summary and summary(state))
    await logs.append(log_id, entry, stored[-1][0])
    return state
