"""Calls from a command to the server that `--server` names."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from inktable.client import Client, Refusal
from inktable.infra.runtime.errors import StartupError
from inktable.v1.server_pb2 import GetServerInfoRequest, GetServerInfoResponse
from inktable_cli.common.output import printable
from inktable_cli.common.signals import run_or_exit

T = TypeVar("T")


async def server_info(url: str) -> GetServerInfoResponse:
    try:
        async with Client(url, patience_s=2) as client:
            return await client.call(GetServerInfoRequest(), GetServerInfoResponse)
    except ValueError as error:
        raise StartupError(f"--server is not valid: {error}") from None
    except Refusal:
        raise StartupError(f"no Inktable server answers at {url}") from None


def call_server(
    url: str,
    token: str,
    work: Callable[[Client], Awaitable[T]],
    guest_name: str = "Guest",
    patience_s: float | None = 20,
) -> T:
    """Runs `work` with a client that has the token, or else is a new guest.

    A refusal becomes the command's one-line error.
    """

    async def signed_in() -> T:
        await server_info(url)
        if not (token.isascii() and token.strip().isprintable()):
            raise StartupError("--token is not a token")
        try:
            async with Client(url, token.strip(), patience_s=patience_s) as client:
                if not client.token:
                    await client.sign_in(guest_name)
                return await work(client)
        except Refusal as refusal:
            raise StartupError(printable(refusal.message)) from None

    return run_or_exit(signed_in())
