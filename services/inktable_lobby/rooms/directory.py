"""Finds rooms by code, member and listing. Entries may be stale: the room's log decides."""

import asyncio
import re
from collections.abc import AsyncIterable, Iterable, Iterator

from inktable.domain.engine.chance import Chance
from inktable.infra.nats.records import Records
from inktable.infra.store.store import Store
from inktable.internal.v1.rooms_pb2 import RoomCommit, RoomState
from inktable.organizing.rooms.access import unknown_code
from inktable.protocol import limits
from inktable.protocol.refusal import unavailable

# Without vowels, no code spells a word; without I, L, O and Q, none is misread.
_LETTERS = "BCDFGHJKMNPRSTVWXZ"
_CODE_LENGTH = 6
_CODE_TRIES = 16


class Directory:
    def __init__(self, store: Store) -> None:
        self._codes = store.records("code")
        self._memberships = store.records("membership")
        # A visit is kept as long as the room's log: it is how an erasure finds what a player left in closed rooms.
        self._visits = store.records("visit")
        self._listed = store.records("listed")

    async def claim_code(self, room_id: str, chance: Chance) -> str:
        """Claims a free join code for the room. The same room and chance get the same code again."""
        for code in _candidates(chance):
            if await self._codes.claim(code, room_id.encode()) == room_id.encode():
                return code
        raise unavailable("The directory of join codes")

    async def claim_next_code(self, state: RoomState) -> str:
        """Claims the code that the room takes at its next change, and releases any that it no longer answers to.

        The code depends only on the room's state. So however many changes fail or are cut off, they leave one claim
        behind, which `forget` finds.
        """
        for code in state.former_codes[: -limits.FORMER_CODES_PER_ROOM]:
            await self._release(code, state.public.id)
        return await self.claim_code(state.public.id, _chance_of_next_code(state))

    async def room_with_code(self, typed: str) -> str:
        """Returns the id of the room that has this code, or had it."""
        code = plain_code(typed)
        stored = await self._codes.get(code) if re.fullmatch(f"[A-Z]{{{_CODE_LENGTH}}}", code) else None
        if stored is None:
            raise unknown_code()
        return stored.data.decode()

    async def note_member(self, player_id: str, room_id: str) -> None:
        await asyncio.gather(self._memberships.put(f"{player_id}.{room_id}"), self.note_visit(player_id, room_id))

    async def note_visit(self, player_id: str, room_id: str) -> None:
        await self._visits.put(f"{player_id}.{room_id}")

    async def forget_visit(self, player_id: str, room_id: str) -> None:
        await self._visits.discard(f"{player_id}.{room_id}")

    async def rooms_of(self, player_id: str) -> list[str]:
        return await _rooms_in(self._memberships, player_id)

    async def rooms_ever_of(self, player_id: str) -> list[str]:
        return await _rooms_in(self._visits, player_id)

    async def note_listed(self, room_id: str) -> None:
        await self._listed.put(room_id)

    async def ever_listed(self) -> list[str]:
        return await self._listed.keys()

    async def forget(self, state: RoomState, member_ids: Iterable[str]) -> None:
        """`member_ids` are all who ever were in the room. A wildcard would make NATS walk every room's members."""
        room = state.public
        await self._listed.delete(room.id)
        for player_id in member_ids:
            await self._memberships.discard(f"{player_id}.{room.id}")
        for code in (room.code, *state.former_codes):
            await self._release(code, room.id)
        for code in () if room.fixed_seats else _candidates(_chance_of_next_code(state)):
            if await self._release(code, room.id):
                break

    async def _release(self, code: str, room_id: str) -> bool:
        """Deletes a code unless it is another room's. Returns whether it is now free."""
        if (stored := await self._codes.get(code)) is None:
            return True
        if is_own := stored.data.decode() == room_id:
            await self._codes.delete(code)
        return is_own


def plain_code(typed: str) -> str:
    return re.sub(r"[\s-]", "", typed).upper()


def _candidates(chance: Chance) -> Iterator[str]:
    for _ in range(_CODE_TRIES):
        yield "".join(chance.choice(_LETTERS) for _ in range(_CODE_LENGTH))


def _chance_of_next_code(state: RoomState) -> Chance:
    return Chance(state.seed, f"code/{state.code_changes}")


async def members_ever_in(commits: AsyncIterable[RoomCommit]) -> set[str]:
    return {
        event.member_set.player_id
        async for commit in commits
        for event in commit.events
        if event.HasField("member_set")
    }


async def _rooms_in(records: Records, player_id: str) -> list[str]:
    return [key.partition(".")[2] for key in await records.keys(f"{player_id}.*")]
