"""A gateway's copy of a room's latest chat, encoded for sending."""

from collections.abc import Sequence
from typing import NamedTuple

from inktable.infra.store.store import Store
from inktable.protocol import limits
from inktable.v1.chat_pb2 import ChatMessage
from inktable.v1.live_pb2 import FollowResponse
from inktable.v1.player_pb2 import Player
from inktable_gateway.connections.outgoing import Outgoing, outgoing


async def name_authors(store: Store, messages: Sequence[ChatMessage]) -> None:
    """Gives the authors the names that they have now. A stored message has the name under which it was sent."""
    if author_ids := {message.author.id for message in messages if message.author.id}:
        names = {player.id: player.name for player in await store.players.get_all(author_ids)}
        for message in messages:
            message.author.name = names.get(message.author.id, "")


class HeldMessage(NamedTuple):
    author_id: str
    hidden_from: frozenset[str]
    withheld: bool
    encoded: Outgoing


class RoomChat:
    def __init__(self) -> None:
        # The messages by id: those for everyone, and those for spectators only. Each kind has its own limit.
        self._kinds: tuple[dict[int, HeldMessage], ...] = {}, {}

    def author_ids(self) -> set[str]:
        return {held.author_id for kind in self._kinds for held in kind.values()}

    def visible_to(self, player_id: str) -> list[Outgoing]:
        both = self._kinds[0] | self._kinds[1]
        return [both[number].encoded for number in sorted(both) if player_id not in both[number].hidden_from]

    def add(self, message: ChatMessage) -> HeldMessage | None:
        """Holds a message, and returns it if it is news. Only a tombstone replaces a message that is held."""
        kind = self._kinds[message.spectators_only]
        if (known := kind.get(message.id)) is not None and (known.withheld or not message.withheld):
            return None
        hidden_from = frozenset(message.hidden_from_player_ids)
        held = kind[message.id] = HeldMessage(message.author.id, hidden_from, message.withheld, outgoing(chat=message))
        if len(kind) > limits.CHAT_KEPT_PER_ROOM:
            del kind[min(kind)]
        # A message that is too old to be held may have been taken down, and its tombstone dropped.
        return held if message.id in kind or message.withheld else None

    def rename(self, player: Player) -> list[HeldMessage]:
        """Puts a player's new name on their messages, and returns those that changed."""
        changed = []
        for kind in self._kinds:
            for number, held in kind.items():
                if held.author_id == player.id:
                    message = FollowResponse.FromString(held.encoded.binary).chat
                    if message.author.name != player.name:
                        message.author.name = player.name
                        kind[number] = held._replace(encoded=outgoing(chat=message))
                        changed.append(kind[number])
        return changed

    def erase(self, player_id: str) -> None:
        """Drops a player's messages. Their tombstones stay, without the name, for clients that have yet to see them."""
        for kind in self._kinds:
            for number in [number for number, held in kind.items() if held.author_id == player_id]:
                if not kind[number].withheld:
                    del kind[number]
        self.rename(Player(id=player_id))
