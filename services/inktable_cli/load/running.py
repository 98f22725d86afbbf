"""The work of `inktable load`, with its progress and its summary."""

import asyncio
import json
import sys
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from inktable.bots.sketches import SketchesError
from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.open_files import open_file_limit
from inktable.infra.runtime.tasks import Tasks
from inktable.load import Drawing, Generator, Moving, Playing, Workload
from inktable.load.ink import SEATS
from inktable.load.meter import FlowSummary, Percentiles, Summary
from inktable.load.strokes import read_chunks
from inktable.protocol.refusal import Refusal
from inktable_cli.common.output import counted, print_safely, printable, warn
from inktable_cli.common.remote import server_info

_WORKLOADS: dict[str, Workload] = {"play": Playing(), "ink": Drawing(), "moves": Moving()}
_PROGRESS_EVERY_S = 5.0
_END_GAMES_WAIT_S = 120.0
_SPARE_FILES = 128
_USE_A_KEY = "Pass --key with an API key that has the scope `players`"


@dataclass(frozen=True)
class LoadOptions:
    server: str
    games: int
    seconds: int
    workload: str
    warm_up_s: int
    key: str
    sketches: Path | None
    as_json: bool


async def run_load(options: LoadOptions) -> bool:
    """Runs the load and prints its summary. Returns whether everything arrived and was stored."""
    _check(options)
    try:
        chunks = read_chunks(options.sketches)
    except SketchesError as error:
        raise StartupError(printable(str(error))) from None
    await server_info(options.server)
    async with Generator(options.server, _WORKLOADS[options.workload], chunks, key=options.key) as generator:
        try:
            await _set_up(generator, options.games)
            summary = await _measure(generator, options)
            return _print_summary(options, summary, *await _count_ink(generator))
        except Refusal as refusal:
            raise StartupError(printable(_explained(refusal))) from None
        except TimeoutError:
            raise StartupError(f"the server stopped answering after {counted(generator.ready_count, 'game')}") from None
        finally:
            await _end_games(generator)


def _check(options: LoadOptions) -> None:
    if not options.server.startswith(("http://", "https://")):
        raise StartupError("--server must start with http:// or https://: the load goes by WebSocket")
    if not (options.key.isascii() and options.key.isprintable()):
        raise StartupError("--key is not an API key")
    if (needed := options.games * SEATS + _SPARE_FILES) > (allowed := open_file_limit()):
        raise StartupError(f"{options.games:,} games need {needed:,} open files, and `ulimit -n` allows {allowed:,}")


async def _set_up(generator: Generator, games: int) -> None:
    def state() -> str:
        return f"{len(generator.tables):,} opened, {generator.ready_count:,} connected"

    async with _progress(f"Setting up {counted(games, 'game')}", state):
        refusal = await generator.ramp_up(games)
    if refusal is not None:
        if not generator.tables:
            raise refusal
        _say(f"The server took {counted(len(generator.tables), 'game')}, and then {_met_limit(refusal)}")


async def _measure(generator: Generator, options: LoadOptions) -> Summary:
    def measured() -> str:
        ink, moves = generator.meter.ink, generator.meter.moves
        return f"{counted(ink.done, 'chunk')}, {counted(moves.done, 'move')}"

    await asyncio.sleep(options.warm_up_s)
    async with generator.window() as window, _progress(f"Measuring for {options.seconds:,} s", measured):
        await asyncio.sleep(options.seconds)
    generator.stop()
    return window.summary


async def _count_ink(generator: Generator) -> tuple[int, int | None]:
    """Returns how many chunks were sent, and how many were stored.

    The second is None if the server is gone by now, because the summary is still worth printing.
    """
    try:
        if generator.chunks_sent:
            _say("Reading the ink back")
        return generator.chunks_sent, await generator.count_stored()
    except Refusal as refusal:
        warn([f"the ink could not be read back: {_explained(refusal)}"])
        return generator.chunks_sent, None


