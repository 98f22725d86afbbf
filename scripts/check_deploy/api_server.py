"""A Kubernetes API server on loopback. It validates and admits as a cluster's does, and nothing runs what it holds."""

import asyncio
import json
import secrets
import subprocess
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.ports import LOOPBACK, free_port
from inktable_launcher.programs.children import spawn, stop

from .tools import Invalid, run_tool, tool

_START_LIMIT_S = 180


@dataclass(frozen=True)
class ApiServer:
    folder: Path

    async def kubectl(self, *arguments: str, text: str = "") -> str:
        own = [f"--kubeconfig={self.folder / 'kubeconfig'}", f"--cache-dir={self.folder / 'cache'}"]
        return await run_tool("kubectl", *own, *arguments, text=text)

    async def apply(self, manifests: str, *options: str) -> None:
        """Applies the manifests. PodSecurity only warns of a Deployment's pods, so a warning counts as a failure."""
        await self.kubectl("apply", "--validate=strict", "--warnings-as-errors", *options, "-f", "-", text=manifests)

    async def is_ready(self) -> bool:
        with suppress(Invalid):
            return await self.kubectl("get", "--raw=/readyz") == "ok"
        return False


@asynccontextmanager
async def api_server(folder: Path) -> AsyncIterator[ApiServer]:
    etcd, kube_apiserver, _ = [str(await tool(name)) for name in ("etcd", "kube-apiserver", "kubectl")]
    store, peers, port = f"http://{LOOPBACK}:{free_port()}", f"http://{LOOPBACK}:{free_port()}", free_port()
    _write_credentials(folder, port)
    commands = [
        [
            etcd,
            "--data-dir=etcd",
            f"--listen-client-urls={store}",
            f"--advertise-client-urls={store}",
            f"--listen-peer-urls={peers}",
            f"--initial-advertise-peer-urls={peers}",
            f"--initial-cluster=default={peers}",
        ],
        [
            kube_apiserver,
            f"--etcd-servers={store}",
            f"--bind-address={LOOPBACK}",
            f"--advertise-address={LOOPBACK}",
            f"--secure-port={port}",
            "--endpoint-reconciler-type=none",
            "--cert-dir=.",
            "--token-auth-file=tokens.csv",
            "--service-account-issuer=https://kubernetes.default.svc",
            "--service-account-key-file=accounts.key",
            "--service-account-signing-key-file=accounts.key",
            "--service-cluster-ip-range=10.96.0.0/16",
        ],
    ]
    async with AsyncExitStack() as stack:
        processes = []
        for command in commands:
            processes.append(spawn(command, env={}, log=folder / "log", cwd=folder))
            stack.push_async_callback(stop, processes[-1], 0)
        server = ApiServer(folder)
        await _wait_until_ready(server, processes)
        yield server


def _write_credentials(folder: Path, port: int) -> None:
    token = secrets.token_hex(16)
    (folder / "tokens.csv").write_text(f"{token},checker,1,system:masters\n", encoding="utf-8")
    key = ec.generate_private_key(ec.SECP256R1()).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
    )
    (folder / "accounts.key").write_bytes(key)
    cluster = {"server": f"https://{LOOPBACK}:{port}", "certificate-authority": "apiserver.crt"}
    config = {
        "clusters": [{"name": "own", "cluster": cluster}],
        "users": [{"name": "own", "user": {"token": token}}],
        "contexts": [{"name": "own", "context": {"cluster": "own", "user": "own"}}],
        "current-context": "own",
    }
    (folder / "kubeconfig").write_text(json.dumps(config), encoding="utf-8")


async def _wait_until_ready(server: ApiServer, processes: list[subprocess.Popen[bytes]]) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(_START_LIMIT_S):
            while all(process.poll() is None for process in processes):
                if await server.is_ready():
                    return
                await asyncio.sleep(1)
    last_lines = (server.folder / "log").read_text(encoding="utf-8", errors="replace").splitlines()[-10:]
    raise StartupError("\n".join([*last_lines, "The Kubernetes API server did not start."]))
