"""What clients are told of the server itself."""

import structlog

from inktable.infra.nats.records import Records
from inktable.infra.rpc.handlers import Handler
from inktable.infra.runtime.keys import public_archive_keys
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.sharing import share_url
from inktable.v1.player_pb2 import Actor
from inktable.v1.server_pb2 import GetServerInfoRequest, GetServerInfoResponse

log = structlog.get_logger()


async def server_info(settings: Settings, archive_keys: Records) -> Handler:
    """Returns the handler of `GetServerInfo`.

    Each archive key is recorded, so that it stays published after its signing key is retired.
    """
    listed = public_archive_keys(settings)
    if (earlier := await archive_keys.keys()) and not {key.hex() for key in listed} & set(earlier):
        log.warning("none of the server's earlier signing keys is given, so the tokens that they signed are refused")
    for key in listed:
        await archive_keys.claim(key.hex(), b"")
    others = [key for key in map(bytes.fromhex, await archive_keys.keys()) if key != listed[0]]

    async def get_server_info(caller: Actor, request: GetServerInfoRequest) -> GetServerInfoResponse:
        return GetServerInfoResponse(
            share_url=share_url(settings),
            archive_key=listed[0],
            other_archive_keys=others,
            guests_off=not settings.guests,
            guest_tournaments_off=not (settings.guests and settings.guest_tournaments),
            oidc_issuer=settings.oidc_issuer or "",
        )

    return get_server_info
