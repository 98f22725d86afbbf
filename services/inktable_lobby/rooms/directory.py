"""Finds rooms by code, member and listing. Entries may be stale: the room's log decides."""

import asyncio
import re
from collections.abc import AsyncIterable, Iterable

from inktable.domain.engine.chance import Chance
from inktable.infra.nats.records import Records
from inktable.infra.store.store import Store
from inktable.internal.v1.rooms_pb2 import RoomCommit
from inktable.protocol.refusal import Refusal, unavailable
from inktable.v1.room_pb2 import Room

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
        for _ in range(_CODE_TRIES):
            code = "".join(chance.choice(_LETTERS) for _ in range(_CODE_LENGTH))
            if await self._codes.claim(code, room_id.encode()) == room_id.encode():
                return code
        raise unavailable("The directory of join codes")

    async def room_with_code(self, typed: str) -> str:
        code = re.sub(r"[\s-]", "", typed).upper()
        stored = await self._codes.get(code) if re.fullmatch(f"[A-Z]{{{_CODE_LENGTH}}}", code) else None
        if stored is None:
            raise Refusal("ROOM_NOT_FOUND", "No open room has this code.")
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

    async def forget(self, room: Room, member_ids: Iterable[str]) -> None:
        """`member_ids` are all who ever were in the room. A wildcard would make NATS walk every room's members."""
        await self._listed.delete(room.id)
        for player_id in member_ids:
            await self._memberships.discard(f"{player_id}.{room.id}")
        stored = await self._codes.get(room.code)
        if stored is not None and stored.data.decode() == room.id:
            await self._codes.delete(room.code)


async def members_ever_in(commits: AsyncIterable[RoomCommit]) -> set[str]:
    return {
        event.member_set.player_id
        async for commit in commits
        for event in commit.events
        if event.HasField("member_set")
    }


async def _rooms_in(records: Records, player_id: str) -> list[str]:
    return [key.partition(".")[2] for key in await records.keys(f"{player_id}.*")]
