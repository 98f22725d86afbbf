"""What commands ask of the server that `--server` names."""

from inktable.client import Client, Refusal
from inktable.runtime.errors import StartupError
from inktable.v1.server_pb2 import GetServerInfoRequest, GetServerInfoResponse


async def server_info(url: str) -> GetServerInfoResponse:
    try:
        async with Client(url, patience_s=2) as client:
            return await client.call(GetServerInfoRequest(), GetServerInfoResponse)
    except ValueError as error:
        raise StartupError(f"--server is not valid: {error}") from None
    except Refusal:
        raise StartupError(f"no Inktable server answers at {url}") from None


async def export_game(url: str, game_id: str) -> str:
    """As a new guest: a finished game is open to anyone who has its id."""
    await server_info(url)
    try:
        async with Client(url, patience_s=10) as client:
            await client.sign_in("Export")
            return await client.export(game_id)
    except Refusal as refusal:
        # Only a running game is closed to those outside its room.
        cause = "it has not ended" if refusal.reason == "NOT_IN_ROOM" else refusal.message
        raise StartupError(f"cannot export {game_id}: {cause}") from None
