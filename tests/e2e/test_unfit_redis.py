"""A Redis on which histories or leaderboards would go wrong is refused by name."""

import socket

import pytest

from inktable.infra.redis.connection import connect_redis
from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.ports import free_port
from inktable_launcher.embedded import embedded_redis
from inktable_launcher.programs.binaries import REDIS_SERVER
from inktable_launcher.server_configs import RedisConfig
from tests.support.process import run
from tests.support.servers import chosen_binary


@pytest.fixture
def redis_with(tmp_path, held, monkeypatch):
    def start(line):
        config = RedisConfig.config
        monkeypatch.setattr(RedisConfig, "config", lambda self: f"{config(self)}{line}\n")
        return held(embedded_redis(tmp_path, chosen_binary(REDIS_SERVER)))

    return start


@pytest.mark.parametrize("processes", [False, True])
async def test_serve_refuses_a_policy_that_evicts_histories(redis_with, tmp_path, processes):
    url = await redis_with("maxmemory-policy allkeys-lru")
    settings = {"redis_url": url, "data_dir": tmp_path / "data", "port": 0, "grpc_port": 0, "log_level": "error"}
    done = await run("serve", processes=processes, **settings)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert "maxmemory-policy is allkeys-lru" in done.stderr


@pytest.mark.parametrize(
    ("line", "named"),
    [("cluster-enabled yes\ncluster-port {port}", "in cluster mode"), ("replicaof 127.0.0.1 {primary}", "a replica")],
)
async def test_anything_but_a_single_primary_is_refused(redis_with, line, named):
    with socket.create_server(("127.0.0.1", 0)) as primary:
        url = await redis_with(line.format(port=free_port(), primary=primary.getsockname()[1]))
        with pytest.raises(StartupError, match=f"is {named}; Inktable needs a single primary"):
            async with connect_redis(url, "epoch"):
                pass


@pytest.mark.parametrize(
    "line", ["maxmemory-policy volatile-lru", 'rename-command INFO ""', 'rename-command CONFIG ""']
)
async def test_a_policy_that_evicts_only_cached_states_and_hosted_servers_restrictions_are_accepted(redis_with, line):
    async with connect_redis(await redis_with(line), "epoch") as connection:
        connection.check_keeps_keys()
        assert await connection.is_up()
