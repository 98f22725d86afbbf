"""The table of RPCs, built from the service descriptors. A request's type identifies its method."""

from dataclasses import dataclass
from functools import cache

from google.protobuf import message_factory
from google.protobuf.descriptor import FileDescriptor
from google.protobuf.message import Message

from inktable.v1 import (
    audit_pb2,
    broadcast_pb2,
    chat_pb2,
    feed_pb2,
    game_pb2,
    ink_pb2,
    live_pb2,
    match_pb2,
    moderation_pb2,
    platform_pb2,
    player_pb2,
    replay_pb2,
    report_pb2,
    room_pb2,
    score_pb2,
    season_pb2,
    server_pb2,
    tournament_pb2,
    webhook_pb2,
)


@dataclass(frozen=True)
class Method:
    service: str
    name: str
    request_type: type[Message]
    response_type: type[Message]

    @property
    def path(self) -> str:
        return f"/{self.service}/{self.name}"


def _methods_in(*files: FileDescriptor) -> list[Method]:
    message_class = message_factory.GetMessageClass
    return [
        Method(service.full_name, method.name, message_class(method.input_type), message_class(method.output_type))
        for file in files
        for service in file.services_by_name.values()
        for method in service.methods
    ]


_PUBLIC = (
    match_pb2,
    platform_pb2,
    moderation_pb2,
    report_pb2,
    audit_pb2,
    webhook_pb2,
    chat_pb2,
    game_pb2,
    ink_pb2,
    player_pb2,
    replay_pb2,
    room_pb2,
    score_pb2,
    season_pb2,
    server_pb2,
    tournament_pb2,
    broadcast_pb2,
)

PUBLIC_UNARY = _methods_in(*(module.DESCRIPTOR for module in _PUBLIC))
_LIST_FEED_EVENTS, FOLLOW_FEED = _methods_in(feed_pb2.DESCRIPTOR)
PUBLIC_UNARY.append(_LIST_FEED_EVENTS)
(FOLLOW,) = _methods_in(live_pb2.DESCRIPTOR)


def method_of(request_type: type[Message]) -> Method:
    """Returns the RPC that takes this request. It searches the request's own proto file, so internal RPCs work too."""
    return _by_request_type(request_type.DESCRIPTOR.file)[request_type]


@cache
def _by_request_type(file: FileDescriptor) -> dict[type[Message], Method]:
    return {method.request_type: method for method in _methods_in(file)}
