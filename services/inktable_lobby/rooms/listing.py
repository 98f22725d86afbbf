"""Lists the rooms whose hosts chose to have them listed."""

from inktable.infra.rpc.paging import page_of, page_size
from inktable.infra.store.people.players import Players
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.v1.player_pb2 import Actor
from inktable.v1.room_pb2 import ROOM_STATUS_CLOSED, ListedRoom, ListRoomsRequest, ListRoomsResponse
from inktable_lobby.deck_catalog import DeckCatalog, summary_of
from inktable_lobby.rooms.directory import Directory
from inktable_lobby.rooms.routing import Rooms


class Listing:
    def __init__(self, directory: Directory, rooms: Rooms, deck_catalog: DeckCatalog, players: Players) -> None:
        self._directory, self._rooms, self._deck_catalog, self._players = (
            directory,
            rooms,
            deck_catalog,
            players,
        )

    async def list_rooms(self, caller: Actor, request: ListRoomsRequest) -> ListRoomsResponse:
        size = page_size(request.page_size, limits.ROOM_PAGE_SIZE)
        room_ids, token = page_of(await self._directory.ever_listed(), request.page_token, size)
        rooms = [listed for room_id in room_ids if (listed := await self._entry(room_id)) is not None]
        return ListRoomsResponse(rooms=rooms, next_page_token=token)

    async def _entry(self, room_id: str) -> ListedRoom | None:
        """The room's entry, or None unless it is still listed, is not locked, and has a person to play with."""
        try:
            room = (await self._rooms.load(room_id)).public
        except Refusal as refusal:
            if refusal.is_retryable:
                raise
            return None
        present = [member for member in room.members if not member.spectator and not member.away]
        is_open = room.settings.listed and not room.locked and room.status != ROOM_STATUS_CLOSED
        if not is_open or all(member.bot for member in present):
            return None
        return ListedRoom(
            code=room.code,
            # The deck's name is left out: an imported deck's name would let anyone play it, and so read it.
            deck=summary_of("", await self._deck_catalog.named(room.settings.deck)),
            host_name=(await self._players.get(room.host_player_id)).name,
            player_count=len(present),
            status=room.status,
        )
