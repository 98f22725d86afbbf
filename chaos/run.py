"""One run: start the cluster, play through the faults, let the games end, and check."""

import asyncio
import gc
import itertools
import random
import sys
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from chaos.checker import FAILURES, check_game
from chaos.cluster import Cluster, running_cluster
from chaos.faults import FAULTS, schedule
from chaos.players import Players
from inktable.client import Refusal
from inktable.client.backoff import Backoff
from inktable.infra.runtime.tasks import Tasks, now_ms
from inktable.infra.store.store import Store, open_store
from inktable.internal.v1.hosts_pb2 import LogEntry
from inktable.protocol.ink.chunks import key_of
from inktable.v1.game_log_pb2 import GameCommit

_CALM_S = 1.0
_RECOVERY_WAIT_S = 60
_RESULTS_WAIT_S = 20


@dataclass(frozen=True)
class Plan:
    games: int
    seconds: float
    seed: int
    think_s: float
    finish_wait_s: float
    kinds: Sequence[str]
    sabotage: str | None


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


async def run(plan: Plan, folder: Path) -> dict[str, Any]:
    say("Starting three NATS servers, Redis and two replicas of each service")
    async with running_cluster(folder, plan.sabotage) as cluster, Tasks() as tasks:
        players, semaphore = Players(cluster.urls, plan.think_s), asyncio.Semaphore(8)
        tables = [tasks.spawn(players.keep_playing(number, semaphore)) for number in range(plan.games)]
        while players.playing + len(players.errors) < plan.games:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        await asyncio.sleep(players.spread_s + _CALM_S)
        faults = await _break_things(cluster, players, plan)
        say("Letting the games end")
        players.finish()
        await asyncio.wait(tables, timeout=plan.finish_wait_s)
        await tasks.cancel()
        async with open_store(cluster.settings) as store:
            found, late = await _check_with_retries(store, players)
    for error in players.errors:
        say(error)
    return {
        "seed": plan.seed,
        "games": len(players.records),
        "acknowledged": sum(len(record.acknowledged) for record in players.records.values()),
        "ink_stored": sum(len(record.stored_ink) for record in players.records.values()),
        **{kind: found[kind] for kind in FAILURES},
        "errors": len(players.errors),
        "faults": len(faults),
        "nats_stuck": sum(node.times_stuck for node in cluster.nats.nodes),
        "longest_stall_s": _longest_stalls(faults, [*players.waits, *late]),
    }


async def _break_things(cluster: Cluster, players: Players, plan: Plan) -> list[tuple[str, int, int]]:
    """Injects faults for the plan's time. Returns each one's kind, its start, and the end of the calm after it."""
    chance, faults, began = random.Random(plan.seed), [], time.monotonic()
    for kind in schedule(plan.kinds, chance):
        if (elapsed_s := time.monotonic() - began) >= plan.seconds:
            break
        say(f"{elapsed_s:6.1f} s  {kind}")
        gc.freeze()  # A full collection among all the players' records would count as a stall.
        from_ms = now_ms()
        await FAULTS[kind](cluster, chance)
        await asyncio.gather(*(node.until_ready() for node in cluster.services["gateway"]))
        await players.until_answered(_RECOVERY_WAIT_S)
        await asyncio.sleep(_CALM_S)
        faults.append((kind, from_ms, now_ms()))
    return faults


async def _check_with_retries(store: Store, players: Players) -> tuple[Counter[str], list[tuple[int, int]]]:
    """Runs `_check`, with retries, because the cluster may still be electing a leader."""
    backoff = Backoff(_RECOVERY_WAIT_S)
    while True:
        try:
            return await _check(store, players)
        except Refusal as refusal:
            await backoff.wait_or_raise(refusal)


async def _check(store: Store, players: Players) -> tuple[Counter[str], list[tuple[int, int]]]:
    """Checks every game. Returns the failures, and for each deadline when it was due and when it was applied."""
    logs: dict[str, list[GameCommit]] = {game_id: [] for game_id in players.records}
    for stream in store.games.streams:
        async for stored in stream.read("game.>"):
            commits = map(GameCommit.FromString, LogEntry.FromString(stored.data).commits)
            logs.setdefault(stored.subject.rpartition(".")[2], []).extend(commits)
    found: Counter[str] = Counter()
    late: list[tuple[int, int]] = []
    give_up_at = time.monotonic() + _RESULTS_WAIT_S
    for game_id, log in logs.items():
        while not (result := await store.results.get(game_id)) and time.monotonic() < give_up_at:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        ink = {key_of(chunk) async for _, batch in store.ink.read(game_id, None) for chunk in batch.chunks}
        deck = await store.decks.pinned(log[0].command.create.deck_sha256)
        if failures := check_game(players.records[game_id], log, ink, deck, result is not None):
            say(f"game {game_id}: {dict(failures)}")
        found += failures
        expiries = ((before, commit) for before, commit in itertools.pairwise(log) if commit.command.HasField("expire"))
        late += [(before.next_deadline_ms, commit.at_ms) for before, commit in expiries if before.next_deadline_ms]
    return found, late


def _longest_stalls(faults: Sequence[tuple[str, int, int]], waits: Sequence[tuple[int, int]]) -> dict[str, float]:
    """The longest wait for each kind of fault, in seconds.

    A wait belongs to the last fault that it overlaps, because a fault begins only once the calls that the previous one
    held up have been answered.
    """
    longest = {kind: 0.0 for kind, _, _ in sorted(faults)}
    for began_ms, ended_ms in waits:
        if kind := next((kind for kind, start, end in faults[::-1] if began_ms < end and ended_ms > start), None):
            longest[kind] = max(longest[kind], (ended_ms - began_ms) / 1000)
    return longest
