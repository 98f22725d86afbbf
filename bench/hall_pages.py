"""A hall's tournament pages, in a process of their own: `python -m bench.hall_pages FILE`, where FILE describes them.

Each makes the calls and opens the connections that the web app does, over connections of its own, but decodes only what
it acts on. They share the load's core, and run only when it would be idle, so they never delay the games being timed.
"""

import asyncio
import json
import os
import random
import sys
import time
import uuid
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from google.protobuf.message import Message

from inktable.client.backoff import Backoff
from inktable.client.over_http import HttpTransport
from inktable.infra.runtime.tasks import Tasks
from inktable.load.link import Handlers, Link
from inktable.load.pictomania.generator import for_each, wait_for
from inktable.protocol.refusal import Refusal
from inktable.v1 import tournament_pb2 as api
from inktable.v1.live_pb2 import FollowRequest, FollowResponse, Hello
from inktable.v1.player_pb2 import GetTokenRequest
from inktable.v1.room_pb2 import GetRoomRequest
from inktable_cli.common.signals import run_until_stopped

# The process prints this line once every page is open.
OPEN = "The pages are open."
_RETRY_FOR_S = 600.0
# The web app of release 0.1.0 waits for this long after each answer.
_TOURNAMENT_EVERY_S, _MY_TABLE_EVERY_S = 1.5, 1.0


class Page:
    def __init__(self, url: str, tournament_id: str, token: str, is_entrant: bool, tasks: Tasks) -> None:
        self._url, self._id, self._token, self.is_entrant, self._tasks = url, tournament_id, token, is_entrant, tasks
        self._http = HttpTransport(url)
        self._version, self._room_id = 0, ""
        # When the page had its game's first view.
        self.seated_at = 0.0
        self.tournament_bytes = 0
        self.refusals = Counter[str]()

    async def open_link(self) -> None:
        self._version = (await self._call(api.GetTournamentRequest(tournament_id=self._id))).tournament.version

    async def follow(self) -> None:
        """Does what the web app does."""

        def on_tournament(data: bytes) -> None:
            self.tournament_bytes += len(data)

        def on_my_table(data: bytes) -> None:
            mine = FollowResponse.FromString(data).my_table
            if mine.called:
                attend()
            self._enter_once(mine.room_id)

        def attend() -> None:
            link.send(FollowRequest(attend=self._attend_request()).SerializeToString())

        def on_answer(data: bytes) -> None:
            if reason := FollowResponse.FromString(data).answer.error.reason:
                self.refusals[reason] += 1
                attend()

        link = self._link(
            {
                FollowResponse.TOURNAMENT_FIELD_NUMBER: on_tournament,
                FollowResponse.MY_TABLE_FIELD_NUMBER: on_my_table,
                FollowResponse.ANSWER_FIELD_NUMBER: on_answer,
            }
        )
        await link.follow(self._url, Hello(token=self._token, tournament_id=self._id))

    def poll(self) -> None:
        """Does what the web app of release 0.1.0 does."""
        self._tasks.spawn(_repeat(_TOURNAMENT_EVERY_S, self._poll_tournament))
        if self.is_entrant:
            self._tasks.spawn(_repeat(_MY_TABLE_EVERY_S, self._poll_my_table))

    async def _poll_tournament(self) -> None:
        answer = await self._call(api.GetTournamentRequest(tournament_id=self._id, known_version=self._version))
        self._version = answer.tournament.version or self._version
        self.tournament_bytes += answer.ByteSize()

    async def _poll_my_table(self) -> None:
        mine = (await self._call(api.GetMyTableRequest(tournament_id=self._id))).table
        if mine.room_id and not self._room_id:
            await self._call(GetRoomRequest(room_id=mine.room_id))
            self._enter_once(mine.room_id)
        if mine.called:
            await self._call(self._attend_request())

    def _attend_request(self) -> api.AttendRequest:
        return api.AttendRequest(request_id=uuid.uuid4().hex, tournament_id=self._id)

    def _enter_once(self, room_id: str) -> None:
        def on_game(_: bytes) -> None:
            self.seated_at = self.seated_at or time.monotonic()

        async def connect() -> None:
            await self._link({FollowResponse.GAME_FIELD_NUMBER: on_game}).open(self._url, self._token, room_id)

        if room_id and not self._room_id:
            self._room_id = room_id
            self._tasks.spawn(self._retrying(connect))
            self._tasks.spawn(self._call(GetTokenRequest()))

    def _link(self, handlers: Handlers) -> Link:
        return Link(handlers, lambda refusal: self.refusals.update([f"{refusal.reason} on a live channel"]))

    async def _call(self, request: Message) -> Any:
        return await self._retrying(lambda: self._http.call(request, self._token))

    async def _retrying(self, work: Callable[[], Awaitable[Any]]) -> Any:
        backoff = Backoff(_RETRY_FOR_S)
        while True:
            try:
                return await work()
            except Refusal as refusal:
                if refusal.reason == "UNKNOWN_METHOD":  # Release 0.1.0 has no `GetToken`.
                    return None
                self.refusals[refusal.reason] += 1
                await backoff.wait_or_raise(refusal)

    async def close(self) -> None:
        await self._http.close()


async def _repeat(every_s: float, ask: Callable[[], Awaitable[None]]) -> None:
    await asyncio.sleep(random.uniform(0, every_s))
    while True:
        with suppress(Refusal):
            await ask()
        await asyncio.sleep(every_s)


async def fill_hall(
    url: str, tournament_id: str, entrants: list[str], others: list[str], polls: bool, start_file: str, limit_s: float
) -> dict[str, Any]:
    """Opens the pages, and waits until all are seated. `start_file` appears with the time of the round's start."""
    async with Tasks() as tasks:
        pages = [Page(url, tournament_id, token, token not in others, tasks) for token in (*entrants, *others)]
        await for_each(pages, Page.open_link)
        if polls:
            for page in pages:
                page.poll()
        else:
            await for_each(pages, Page.follow)
        print(OPEN, flush=True)
        await wait_for(Path(start_file).exists, _RETRY_FOR_S)
        started_at, began_cpu_s = float(await asyncio.to_thread(Path(start_file).read_text)), time.process_time()
        bytes_before = sum(page.tournament_bytes for page in pages)
        await wait_for(lambda: all(page.seated_at for page in pages if page.is_entrant), limit_s)
        seated_at = [page.seated_at for page in pages if page.seated_at]
        found = {
            "seated": len(seated_at),
            "seated_s": (max(seated_at) if len(seated_at) == len(entrants) else time.monotonic()) - started_at,
            "bytes": sum(page.tournament_bytes for page in pages) - bytes_before,
            "refusals": sum((page.refusals for page in pages), Counter[str]()),
            "pages_cpu_share": (time.process_time() - began_cpu_s) / (time.monotonic() - started_at),
        }
    await asyncio.gather(*(page.close() for page in pages))
    return found


if __name__ == "__main__":
    os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
    print(json.dumps(run_until_stopped(fill_hall(**json.loads(Path(sys.argv[1]).read_text())))), flush=True)
