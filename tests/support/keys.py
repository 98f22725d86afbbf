"""API keys, without the cost of starting the command."""

from inktable.runtime.settings import Settings
from inktable.scopes import Scope
from inktable.store.store import open_records


async def make_key(nats_url, *scopes):
    """With no scope named, it has all."""
    async with open_records(Settings(nats_url=nats_url)) as store:
        key, _ = await store.api_keys.create("A platform", map(Scope, scopes or Scope))
    return key
