"""The recovery row: the server is killed among live games, and each must take a move again."""

import time
from collections.abc import Iterator, Sequence

import psutil

from bench.figures import figure
from bench.harness import Plan, Run, Server, generator_for, say, scratch
from bench.report import against, problems
from inktable.client.pictomania import DRAW, finish, ready
from inktable.load.calls import Calls
from inktable.load.ink import SEATS
from inktable.load.pictomania.generator import for_each
from inktable.load.pictomania.table import Table
from inktable.load.pictomania.workloads import MOVES_A_ROUND, Moving
from inktable.protocol.refusal import Refusal
from inktable.v1.game_pb2 import GetGameRequest, GetGameResponse, PlayRequest, PlayResponse
from tests.support.waiting import eventually

GAMES = 1_000
_AT_ONCE = 64


async def take(plan: Plan) -> list[Run]:
    """Kills and restarts one server for each run, with games spread over their first four rounds.

    The server's Redis saves nothing, so each start finds it empty.
    """
    with scratch() as folder:
        async with Server(folder, plan.server_cpu) as server:
            async with generator_for(server, Moving(spread=4 * MOVES_A_ROUND), plan) as generator:
                await generator.open_games(plan.scaled(GAMES))
                await generator.connect(stay=False)
            return [await _once(server, generator.tables) for _ in range(plan.runs)]


async def _once(server: Server, tables: list[Table]) -> Run:
    moves, refused = await _next_moves(server, tables), []
    children = psutil.Process(server.popen.pid).children(recursive=True)
    await server.kill()
    await eventually(lambda: all(map(_is_gone, children)))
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
        "games": len(tables),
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


def _is_gone(process: psutil.Process) -> bool:
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def tell(runs: Sequence[Run]) -> Iterator[str]:
    name = f"From starting the process until each of {runs[0]['games']:,} games took a move"
    yield against(name, figure(runs, "playable_s"), 5, "s", 2)
    yield f"Of that, until the server was ready: {figure(runs, 'ready_s').text('s', 2)}"
    yield from problems(runs)
