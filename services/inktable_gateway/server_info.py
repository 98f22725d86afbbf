"""What clients are told of the server itself."""

from inktable.api.handlers import Handler
from inktable.runtime.settings import Settings
from inktable.runtime.sharing import share_url
from inktable.v1.player_pb2 import Actor
from inktable.v1.server_pb2 import GetServerInfoRequest, GetServerInfoResponse


def server_info(settings: Settings) -> Handler:
    async def get_server_info(caller: Actor, request: GetServerInfoRequest) -> GetServerInfoResponse:
        return GetServerInfoResponse(share_url=share_url(settings))

    return get_server_info
