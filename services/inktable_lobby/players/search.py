"""Keeps the projection of players' names current, and lists and searches it."""

import asyncio
import base64
import heapq
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from functools import partial

from inktable.infra.redis.player_names import PlayerNames, entry, search_form, searchable_parts, split_entry
from inktable.infra.redis.projection import ProjectionConflict
from inktable.infra.runtime.tasks import Tasks, in_slices, retrying
from inktable.infra.store.people.players import Players
from inktable.infra.store.people.revocations import Revocations
from inktable.protocol.refusal import Refusal, invalid

_CATCH_UP_EVERY_S = 1.0
# Each of these keeps one turn of the event loop, and one command of Redis's, to a few milliseconds.
_NAMES_PER_WRITE = 250
_NAMES_PER_READ = 500
# How long a call waits for the projection to be built. This is shorter than the gateway's wait for the lobby.
_BUILD_WAIT_S = 5.0
_BUILD_POLL_S = 0.05


class PlayerSearch:
    def __init__(self, players: Players, revocations: Revocations, names: PlayerNames) -> None:
        self._players, self._revocations, self._names = players, revocations, names
        self._folding = asyncio.Lock()

    def start(self, tasks: Tasks) -> None:
        tasks.spawn(retrying(self._names.drop_earlier_epoch))
        tasks.every(_CATCH_UP_EVERY_S, self.catch_up)

    async def catch_up(self) -> None:
        """Folds in the latest records. It gives way if another replica is doing so, or if Redis or NATS is away."""
        async with self._folding:
            with suppress(ProjectionConflict, Refusal):
                start, batch = await self._names.position(), dict[str, str]()
                async with aclosing(self._players.changes(start)) as changes:
                    async for end, player in changes:
                        batch[player.id] = player.name
                        if len(batch) == _NAMES_PER_WRITE:
                            await self._names.extend(start, end, batch)
                            start, batch = end, {}
                if batch:
                    await self._names.extend(start, end, batch)

    async def page(self, query: str, sanctioned: bool, page_token: str, size: int) -> tuple[list[str], str]:
        """Returns a page of player ids, and the next page's token. `sanctioned` needs the revocations caught up."""
        folded, after = search_form(query), _entry_in(page_token)
        if query.strip() and not folded:
            return [], ""
        entries = await self._current(
            partial(self._sanctioned if sanctioned else self._names.page, folded, after, size + 1)
        )
        last = entries[size - 1] if 0 < size < len(entries) else b"\0"
        token = base64.urlsafe_b64encode(last).decode() if len(entries) > size else ""
        found = [split_entry(each) for each in entries[:size]]
        if folded:  # A name in which several words match is listed at the first of its entries.
            names = await self._names.folded([player_id for _, player_id in found])
            found = [each for each, name in zip(found, names, strict=True) if each[0] == _first_match(name, folded)]
        return [player_id for _, player_id in found], token

    async def _sanctioned(self, query: str, after: bytes, size: int) -> list[bytes]:
        revocations, first = self._revocations, list[bytes]()
        async for some in in_slices(revocations.ever_sanctioned(), _NAMES_PER_READ):
            player_ids = [
                each for each in some if revocations.ban_of(each) is not None or revocations.mute_of(each) is not None
            ]
            for player_id, name in zip(player_ids, await self._names.folded(player_ids), strict=True):
                part = _first_match(name, query) if query else name
                if part is not None and (found := entry(part, player_id)) > after:
                    first.append(found)
            first = heapq.nsmallest(size, first)
        return first

    async def _current(self, read: Callable[[], Awaitable[list[bytes]]]) -> list[bytes]:
        """Returns what `read` finds once the projection is current. Its position afterwards reveals a flush."""
        needed = await self._players.last_position()
        with suppress(TimeoutError):
            async with asyncio.timeout(_BUILD_WAIT_S):
                while True:
                    if await self._names.position() < needed:
                        await self.catch_up()
                    if await self._names.position() >= needed:
                        found = await read()
                        if await self._names.position() >= needed:
                            return found
                    await asyncio.sleep(_BUILD_POLL_S)
        raise Refusal("UNAVAILABLE", "The list of players is being built. Send the same request again.")


def _first_match(name: str, query: str) -> str | None:
    return min((part for part in searchable_parts(name) if part.startswith(query)), default=None)


def _entry_in(page_token: str) -> bytes:
    with suppress(ValueError):
        if b"\0" in (found := base64.b64decode(page_token, b"-_", validate=True)) or not page_token:
            return found
    raise invalid("page_token", "be the one that the previous page gave")
