"""Sends a game's ink to the other gateways that have a viewer of it, if there are any."""

from collections.abc import Sequence

from inktable.infra.nats import subjects
from inktable.infra.nats.bus import Bus
from inktable.internal.v1.games_pb2 import InkRelay
from inktable.protocol.ink.encoded_chunks import EncodedChunk, encoded_batch, parts_of


class InkPeers:
    """NATS tells a sender when nobody else subscribes to a subject, and that is how a gateway learns that it is alone.

    A gateway that begins to follow the game says so with an empty relay. In case that is lost, a gateway that is alone
    still names each batch that it stores, so a newcomer finds a gap within a second.
    """

    def __init__(self, game_id: str, bus: Bus) -> None:
        self._subject, self._bus = subjects.notifications("game", game_id, "ink"), bus
        # Whether another gateway may follow the game.
        self.exist = False

    def announce(self) -> None:
        self._ask(InkRelay())

    def relay(self, round_number: int, chunks: Sequence[EncodedChunk]) -> None:
        for part in parts_of(chunks):
            self._bus.post(self._subject, InkRelay(batch=encoded_batch(part, round_number)).SerializeToString())

    def relay_stored(self, round_number: int, stored: InkRelay) -> None:
        named = InkRelay(batch=encoded_batch((), round_number), previous_position=stored.position)
        self._ask(stored if self.exist else named)

    def _ask(self, relay: InkRelay) -> None:
        self.exist = True
        self._bus.post(self._subject, relay.SerializeToString(), if_unheard=self._on_alone)

    def _on_alone(self) -> None:
        self.exist = False
