"""A platform's calls about players."""

import asyncio
import hmac
import time
from collections.abc import AsyncIterator

from google.protobuf.message import Message

from inktable.domain.decks.blocklist import Blocklist
from inktable.domain.engine.chance import Chance
from inktable.infra.rpc.handlers import Handler
from inktable.infra.rpc.tokens import Tokens
from inktable.infra.runtime.keys import derive_key
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.runtime.watched_file import WatchedFile
from inktable.infra.store.quota import Level
from inktable.infra.store.store import Store
from inktable.internal.v1.erasures_pb2 import Erasure
from inktable.protocol import limits
from inktable.protocol.fields import check_request_id, is_id, one_line
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1 import platform_pb2 as api
from inktable.v1.player_pb2 import Actor, Player
from inktable_lobby.retention.erasing import Eraser
from inktable_lobby.retention.eviction import Evictor

# How long a call waits for its erasure. This is shorter than the gateway's wait for the lobby.
_ERASURE_WAIT_S = 6.0
_ERASURE_POLL_S = 0.1

_RequestAboutPlayer = api.BanPlayerRequest | api.UnbanPlayerRequest | api.ErasePlayerRequest


class PlatformPlayers:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        evictor: Evictor,
        eraser: Eraser,
        blocklist: WatchedFile[Blocklist],
        tasks: Tasks,
    ) -> None:
        self._blocklist = blocklist
        self._store, self._evictor, self._eraser, self._tasks = store, evictor, eraser, tasks
        self._tokens, self._user_key = Tokens(derive_key(settings, "tokens")), derive_key(settings, "users")

    def handlers(self) -> dict[type[Message], Handler]:
        return {
            api.MintTokenRequest: self.mint_token,
            api.BanPlayerRequest: self.ban_player,
            api.UnbanPlayerRequest: self.unban_player,
            api.ErasePlayerRequest: self.erase_player,
        }

    async def mint_token(self, caller: Actor, request: api.MintTokenRequest) -> api.MintTokenResponse:
        player_id, players = self._player_id_of(request.user_id), self._store.players
        revocation = await self._store.revocations.get(player_id)
        if revocation.banned:
            raise Refusal("PLAYER_BANNED", "This user is banned.", player_id=player_id)
        if await self._is_being_erased(player_id):
            raise _still_erasing()
        if (known := await players.find(player_id)) is None:
            self._store.quota.check(Level.NO_NEW_GAMES)
            known = Player(id=player_id, bot=request.bot)
        player = Player(id=player_id, name=one_line("name", request.name or known.name, limits.NAME_CHARS))
        player.name, player.bot = self._blocklist.value.mask(player.name), known.bot
        await players.replace(player)
        token = self._tokens.issue(Actor(player_id=player_id), revocation.generation)
        return api.MintTokenResponse(player=player, token=token, expires_in_seconds=limits.TOKEN_LIFETIME_S)

    async def ban_player(self, caller: Actor, request: api.BanPlayerRequest) -> api.BanPlayerResponse:
        player_id = await self._named_in(request)
        async for each in self._with_organizers(player_id):
            await self._store.revocations.set_banned(each, True)
            await self._evictor.evict(caller, each)
        return api.BanPlayerResponse(player_id=player_id)

    async def unban_player(self, caller: Actor, request: api.UnbanPlayerRequest) -> api.UnbanPlayerResponse:
        player_id = await self._named_in(request)
        async for each in self._with_organizers(player_id):
            await self._store.revocations.set_banned(each, False)
        return api.UnbanPlayerResponse(player_id=player_id)

    async def erase_player(self, caller: Actor, request: api.ErasePlayerRequest) -> api.ErasePlayerResponse:
        """Erases a player. The work has a task of its own, so it goes on if the caller gives up."""
        check_request_id(request.request_id)
        player_id = await self._named_in(request)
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

    def _player_id_of(self, user_id: str) -> str:
        """The player id of a platform's user. It is a keyed hash, so the user id itself is kept nowhere."""
        if not 1 <= len(user_id) <= limits.USER_ID_CHARS:
            raise invalid("user_id", f"be 1 to {limits.USER_ID_CHARS} characters", min=1, max=limits.USER_ID_CHARS)
        return Chance(hmac.digest(self._user_key, user_id.encode(), "sha256"), "player").new_id()

    async def _named_in(self, request: _RequestAboutPlayer) -> str:
        if not request.HasField("who"):
            raise invalid("player_id", "be given, or else user_id")
        player_id = self._player_id_of(request.user_id) if request.HasField("user_id") else request.player_id
        if is_id(player_id) and await self._store.players.find(player_id) is not None:
            return player_id
        raise Refusal("PLAYER_NOT_FOUND", "There is no such player.")

    async def _is_being_erased(self, player_id: str) -> bool:
        erasure = await self._store.erasures.get(player_id)
        return erasure is not None and not erasure.done


def _still_erasing() -> Refusal:
    return Refusal("UNAVAILABLE", "The player is still being erased. Send the same request again.")
