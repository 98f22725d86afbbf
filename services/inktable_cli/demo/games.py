"""`inktable demo`: stand-ins play whole games through the public API."""

import asyncio
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from inktable.bots.party import gather_party
from inktable.client import Refusal
from inktable.games.registry import rules_of
from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.ports import LOOPBACK, free_port
from inktable.infra.runtime.settings import load_settings
from inktable.infra.runtime.tasks import Tasks
from inktable.v1.game_pb2 import GameSettings
from inktable.v1.no_limite_pb2 import NoLimiteSettings
from inktable.v1.pictomania_pb2 import PictomaniaSettings
from inktable.v1.room_pb2 import RoomSettings
from inktable.v1.table_pb2 import OUTCOME_COMPLETED
from inktable_cli.common.remote import server_info
from inktable_cli.demo.progress import Board
from inktable_launcher.processes import start, until_ready
from inktable_launcher.programs.children import stop

_GAMES_AT_ONCE = 25
_PATIENCE_S = 30.0
_PLAIN = {"tls_cert_file": None, "tls_key_file": None, "nats_ca_file": None, "stream_replicas": 1}


@dataclass(frozen=True)
class Demo:
    settings: RoomSettings
    players: int
    games: int
    think_s: float


def plan_demo(game: str, players: int | None, teams: int | None, games: int) -> Demo:
    if game == "pictomania":
        if teams is not None:
            raise StartupError("Pictomania has no teams; --teams is for no-limite")
        players, think_s = players or 4, 0.08
        settings = GameSettings(pictomania=PictomaniaSettings(study_ms=10_000, draw_ms=20_000, reveal_ms=10_000))
        sizes = [1] * players
    else:
        teams = teams or 2
        players, think_s = players or 2 * teams, 0.02 / teams
        # A busier server needs slower clocks, or cards would fall before any guess arrived.
        fall_ms = max(360 // teams, 20 * min(games, _GAMES_AT_ONCE) + 2 * players * min(games, _GAMES_AT_ONCE))
        no_limite = NoLimiteSettings(
            teams=teams,
            choice_ms=10_000,
            falls_ms=[fall_ms, 2 * fall_ms, 3 * fall_ms],
            review_ms=max(50, fall_ms // 2),
            guess_interval_ms=10,
        )
        settings, sizes = GameSettings(no_limite=no_limite), [len(range(team, players, teams)) for team in range(teams)]
    try:
        rules_of(settings).apply_defaults(settings)
        rules_of(settings).check_sides(settings, sizes)
    except Refusal as refusal:
        raise StartupError(refusal.message) from None
    return Demo(RoomSettings(game=settings), players, games, think_s)


async def run_demo(demo: Demo, server: str | None, out: Path | None) -> bool:
    """Returns whether every game was played to a winner."""
    async with demo_server(server, out) as url:
        turns = asyncio.Semaphore(_GAMES_AT_ONCE)
        with Board(demo.games) as board:
            won = await asyncio.gather(*(_play(demo, url, out, board, n, turns) for n in range(1, demo.games + 1)))
            board.sum_up(sum(won))
    return all(won)


@asynccontextmanager
async def demo_server(server: str | None, out: Path | None) -> AsyncIterator[str]:
    """Makes the folder for the output, and gives the URL of a server that answers."""
    if out is not None:
        try:
            await asyncio.to_thread(out.mkdir, parents=True, exist_ok=True)
        except OSError as error:
            raise StartupError(f"cannot write to {out}: {error.strerror}") from None
    async with _temporary_server() if server is None else nullcontext(server) as url:
        await server_info(url)
        yield url


async def _play(demo: Demo, url: str, out: Path | None, board: Board, number: int, turns: asyncio.Semaphore) -> bool:
    try:
        async with (
            turns,
            gather_party([url] * demo.players, demo.settings, think_s=demo.think_s, patience_s=_PATIENCE_S) as party,
            Tasks() as tasks,
        ):
            game_id, host = await party.start(), party.lives[0]
            tasks.spawn(board.follow(number, host))
            view = await party.play(game_id)
            board.show_result(number, view, host.players)
            if out is not None:
                archive = await party.clients[0].export(game_id)
                await asyncio.to_thread((out / f"{game_id}.ndjson").write_text, archive, encoding="utf-8")
            for client in reversed(party.clients):
                await client.leave_room(host.room.id)
    except (Refusal, OSError) as error:
        board.show_failure(number, str(error))
        return False
    ending = view.public.table.ending
    return ending.outcome == OUTCOME_COMPLETED and bool(ending.winner_seats)


@asynccontextmanager
async def _temporary_server() -> AsyncIterator[str]:
    with tempfile.TemporaryDirectory(prefix="inktable-demo-") as folder:
        own = load_settings(
            host=LOOPBACK, port=free_port(), grpc_port=free_port(), data_dir=folder, processes=False, log_level="error"
        ).model_copy(update={"nats_url": None, "redis_url": None, "metrics_port": None} | _PLAIN)
        process = await start(own, "serve")
        try:
            await until_ready(own, process)
            yield f"http://{LOOPBACK}:{own.port}"
        finally:
            await stop(process)
