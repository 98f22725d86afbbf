"""The calls that give or describe a player's tokens."""

from typing import Any

from google.protobuf.message import Message

from inktable.domain.engine.table import governs, is_api_key, is_over
from inktable.infra.rpc.handlers import Handler
from inktable.infra.rpc.tokens import NO_LIMITS, Claims, TokenLimits, ViewGrant, end_after, lifetime_s
from inktable.protocol import limits
from inktable.protocol.fields import check_range
from inktable.protocol.refusal import Refusal, invalid
from inktable.protocol.scopes import Scope
from inktable.v1 import player_pb2 as api
from inktable.v1 import tournament_pb2
from inktable.v1.player_pb2 import Actor
from inktable_gateway.auth.access import Access, current_claims, current_key, current_token, missing_scope
from inktable_gateway.backend import Backend
from inktable_gateway.live.confinement import check_may_view


class TokenCalls:
    def __init__(self, backend: Backend, access: Access) -> None:
        self._backend, self._access, self._tokens = backend, access, access.tokens

    def handlers(self) -> dict[type[Message], Handler]:
        return {
            api.CreateGuestRequest: self.create_guest,
            api.ChangeNameRequest: self.change_name,
            api.RefreshTokenRequest: self.refresh_token,
            api.GetTokenRequest: self.get_token,
            api.CreateViewTokenRequest: self.create_view_token,
            tournament_pb2.CreateTournamentRequest: self.give_organizer_token,
            tournament_pb2.IssueOrganizerTokenRequest: self.give_organizer_token,
            tournament_pb2.ListLinksRequest: self.list_links,
        }

    async def create_guest(self, caller: Actor, request: api.CreateGuestRequest) -> api.CreateGuestResponse:
        response = await self._backend.lobby.call(caller, request, api.CreateGuestResponse)
        response.token = self._tokens.issue(Actor(player_id=response.player.id), guest=True)
        response.expires_in_seconds = limits.TOKEN_LIFETIME_S
        return response

    async def change_name(self, caller: Actor, request: api.ChangeNameRequest) -> Message:
        """Only the token says who gave a player their name, so that is checked here and not in the lobby."""
        if caller.tournament_id or not current_claims.get().guest:
            why = "tournament" if caller.tournament_id else "platform"
            message = f"Your name comes from the {why}, so you cannot change it."
            raise Refusal("NOT_PERMITTED", message, permission="change_name", why=why)
        return await self._backend.lobby.forward(caller, request)

    async def refresh_token(self, caller: Actor, request: api.RefreshTokenRequest) -> api.RefreshTokenResponse:
        claims = current_claims.get()
        return api.RefreshTokenResponse(
            player=await self._backend.store.players.get(caller.player_id),
            token=self._tokens.issue(*claims),
            expires_in_seconds=lifetime_s(caller, claims.limits),
            rights=claims.limits.as_rights(),
        )

    async def get_token(self, caller: Actor, request: api.GetTokenRequest) -> api.GetTokenResponse:
        return api.GetTokenResponse(
            player=await self._backend.store.players.get(caller.player_id) if caller.player_id else None,
            rights=current_claims.get().limits.as_rights(),
            expires_in_seconds=self._tokens.seconds_left(current_token.get()),
        )

    async def give_organizer_token(self, caller: Actor, request: Message) -> Any:
        """The organizer has the creator's limits, but time enough to run an event.

        It may then create no tournament itself, or each would lead to a later one for ever.
        """
        response: Any = await self._backend.tournament.forward(caller, request)
        own = await self._limits_if_still_valid(caller)
        if own.ends_at_s:
            own = TokenLimits(own.denied | {"create_tournaments"}, ends_at_s=own.end_of_derived())
        response.organizer_token = self._limited(response.organizer_token, own)
        return response

    async def list_links(self, caller: Actor, request: tournament_pb2.ListLinksRequest) -> Message:
        response = await self._backend.tournament.call(caller, request, tournament_pb2.ListLinksResponse)
        own = await self._limits_if_still_valid(caller)
        for link in response.links:
            link.token = self._limited(link.token, own)
        return response

    async def create_view_token(self, caller: Actor, request: api.CreateViewTokenRequest) -> Message:
        if (kind := request.view.WhichOneof("kind")) is None:
            raise invalid("view", "name a room, a game or a tournament")
        check_range("lifetime_seconds", request.lifetime_seconds, 0, limits.TOKEN_LIFETIME_S)
        scope = Scope.tournaments if kind == "tournament_id" else Scope.games
        if is_api_key(caller) and scope not in current_key.get().scopes:
            raise missing_scope(scope)
        await self._check_may_share(view := ViewGrant(kind, getattr(request.view, kind), caller))
        own = Claims(caller, 0, False) if is_api_key(caller) else current_claims.get()
        usual_s = limits.ROOM_VIEW_LIFETIME_S if kind == "room_id" else limits.TOKEN_LIFETIME_S
        ends_at_s = end_after(request.lifetime_seconds or usual_s)
        granted = TokenLimits(ends_at_s=min(ends_at_s, own.limits.end_of_derived() or ends_at_s), view=view)
        return api.CreateViewTokenResponse(
            token=self._tokens.issue(*own._replace(limits=granted)), expires_in_seconds=lifetime_s(caller, granted)
        )

    async def _check_may_share(self, view: ViewGrant) -> None:
        backend, maker = self._backend, view.maker
        if view.kind == "room_id":
            room = await backend.any_room(view.id)
            if not governs(maker, room.tournament_id):
                room = await backend.room_for(maker, view.id)
            check_may_view(view, room)
        elif view.kind == "game_id":
            table = (await backend.snapshot_for(maker, view.id)).public.table
            if not is_over(table):
                raise Refusal("GAME_IN_PROGRESS", "A game can be shared once it has ended. Until then, share its room.")
            if table.private and maker.player_id != table.host_player_id and not governs(maker, table.tournament_id):
                raise Refusal("PRIVATE", "Only its host, an arbiter or the platform may share a private game.")
        else:
            asked = tournament_pb2.GetTournamentRequest(tournament_id=view.id)
            found = await backend.tournament.call(maker, asked, tournament_pb2.GetTournamentResponse)
            if found.tournament.settings.room.private and not governs(maker, view.id):
                raise Refusal("PRIVATE", "Only an arbiter or the platform may share a private tournament.")

    async def _limits_if_still_valid(self, caller: Actor) -> TokenLimits:
        """Returns the limits of the caller's token, or refuses if it has been ended while the call ran.

        A link that is listed after a ban or a revocation counts as one that the player never saw.
        """
        if is_api_key(caller):
            return NO_LIMITS
        await self._backend.store.revocations.catch_up()
        self._access.check_not_revoked(claims := current_claims.get())
        return claims.limits

    def _limited(self, token: str, token_limits: TokenLimits) -> str:
        """Signs a tournament's token again, with limits. The tournament service never learns of the caller's."""
        if token_limits == NO_LIMITS:
            return token
        return self._tokens.issue(*self._tokens.read(token)._replace(limits=token_limits))
