"""What clients are told of the server itself."""

from inktable.api.handlers import Handler
from inktable.runtime.keys import archive_key
from inktable.runtime.settings import Settings
from inktable.runtime.sharing import share_url
from inktable.v1.player_pb2 import Actor
from inktable.v1.server_pb2 import GetServerInfoRequest, GetServerInfoResponse


def server_info(settings: Settings) -> Handler:
    public_key = archive_key(settings).public_key().public_bytes_raw()

    async def get_server_info(caller: Actor, request: GetServerInfoRequest) -> GetServerInfoResponse:
        return GetServerInfoResponse(share_url=share_url(settings), archive_key=public_key)

    return get_server_info
