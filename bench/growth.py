"""What finished games cost a server: `.venv/bin/python -m bench.growth memory`, or `restart`."""

import argparse
import asyncio
import statistics
import tempfile
import time
from pathlib import Path

import psutil

from inktable.bots.party import gather_party
from inktable.client import Client, pictomania
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.store import open_store
from inktable.internal.v1.hosts_pb2 import LogEntry
from inktable.v1.game_pb2 import PlayRequest, PlayResponse
from inktable.v1.player_pb2 import Player
from inktable.v1.score_pb2 import Scoreboard
from inktable.v1.table_pb2 import OUTCOME_COMPLETED
from inktable_launcher.data_folder import nats_for
from inktable_launcher.programs.children import stop
from tests.support.process import Process, command_line
from tests.support.tables import pictomania_room, start_drawing

SEATS = 3
AT_ONCE = 10
WARM_UP_GAMES = 50
# Longer than any cache keeps what nobody asks for.
IDLE_S = 95
POOL_OF_PLAYERS = 999
RESTARTS = 3


async def play(server: Process, count: int) -> str:
    """Plays whole games, and returns the last one's id. Each has new players and a new room, which they then leave."""
    semaphore = asyncio.Semaphore(AT_ONCE)

    async def one() -> str:
        async with semaphore, gather_party(server.urls(SEATS), pictomania_room()) as party:
            view = await party.play(await party.start())
            assert view.public.table.ending.outcome == OUTCOME_COMPLETED
            for client in party.clients:
                await client.leave_room(view.public.table.room_id)
            return view.game_id

    return (await asyncio.gather(*(one() for _ in range(count))))[-1]


def processes_of(server: Process) -> dict[str, psutil.Process]:
    """The server's process and those of its NATS and Redis, by title."""
    main = psutil.Process(server.popen.pid)  # type: ignore[attr-defined]
    found = {"Inktable": main}
    for child in main.children(recursive=True):
        for name, program in (("NATS", "nats-server"), ("Redis", "redis-server")):
            if child.name() == program and command_line(child):
                found[name] = child
    return found


def cpu_s(server: Process) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes_of(server).values())


async def memory(folder: Path, games: int) -> None:
    async with Process(folder, "serve", fork=False, log_level="error") as server:

        def report(when: str) -> None:
            sizes = (f"{name} {each.memory_info().rss / 2**20:.1f} MiB" for name, each in processes_of(server).items())
            print(f"{when}: {', '.join(sizes)}", flush=True)

        report("started")
        for count in (WARM_UP_GAMES, games):
            began_s, began_cpu_s = time.monotonic(), cpu_s(server)
            await play(server, count)
            report(f"{count} games, in {time.monotonic() - began_s:.0f} s and {cpu_s(server) - began_cpu_s:.0f} s CPU")
            await asyncio.sleep(IDLE_S)
            report(f"{IDLE_S} s later")


async def copy_game(settings: Settings, game_id: str, numbers: range) -> None:
    """Stores a played game's commits and result again under other ids, with other players. One entry holds a log."""
    async with nats_for(settings) as url, open_store(settings.model_copy(update={"nats_url": url})) as store:
        commits = [commit async for _, commit in store.games.read(game_id)]
        entry, played = LogEntry(version=len(commits), commits=commits), await store.results.get(game_id)
        assert played is not None
        semaphore = asyncio.Semaphore(32)

        async def copy(number: int) -> None:
            result = Scoreboard()
            result.CopyFrom(played)
            result.game_id = f"{number:0{len(game_id)}}"
            async with semaphore:
                for index, seat in enumerate(result.seats):
                    seat.player_id = f"{(number * SEATS + index) % POOL_OF_PLAYERS:0{len(game_id)}}"
                    await store.players.add(Player(id=seat.player_id, name="Player"))
                await store.games.append(result.game_id, entry, 0)
                await store.results.add(result)
                await store.retirements.add([result.game_id])
                await store.games.active_index.delete(result.game_id)

        await asyncio.gather(*map(copy, numbers))


async def restart(folder: Path, games: int) -> None:
    server = Process(folder, "serve", fork=False, log_level="error")
    async with server:
        played_id = await play(server, 1)
    stored = 0
    for count in (games, 10 * games):
        await copy_game(Settings(data_dir=folder / "data"), played_id, range(stored, count))
        stored, times = count, []
        async with server:
            for _ in range(RESTARTS):
                times.append(await time_restart(server))
        ready_s, moved_s, used_s = map(statistics.median, zip(*times, strict=True))
        print(f"{count} games: ready in {ready_s:.2f} s, a move in {moved_s:.2f} s, {used_s:.2f} s CPU", flush=True)


async def time_restart(server: Process) -> tuple[float, float, float]:
    """Restarts the server, and returns three times in seconds.

    They are the time until it is ready, the time until a running game has taken a move, and the CPU time used by then.
    """
    async with gather_party([server.url] * SEATS, pictomania_room()) as party:
        game_id, token = await start_drawing(party), party.clients[0].token
    await stop(server.popen)  # type: ignore[arg-type]
    began_s = time.monotonic()
    await server.start()
    ready_s = time.monotonic() - began_s
    move = pictomania.guess(1, 1)
    move.round = 1
    async with Client(server.url, token) as client:
        await client.call(PlayRequest(game_id=game_id, request_id="first", move=move), PlayResponse)
    return ready_s, time.monotonic() - began_s, cpu_s(server)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["memory", "restart"])
    parser.add_argument("--games", type=int, default=1000, help="restart also tries ten times as many")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="inktable-growth-") as folder:
        asyncio.run((memory if asked.what == "memory" else restart)(Path(folder), asked.games))


if __name__ == "__main__":
    main()
