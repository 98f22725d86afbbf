"""The memory row: how the server's processes grow with games, with connections and with ink."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence

from bench.figures import figure
from bench.harness import Plan, Run, Server, say, serving
from bench.report import Headline, against, problems
from bench.stored_ink import CHUNKS_A_PLAYER, store_ink
from inktable.load.ink import SEATS
from inktable.load.link import Link
from inktable.load.pictomania.generator import for_each
from inktable.load.pictomania.table import Table
from inktable.load.pictomania.workloads import Moving

GAMES = 200
_WARM_UP_GAMES = 40
_INKED_GAMES = 60
# Time for the server to write its states to Redis and store its ink, before memory is read.
_WRITE_BEHIND_S = 1.5


async def take(plan: Plan) -> list[Run]:
    return [await _once(plan) for _ in range(plan.runs)]


async def _once(plan: Plan) -> Run:
    """Measures one server, with games spread over their five rounds.

    Opening a second connection for each player tells a connection's cost apart from a game's.
    """
    games, links = plan.scaled(GAMES), []
    async with serving(plan, Moving(), plan.scaled(_WARM_UP_GAMES)) as (server, generator):

        async def connect_again(table: Table) -> None:
            for token in table.tokens:
                links.append(link := Link({}, table.on_lost))
                await link.open(server.url, token, table.room.id)

        try:
            warm = await _memory_at_rest(server)
            await generator.open_games(games)
            await generator.connect()
            playing = await _memory_at_rest(server)
            await for_each(generator.tables, connect_again)
            doubled = await _memory_at_rest(server)
            drawing = [table for table in generator.tables if _all_pens_open(table)][: plan.scaled(_INKED_GAMES)]
            await store_ink(generator, drawing, plan.chunks, CHUNKS_A_PLAYER, at_once=12)
            inked = await _memory_at_rest(server)
        finally:
            for link in links:
                link.close()
    connection = _kb_each(playing, doubled, len(links))
    game = {name: kb - SEATS * connection[name] for name, kb in _kb_each(warm, playing, games).items()}
    say(f"  {game['all']:.1f} KB a game, {connection['all']:.1f} KB a connection")
    return {
        "games": games,
        "game_kb": game,
        "connection_kb": connection,
        "round_of_ink_kb": _kb_each(doubled, inked, max(1, len(drawing))),
        "problems": dict(generator.meter.problems),
    }


async def _memory_at_rest(server: Server) -> Counter[str]:
    await asyncio.sleep(_WRITE_BEHIND_S)
    return server.resident_bytes()


def _kb_each(before: Counter[str], after: Counter[str], count: int) -> dict[str, float]:
    by_process = {name: (after[name] - before[name]) / count / 1000 for name in after}
    return {"all": sum(by_process.values()), **by_process}


def _all_pens_open(table: Table) -> bool:
    return sum(canvas.open for canvas in table.view.public.table.canvases) == SEATS


def tell(runs: Sequence[Run]) -> Iterator[str]:
    def by_process(key: str) -> str:
        return "  " + ", ".join(f"{name} {figure(runs, key, name).median:.1f}" for name in runs[0][key])

    name = f"In Inktable, each of {runs[0]['games']} live games, without ink"
    yield against(name, figure(runs, "game_kb", "inktable"), 60, "KB")
    yield by_process("game_kb")
    yield against("In Inktable, each connection", figure(runs, "connection_kb", "inktable"), 15, "KB")
    yield by_process("connection_kb")
    yield f"A round's ink, 20 s from each player, adds {figure(runs, 'round_of_ink_kb', 'all').text('KB')} to a game"
    yield by_process("round_of_ink_kb")
    yield from problems(runs)


def headline(runs: Sequence[Run]) -> Headline:
    return {key: figure(runs, key, "inktable") for key in ("game_kb", "connection_kb")}
