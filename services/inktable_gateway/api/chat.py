"""Sends and lists a room's chat, and enforces the table's mutes."""

from inktable.domain.decks.blocklist import Blocklist
from inktable.domain.engine.table import governs, is_muted, seat_of
from inktable.infra.nats import subjects
from inktable.infra.rpc.paging import number_in, page_size
from inktable.infra.runtime.watched_file import WatchedFile
from inktable.protocol import limits
from inktable.protocol.fields import check_range, check_request_id, one_line
from inktable.protocol.refusal import Refusal
from inktable.v1.chat_pb2 import ChatMessage, ListChatRequest, ListChatResponse, SendChatRequest, SendChatResponse
from inktable.v1.player_pb2 import Actor
from inktable.v1.room_pb2 import ROOM_STATUS_PLAYING
from inktable_gateway.backend import Backend
from inktable_gateway.live.feeds import Feeds
from inktable_gateway.live.room_feed import RoomFeed


class ChatCalls:
    def __init__(self, backend: Backend, rooms: Feeds[RoomFeed], blocklist: WatchedFile[Blocklist]) -> None:
        self._backend, self._rooms, self._blocklist = backend, rooms, blocklist

    async def send_chat(self, caller: Actor, request: SendChatRequest) -> SendChatResponse:
        """Stores a message and relays it, unless its author is muted.

        Mutes are read from the rules service, because this gateway's feed could be a moment behind what the drawer has
        already seen. Chat is rare enough to afford that.
        """
        check_request_id(request.request_id)
        text = self._blocklist.value.mask(one_line("text", request.text, limits.CHAT_CHARS))
        room, store = await self._backend.room_for(caller, request.room_id), self._backend.store
        if room.status == ROOM_STATUS_PLAYING:
            table = (await self._backend.snapshot(room.game_id)).public.table
            if is_muted(table, caller.player_id):
                raise Refusal("MUTED", "You cannot chat until this round's drawing ends.")
            takes_part = seat_of(table, caller.player_id) is not None or governs(caller, room.tournament_id)
            if room.tournament_id and not takes_part:
                raise Refusal("MUTED", "At a tournament's table, spectators cannot chat until the game ends.")
        message = ChatMessage(author=await store.players.get(caller.player_id), text=text)
        message.id = await store.chat.append(room.id, request.request_id, message)
        store.bus.post(subjects.notifications("room", room.id, "chat"), message.SerializeToString())
        if (feed := self._rooms.get(room.id)) is not None:  # A gateway does not receive its own notifications.
            feed.relay(message)
        return SendChatResponse(message=message)

    async def list_chat(self, caller: Actor, request: ListChatRequest) -> ListChatResponse:
        after_id, size = number_in(request.page_token, request.after_id), page_size(request.page_size)
        check_range("after_id", after_id, 0, 2**53)
        room = await self._backend.room_for(caller, request.room_id)
        messages = await self._backend.store.chat.read(room.id, after_id)
        token = str(messages[size - 1].id) if len(messages) > size else ""
        return ListChatResponse(messages=messages[:size], next_page_token=token)
