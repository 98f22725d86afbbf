"""Prints each row's figures against its target, for the rows that have no peer."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from bench.capacity import DEADLINE_P99_MS, MOVE_P99_MS, holds
from bench.figures import figure, ratio
from bench.harness import Run
from bench.report import against, caveats, problems


def capacity(runs: Sequence[Run]) -> Iterator[str]:
    for games, group in groupby(runs, key=lambda run: run["games"]):
        own = list(group)
        server, load = (figure(own, key).median for key in ("server_cpu_share", "load_cpu_share"))
        verdict = "hold" if holds(own) else "DO NOT HOLD"
        yield f"{games} games {verdict}; windows: {len(own)}, server at {server:.0%} of its core, load at {load:.0%}"
        yield against("  move p99", figure(own, "move_p99_ms"), MOVE_P99_MS, "ms")
        deadlines = sum(run["window"]["deadlines"]["count"] for run in own)
        yield against(f"  lateness p99 of {deadlines} deadlines", figure(own, "deadline_p99_ms"), DEADLINE_P99_MS, "ms")
        yield f"  ink p99: {figure(own, 'ink_p99_ms').text('ms')}"
        yield from caveats(own)


def memory(runs: Sequence[Run]) -> Iterator[str]:
    def by_process(key: str) -> str:
        return "  " + ", ".join(f"{name} {figure(runs, key, name).median:.1f}" for name in list(runs[0][key])[1:])

    yield against(f"Each of {runs[0]['games']} live games, without ink", figure(runs, "game_kb", "all"), 60, "KB")
    yield by_process("game_kb")
    yield against("Each connection", figure(runs, "connection_kb", "all"), 30, "KB")
    yield by_process("connection_kb")
    yield f"A round's ink, 20 s from each player, adds {figure(runs, 'round_of_ink_kb', 'all').text('KB')} to a game"
    yield by_process("round_of_ink_kb")
    yield from problems(runs)


def growth(runs: Sequence[Run]) -> Iterator[str]:
    for kind in ("live", "finished"):
        few, many = ([run[f"{size}_{kind}"] for run in runs] for size in ("few", "many"))
        for case in (few, many):
            gross, net = (figure(case, key).text("µs", 0) for key in ("us", "net_us"))
            idle = f"{case[0]['idle_cpu_share']:.0%} of a core"
            yield f"{case[0]['games']:,} {kind} games: {gross} a move; {net} net of idling, which takes {idle}"
        for key, name in (("us", "all CPU"), ("net_us", "net of idling")):
            yield against(f"  {name}", ratio([run[key] for run in many], [run[key] for run in few]), 1.25, "×", 2)
        yield from caveats(few + many)


def recovery(runs: Sequence[Run]) -> Iterator[str]:
    name = f"From starting the process until each of {runs[0]['games']:,} games took a move"
    yield against(name, figure(runs, "playable_s"), 5, "s", 2)
    yield f"Of that, until the server was ready: {figure(runs, 'ready_s').text('s', 2)}"
    yield from problems(runs)


def spectators(runs: Sequence[Run]) -> Iterator[str]:
    alone, watched, crowd = [run["alone"] for run in runs], [run["watched"] for run in runs], runs[0]
    share = figure(watched, "server_cpu_share").median
    yield f"{crowd['spectators']:,} connections of {crowd['people']} spectators; server at {share:.0%} of its core"
    for name, key in (("move", "move_p99_ms"), ("ink", "ink_p99_ms")):
        without, within = (figure(case, key).text("ms") for case in (alone, watched))
        yield f"The players' {name} p99: {without} alone, {within} watched"
        yield against("  ratio", ratio([run[key] for run in watched], [run[key] for run in alone]), 2, "×", 2)
    if crowd["lost"] or crowd["saw_ink"] < crowd["spectators"]:
        yield f"WARNING: {crowd['saw_ink']:,} connections saw ink, and {crowd['lost']:,} were cut off"
    yield from caveats(alone + watched)
