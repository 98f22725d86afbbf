"""A replica that starts while a stream has no leader."""

from unittest.mock import Mock

import pytest

from inktable.infra.nats.bus import NoResponders
from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.ports import free_port
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.store import Store
from inktable_launcher import service
from tests.support.process import SIGNING_KEY, http_get
from tests.support.servers import nats_server


async def test_a_start_is_tried_again_for_a_while_if_the_store_is_unavailable(held, tmp_path, monkeypatch):
    nats_url = await held(nats_server(tmp_path))
    settings = Settings(nats_url=nats_url, signing_key=SIGNING_KEY, port=free_port(), grpc_port=free_port())
    random_once, failing = Store.random_once, {"secret", "epoch"}

    async def failing_once(store, name, size):
        if name in failing:
            failing.remove(name)
            raise NoResponders
        return await random_once(store, name, size)

    monkeypatch.setattr(Store, "random_once", failing_once)
    monkeypatch.setattr(service, "gc", Mock())
    async with service.run_service("timer", settings):
        assert not failing
        assert (await http_get(f"http://127.0.0.1:{settings.port}/readyz"))[0] == 200

    failing.add("epoch")
    monkeypatch.setattr(service, "_START_WAIT_S", 0)
    with pytest.raises(StartupError, match="cannot start timer"):
        await held(service.run_service("timer", settings))
