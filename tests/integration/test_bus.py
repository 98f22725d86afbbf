"""Core NATS, through a real server."""

import pytest

from inktable.infra.nats.bus import connect_bus
from tests.support.servers import nats_server
from tests.support.waiting import eventually

pytestmark = pytest.mark.both_nats


@pytest.fixture(scope="module")
async def nats_url(tmp_path_factory):
    async with nats_server(tmp_path_factory.mktemp("nats")) as url:
        yield url


async def test_a_post_is_unheard_unless_another_connection_subscribes(nats_url, held):
    bus, other, unheard = await held(connect_bus(nats_url, echo=False)), await held(connect_bus(nats_url)), []
    await bus.subscribe("news.*", lambda subject, data: None)
    await other.subscribe("news.shared", lambda subject, data: None)
    await other.flush()

    bus.post("news.shared", b"", if_unheard=lambda: unheard.append("shared"))
    bus.post("news.own", b"", if_unheard=lambda: unheard.append("own"))

    assert await eventually(lambda: unheard) == ["own"]
