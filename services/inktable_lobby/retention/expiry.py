"""Deletes ink, games, closed rooms and audit entries once their time is up. Any replica can repeat any step."""

from contextlib import aclosing

from inktable.infra.runtime.clock import days_in_ms, now_ms
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.store import Store
from inktable.protocol.refusal import Refusal
from inktable_lobby.rooms.directory import Directory, members_ever_in
from inktable_lobby.rooms.routing import Rooms

_SWEEP_EVERY_S = 2.0
_AUDIT_SWEEP_EVERY_S = 600.0


class Expiry:
    def __init__(self, settings: Settings, store: Store, rooms: Rooms, directory: Directory) -> None:
        self._store, self._rooms, self._directory = store, rooms, directory
        self._ink_days, self._games_days = settings.keep_ink_days, settings.keep_games_days
        self._audit_days = settings.keep_audit_days

    def start(self, tasks: Tasks) -> None:
        if self._ink_days:
            tasks.every(_SWEEP_EVERY_S, self._expire_ink)
        if self._games_days:
            tasks.every(_SWEEP_EVERY_S, self._expire_logs)
        if self._audit_days:
            tasks.every(_AUDIT_SWEEP_EVERY_S, self._expire_audit)

    async def _expire_audit(self) -> None:
        await self._store.audit.expire(_ago_ms(self._audit_days))

    async def _expire_ink(self) -> None:
        store = self._store
        async with aclosing(store.retirements.due("ink", _ago_ms(self._ink_days))) as due:
            async for retired in due:
                for game_id in retired.game_ids:
                    if await store.results.get(game_id):
                        await store.ink.delete(game_id)

    async def _expire_logs(self) -> None:
        """Deletes the games and rooms that are due.

        The wait starts again for a log that has work left or that the feed has yet to read, and for a game that an
        open room still shows.
        """
        store = self._store
        async with aclosing(store.retirements.due("logs", _ago_ms(self._games_days), is_last=True)) as due:
            async for retired in due:
                games = [game_id for game_id in retired.game_ids if not await self._delete_game(game_id)]
                rooms = [room_id for room_id in retired.room_ids if not await self._delete_room(room_id)]
                await store.retirements.add(games, rooms)

    async def _delete_game(self, game_id: str) -> bool:
        store = self._store
        if await store.games.is_live(game_id) or await self._is_shown(game_id):
            return False
        if await store.feed.still_needs(store.games, game_id):
            return False
        await store.ink.delete(game_id)
        await store.games.delete(game_id)
        await store.erasures.forget_game(game_id)
        await store.takedowns.forget_game(game_id)
        await store.game_metadata.forget_if_empty(game_id)
        return True

    async def _is_shown(self, game_id: str) -> bool:
        result = await self._store.results.get(game_id)
        if result is None or not await self._store.rooms.is_live(result.room_id):
            return False
        try:
            return (await self._rooms.load(result.room_id)).public.game_id == game_id
        except Refusal as refusal:
            if refusal.reason != "STORAGE_FULL":
                raise
            return True  # The room cannot log an overdue deadline. That must not hold up what would free the space.

    async def _delete_room(self, room_id: str) -> bool:
        """Deletes a room unless it is live, and returns whether it did.

        The log goes last, since it says who was there.
        """
        store = self._store
        if await store.rooms.is_live(room_id) or await store.feed.still_needs(store.rooms, room_id):
            return False
        for player_id in await self._members_ever_of(room_id):
            await self._directory.forget_visit(player_id, room_id)
        await store.chat.delete(room_id)
        await store.rooms.delete(room_id)
        return True

    async def _members_ever_of(self, room_id: str) -> set[str]:
        try:
            return await members_ever_in(self._rooms.commits(room_id))
        except Refusal as refusal:
            if refusal.is_retryable:
                raise
            return set()  # An earlier try has already deleted the log.


def _ago_ms(days: float | None) -> int:
    assert days is not None
    return now_ms() - days_in_ms(days)
