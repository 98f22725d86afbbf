"""`inktable audit`. It imports its work only when it runs."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from inktable_cli.common.options import LOCAL_SERVER, Server
from inktable_cli.common.output import print_safely, utc_time

if TYPE_CHECKING:
    from inktable.v1.audit_pb2 import AuditEntry


def audit(
    token: Annotated[
        str, typer.Option("--token", metavar="KEY", envvar="INKTABLE_TOKEN", help="An API key with the scope `audit`.")
    ],
    server: Server = LOCAL_SERVER,
    key_id: Annotated[str, typer.Option("--key", metavar="ID", help="Only this key's acts.")] = "",
    target_id: Annotated[
        str, typer.Option("--target", metavar="ID", help="Only the acts on this player, game, key or other thing.")
    ] = "",
    scope: Annotated[
        str, typer.Option("--scope", metavar="SCOPE", help="Only the calls of this scope, or `keys` for acts on keys.")
    ] = "",
    without_reads: Annotated[bool, typer.Option("--without-reads", help="Leave out what keys only read.")] = False,
    most: Annotated[int, typer.Option("--limit", metavar="N", min=0, help="How many entries. 0 prints all.")] = 50,
    as_json: Annotated[bool, typer.Option("--json", help="Print each entry as a line of JSON.")] = False,
) -> None:
    """Print the audit trail, newest first."""
    from google.protobuf.json_format import MessageToDict

    from inktable.client import Client
    from inktable.v1.audit_pb2 import ListAuditEntriesRequest, ListAuditEntriesResponse
    from inktable_cli.common.remote import call_server

    async def print_entries(client: Client) -> None:
        request = ListAuditEntriesRequest(key_id=key_id, target_id=target_id, scope=scope, without_reads=without_reads)
        printed = 0
        async for page in client.pages(request, ListAuditEntriesResponse):
            for entry in page.entries:
                print_safely(json.dumps(MessageToDict(entry)) if as_json else _line(entry))
                if (printed := printed + 1) == most:
                    return

    call_server(server, token, print_entries)


def _line(entry: "AuditEntry") -> str:
    parts = [
        utc_time(entry.at_ms),
        f"{entry.actor_name} ({entry.key_id or 'command'})",
        f"{entry.action} {entry.target_kind} {entry.target_id}".strip(),
        entry.outcome,
        *(f"{name}={value}" for name, value in sorted(entry.details.items())),
        json.dumps(entry.reason, ensure_ascii=False) if entry.reason else "",
    ]
    return "  ".join(filter(None, parts)).replace("\n", " ")
