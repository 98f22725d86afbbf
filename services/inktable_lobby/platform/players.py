"""A platform's calls that mint and erase players."""

import asyncio
import time
from collections.abc import AsyncIterator

from google.protobuf.message import Message

from inktable.domain.decks.blocklist import Blocklist
from inktable.infra.rpc.handlers import Handler
from inktable.infra.rpc.tokens import PERMISSIONS, TokenLimits, Tokens, end_after
from inktable.infra.rpc.user_ids import UserIds
from inktable.infra.runtime.keys import derive_key
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.runtime.watched_file import WatchedFile
from inktable.infra.store.people.revocations import sanction_refusal
from inktable.infra.store.quota import Level
from inktable.infra.store.store import Store
from inktable.internal.v1.erasures_pb2 import Erasure
from inktable.organizing.rooms.draft import room_not_found
from inktable.protocol import limits
from inktable.protocol.fields import check_range, check_reference, check_request_id, is_id
from inktable.protocol.names import checked_name
from inktable.protocol.refusal import Refusal
from inktable.v1 import platform_pb2 as api
from inktable.v1.player_pb2 import Actor, Player
from inktable_lobby.players.lookup import player_named_in
from inktable_lobby.players.names import Names
from inktable_lobby.retention.erasing import Eraser

# How long a call waits for its erasure. This is shorter than the gateway's wait for the lobby.
_ERASURE_WAIT_S = 6.0
_ERASURE_POLL_S = 0.1


class PlatformPlayers:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        names: Names,
        eraser: Eraser,
        blocklist: WatchedFile[Blocklist],
        tasks: Tasks,
    ) -> None:
        self._blocklist = blocklist
        self._store, self._names, self._eraser, self._tasks = store, names, eraser, tasks
        self._tokens, self._user_ids = Tokens(derive_key(settings, "tokens")), UserIds(settings)

    def handlers(self) -> dict[type[Message], Handler]:
        return {
            api.MintTokenRequest: self.mint_token,
            api.ErasePlayerRequest: self.erase_player,
        }

    async def mint_token(self, caller: Actor, request: api.MintTokenRequest) -> api.MintTokenResponse:
        player_id, players = self._user_ids.player_id_of(request.user_id), self._store.players
        check_reference(request.reference)
        check_range("lifetime_seconds", request.lifetime_seconds, 0, limits.TOKEN_LIFETIME_S)
        if request.room_id and not (is_id(request.room_id) and await self._store.rooms.first(request.room_id)):
            raise room_not_found()
        revocation = await self._store.revocations.get(player_id)
        if (ban := self._store.revocations.own_ban_of(player_id)) is not None:
            raise sanction_refusal("PLAYER_BANNED", "This user is banned.", ban, player_id=player_id)
        if await self._is_being_erased(player_id):
            raise _still_erasing()
        if (known := await players.find(player_id)) is None:
            self._store.quota.check(Level.NO_NEW_GAMES)
            known = Player(id=player_id, bot=request.bot)
        keeps_name = known.name and not request.name
        player = Player(id=player_id, name=known.name if keeps_name else checked_name("name", request.name))
        player.name, player.bot = self._blocklist.value.mask(player.name), known.bot
        if known.name not in ("", player.name) and await self._names.was_taken_from(player_id, player.name):
            player.name = known.name
        await players.replace(player)
        if request.HasField("reference"):
            await self._store.references.set(player_id, request.reference)
        token_limits = _limits_in(request)
        return api.MintTokenResponse(
            player=player,
            token=self._tokens.issue(Actor(player_id=player_id), revocation.generation, limits=token_limits),
            expires_in_seconds=request.lifetime_seconds or limits.TOKEN_LIFETIME_S,
            rights=token_limits.as_rights(),
        )

    async def erase_player(self, caller: Actor, request: api.ErasePlayerRequest) -> api.ErasePlayerResponse:
        """Erases a player. The work has a task of its own, so it goes on if the caller gives up."""
        check_request_id(request.request_id)
        player_id = (await player_named_in(request, self._store, self._user_ids)).id
        give_up_at, asked = time.monotonic() + _ERASURE_WAIT_S, []
        async for each in self._with_organizers(player_id):
            generation = (await self._store.revocations.get(each)).generation + 1
            await self._store.erasures.ask(
                Erasure(player_id=each, actor=caller, request_id=request.request_id, generation=generation)
            )
            self._tasks.spawn(self._eraser.finish(each))
            asked.append(each)
        for each in asked:
            while await self._is_being_erased(each):
                if time.monotonic() > give_up_at:
                    raise _still_erasing()
                await asyncio.sleep(_ERASURE_POLL_S)
        return api.ErasePlayerResponse(player_id=player_id)

    async def _with_organizers(self, player_id: str) -> AsyncIterator[str]:
        """Yields the player's id, then the organizer's id of each tournament that they created."""
        yield player_id
        for organizer_id in await self._store.organizers.made_from(player_id):
            yield organizer_id

    async def _is_being_erased(self, player_id: str) -> bool:
        erasure = await self._store.erasures.get(player_id)
        return erasure is not None and not erasure.done


def _limits_in(request: api.MintTokenRequest) -> TokenLimits:
    granted = PERMISSIONS
    if request.HasField("permissions"):
        granted = frozenset(field.name for field, _ in request.permissions.ListFields())
    if request.room_id:  # All the others lead to other rooms.
        granted &= {"chat"}
    ends_at_s = request.lifetime_seconds and end_after(request.lifetime_seconds)
    return TokenLimits(PERMISSIONS - granted, request.room_id, ends_at_s)


def _still_erasing() -> Refusal:
    return Refusal("UNAVAILABLE", "The player is still being erased. Send the same request again.")
