"""The embedded servers, with the real binaries."""

import asyncio
import json
import os
import re
import shlex
import signal
import socket
import stat
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import nats
import pytest
from redis.asyncio import Redis
from redis.exceptions import AuthenticationError

from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.ports import free_port
from inktable_launcher import embedded
from inktable_launcher.embedded import embedded_nats, embedded_redis
from inktable_launcher.programs.binaries import NATS_SERVER, REDIS_SERVER, find
from tests.support.servers import chosen_binary

PARENT = """
import asyncio, pathlib, sys
from inktable_launcher.embedded import embedded_nats, embedded_redis
async def main(folder, nats, redis):
    async with embedded_nats(folder, nats) as nats_url, embedded_redis(folder, redis) as redis_url:
        print(nats_url, redis_url, flush=True)
        sys.stdin.read()
asyncio.run(main(*map(pathlib.Path, sys.argv[1:])))
"""


@pytest.fixture
async def nats_binary() -> Path:
    return await find(NATS_SERVER, chosen_binary(NATS_SERVER))


@pytest.fixture
async def redis_binary() -> Path:
    return await find(REDIS_SERVER, chosen_binary(REDIS_SERVER))


@pytest.fixture(params=["nats", "redis"])
def server(request, nats_binary, redis_binary):
    start, binary = {"nats": (embedded_nats, nats_binary), "redis": (embedded_redis, redis_binary)}[request.param]
    return lambda folder: start(folder, binary)


@pytest.fixture
async def parent(tmp_path, nats_binary, redis_binary):
    """Another process, which runs both servers in `tmp_path` and prints their URLs."""
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", PARENT, tmp_path, nats_binary, redis_binary, stdin=pipe, stdout=pipe
    )
    yield process
    process.stdin.close()
    await process.wait()


@asynccontextmanager
async def jetstream(url: str):
    async with await nats.connect(url, allow_reconnect=False) as client:
        yield client.jetstream()


async def store(url: str, move: bytes) -> None:
    async with jetstream(url) as js:
        await js.add_stream(name="moves", subjects=["move"])
        await js.publish("move", move)


async def stored(url: str) -> bytes:
    async with jetstream(url) as js:
        return (await js.get_msg("moves", 1)).data


def listens(url: str) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", urlsplit(url).port)) == 0


def nats_pid(folder: Path) -> int:
    return int(re.match(r"\[(\d+)\]", (folder / "nats-server.log").read_text())[1])


def script(path: Path, text: str) -> Path:
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


async def test_a_server_listens_until_the_block_ends_even_by_an_error(server, tmp_path):
    with suppress(OSError):
        async with server(tmp_path) as url:
            assert listens(url)
            raise OSError("the caller's own error is not a failure to start")
    assert not listens(url)


async def test_the_password_is_new_each_time_and_only_in_a_private_file(server, tmp_path):
    async with server(tmp_path) as first:
        pass
    async with server(tmp_path) as second:
        password = urlsplit(second).password
        holders = [file for file in tmp_path.rglob("*") if file.is_file() and password in file.read_text()]
    assert password != urlsplit(first).password
    assert [(file.suffix, stat.S_IMODE(file.stat().st_mode)) for file in holders] == [(".conf", 0o600)]


async def test_nats_needs_the_password(tmp_path, nats_binary):
    async with embedded_nats(tmp_path, nats_binary) as url:
        reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
        writer.write(b"CONNECT {}\r\nPING\r\n")
        await reader.readline()
        assert b"Authorization Violation" in await reader.readline()
        writer.close()


async def test_redis_needs_the_password(tmp_path, redis_binary):
    async with embedded_redis(tmp_path, redis_binary) as url:
        without_password = f"redis://127.0.0.1:{urlsplit(url).port}"
        async with Redis.from_url(without_password) as stranger:
            with pytest.raises(AuthenticationError):
                await stranger.get("key")


