"""The parts of a gateway that all its live sessions share."""

from collections.abc import Callable
from dataclasses import dataclass, field

from google.protobuf.message import Message

from inktable.infra.rpc.handlers import Handlers
from inktable.infra.rpc.observing import are_calls_observed
from inktable.infra.rpc.tokens import Claims
from inktable.infra.runtime.tasks import Tasks
from inktable.protocol.refusal import Refusal
from inktable.v1.game_pb2 import PlayRequest
from inktable_gateway.auth.access import Access, current_claims
from inktable_gateway.auth.quotas import Quotas
from inktable_gateway.backend import Backend
from inktable_gateway.connections.connection import Connection
from inktable_gateway.live.confinement import Confinement
from inktable_gateway.live.feeds import Feeds
from inktable_gateway.live.game_feed import GameFeed
from inktable_gateway.live.presence import PresenceReporter
from inktable_gateway.live.room_feed import RoomFeed
from inktable_gateway.live.tournaments.feed import TournamentFeed


@dataclass(frozen=True)
class Gateway:
    backend: Backend
    access: Access
    confinement: Confinement
    handlers: Handlers
    # Calls back exactly once, maybe at once, with the encoded `PlayResponse` or the refusal. Never raises.
    play: Callable[[Claims, PlayRequest, Callable[[bytes | Refusal], None]], None]
    rooms: Feeds[RoomFeed]
    games: Feeds[GameFeed]
    tournaments: Feeds[TournamentFeed]
    presence: PresenceReporter
    quotas: Quotas
    tasks: Tasks
    is_observed: bool = field(default_factory=are_calls_observed)
    # The connections that have said a valid `hello` and view no game, whose ticks would show that they are alive. They
    # get heartbeats even before their welcome, so that in a crowd of reconnections nobody times out and starts again.
    unticked: set[Connection] = field(default_factory=set)

    async def call(self, claims: Claims, request: Message) -> Message:
        """Makes a unary call with a connection's token. It must run in a task of that session's own."""
        current_claims.set(claims)
        return await self.handlers.call(claims.actor, request)
