"""A tournament's successive states: from a live channel while that is current, and otherwise by polling."""

import asyncio
from contextlib import suppress
from typing import Self
from weakref import WeakKeyDictionary

from inktable.client.caller import Caller
from inktable.client.live_tournament import LiveTournament
from inktable.v1.tournament_pb2 import GetTournamentRequest, GetTournamentResponse
from inktable.v1.tournament_state_pb2 import Tournament

# A player may have only so many live connections, and needs them for rooms. A client's further waits poll.
_CHANNELS_PER_CLIENT = 4
_spare_channels: WeakKeyDictionary[Caller, asyncio.Semaphore] = WeakKeyDictionary()


class TournamentChanges:
    """Use it in `async with`, which opens `live` in the background."""

    def __init__(self, client: Caller, live: LiveTournament, known: Tournament, poll_every_s: float) -> None:
        self._client, self._live, self._known, self._poll_every_s = client, live, known, poll_every_s
        self._known_table = live.my_table
        self._pushed = asyncio.Event()

    async def __aenter__(self) -> Self:
        self._following = asyncio.create_task(self._follow())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._following.cancel()
        await asyncio.wait([self._following])

    async def next(self) -> Tournament:
        """Waits for a state that differs from the last one. Raises whatever `GetTournament` does."""
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(self._poll_every_s):
                    await self._pushed.wait()
            self._pushed.clear()
            latest = self._live.tournament if self._is_channel_current() else await self._poll()
            if latest is not self._known:
                self._known = latest
                return latest

    async def _follow(self) -> None:
        spare_channel = _spare_channels.setdefault(self._client, asyncio.Semaphore(_CHANNELS_PER_CLIENT))
        # If the channel fails, polling takes over, and meets any error that is not the channel's alone.
        with suppress(Exception):
            async with spare_channel, self._live:
                await self._live.wait_for(self._pushed.set)  # It returns None, so it is called after every change.

    def _is_channel_current(self) -> bool:
        # In a full hall an entrant's table is pushed seconds before the tournament, so a new table is worth a poll.
        live = self._live
        return (
            live.is_connected and live.tournament.version >= self._known.version and live.my_table == self._known_table
        )

    async def _poll(self) -> Tournament:
        self._known_table = self._live.my_table
        request = GetTournamentRequest(tournament_id=self._known.id, known_version=self._known.version)
        response = await self._client.call(request, GetTournamentResponse)
        return response.tournament if response.HasField("tournament") else self._known
