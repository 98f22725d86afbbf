import gc
import signal
from contextlib import AsyncExitStack

import pytest
import structlog

from inktable.bots.party import gather_party
from inktable.client import Client
from inktable.infra.runtime.ports import free_port
from tests.support.keys import make_key
from tests.support.process import SIGNING_KEY, Process
from tests.support.servers import nats_server, redis_server

pytest.register_assert_rewrite(
    "tests.support.examples", "tests.support.tables", "tests.support.vectors", "tests.support.browser.visitor"
)

# A shell starts a background job with Ctrl-C ignored, and the servers that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    """Even an idle server takes CPU, so the tests that share one run last.

    Those go by file name, which mixes browser tests, that keep a core busy, with tests that mostly wait.
    """
    items.sort(key=lambda item: item.path.name if {"server", "browser"} & set(item.fixturenames) else "")
    # As in the server, garbage collections skip all that has been imported, and are rarer.
    gc.freeze()
    gc.set_threshold(10_000)


@pytest.fixture(autouse=True)
def _default_logging():
    """A command that runs in the tests' own process sets the log level, which would hide later tests' warnings."""
    yield
    structlog.reset_defaults()


@pytest.fixture(scope="session")
async def server(tmp_path_factory):
    """One `inktable serve` for all the tests of a worker that neither stop nor disturb it."""
    folder = tmp_path_factory.mktemp("server")
    async with nats_server(folder) as nats_url, redis_server(folder) as redis_url:
        settings = {"nats_url": nats_url, "redis_url": redis_url, "signing_key": SIGNING_KEY, "log_level": "debug"}
        async with Process(folder, "serve", metrics_port=free_port(), **settings) as process:
            yield process
    assert [line for line in process.log_lines() if line["level"] == "error"] == []


@pytest.fixture
async def held():
    """Holds what a test opens until it ends: `await held(context_manager)`."""
    async with AsyncExitStack() as stack:
        yield stack.enter_async_context


@pytest.fixture
def party_of(server, held):
    return lambda count, settings: held(gather_party(server.urls(count), settings))


@pytest.fixture
def guest(server, held):
    async def sign_in(name="Guest", url=server.url):
        client = await held(Client(url))
        await client.sign_in(name)
        return client

    return sign_in


@pytest.fixture
def platform(server, held):
    """`await platform("webhooks")` gives a client whose `token` is a new API key. With no scope named, it has all."""

    async def with_key(*scopes, url=server.url):
        return await held(Client(url, await make_key(server.settings["nats_url"], *scopes)))

    return with_key


@pytest.fixture
async def key(platform):
    return await platform()


@pytest.fixture
def holding(server, held):
    return lambda token: held(Client(server.url, token))
