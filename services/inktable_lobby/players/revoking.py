"""Revokes a player's tokens. Their own are ended first, and whichever replica finds that unsettled does the rest."""

import asyncio
from contextlib import suppress

from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.store import Store
from inktable.protocol.refusal import Refusal, invalid
from inktable_lobby.players.reach import derived_bans

_SWEEP_EVERY_S = 5.0
# How long a call waits for its revocation. This is shorter than the gateway's wait for the lobby.
_WAIT_S = 6.0


class Revoker:
    def __init__(self, store: Store, tasks: Tasks) -> None:
        self._store, self._revocations, self._tasks = store, store.revocations, tasks
        tasks.every(_SWEEP_EVERY_S, self._sweep)

    async def revoke(self, player_id: str, request: str) -> None:
        """`request` tells a repeat from a new call. The work goes on if the caller gives up."""
        await self._store.identities.catch_up(self._store.epoch)
        # A tournament's log gives its links their generations, so it could never again list one that works.
        if await self._store.identities.get(player_id) is not None:
            raise invalid("player_id", "not be a tournament's identity: reissue its link, or revoke its maker's tokens")
        await self._revocations.revoke(player_id, request)
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.shield(self._tasks.spawn(self._spread(player_id))), _WAIT_S)
        if not (await self._revocations.get(player_id)).revoking.settled:
            raise Refusal("UNAVAILABLE", "The tokens are still being revoked. Send the same request again.")

    async def _sweep(self) -> None:
        await self._revocations.catch_up()
        for player_id in self._revocations.being_revoked():
            await self._spread(player_id)

    async def _spread(self, player_id: str) -> None:
        """Ends the tokens of the tournaments that a ban of the player would reach.

        Calls in flight can add to those, so this repeats until it finds nothing new. A tournament that is made after
        that needs no pass: the gateway withholds its tokens, on finding the caller's own revoked.
        """
        revocations = self._revocations
        revoking, is_new = (await revocations.get(player_id)).revoking, True
        while is_new and not revoking.settled:
            is_new = False
            async for tournament_id, derived in derived_bans(self._store, player_id, revoking.at_ms):
                # Once another replica has finished, a tournament may have been made with a fresh token.
                if (await revocations.get(player_id)).revoking != revoking:
                    return
                is_new |= await revocations.derive_revocation(tournament_id, derived)
        await revocations.settle_revoking(player_id, revoking.at_ms)
