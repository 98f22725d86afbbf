"""Keeps a limited token to its permissions, to its room, or to the one thing that it views.

A token for one room and a view-only token may make only the calls that are listed here, so a new call is closed.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any

from cachetools import LRUCache
from google.protobuf.message import Message

from inktable.domain.engine.table import governs, is_over
from inktable.infra.rpc.handlers import Handler
from inktable.infra.rpc.tokens import NO_LIMITS, Claims, ViewGrant
from inktable.protocol.methods import method_of
from inktable.protocol.refusal import Refusal
from inktable.v1.player_pb2 import Actor
from inktable.v1.room_pb2 import (
    ROOM_STATUS_CLOSED,
    GetRoomResponse,
    JoinRoomRequest,
    ListMyRoomsResponse,
    Room,
)
from inktable.v1.score_pb2 import Scoreboard
from inktable.v1.table_pb2 import Table
from inktable_gateway.auth.access import current_claims
from inktable_gateway.auth.quotas import Quotas
from inktable_gateway.backend import Backend

# The permission that each of these calls needs.
_NEEDS = {
    "CreateRoom": "create_rooms",
    "CreatePracticeRoom": "create_rooms",
    "JoinQueue": "create_rooms",
    "ListRooms": "list_rooms",
    "CreateTournament": "create_tournaments",
    "IssueOrganizerToken": "create_tournaments",
    "SendChat": "chat",
}

_READING_A_GAME = {"GetGame", "ListEvents", "ListInk", "ListGallery", "GetScoreboard"}
_REPLAYING = {"ExportGame", "GetFrame", "ListFrames", "ListInkBatches"}
_ABOUT_A_GAME = _READING_A_GAME | _REPLAYING | {"Play", "SendInk"}
_ABOUT_A_ROOM = {
    *("GetRoom", "LeaveRoom", "RemovePlayer", "AddBot", "PassHost", "StartGame", "ImportDeck"),
    *("UpdateSettings", "UpdateMember", "UpdateTeam", "TakeSeat", "ResetEvening", "SendChat", "ListChat"),
    *("UpdateAccess", "FreeSeat", "PreviewDeck"),
}
_ABOUT_NO_ROOM = {"GetToken", "RefreshToken", "ListDecks", "ListLeaderboard", "PlayBack", "LeaveQueue"}
_READING_A_TOURNAMENT = {
    "GetTournament",
    "GetBroadcast",
    "ExportStandings",
    "ExportTournament",
    "GetSeason",
    "ExportSeason",
}
# By the kind of thing that a view-only token shows.
_VIEWING = {
    "room_id": _READING_A_GAME | {"GetRoom"},
    "game_id": _READING_A_GAME | _REPLAYING,
    "tournament_id": _READING_A_GAME | _REPLAYING | _READING_A_TOURNAMENT | {"GetRoom"},
}
_GAMES_REMEMBERED = 20_000


def only_its_room() -> Refusal:
    return Refusal("NOT_PERMITTED", "This token is for one room, and lacks `other_rooms`.", permission="other_rooms")


def only_viewing() -> Refusal:
    message = "This token can only view the one thing that it was made for."
    return Refusal("NOT_PERMITTED", message, permission="more_than_viewing")


def check_may_view(view: ViewGrant, room: Room) -> None:
    """Refuses a view-only token that may not see the room as it now is.

    A viewer is not among the members, so it is by removing its maker that a host gets rid of one.
    """
    if view.id != {"room_id": room.id, "tournament_id": room.tournament_id}.get(view.kind):
        raise only_viewing()
    if room.status == ROOM_STATUS_CLOSED:
        raise Refusal("ROOM_CLOSED", "The room has closed.")
    if room.settings.no_spectators:
        raise Refusal("NO_SPECTATORS", "This room takes no spectators.")
    needs_maker = view.kind == "room_id" and not governs(view.maker, room.tournament_id)
    if needs_maker and all(member.player_id != view.maker.player_id for member in room.members):
        raise Refusal("TOKEN_REVOKED", "Whoever made this view-only token is no longer in the room.")


class Confinement:
    def __init__(self, backend: Backend, quotas: Quotas) -> None:
        self._backend, self._quotas = backend, quotas
        # A game never changes its room.
        self._room_ids: LRUCache[str, str] = LRUCache(_GAMES_REMEMBERED)

    def around(self, handlers: Mapping[type[Message], Handler]) -> dict[type[Message], Handler]:
        return {kind: partial(self._call, method_of(kind).name, handler) for kind, handler in handlers.items()}

    async def check_room(self, claims: Claims, room_id: str) -> None:
        """Refuses a token that does not reach the room. Whether its player is a member is checked elsewhere."""
        if (view := claims.limits.view) is not None:
            await self._viewed_room(view, room_id)
        elif claims.limits.room_id not in ("", room_id):
            raise only_its_room()

    def check_tournament(self, claims: Claims, tournament_id: str) -> None:
        """Refuses a token that does not reach the tournament. Whether that is private is checked elsewhere."""
        if (view := claims.limits.view) is not None and (view.kind, view.id) != ("tournament_id", tournament_id):
            raise only_viewing()
        if claims.limits.room_id:
            raise only_its_room()

    async def check_game(self, claims: Claims, game_id: str) -> None:
        if claims.limits.room_id:
            await self._check_game_in(claims.limits.room_id, game_id)

    async def _with_code(self, room_id: str, request: JoinRoomRequest) -> JoinRoomRequest:
        """Returns the request with the code of the token's own room. Any other code is refused, whether or not real."""
        room = await self._backend.any_room(room_id)
        code = "".join(filter(str.isalnum, request.code)).upper()
        if code not in ("", room.code) and not await self._is_former_code(code, room):
            raise only_its_room()
        if room.status == ROOM_STATUS_CLOSED:  # Its code may be another room's by now.
            raise Refusal("ROOM_CLOSED", "The room has closed.")
        return JoinRoomRequest(request_id=request.request_id, code=room.code, spectator=request.spectator)

    async def _is_former_code(self, code: str, room: Room) -> bool:
        is_code = code.isascii() and len(code) == len(room.code)
        stored = await self._backend.store.records("code").get(code) if is_code else None
        return stored is not None and stored.data.decode() == room.id

    async def _call(self, name: str, handler: Handler, caller: Actor, request: Any) -> Message:
        claims = current_claims.get(None)
        if claims is None or (limits := claims.limits) is NO_LIMITS:
            return await handler(caller, request)
        if limits.view is not None:
            self._quotas.spend_view_call(limits.view)
            return await self._view(limits.view, name, request) or await handler(caller, request)
        if (permission := _NEEDS.get(name)) in limits.denied:
            raise Refusal("NOT_PERMITTED", f"This token lacks the permission `{permission}`.", permission=permission)
        if not limits.room_id:
            return await handler(caller, request)
        if name == "JoinRoom":
            return await handler(caller, await self._with_code(limits.room_id, request))
        if name == "ListMyRooms":
            return await self._list_own_room(caller, limits.room_id)
        await self._check_stays_in(limits.room_id, name, request)
        return await handler(caller, request)

    async def _check_stays_in(self, room_id: str, name: str, request: Any) -> None:
        if name == "CreateReport":  # The report's own checks refuse one about nothing.
            kind = request.content.WhichOneof("kind")
            if kind is None or (kind == "name" and not request.content.name.room_id):
                return
            request = getattr(request.content, kind)
        elif name == "CreateViewToken":
            request = request.view
        elif name in _ABOUT_NO_ROOM:
            return
        elif name not in _ABOUT_A_GAME and name not in _ABOUT_A_ROOM:
            raise only_its_room()
        if getattr(request, "game_id", ""):
            await self._check_game_in(room_id, request.game_id)
        elif getattr(request, "room_id", "") != room_id:
            raise only_its_room()

    async def _check_game_in(self, room_id: str, game_id: str) -> None:
        if (found := self._room_ids.get(game_id)) is None:
            found = self._room_ids[game_id] = (await self._table_of(game_id)).room_id
        if found != room_id:
            raise only_its_room()

    async def _list_own_room(self, caller: Actor, room_id: str) -> ListMyRoomsResponse:
        try:
            return ListMyRoomsResponse(rooms=[await self._backend.room_for(caller, room_id)])
        except Refusal as refusal:
            if refusal.is_retryable:
                raise
            return ListMyRoomsResponse()

    async def _view(self, view: ViewGrant, name: str, request: Any) -> Message | None:
        """Checks a view-only token's call. It answers `GetRoom` too, since the lobby shows a room only to members."""
        if name == "GetToken":
            return None
        if name not in _VIEWING[view.kind]:
            raise only_viewing()
        if name == "GetRoom":
            return GetRoomResponse(room=await self._viewed_room(view, request.room_id))
        if name in _READING_A_TOURNAMENT:
            if request.tournament_id != view.id:
                raise only_viewing()
        elif view.kind == "game_id":
            if request.game_id != view.id:
                raise only_viewing()
        else:
            await self._check_views_game(view, request.game_id)
        return None

    async def _check_views_game(self, view: ViewGrant, game_id: str) -> None:
        table = await self._table_of(game_id)
        if isinstance(table, Table) and not is_over(table):
            await self._viewed_room(view, table.room_id)
            return
        if view.kind == "room_id":
            # Any member may show the room on a screen, but may not thereby share its earlier private games.
            sees_private = (await self._viewed_room(view, table.room_id)).game_id == game_id
        elif table.tournament_id == view.id:
            sees_private = governs(view.maker, view.id)
        else:
            raise only_viewing()
        if table.private and not sees_private:
            raise Refusal("PRIVATE", "This game is only for those who took part in it.")

    async def _viewed_room(self, view: ViewGrant, room_id: str) -> Room:
        if view.kind != "tournament_id" and (view.kind, view.id) != ("room_id", room_id):
            raise only_viewing()
        check_may_view(view, room := await self._backend.any_room(room_id))
        return room

    async def _table_of(self, game_id: str) -> Table | Scoreboard:
        """A game's result outlives its log, and says as well where it was played."""
        try:
            return (await self._backend.snapshot(game_id)).public.table
        except Refusal as refusal:
            if refusal.reason != "GAME_EXPIRED" or (result := await self._backend.store.results.get(game_id)) is None:
                raise
            return result