async def _end_games(generator: Generator) -> None:
    if not any(table.room.id for table in (*generator.tables, *generator.unopened)):
        return
    _say("Ending the games")
    try:
        await asyncio.wait_for(generator.end_games(), _END_GAMES_WAIT_S)
    except (Refusal, TimeoutError):
        warn(["some games could not be ended. The server abandons them by itself"])


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


@asynccontextmanager
async def _progress(title: str, state: Callable[[], str]) -> AsyncIterator[None]:
    async def tell() -> None:
        began_s = time.monotonic()
        while True:
            await asyncio.sleep(_PROGRESS_EVERY_S)
            _say(f"  {time.monotonic() - began_s:,.0f} s: {state()}")

    _say(title)
    async with Tasks() as tasks:
        tasks.spawn(tell())
        yield


def _met_limit(refusal: Refusal) -> str:
    return f"met its limit {printable(refusal.metadata.get('limit', ''))}"


def _explained(refusal: Refusal) -> str:
    limit = refusal.metadata.get("limit", "")
    if limit.endswith("_per_address"):
        return f"this address met the server's limit {limit}. {_USE_A_KEY}, whose players are exempt"
    if limit:
        return f"the server {_met_limit(refusal)}, and takes no more games now"
    if refusal.reason in ("GUESTS_NOT_ALLOWED", "UNAUTHENTICATED"):
        return f"{refusal.message} {_USE_A_KEY}"
    return "the server is not answering" if refusal.reason == "UNAVAILABLE" else refusal.message


def _print_summary(options: LoadOptions, summary: Summary, sent: int, stored: int | None) -> bool:
    refused = options.games - summary.games
    if options.as_json:
        more = {"chunks_sent": sent, "chunks_stored": stored, "was_bottleneck": summary.was_bottleneck}
        found = {"workload": options.workload, **asdict(summary), "games_refused": refused, **more}
        print(json.dumps(found), flush=True)
    else:
        print_safely(*_lines(options, summary, sent, stored))
    return sent == stored and not (refused or summary.ink.missed or summary.moves.missed or summary.problems)


def _lines(options: LoadOptions, summary: Summary, sent: int, stored: int | None) -> Iterator[str]:
    def times(of: Percentiles) -> str:
        return f"p50 {of.p50_ms:,.1f} ms, p99 {of.p99_ms:,.1f} ms, at most {of.max_ms:,.1f} ms"

    def flow(of: FlowSummary) -> str:
        return f"{of.due:,} due, {of.missed:,} missed, {of.done / summary.seconds:,.1f} a second; {times(of.latency)}"

    yield f"{counted(summary.games, 'game')} of six for {options.seconds:,} s, workload {options.workload}"
    if summary.games < options.games:
        yield f"Refused    {options.games - summary.games:,} of the {options.games:,} games: the server was overloaded"
    if summary.moves.due:
        yield f"Moves      {flow(summary.moves)}"
    if summary.ink.due:
        yield f"Chunks     {flow(summary.ink)}"
    for of, kind in ((summary.moves, "move"), (summary.ink, "chunk")):
        if of.missed:
            failed = f"{of.missed - of.late - of.lost:,} refused or not sent"
            yield f"Missed     {counted(of.missed, kind)}: {of.late:,} late, {of.lost:,} lost, {failed}"
    if sent:
        yield f"Stored     {'an unknown number' if stored is None else f'{stored:,}'} of the {sent:,} chunks sent"
    if summary.deadlines.count:
        yield f"Deadlines  {summary.deadlines.count:,}, late by {times(summary.deadlines)}"
    yield f"Generator  {summary.cpu_share:.0%} of a core, late by {times(summary.lateness)}"
    for problem, count in summary.problems.items():
        yield f"Problem    {problem}: {count:,}"
    if summary.was_bottleneck:
        yield "The generator was the bottleneck, so these times overstate the server's."
        yield "Give it a core of its own, or split the games among several generators."
