"""Takes a backup while games are played, and later restores it and compares it with what really happened."""

import asyncio
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from chaos.checks.contents import LOG_STREAMS, Contents, log_ends, read_contents
from chaos.cluster.node import Node, NotReady, answers, environment
from chaos.records import Acknowledged, Records, digest
from inktable.client import Client, Refusal
from inktable.games.machine import GAME_MACHINE
from inktable.infra.nats.bus import connect_bus
from inktable.infra.runtime.ports import LOOPBACK, free_port
from inktable.infra.runtime.settings import Settings, load_settings
from inktable.infra.runtime.tasks import Tasks, retrying
from inktable.infra.store.store import Store
from inktable.organizing.rooms.machine import RoomMachine
from inktable.protocol.ink.chunks import Key
from inktable.v1.room_pb2 import ROOM_STATUS_CLOSED
from inktable_launcher.embedded import embedded_nats
from inktable_launcher.programs.children import exited, spawn, stop

_INKTABLE = [sys.executable, "-m", "inktable_cli"]
_COMMAND_WAIT_S = 120
_MARK_EVERY_S = 0.05
# A backup of a server with no lull observes the games a few requests before the records.
_GAMES_BEHIND_BY_MARKS = 5


@dataclass
class Backup:
    file: Path
    # For each game, the moves and the ink that had been acknowledged when the backup began.
    moves: dict[str, set[Acknowledged]]
    ink: dict[str, set[Key]]
    # The run keeps reading where the logs end, adding that to this list, and writing its index to one record. So the
    # restored record tells the moment of the records, and the list where the logs ended at that moment.
    marks: list[list[int]] = field(default_factory=list)
    # What the command said, if it failed.
    failure: str | None = None


async def take_backup(file: Path, settings: Settings, store: Store, records: Records) -> Backup:
    backup = Backup(
        file,
        {game_id: set(record.acknowledged) for game_id, record in records.items()},
        {game_id: set(record.stored_ink) for game_id, record in records.items()},
    )

    async def mark() -> None:
        backup.marks.append(await log_ends(store.bus))
        await retrying(partial(store.records("chaos").put, "mark", b"%d" % (len(backup.marks) - 1)))

    await retrying(mark)
    async with Tasks() as tasks:
        tasks.every(_MARK_EVERY_S, mark)
        backup.failure = await _run("backup", file, settings)
    return backup


async def check_backup(backup: Backup, real: Contents, tokens: Mapping[str, str]) -> list[str]:
    """Restores the backup into a new data folder, and describes all that is wrong with it."""
    own = load_settings()
    settings = Settings.model_construct(
        data_dir=backup.file.with_suffix(".restored"),
        nats_server=own.nats_server,
        redis_server=own.redis_server,
        port=free_port(),
        grpc_port=free_port(),
    )
    if failure := backup.failure or await _run("restore", backup.file, settings):
        return [failure]
    async with embedded_nats(settings.data_dir, settings.nats_server) as url, connect_bus(url) as bus:
        restored = await read_contents(bus)
    return [*compare(backup, restored, real), *await _check_served(settings, restored, tokens)]


def compare(backup: Backup, restored: Contents, real: Contents) -> Iterator[str]:
    for game_id, acknowledged in backup.moves.items():
        log = restored.games.get(game_id, [])
        logged = {Acknowledged(c.actor.player_id, c.request_id, c.version, digest(c.command.move)) for c in log}
        if missing := len(acknowledged - logged) + len(backup.ink[game_id] - restored.ink[game_id]):
            yield f"game {game_id} lacks {missing} moves or chunks that were acknowledged before the backup"
    for logs, real_logs in ((restored.games, real.games), (restored.rooms, real.rooms)):
        for log_id, commits in logs.items():
            if commits != real_logs[log_id][: len(commits)]:
                yield f"the log {log_id} is not a prefix of the real one"
                return  # It cannot be folded.
    yield from _check_moment(backup, restored)
    yield from _check_references(restored)


def _check_moment(backup: Backup, restored: Contents) -> Iterator[str]:
    if (mark := restored.records.get("chaos.mark")) is None:
        yield "a record that was being rewritten is missing"
        return
    # The moment is after this mark was read. It is before the next was written, and so before the one after was read.
    earliest, *later = backup.marks[int(mark) :]
    earliest = [backup.marks[max(0, int(mark) - _GAMES_BEHIND_BY_MARKS)][0], *earliest[1:]]
    latest = later[1] if len(later) > 1 else restored.ends
    for stream, low, end, high in zip(LOG_STREAMS, earliest, restored.ends, latest, strict=True):
        if not low <= end <= high:
            yield f"{stream} ends at {end}, but the records are from when it ended between {low} and {high}"


def _check_references(restored: Contents) -> Iterator[str]:
    """Checks that whatever one log or record relies on in another is there."""
    ended = {game_id for game_id, log in restored.games.items() if not log[-1].next_deadline_ms}
    needed = {f"live-game.{game_id}" for game_id in restored.games.keys() - (ended & restored.results)}
    started: set[str] = set()
    for room_id, log in restored.rooms.items():
        started.update(event.errand_added.game_id for commit in log for event in commit.events)
        for game_id in {commit.command.ended_game_id for commit in log} - restored.results - {""}:
            yield f"room {room_id} was told of the end of game {game_id}, which has no result"
        if (room := RoomMachine().fold(log).public).status != ROOM_STATUS_CLOSED:
            needed |= {f"live-room.{room_id}", f"code.{room.code}", *(f"player.{m.player_id}" for m in room.members)}
    yield from (f"no room started game {game_id}" for game_id in restored.games.keys() - started)
    yield from (f"game {game_id} has a result and no end" for game_id in restored.results - ended)
    yield from (f"the record {key} is missing" for key in {"server.pulse", *needed} - restored.records.keys())


async def _check_served(settings: Settings, restored: Contents, tokens: Mapping[str, str]) -> list[str]:
    """Starts a server on the restored data, and has each running game's host read it with their old token."""
    url, found = f"http://{LOOPBACK}:{settings.port}", []
    log_file, is_ready = settings.data_dir.with_suffix(".serve.log"), partial(answers, f"{url}/readyz")
    server = Node(log_file, [*_INKTABLE, "serve"], is_ready, settings.as_environment())
    try:
        await server.start()
        for game_id, log in restored.games.items():
            if log[-1].next_deadline_ms:
                async with Client(url, tokens[GAME_MACHINE.fold(log[:1]).public.table.room_id]) as client:
                    if (version := (await client.view(game_id)).version) < len(log):
                        found.append(f"game {game_id} is served at version {version} of {len(log)}")
    except (NotReady, Refusal) as error:
        found.append(f"the restored server failed: {error}")
    finally:
        await server.stop()
    return found


async def _run(command: str, file: Path, settings: Settings) -> str | None:
    """Runs `inktable backup` or `inktable restore`. Returns what went wrong, if anything did."""
    log = file.with_suffix(f".{command}.log")
    process = spawn([*_INKTABLE, command, str(file)], env=environment(settings.as_environment()), log=log)
    try:
        status = await asyncio.wait_for(exited(process), _COMMAND_WAIT_S)
    except TimeoutError:
        return f"{command} did not end in {_COMMAND_WAIT_S} s"
    finally:
        await stop(process)
    return f"{command} failed: {log.read_text()[-2000:]}" if status else None
