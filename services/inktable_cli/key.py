"""`inktable key`. Each command imports its work only when it runs."""

import json
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from inktable.infra.runtime.errors import StartupError
from inktable.protocol.scopes import Scope
from inktable_cli.common.options import DataDir, Json, NatsUrl
from inktable_cli.common.output import print_safely, utc_time

if TYPE_CHECKING:
    from inktable.infra.store.store import Store
    from inktable.internal.v1.keys_pb2 import ApiKey

T = TypeVar("T")

Reason = Annotated[str, typer.Option(metavar="TEXT", help="Why, for the audit trail.")]

key = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Make, list and revoke platforms' API keys, on the server."
)


@key.command()
def create(
    name: Annotated[str, typer.Argument(help="The key's owner. Tournaments show this as their organizer's name.")],
    scopes: Annotated[
        list[Scope] | None, typer.Option("--scope", help="What the key may do. Repeat it for more.  [default: all]")
    ] = None,
    reason: Reason = "",
    data_dir: DataDir = None,
    nats_url: NatsUrl = None,
    as_json: Json = False,
) -> None:
    """Make a key and print it. It cannot be shown again."""
    from inktable_launcher.api_keys import create_key

    secret, record = _in_store(data_dir, nats_url, lambda store: create_key(store, name, scopes or Scope, reason))
    if as_json:
        print(json.dumps(_fields(record) | {"key": secret}))
    else:
        typer.echo(f"Made key {record.id} for {', '.join(record.scopes)}. It cannot be shown again.", err=True)
        print(secret)


@key.command("list")
def list_keys(data_dir: DataDir = None, nats_url: NatsUrl = None, as_json: Json = False) -> None:
    """List the keys, revoked ones too, oldest first."""
    records = _in_store(data_dir, nats_url, lambda store: store.api_keys.all(), may_be_new=False)
    if as_json:
        print(json.dumps([_fields(record) for record in records]))
    else:
        print_safely(*([_line(record) for record in records] or ["There are no keys."]))


@key.command()
def revoke(
    key_id: Annotated[str, typer.Argument(metavar="ID", help="From `key list`. The key itself will do too.")],
    reason: Reason = "",
    data_dir: DataDir = None,
    nats_url: NatsUrl = None,
    as_json: Json = False,
) -> None:
    """End a key at once. The tokens, games and webhooks that it made stay."""
    from inktable.infra.store.people.api_keys import id_in
    from inktable_launcher.api_keys import revoke_key

    key_id = id_in(key_id.strip())
    record = _in_store(data_dir, nats_url, lambda store: revoke_key(store, key_id, reason), may_be_new=False)
    if record is None:
        raise StartupError("there is no such key; `inktable key list` shows the ids")
    print_safely(json.dumps(_fields(record)) if as_json else _line(record))


def _in_store(
    data_dir: Path | None, nats_url: str | None, work: Callable[["Store"], Awaitable[T]], *, may_be_new: bool = True
) -> T:
    from inktable.infra.runtime.settings import load_settings
    from inktable_cli.common.signals import run_or_exit
    from inktable_launcher.data_folder import check_exists, operator_store

    settings = load_settings(data_dir=data_dir, nats_url=nats_url)
    if not may_be_new:
        check_exists(settings)

    async def run() -> T:
        async with operator_store(settings) as store:
            return await work(store)

    return run_or_exit(run())


def _fields(record: "ApiKey") -> dict[str, Any]:
    return {
        "id": record.id,
        "name": record.name,
        "scopes": list(record.scopes),
        "created": utc_time(record.created_at_ms),
        "revoked": utc_time(record.revoked_at_ms) if record.revoked_at_ms else None,
    }


def _line(record: "ApiKey") -> str:
    status = "revoked" if record.revoked_at_ms else "active "
    return f"{record.id}  {utc_time(record.created_at_ms)}  {status}  {record.name} ({', '.join(record.scopes)})"
