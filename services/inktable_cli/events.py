"""`inktable events`. It imports its work only when it runs."""

import json
from typing import Annotated

import typer

from inktable_cli.common.options import LOCAL_SERVER, Server


def events(
    token: Annotated[
        str, typer.Option("--token", metavar="KEY", envvar="INKTABLE_TOKEN", help="An API key with the scope `events`.")
    ],
    server: Server = LOCAL_SERVER,
    cursor: Annotated[
        str, typer.Option("--cursor", metavar="CURSOR", help="Go on after the event that had this cursor.")
    ] = "",
    from_now: Annotated[
        bool, typer.Option("--from-now", help="With no cursor, start now and not at the oldest event.")
    ] = False,
    types: Annotated[
        list[str] | None, typer.Option("--type", metavar="TYPE", help="Only this type, such as game.ended. Repeatable.")
    ] = None,
    no_follow: Annotated[bool, typer.Option("--no-follow", help="Stop once there is nothing more to print.")] = False,
) -> None:
    """Follow the server's feed of events, and print each as a line of JSON."""
    from google.protobuf.json_format import MessageToDict

    from inktable.client import Client
    from inktable_cli.common.remote import call_server

    async def print_events(client: Client) -> None:
        async for event in client.feed(cursor, from_now=from_now, types=types or (), follow=not no_follow):
            print(json.dumps(MessageToDict(event, always_print_fields_with_no_presence=True)), flush=True)

    call_server(server, token, print_events, patience_s=20 if no_follow else None)
