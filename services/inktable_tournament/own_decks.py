"""A tournament's copy of an imported deck. Only its arbiters are told the original's name."""

from cachetools import LRUCache

from inktable.domain.decks.names import is_imported, original_name
from inktable.domain.engine.machine import SERVER
from inktable.domain.engine.table import governs
from inktable.infra.rpc.internal import Upstream
from inktable.infra.store.decks import Decks
from inktable.internal.v1.rooms_pb2 import CheckSettingsRequest, CheckSettingsResponse
from inktable.protocol.refusal import unavailable
from inktable.v1.deck_pb2 import DeckSummary
from inktable.v1.player_pb2 import Actor
from inktable.v1.room_pb2 import RoomSettings
from inktable.v1.tournament_state_pb2 import Tournament

_REMEMBERED_NAMES = 1024


class OwnDecks:
    def __init__(self, decks: Decks, lobby: Upstream) -> None:
        self._decks, self._lobby = decks, lobby
        self._originals: LRUCache[str, str] = LRUCache(_REMEMBERED_NAMES)

    async def check(self, tournament_id: str, room: RoomSettings, *, secret: bool) -> DeckSummary | None:
        """Refuses settings that cannot be played. For a secret imported deck, returns the copy to log in its place."""
        request = CheckSettingsRequest(settings=room, tournament_id=tournament_id if secret else "")
        checked = await self._lobby.call(SERVER, request, CheckSettingsResponse)
        if secret and is_imported(room.deck) and not checked.HasField("own_deck"):
            raise unavailable("A lobby that can keep a list secret")  # One of release 0.1.0 makes no copy.
        return checked.own_deck if checked.HasField("own_deck") else None

    async def shown_to(self, caller: Actor, view: Tournament) -> Tournament:
        if not (view.settings.HasField("own_deck") and governs(caller, view.id)):
            return view
        if (name := view.settings.own_deck.name) not in self._originals:
            self._originals[name] = original_name(await self._decks.pinned(name.removeprefix("sha256:")))
        shown = Tournament()
        shown.CopyFrom(view)
        shown.settings.room.deck = shown.settings.own_deck.name = self._originals[name]
        return shown
