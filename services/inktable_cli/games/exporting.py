"""Exports one game at a time, so memory does not grow with their number and the server's other work goes first."""

import asyncio
import time
from collections import Counter

from google.protobuf.json_format import ParseError
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from inktable.client import Client, Refusal
from inktable.formats.archives.archive import ArchiveError, parse_archive
from inktable.formats.archives.signature import check_signature
from inktable.formats.quickdraw.writing import write_quickdraw
from inktable.infra.runtime.errors import StartupError
from inktable.v1.archive_pb2 import ArchiveLine
from inktable.v1.platform_pb2 import FinishedGame, ListFinishedGamesRequest, ListFinishedGamesResponse
from inktable_cli.common.output import counted, print_safely, printable
from inktable_cli.games.folder import ExportFolder

_TRIES = 5
# A game's last ink may be stored this long after its end, and a file is not fetched twice.
_LAST_INK_S = 1.5
_EXPORTED, _PRESENT, _EXPIRED, _FAILED = "exported", "already there", "expired", "failed"


class Export:
    def __init__(self, request: ListFinishedGamesRequest, folder: ExportFolder) -> None:
        self._request, self._folder = request, folder
        self._outcomes: Counter[str] = Counter()
        self._drawings = 0
        self._console = Console(stderr=True, highlight=False, markup=False, emoji=False, soft_wrap=True)

    async def run(self, client: Client) -> bool:
        """Returns whether every game that still has its log now has its file."""
        try:
            first = await client.call(self._request, ListFinishedGamesResponse)
            with self._folder.opened():
                await self._export_from(client, first)
        except Refusal as refusal:
            if not refusal.is_retryable:
                raise
            cause = f"{refusal.message.partition('. ')[0].rstrip('.')}; run the same command to go on"
            raise StartupError(printable(f"stopped after {counted(self._outcomes.total(), 'game')}: {cause}")) from None
        print_safely(self._summary())
        return not self._outcomes[_FAILED]

    async def _export_from(self, client: Client, page: ListFinishedGamesResponse) -> None:
        if page.games and page.games[0].scoreboard.ended_at_ms / 1000 > time.time() - _LAST_INK_S:
            await asyncio.sleep(_LAST_INK_S)
        columns = ("Exporting", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
        with Progress(*columns, console=self._console, transient=True, disable=not self._console.file.isatty()) as bar:
            task = bar.add_task("", total=page.total)
            while True:
                for game in page.games:
                    self._outcomes[await self._export(client, game)] += 1
                    bar.advance(task)
                if not page.next_page_token:
                    return
                self._request.page_token = page.next_page_token
                page = await client.call(self._request, ListFinishedGamesResponse)

    async def _export(self, client: Client, game: FinishedGame) -> str:
        if self._folder.has(game_id := game.scoreboard.game_id):
            return _PRESENT
        try:
            if game.expired or (text := await _fetch(client, game_id)) is None:
                return _EXPIRED
            if self._folder.of_drawings:
                text = write_quickdraw(parse_archive(text))
                self._drawings += text.count("\n")
        except ArchiveError as error:  # Stopping here would keep every later run from the older games too.
            self._console.print(printable(f"warning: cannot export {game_id}: {error}"))
            return _FAILED
        self._folder.write(game_id, text)
        return _EXPORTED

    def _summary(self) -> str:
        counts = {each: self._outcomes[each] for each in (_PRESENT, _EXPIRED, _FAILED)}
        drawings = f" with {counted(self._drawings, 'drawing')}" if self._folder.of_drawings else ""
        exported = f"{counted(self._outcomes[_EXPORTED], 'game')}{drawings} exported"
        others = [f"{count:,} {outcome}" for outcome, count in counts.items() if count]
        return f"{self._folder.path}: {', '.join([exported, *others])}"


async def _fetch(client: Client, game_id: str) -> str | None:
    """Returns a game's archive, or None if it has expired.

    It starts again if the archive changes between two pages. The server refuses the next page after a takedown. A new
    name, an erasure or the ink's expiry shows only in the signature.
    """
    for _ in range(_TRIES):
        try:
            text = await client.export(game_id)
        except Refusal as refusal:
            if refusal.reason == "GAME_EXPIRED":
                return None
            if refusal.reason == "INTERNAL":
                raise ArchiveError("the server failed, and its log says why") from None
            if refusal.metadata.get("field") != "page_token":
                raise
        else:
            if _is_signed(text):
                return text
    raise ArchiveError(f"it changed during each of {_TRIES} tries")


def _is_signed(text: str) -> bool:
    try:
        check_signature(text, ArchiveLine, None)
    except (ArchiveError, ValueError, TypeError, ParseError):  # The last line of two joined texts can be anything.
        return False
    return True
