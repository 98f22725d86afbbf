"""Erases a player's name, reference, chat and drawings, and reports' copies of them. Every step is safe to repeat."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

import structlog

from inktable.infra.nats.stream import Conflict
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.origins import canvas_origins
from inktable.infra.store.store import Store
from inktable.infra.store.wiping import WipeBudget, wipe_budget
from inktable.internal.v1.erasures_pb2 import Erasure
from inktable.v1.game_log_pb2 import GameCommit
from inktable.v1.player_pb2 import Revocation
from inktable_lobby.retention.eviction import Evictor
from inktable_lobby.rooms.directory import Directory
from inktable_lobby.rooms.routing import Rooms

log = structlog.get_logger()

_SWEEP_EVERY_S = 5.0
# Time for gateways to store the chat and ink that they took from the player just before the tokens were revoked.
_IN_FLIGHT_S = 1.5


class Eraser:
    def __init__(
        self, store: Store, rooms: Rooms, directory: Directory, evictor: Evictor, wipe_mb: int, tasks: Tasks
    ) -> None:
        self._store, self._rooms, self._directory, self._evictor = store, rooms, directory, evictor
        self._wipe_mb = wipe_mb
        tasks.every(_SWEEP_EVERY_S, self._sweep)

    async def finish(self, player_id: str) -> None:
        """Carries out the player's erasure, unless it is done or another task is at work on it."""
        erasures = self._store.erasures
        if (taken := await erasures.take(player_id)) is not None:
            erasure, position = taken
            with suppress(Conflict):
                async for _ in self._steps(erasure):
                    position = await erasures.touch(erasure, position)
                erasure.done = True
                await erasures.touch(erasure, position)

    async def _sweep(self) -> None:
        for player_id in await self._store.erasures.unfinished():
            await self.finish(player_id)

    async def _steps(self, erasure: Erasure) -> AsyncIterator[None]:
        """Does the erasure, and yields between steps so that the caller can record its progress."""
        store, player_id = self._store, erasure.player_id
        await store.revocations.add(Revocation(player_id=player_id, generation=erasure.generation))
        await self._evictor.evict(erasure.actor, player_id)
        await store.players.erase(player_id)
        await store.references.erase(player_id)
        await asyncio.sleep(_IN_FLIGHT_S)
        for key in await store.replaced_names.keys(f"{player_id}.*"):
            await store.replaced_names.discard(key)
        room_ids, budget = await self._directory.rooms_ever_of(player_id), wipe_budget(store.bus, self._wipe_mb)
        # Chat says more about a person than their drawings do, so it has the first call on the budget.
        for room_id in room_ids:
            yield
            await store.chat.erase(room_id, player_id, budget)
        async for _ in store.reports.erase(player_id, budget):
            yield
        for room_id in room_ids:
            yield
            for game_id, holder in await self._seats_in(room_id, player_id):
                async with store.erasures.lock(game_id):
                    await self._erase_ink(game_id, holder, budget)
                yield
        await store.players.erase(player_id)  # Caches that were filled in the meantime are dropped again.
        await store.references.erase(player_id)  # A `MintToken` may have been on its way.
        if budget.unwiped:
            log.info("erased messages stay in NATS's files", player_id=player_id, messages=budget.unwiped)

    async def _seats_in(self, room_id: str, player_id: str) -> set[tuple[str, str]]:
        """The player's games, each with the seat that they began in, or with their id if they took one later."""
        entries = [event.errand_added async for commit in self._rooms.commits(room_id) for event in commit.events]
        taken = (each for each in entries if each.command.HasField("take_seat") and each.actor.player_id == player_id)
        return {(entry.game_id, player_id) for entry in taken} | {
            (entry.game_id, str(seat))
            for entry in entries
            for seat, entrant in enumerate(entry.command.create.entrants)
            if entrant.player_id == player_id
        }

    async def _erase_ink(self, game_id: str, holder: str, budget: WipeBudget) -> None:
        """Erases one player's ink from a game. `holder` names them as `_seats_in` does.

        An erasure that stalls past its turn can write back ink that the next one has erased. So each erasure repeats
        until none of the game's erased players has any ink.
        """
        erased = self._store.erasures.seats
        await erased.put(f"{game_id}.{holder}")
        first = await self._store.games.first(game_id)
        entrants = GameCommit.FromString(first.commits[0]).command.create.entrants if first else []
        first_holders = {"", *(entrant.player_id for entrant in entrants)}
        pens = {}
        async for canvas, origin in canvas_origins(self._store, game_id):
            is_first_holder = origin.player_id in first_holders
            pens[canvas.id] = f"{game_id}.{canvas.pen_seat if is_first_holder else origin.player_id}"
        found = True
        while found:
            holders = await erased.keys(f"{game_id}.*")
            canvas_ids = {canvas for canvas, pen in pens.items() if pen in holders}
            found = await self._store.ink.erase(game_id, canvas_ids, budget)
