"""Takes down whatever kind of content a moderator names."""

from inktable.infra.store.origins import origin_of
from inktable.infra.store.store import Store
from inktable.protocol.refusal import invalid
from inktable.v1.moderation_pb2 import TakeDownRequest, TakeDownResponse
from inktable.v1.player_pb2 import Actor
from inktable_gateway.api.chat import ChatCalls


class Takedowns:
    def __init__(self, store: Store, chat: ChatCalls) -> None:
        self._store = store
        self._chat = chat

    async def take_down(self, caller: Actor, request: TakeDownRequest) -> TakeDownResponse:
        match request.content.WhichOneof("kind"):
            case "message":
                return TakeDownResponse(player_id=await self._chat.take_down(request.content.message))
            case "drawing" | "guess":
                origin = await origin_of(self._store, request.content)
                await self._store.takedowns.add(request.content)
                return TakeDownResponse(player_id=origin.player_id)
        raise invalid("content", "name a message, a drawing or a guess")
