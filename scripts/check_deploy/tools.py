"""The programs that check deploy/. Each is downloaded into the user's cache when it is first used."""

import asyncio
import os
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from inktable.infra.nats.versions import VersionRange
from inktable.infra.runtime.errors import StartupError
from inktable_launcher.programs.binaries import Program, find
from inktable_launcher.programs.conda_tools import CondaTool
from inktable_launcher.programs.downloads import DebianPackages

ROOT = Path(__file__).resolve().parents[2]
DEPLOY = ROOT / "deploy"

_CONDA_FORGE = {
    "caddy": ("caddy", ">=2.9"),
    "docker-compose": ("docker-compose", ">=2.24"),
    "etcd": ("etcd", ">=3.4"),
    "kube-apiserver": ("kubernetes-server", ">=1.34"),
    "kubectl": ("kubernetes-client", ">=1.34"),
    "kustomize": ("kustomize", ">=5.7"),
}
# promtool comes from Debian, because conda-forge's Prometheus lacks it.
_PROMTOOL = Program(
    name="promtool",
    version_prefix="promtool, version ",
    setting="PROMTOOL",
    tested={VersionRange((2, 42, 0), (4,)): DebianPackages(("promtool",), "usr/bin/promtool", suite="trixie")},
)
_RUN_LIMIT_S = 120


class Invalid(Exception):
    """A program refused a file. The message is what it printed."""


async def tool(name: str) -> Path:
    """The path of a program, which is downloaded if need be.

    For those from conda-forge, a copy on PATH is the last resort, because its version is unknown.
    """
    if name == _PROMTOOL.name:
        chosen = os.environ.get(_PROMTOOL.setting)
        return await find(_PROMTOOL, Path(chosen) if chosen else None)
    package = CondaTool(*_CONDA_FORGE[name], lambda folder: (folder / name).exists(), f"put {name} on PATH")
    try:
        return await package.installed() / name
    except StartupError:
        if own := shutil.which(name):
            return Path(own)
        raise


async def run_tool(name: str, *arguments: str | Path, text: str = "") -> str:
    """Gives what the program prints, with `text` as its input and none of the user's variables or settings."""
    command = [await tool(name), *arguments]
    with tempfile.TemporaryDirectory() as home:
        run = partial(subprocess.run, env={"HOME": home}, capture_output=True, text=True, timeout=_RUN_LIMIT_S)
        done = await asyncio.to_thread(run, command, input=text)
    # Any output on stderr is a failure, because these programs only warn of a deprecated field or an unset variable.
    if done.returncode != 0 or done.stderr.strip():
        raise Invalid(done.stderr.strip() or done.stdout.strip())
    return done.stdout


async def render(folder: Path) -> str:
    return await run_tool("kustomize", "build", folder)


async def copy_with_secrets(folder: Path) -> Path:
    """Gives a copy of deploy/ in `folder`, with new secrets. Any that the checkout holds are not read."""
    copy = folder / "deploy"
    shutil.copytree(DEPLOY, copy, ignore=shutil.ignore_patterns("secrets"))
    (copy / "secrets").mkdir()
    shutil.copy(DEPLOY / "secrets" / "kustomization.yaml", copy / "secrets")
    await asyncio.to_thread(subprocess.run, [copy / "make-secrets.sh"], stdout=subprocess.DEVNULL, check=True)
    return copy


async def compose_config(deploy: Path) -> str:
    """The Compose file as JSON, with its variables filled in."""
    files = [f"--file={deploy / 'compose.yaml'}", f"--env-file={deploy / 'secrets' / 'compose.env'}"]
    return await run_tool("docker-compose", *files, "--profile=monitoring", "config", "--format=json")


def with_oidc(deploy: Path) -> Path:
    """Adds an overlay to a copy of deploy/: production's, opted in to OpenID Connect as the README says."""
    overlay = shutil.copytree(deploy / "overlays" / "production", deploy / "overlays" / "oidc")
    with (overlay / "kustomization.yaml").open("a", encoding="utf-8") as file:
        file.write("components: [../../components/oidc]\n")
    return overlay
