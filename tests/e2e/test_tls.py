"""TLS and passwords on every connection that may leave a machine."""

import ssl

import aiohttp
import pytest

from inktable.infra.runtime.ports import free_port
from inktable_launcher.programs import binaries
from inktable_launcher.programs.children import spawn, stop
from tests.support.certificates import self_signed
from tests.support.process import Process, run
from tests.support.servers import chosen_binary
from tests.support.waiting import eventually


@pytest.fixture
def pem(tmp_path):
    return self_signed(tmp_path)


@pytest.fixture
async def stores(pem, tmp_path):
    """NATS and Redis servers that speak only TLS. Gives the settings that reach them."""
    (cert, key), nats, redis = pem, free_port(), free_port()
    flags = {
        binaries.NATS_SERVER: f"-a 127.0.0.1 -p {nats} -js -sd {tmp_path} --user ink --pass secret --tls "
        f"--tlscert {cert} --tlskey {key}",
        binaries.REDIS_SERVER: f"--bind 127.0.0.1 --port 0 --tls-port {redis} --requirepass secret --dir {tmp_path} "
        f"--tls-cert-file {cert} --tls-key-file {key} --tls-auth-clients no",
    }
    log = tmp_path / "stores.log"
    found = {program: await binaries.find(program, chosen_binary(program)) for program in flags}
    processes = [
        spawn([str(found[program]), *flags[program].split()], env={"LC_ALL": "C"}, log=log) for program in flags
    ]
    try:
        await eventually(lambda: "Server is ready" in log.read_text() and "Ready to accept" in log.read_text())
        yield {
            "nats_url": f"tls://ink:secret@127.0.0.1:{nats}",
            "nats_ca_file": cert,
            "redis_url": f"rediss://:secret@127.0.0.1:{redis}/0?ssl_ca_certs={cert}",
        }
    finally:
        for process in processes:
            await stop(process)


async def test_a_game_is_played_with_tls_on_both_public_ports_and_to_both_stores(
    pem, stores, tmp_path, held, monkeypatch
):
    server = Process(tmp_path, "serve", tls_cert_file=pem[0], tls_key_file=pem[1], **stores)

    async def is_ready():
        assert server.popen.poll() is None, server.log.read_text()
        return f"ready at https://127.0.0.1:{server.port} and grpcs://" in server.log.read_text()

    server.is_ready = is_ready
    await held(server)
    session = await held(aiohttp.ClientSession())
    with pytest.raises(aiohttp.ClientError):
        await session.get(f"{server.url}/healthz")
    async with session.get(
        f"https://127.0.0.1:{server.port}/healthz", ssl=ssl.create_default_context(cafile=pem[0])
    ) as got:
        assert got.ok
    monkeypatch.setenv("SSL_CERT_FILE", str(pem[0]))
    played = await run("demo", "pictomania", "--players", 3, "--server", f"grpcs://{server.grpc_address}")
    assert (played.returncode, played.stderr) == (0, "")


async def test_a_store_whose_certificate_is_not_trusted_or_half_a_certificate_gets_one_line(pem, stores, tmp_path):
    ports = {"port": 0, "grpc_port": 0, "data_dir": tmp_path / "data"}
    for settings, named in [
        ({"nats_ca_file": ""}, "certificate"),
        ({"tls_cert_file": pem[0]}, "INKTABLE_TLS_KEY_FILE"),
    ]:
        failed = await run("serve", log_level="error", limit_s=20, **ports, **stores | settings)
        (line,) = failed.stderr.splitlines()
        assert (failed.returncode, named in line, "secret" in line) == (1, True, False), line