async def test_nats_syncs_every_write(tmp_path, nats_binary):
    port = free_port()
    monitored = script(tmp_path / "monitored", f'exec {shlex.quote(str(nats_binary))} --http_port {port} "$@"')
    async with embedded_nats(tmp_path, monitored):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(b"GET /jsz HTTP/1.0\r\n\r\n")
        report = json.loads((await reader.read()).partition(b"\r\n\r\n")[2])
        writer.close()
    assert report["config"]["sync_always"] is True


@pytest.mark.parametrize("name", ["plain", '-Imagem & Ação\'s "data" $HOME \\n #1'])
async def test_a_restart_keeps_the_log_and_forgets_redis(tmp_path, monkeypatch, nats_binary, redis_binary, name):
    monkeypatch.chdir(tmp_path)
    folder = Path(name)
    async with embedded_nats(folder, nats_binary) as nats_url, embedded_redis(folder, redis_binary) as redis_url:
        await store(nats_url, b"guess")
        async with Redis.from_url(redis_url) as redis:
            await redis.set("state", "cached")
    async with embedded_nats(folder, nats_binary) as nats_url, embedded_redis(folder, redis_binary) as redis_url:
        assert await stored(nats_url) == b"guess"
        async with Redis.from_url(redis_url) as redis:
            assert await redis.dbsize() == 0
    assert (tmp_path / name / "nats" / "jetstream").is_dir()


async def test_the_servers_die_with_a_killed_parent(parent):
    urls = (await parent.stdout.readline()).decode().split()
    assert [listens(url) for url in urls] == [True, True]
    parent.kill()
    async with asyncio.timeout(60):
        while any(map(listens, urls)):  # noqa: ASYNC110
            await asyncio.sleep(0.01)


async def test_a_restart_after_a_kill_waits_until_the_old_server_is_gone(parent, tmp_path, nats_binary):
    old_url = (await parent.stdout.readline()).decode().split()[0]
    await store(old_url, b"acknowledged")
    # A frozen server stands for one that is slow to close its store.
    os.kill(nats_pid(tmp_path), signal.SIGSTOP)
    parent.kill()
    async with embedded_nats(tmp_path, nats_binary) as url:
        assert not listens(old_url)
        assert await stored(url) == b"acknowledged"


async def test_a_folder_in_use_is_refused_and_its_server_left_alone(server, tmp_path, monkeypatch):
    monkeypatch.setattr(embedded, "LOCK_WAIT_S", 0.05)
    async with server(tmp_path) as url:
        with pytest.raises(StartupError, match=r"the data folder .* is in use by another \w+-server"):
            await server(tmp_path).__aenter__()
        assert listens(url)
        assert urlsplit(url).password in next(tmp_path.glob("*.conf")).read_text()


async def test_a_port_that_is_taken_meanwhile_is_replaced(server, tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as squatter:
        taken = squatter.getsockname()[1]
        ports = [taken]
        monkeypatch.setattr(embedded, "free_port", lambda: ports.pop() if ports else free_port())
        async with server(tmp_path) as url:
            assert urlsplit(url).port != taken


async def test_a_data_folder_that_is_a_file_is_refused(server, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StartupError, match=r"cannot start \w+-server in .*file: File exists"):
        await server(tmp_path / "file").__aenter__()


async def test_a_server_that_dies_at_start_gives_its_cause_in_one_line(tmp_path, nats_binary):
    (tmp_path / "nats").write_text("a file where the store should be")
    with pytest.raises(StartupError, match=r"^nats-server stopped as it started: .*JetStream.*not a directory.*\)$"):
        await embedded_nats(tmp_path, nats_binary).__aenter__()


async def test_a_server_that_never_answers_is_given_up_on_and_stopped(tmp_path, monkeypatch, nats_binary):
    mute = script(tmp_path / "mute", '[ "$1" = --version ] && echo "nats-server: v2.15.0" || exec sleep 600')
    with monkeypatch.context() as patch:
        patch.setattr(embedded, "READY_WAIT_S", 0.05)
        with pytest.raises(StartupError, match="nats-server was not ready"):
            await embedded_nats(tmp_path, mute).__aenter__()
    async with embedded_nats(tmp_path, nats_binary) as url:
        assert listens(url)
