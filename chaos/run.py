"""One run: start the cluster, play through the faults, let the games end, and check."""

import asyncio
import gc
import itertools
import random
import sys
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from chaos.checks.backups import check_backup
from chaos.checks.checker import check_game
from chaos.checks.contents import Contents, read_contents
from chaos.checks.timing import HeartbeatWatch, Span, check_timing
from chaos.cluster.node import NotReady
from chaos.cluster.release import unpack_release
from chaos.cluster.services import running_cluster
from chaos.faults.kinds import FAULTS, UPGRADE, schedule, share_players_out
from chaos.faults.scene import FaultFailed, Scene
from chaos.players import Players
from chaos.records import true_ms
from chaos.results import FAILURES
from inktable.client import Refusal
from inktable.client.backoff import Backoff
from inktable.domain.decks.deck import Deck
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.store import open_store

_CALM_S = 0.5
_LOOK_EVERY_S = 0.2
_RECOVERY_WAIT_S = 60
_RESULTS_WAIT_S = 20


@dataclass(frozen=True)
class Plan:
    games: int
    rounds: int
    seed: int
    think_s: float
    finish_wait_s: float
    kinds: Sequence[str]
    sabotage: str | None


_BEGAN_AT = time.monotonic()


def say(text: str) -> None:
    print(f"{time.monotonic() - _BEGAN_AT:6.1f} s  {text}", file=sys.stderr, flush=True)


async def run(plan: Plan, folder: Path) -> dict[str, Any]:
    release = unpack_release(folder / "release") if UPGRADE in plan.kinds else None
    found: Counter[str] = Counter()
    say("Starting three NATS servers, Redis and two replicas of each service")
    async with running_cluster(folder, plan.sabotage, release) as cluster, open_store(cluster.settings) as store:
        players, heartbeats = Players(cluster.urls, plan.think_s), HeartbeatWatch(store)
        scene = Scene(cluster, players, store, random.Random(plan.seed))
        async with Tasks() as tasks:
            tasks.every(_LOOK_EVERY_S, heartbeats.look)
            say("Seating the players")
            semaphore = asyncio.Semaphore(8)
            tables = [tasks.spawn(players.keep_playing(number, semaphore)) for number in range(plan.games)]
            while players.playing + len(players.errors) < plan.games:  # noqa: ASYNC110
                await asyncio.sleep(0.1)
            await asyncio.sleep(players.spread_s + _CALM_S)
            faults = await _break_things(scene, plan, found)
            say("Letting the games end")
            players.finish()
            await asyncio.wait(tables, timeout=plan.finish_wait_s)
        say("Checking")
        contents, decks = await _read_with_retries(scene)
    found += _check_games(scene, contents, decks, heartbeats.silences())
    for backup in scene.backups:
        say(f"Restoring {backup.file.name}")
        found["misrestored"] += _report(backup.file.name, await check_backup(backup, contents, players.tokens))
    found["errors"] = _report("a player", players.errors)
    expiries = [
        (before.next_deadline_ms, commit.at_ms)
        for log in contents.games.values()
        for before, commit in itertools.pairwise(log)
        if commit.command.HasField("expire") and before.next_deadline_ms
    ]
    return {
        "seed": plan.seed,
        "nats": cluster.nats.version,
        "tables": plan.games,
        "games": len(players.records),
        "acknowledged": sum(len(record.acknowledged) for record in players.records.values()),
        "ink_stored": sum(len(record.stored_ink) for record in players.records.values()),
        "deadlines": len(expiries),
        "credits": sum(commit.command.HasField("credit") for log in contents.games.values() for commit in log),
        **{kind: found[kind] for kind in FAILURES},
        "faults": len(faults),
        "longest_stall_s": _longest_stalls(faults, [*players.waits, *expiries]),
        "took_s": round(time.monotonic() - _BEGAN_AT),
    }


async def _break_things(scene: Scene, plan: Plan, found: Counter[str]) -> list[tuple[str, int, int]]:
    """Injects the plan's faults, until one fails. Returns each one's kind, its start, and the end of the calm after."""
    faults: list[tuple[str, int, int]] = []
    for kind in schedule(plan.kinds, plan.seed, plan.rounds):
        if found["failed_faults"]:
            break
        say(kind)
        gc.freeze()  # A full collection among all the players' records would count as a stall.
        from_ms = true_ms()
        try:
            if kind.endswith("-gateway"):
                await share_players_out(scene)
                from_ms = true_ms()
            await FAULTS[kind](scene)
            await asyncio.gather(*(replica.until_ready() for replica in scene.cluster.replicas))
        except (FaultFailed, NotReady) as error:
            found["failed_faults"] += _report(kind, [str(error)])
        await scene.players.until_answered(_RECOVERY_WAIT_S)
        await asyncio.sleep(_CALM_S)
        faults.append((kind, from_ms, true_ms()))
    return faults


async def _read_with_retries(scene: Scene) -> tuple[Contents, dict[str, Deck]]:
    """Reads the store and the games' decks, with retries, because the cluster may still be electing a leader."""
    with suppress(TimeoutError, Refusal):
        async with asyncio.timeout(_RESULTS_WAIT_S):
            for game_id in scene.players.records:
                while not await scene.store.results.get(game_id):  # noqa: ASYNC110
                    await asyncio.sleep(0.1)
    backoff = Backoff(_RECOVERY_WAIT_S)
    while True:
        try:
            contents = await read_contents(scene.store.bus)
            pins = {game_id: log[0].command.create for game_id, log in contents.games.items()}
            pinned = scene.store.decks.pinned
            return contents, {key: await pinned(each.deck_sha256, each.lexicon_sha256) for key, each in pins.items()}
        except Refusal as refusal:
            await backoff.wait_or_raise(refusal)


def _check_games(scene: Scene, contents: Contents, decks: Mapping[str, Deck], silences: Sequence[Span]) -> Counter[str]:
    found: Counter[str] = Counter()
    for game_id in sorted(scene.players.records.keys() | contents.games.keys()):
        record = scene.players.records[game_id]
        if not (log := contents.games.get(game_id)):
            found["lost"] += _report(f"game {game_id}", ["it has no log"])
            continue
        deck = decks[game_id]
        if failures := check_game(record, log, contents.ink[game_id], deck, game_id in contents.results):
            say(f"game {game_id}: {dict(failures)}")
        found += failures
        mistimed = check_timing(log, contents.stored_ms[game_id], record.sent_ms, silences, scene.leaderless)
        found["mistimed"] += _report(f"game {game_id}", mistimed)
    return found


def _report(subject: str, failures: Sequence[str]) -> int:
    for failure in failures:
        say(f"{subject}: {failure}")
    return len(failures)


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
