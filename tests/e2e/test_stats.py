"""What a key can learn about itself and the server."""

from inktable.client import Client
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.people.api_keys import id_in
from inktable.infra.store.store import open_records
from inktable.protocol.scopes import Scope
from inktable.v1.room_pb2 import RoomSettings
from inktable_launcher.api_keys import create_key
from tests.support.platform import call, mint, seated_party
from tests.support.process import SIGNING_KEY, Process
from tests.support.servers import nats_server, redis_server


async def test_any_key_is_told_its_own_scopes(platform):
    key = await platform("webhooks", "audit")
    found = await call(key, "GetKey")
    assert (found.key_id, found.name, found.scopes) == (id_in(key.token), "A platform", ["audit", "webhooks"])


async def test_the_figures_cover_every_gateway(tmp_path, held):
    nats_url, redis_url = await held(nats_server(tmp_path)), await held(redis_server(tmp_path))
    settings = {"nats_url": nats_url, "redis_url": redis_url, "signing_key": SIGNING_KEY, "nats_max_store": "1G"}
    for name in "ab":
        (tmp_path / name).mkdir()
    first, second = [await held(Process(tmp_path / name, "serve", **settings)) for name in "ab"]
    async with open_records(Settings(nats_url=nats_url)) as store:
        secret, _ = await create_key(store, "A platform", Scope, "")
    key = await held(Client(first.url, secret))
    minted = [await mint(key, name) for name in "ABC"]
    await seated_party(held, key, [first.url, second.url, second.url], minted, RoomSettings(game={"pictomania": {}}))

    stats = await call(key, "GetStats")
    assert (stats.live_games, stats.open_rooms, stats.open_tournaments, stats.players) == (1, 1, 0, 3)
    assert (stats.connections, stats.gateways) == (3, 2)
    assert stats.stored_bytes < stats.store_limit_bytes == 10**9
