"""API keys, without the cost of starting the command."""

from inktable.infra.runtime.settings import Settings
from inktable.infra.store.store import open_records
from inktable.protocol.scopes import Scope


async def make_key(nats_url, *scopes):
    """With no scope named, it has all."""
    async with open_records(Settings(nats_url=nats_url)) as store:
        key, _ = await store.api_keys.create("A platform", map(Scope, scopes or Scope))
    return key
