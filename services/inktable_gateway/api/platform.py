"""A platform's calls about games. Those that change players or rooms are the lobby's."""

import asyncio
from functools import partial

from google.protobuf.message import Message

from inktable.domain.engine.table import game_name, is_over
from inktable.domain.engine.views import view_for
from inktable.infra.rpc.extended import forward_extended
from inktable.infra.rpc.handlers import Handler
from inktable.infra.rpc.paging import fitting, page_of, page_size
from inktable.infra.runtime.clock import now_ms
from inktable.protocol import limits
from inktable.protocol.fields import check_request_id
from inktable.protocol.refusal import Refusal
from inktable.v1 import moderation_pb2
from inktable.v1 import platform_pb2 as api
from inktable.v1.game_log_pb2 import GameCommand
from inktable.v1.game_pb2 import Move
from inktable.v1.player_pb2 import Actor
from inktable.v1.table_pb2 import TableMove
from inktable_gateway.auth.access import current_key
from inktable_gateway.backend import Backend


class PlatformCalls:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def handlers(self) -> dict[type[Message], Handler]:
        lobby = self._backend.lobby.forward
        return {
            api.GetKeyRequest: self.get_key,
            api.MintTokenRequest: partial(forward_extended, self._backend.lobby),
            api.CreateGameRequest: partial(forward_extended, self._backend.lobby),
            api.ListLiveGamesRequest: self.list_live_games,
            api.ListFinishedGamesRequest: self._backend.scoring.forward,
            api.InspectGameRequest: self.inspect_game,
            api.EndGameRequest: self.end_game,
            api.BanPlayerRequest: self.moderate,
            api.UnbanPlayerRequest: self.moderate,
            api.ErasePlayerRequest: self.moderate,
            api.RevokeTokensRequest: self.moderate,
            moderation_pb2.MutePlayerRequest: self.moderate,
            moderation_pb2.UnmutePlayerRequest: self.moderate,
            moderation_pb2.RenamePlayerRequest: lobby,
            moderation_pb2.ListPlayersRequest: lobby,
            moderation_pb2.InspectPlayerRequest: lobby,
        }

    async def get_key(self, caller: Actor, request: api.GetKeyRequest) -> api.GetKeyResponse:
        key = current_key.get()
        return api.GetKeyResponse(key_id=key.id, name=key.name, scopes=key.scopes)

    async def list_live_games(self, caller: Actor, request: api.ListLiveGamesRequest) -> api.ListLiveGamesResponse:
        size = page_size(request.page_size, limits.GAME_PAGE_SIZE)
        game_ids, token = page_of(await self._backend.store.games.active_index.keys(), request.page_token, size)
        games = [game for game in await asyncio.gather(*map(self._live_game, game_ids)) if game is not None]
        if len(page := fitting(games, limits.GAME_PAGE_BYTES)) < len(games):
            token = page[-1].game_id
        return api.ListLiveGamesResponse(games=page, next_page_token=token)

    async def inspect_game(self, caller: Actor, request: api.InspectGameRequest) -> api.InspectGameResponse:
        snapshot = await self._backend.snapshot(request.game_id)
        response = await self._backend.lobby.call(caller, request, api.InspectGameResponse)
        response.view.CopyFrom(view_for(snapshot, None, now_ms()))
        store, player_ids = self._backend.store, [seat.player_id for seat in snapshot.public.table.seats]
        response.players.extend(await store.players.get_all(player_ids))
        response.metadata.update(await store.game_metadata.get(request.game_id))
        response.references.update(await store.references.of(player_ids))
        return response

    async def end_game(self, caller: Actor, request: api.EndGameRequest) -> api.EndGameResponse:
        check_request_id(request.request_id)
        abandon = GameCommand(move=Move(table=TableMove(abandon=TableMove.Abandon())))
        await self._backend.games.send(request.game_id, abandon, caller, request.request_id)
        return api.EndGameResponse()

    async def moderate(self, caller: Actor, request: Message) -> Message:
        """Forwards a change to a ban or a mute, an erasure or a revocation, then reads the new revocations.

        The change to the player's tokens thus holds at this gateway from the answer on, and at the others a moment
        later.
        """
        response = await self._backend.lobby.forward(caller, request)
        await self._backend.store.revocations.catch_up()
        return response

    async def _live_game(self, game_id: str) -> api.LiveGame | None:
        """The game's entry in the list, or None if it is not running.

        A game is in the active index from just before it exists until just after it ends.
        """
        try:
            public = (await self._backend.snapshot(game_id)).public
        except Refusal as refusal:
            if refusal.is_retryable:
                raise
            return None
        if is_over(public.table):
            return None
        store, player_ids = self._backend.store, [seat.player_id for seat in public.table.seats]
        return api.LiveGame(
            game_id=game_id,
            game=game_name(public),
            table=public.table,
            players=await store.players.get_all(player_ids),
            metadata=await store.game_metadata.get(game_id),
            references=await store.references.of(player_ids),
        )
