"""The recovery row: the server is killed among live games, and each must take a move again."""

import time
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack

from bench.builds import BASELINE, CURRENT
from bench.figures import figure
from bench.harness import Plan, Run, Server, generator_for, new_server, say
from bench.report import TITLES, Headline, against, problems, ratio_to
from inktable.client.pictomania import DRAW, finish, ready
from inktable.load.calls import Calls
from inktable.load.ink import SEATS
from inktable.load.pictomania.generator import for_each
from inktable.load.pictomania.table import Table
from inktable.load.pictomania.workloads import MOVES_A_ROUND, Moving
from inktable.protocol.refusal import Refusal
from inktable.v1.game_pb2 import GetGameRequest, GetGameResponse, PlayRequest, PlayResponse

GAMES = 1_000
_AT_ONCE = 64


async def take(plan: Plan) -> list[Run]:
    """Gives each build games that are spread over their first four rounds, and then has the builds recover in turn.

    The server's Redis saves nothing, so each start finds it empty.
    """
    async with AsyncExitStack() as stack:
        # Setting the games up takes most of the row's time and is not measured, so each build does it on its own core.
        servers = {
            build.name: _Recovering(await stack.enter_async_context(new_server(plan, build, cpu)))
            for build, cpu in zip(plan.builds, (plan.server_cpu, plan.load_cpu), strict=False)
        }
        await for_each(servers.values(), lambda each: each.set_up(plan))
        return [{name: await each.recover() for name, each in servers.items()} for _ in range(plan.runs)]


class _Recovering:
    """A server that is down between its runs, so that it takes nothing from the other build's."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._tables: list[Table] = []
        self._moves: list[tuple[str, PlayRequest]] = []

    async def set_up(self, plan: Plan) -> None:
        async with generator_for(self._server, Moving(spread=4 * MOVES_A_ROUND), plan) as generator:
            await generator.open_games(plan.scaled(GAMES))
            await generator.connect(stay=False)
        self._tables = generator.tables
        await self._kill()
        self._server.cpu = plan.server_cpu

    async def recover(self) -> Run:
        run = await _time_recovery(self._server, self._moves)
        await self._kill()
        return run

    async def _kill(self) -> None:
        self._moves = await _next_moves(self._server, self._tables)
        await self._server.kill()


async def _time_recovery(server: Server, moves: list[tuple[str, PlayRequest]]) -> Run:
    refused = []
    began_s = time.monotonic()
    await server.start()
    ready_s = time.monotonic() - began_s
    async with Calls(server.url) as calls:

        async def move(asked: tuple[str, PlayRequest]) -> None:
            try:
                await calls.call(*asked, PlayResponse)
            except Refusal as refusal:
                refused.append(refusal.reason)

        await for_each(moves, move, _AT_ONCE)
    playable_s = time.monotonic() - began_s
    say(f"  ready in {ready_s:.2f} s, all moved in {playable_s:.2f} s")
    return {
        "games": len(moves),
        "ready_s": ready_s,
        "playable_s": playable_s,
        "cpu_s": dict(server.cpu_s()),
        "problems": {f"move refused: {reason}": refused.count(reason) for reason in set(refused)},
    }


async def _next_moves(server: Server, tables: list[Table]) -> list[tuple[str, PlayRequest]]:
    """A token and a legal move for each game."""
    moves = []
    async with Calls(server.url) as calls:

        async def choose(table: Table) -> None:
            asked = GetGameRequest(game_id=table.room.game_id)
            public = (await calls.call(table.tokens[0], asked, GetGameResponse)).view.public
            game = public.pictomania
            move, done = (finish(), game.finished_seats) if game.phase == DRAW else (ready(), game.ready_seats)
            move.round = public.table.round
            seat = min(set(range(SEATS)) - set(done))
            moves.append((table.tokens[seat], PlayRequest(game_id=asked.game_id, move=move)))

        await for_each(tables, choose)
    return moves


def tell(runs: Sequence[Run]) -> Iterator[str]:
    yield f"From starting the process until each of {runs[0][CURRENT]['games']:,} games took a move"
    for name in runs[0]:
        playable, until_ready = (figure(runs, name, key).text("s", 2) for key in ("playable_s", "ready_s"))
        yield f"{TITLES[name]}: {playable}, of which {until_ready} until the server was ready"
        yield from problems([run[name] for run in runs])
    if found := ratio_to(BASELINE, runs, "playable_s"):
        yield against("Against the baseline", found, 0.5, "×", 2)


def headline(runs: Sequence[Run]) -> Headline:
    return {"recovery_to_baseline": ratio_to(BASELINE, runs, "playable_s")}
