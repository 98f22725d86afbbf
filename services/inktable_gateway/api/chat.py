"""Sends, lists and takes down a room's chat. It enforces the table's mutes, and keeps spectators from the players."""

from inktable.domain.decks.blocklist import Blocklist
from inktable.domain.engine.table import governs, is_api_key, is_in_round, is_muted, seat_of
from inktable.infra.nats import subjects
from inktable.infra.rpc.paging import number_in, page_size
from inktable.infra.runtime.watched_file import WatchedFile
from inktable.protocol import limits
from inktable.protocol.fields import check_range, check_request_id, one_line
from inktable.protocol.refusal import Refusal
from inktable.v1.chat_pb2 import ChatMessage, ListChatRequest, ListChatResponse, SendChatRequest, SendChatResponse
from inktable.v1.content_pb2 import Content
from inktable.v1.player_pb2 import Actor
from inktable.v1.room_pb2 import ROOM_STATUS_PLAYING
from inktable_gateway.backend import Backend
from inktable_gateway.live.feeds import Feeds
from inktable_gateway.live.room_chat import name_authors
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
        self._backend.store.revocations.check_not_muted(caller.player_id)
        text = self._blocklist.value.mask(one_line("text", request.text, limits.CHAT_CHARS))
        room, store = await self._backend.room_for(caller, request.room_id), self._backend.store
        hidden_from: list[str] = []
        if room.status == ROOM_STATUS_PLAYING:
            table = (await self._backend.snapshot(room.game_id)).public.table
            if is_muted(table, caller.player_id):
                raise Refusal("MUTED", "You cannot chat until this round's drawing ends.")
            takes_part = seat_of(table, caller.player_id) is not None or governs(caller, room.tournament_id)
            if room.tournament_id and not takes_part:
                raise Refusal("MUTED", "At a tournament's table, spectators cannot chat until the game ends.")
            if not takes_part and is_in_round(table):
                hidden_from = [seat.player_id for seat in table.seats if not seat.removed]
        message = ChatMessage(
            author=await store.players.get(caller.player_id),
            text=text,
            spectators_only=bool(hidden_from),
            hidden_from_player_ids=hidden_from,
        )
        message.id = await store.chat.append(room.id, request.request_id, message)
        # A repeat stores nothing. The first message then counts, with its own audience, unless it was taken down.
        if (stored := await store.chat.get(room.id, message.id)) is None:
            return SendChatResponse(message=message)
        await name_authors(store, [stored])
        if not stored.withheld:
            topic = "chat.spectators" if stored.spectators_only else "chat"
            store.bus.notify(subjects.notifications("room", room.id, topic), stored.SerializeToString())
            if (feed := self._rooms.get(room.id)) is not None:  # A gateway does not receive its own notifications.
                with self._rooms.fanning_out(room.id, topic.rpartition(".")[2]):
                    feed.relay(stored)
        return SendChatResponse(message=stored)

    async def list_chat(self, caller: Actor, request: ListChatRequest) -> ListChatResponse:
        after_id, size = number_in(request.page_token, request.after_id), page_size(request.page_size)
        check_range("after_id", after_id, 0, 2**53)
        if is_api_key(caller):  # An API key may read any room that exists.
            await self._backend.rooms.send(request.room_id, None)
        else:
            await self._backend.room_for(caller, request.room_id)
        stored = await self._backend.store.chat.read(request.room_id, after_id)
        messages = [message for message in stored if caller.player_id not in message.hidden_from_player_ids]
        token = str(messages[size - 1].id) if len(messages) > size else ""
        await name_authors(self._backend.store, messages[:size])
        return ListChatResponse(messages=messages[:size], next_page_token=token)

    async def take_down(self, content: Content.Message) -> str:
        """Takes a message down, and returns its author's id. Every gateway learns of it from the store."""
        if (tombstone := await self._backend.store.chat.withhold(content.room_id, content.message_id)) is None:
            await self._backend.rooms.send(content.room_id, None)  # Refuses if there is no such room.
            raise Refusal("CONTENT_NOT_FOUND", "The room keeps no message with this id.")
        await self.show_withheld(content.room_id, tombstone)
        return tombstone.author.id

    async def show_withheld(self, room_id: str, tombstone: ChatMessage) -> None:
        if (feed := self._rooms.get(room_id)) is not None:
            await name_authors(self._backend.store, [tombstone])
            feed.relay(tombstone)
