"""Applies bans. The player's own is recorded first, and whichever replica finds it unsettled does the rest."""

import asyncio
from contextlib import suppress

from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.tasks import Tasks, in_slices
from inktable.infra.store.people.revocations import sanction_refusal
from inktable.infra.store.store import Store
from inktable.protocol.refusal import Refusal
from inktable.v1.moderation_pb2 import Sanction
from inktable.v1.player_pb2 import Actor
from inktable_lobby.players.reach import derived_bans
from inktable_lobby.retention.eviction import Evictor

_SWEEP_EVERY_S = 5.0
# By this long after a ban, every call that a gateway let through before it has ended.
_IN_FLIGHT_MS = 10_000
# How long a call waits for its ban. This is shorter than the gateway's wait for the lobby.
_WAIT_S = 6.0
_EVICTIONS_AT_ONCE = 16


class Bans:
    def __init__(self, store: Store, evictor: Evictor, tasks: Tasks) -> None:
        self._store, self._revocations, self._evictor, self._tasks = store, store.revocations, evictor, tasks
        # By player and start of the ban: the work that callers are waiting for.
        self._applying: dict[tuple[str, int], asyncio.Task[None]] = {}
        tasks.every(_SWEEP_EVERY_S, self._sweep)

    async def ban(self, caller: Actor, player_id: str, ban: Sanction) -> None:
        """Bans a player. The work has a task of its own, so it goes on if the caller gives up."""
        await self._revocations.ban(player_id, ban, caller)
        key = player_id, (await self._revocations.get(player_id)).ban.since_ms
        if (task := self._applying.get(key)) is None:
            task = self._applying[key] = self._tasks.spawn(self._apply(caller, player_id))
            task.add_done_callback(lambda _: self._applying.pop(key))
        with suppress(TimeoutError):
            return await asyncio.wait_for(asyncio.shield(task), _WAIT_S)
        raise Refusal("UNAVAILABLE", "The ban is still being applied. Send the same request again.")

    async def unban(self, player_id: str) -> None:
        revocations = self._revocations
        await revocations.catch_up()
        if (ban := revocations.ban_of(player_id)) is not None and ban.source_player_id:
            message = "This identity came from a banned player. Unban that player, or reissue an entrant's link."
            raise sanction_refusal("PLAYER_BANNED", message, ban, source_player_id=ban.source_player_id)
        # Each of the player's organizers has a copy of the ban, which has no terms.
        if revocations.known(player_id).banned:
            for organizer_id in await self._store.organizers.made_from(player_id):
                if not revocations.known(organizer_id).ban.since_ms:
                    await revocations.unban(organizer_id)
        await revocations.unban(player_id)

    async def _apply(self, caller: Actor, player_id: str) -> None:
        identities = await self._spread(player_id)
        await self._evictor.evict(caller, player_id)
        if identities:  # Their tokens are dead and their connections closed, so nobody need wait for this.
            self._tasks.spawn(self._evict(caller, identities))

    async def _sweep(self) -> None:
        """Finishes the bans that a crash cut short, that calls in flight outran, or that release 0.1.0 stored."""
        await self._store.identities.catch_up(self._store.epoch)
        await self._revocations.catch_up()
        for player_id in self._revocations.unsettled():
            record = await self._revocations.get(player_id)
            is_last_pass = now_ms() > record.ban.since_ms + _IN_FLIGHT_MS
            identities = await self._spread(player_id)
            if is_last_pass:
                if record.HasField("banned_by"):
                    await self._evict(record.banned_by, [player_id, *identities])
                await self._revocations.settle(player_id, record.ban.since_ms)

    async def _spread(self, player_id: str) -> list[str]:
        """Takes an unsettled ban to the tournaments that it reaches, and returns the identities that it bans there.

        Calls in flight can add to those, so this repeats until it finds nothing new. It ends, because the tournament
        service lets no token that descends from the player create another tournament meanwhile.
        """
        identities, is_new = list[str](), True
        while is_new and self._revocations.is_unsettled(player_id):
            identities, is_new = [], False
            since_ms = self._revocations.known(player_id).ban.since_ms
            async for tournament_id, derived in derived_bans(self._store, player_id, since_ms):
                is_new |= await self._revocations.derive(tournament_id, derived)
                identities += [each.player_id for each in derived.identities]
        if identities:
            for organizer_id in await self._store.organizers.made_from(player_id):
                await self._revocations.catch_up()
                if self._revocations.own_ban_of(player_id) is not None:
                    await self._revocations.copy_ban(player_id, organizer_id)
        return identities

    async def _evict(self, caller: Actor, player_ids: list[str]) -> None:
        async for some in in_slices(player_ids, _EVICTIONS_AT_ONCE):
            await self._revocations.catch_up()
            still_banned = [each for each in some if self._revocations.ban_of(each) is not None]
            await asyncio.gather(*(self._evictor.evict(caller, each) for each in still_banned))
