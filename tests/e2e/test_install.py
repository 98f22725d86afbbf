"""Installed outside the checkout, as a user would."""

import asyncio
import re
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from inktable_launcher.programs.children import spawn
from scripts.nodejs import Versions
from tests.support.examples import GUIDE, assert_three_bots_play_a_whole_game, examples, shell
from tests.support.openapi import fetch_document
from tests.support.process import Process, environment, http_get, run
from tests.support.waiting import eventually

ROOT = Path(__file__).parents[2]
UV = [sys.executable, "-m", "uv", "--quiet"]


def must(*command, cwd=None):
    return subprocess.run(list(map(str, command)), cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def committed_copy(folder):
    """A repository of the working tree as it is now, so that what is tested is not the last commit."""
    for name in must("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    must("git", "init", "--quiet", folder)
    must("git", "add", ".", cwd=folder)
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    must("git", *identity, "commit", "--quiet", "--no-verify", "-m", "Copy", cwd=folder)
    return folder


def wheel_from_sdist(checkout, folder):
    """The working tree's build of the app goes along, and is reused if the sdist has the very same sources."""
    must(sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", folder, cwd=checkout)
    (sdist,) = folder.glob("*.tar.gz")
    must("tar", "-xzf", sdist, cwd=folder)
    source = folder / sdist.name.removesuffix(".tar.gz")
    assert (source / "CHANGELOG.md").read_bytes() == (checkout / "CHANGELOG.md").read_bytes()
    assert names_in(source / "clients") == names_in(checkout / "clients")
    if (ROOT / "clients/.built").exists():
        shutil.copy(ROOT / "clients/.built", source / "clients")
        for output in ROOT.glob("clients/*/dist"):
            shutil.copytree(output, source / output.relative_to(ROOT))
    must(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=source)
    shutil.rmtree(source)
    (wheel,) = folder.glob("*.whl")
    return wheel


def names_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*")}


class InstalledServer(Process):
    def __init__(self, folder, executable):
        super().__init__(folder, "serve")
        self.executable = executable

    async def start(self):
        command = [str(self.executable), *self.arguments]
        self.popen = spawn(command, env=environment(**self.settings), log=self.log, cwd=self.log.parent)
        await eventually(self.is_ready, limit_s=120)


async def assert_serves_the_app(server):
    assert "/inktable.v1.GameService/Play" in (await fetch_document(server.url))["paths"]
    for path in ("/", "/admin"):
        status, page = await http_get(server.url + path)
        assert status == 200
        assets = re.findall(r'(?:src|href)="\.?(/[^"]+\.(?:js|css))"', page)
        assert any(asset.endswith(".js") for asset in assets), page
        for asset in assets:
            status, text = await http_get(server.url + asset)
            assert status == 200, asset
            assert text != page, asset


def test_the_npm_lock_names_no_registry():
    assert '"resolved": "http' not in (ROOT / "clients/package-lock.json").read_text()


def test_node_is_chosen_by_a_range_with_a_gap():
    wanted = Versions("^20.19.0 || >=22.12.0")
    versions = [(18, 20, 0), (20, 18, 3), (20, 19, 0), (21, 7, 0), (22, 11, 0), (22, 12, 0), (24, 0, 0)]
    assert list(filter(wanted.includes, versions)) == [(20, 19, 0), (22, 12, 0), (24, 0, 0)]
    assert wanted.for_conda() == ">=20.19.0,<21|>=22.12.0"


async def test_the_python_sdk_installs_alone_and_plays_a_game(server, guest, tmp_path):
    checkout, venv = committed_copy(tmp_path / "checkout"), tmp_path / "venv"
    must(*UV, "venv", "--python", sys.executable, venv, cwd=tmp_path)
    requirement = f"git+{checkout.as_uri()}#subdirectory=clients/python"
    must(
        *UV, "pip", "install", "--python", venv, "-c", checkout / "requirements/runtime.txt", requirement, cwd=tmp_path
    )
    shutil.rmtree(checkout)

    installed = {path.name.partition("-")[0].lower() for path in venv.glob("lib/*/site-packages/*.dist-info")}
    assert "inktable_client" in installed
    (wheel,) = venv.glob("lib/*/site-packages/inktable_client-*/WHEEL")
    assert "Tag: py3-none-any" in wheel.read_text()
    assert installed.isdisjoint({"inktable", "numpy", "redis", "nats_py", "cryptography", "py_rattler"})
    bot, command = examples(GUIDE, "A Python bot")
    (tmp_path / "bot.py").write_text(bot)
    where = {"cwd": tmp_path, "first_on_path": [venv / "bin"]}
    assert "ModuleNotFoundError" in (await shell("python -c 'import inktable.games'", server, **where)).stderr
    await assert_three_bots_play_a_whole_game(command, server, await guest(), **where)


@pytest.mark.timeout(600)
@pytest.mark.parametrize("source", ["wheel", "git"])
async def test_an_install_serves_the_app_and_plays_both_games(tmp_path, monkeypatch, source):
    monkeypatch.setenv("INKTABLE_KERNEL", "compiled")
    monkeypatch.setenv("CFLAGS", "-O0")  # Optimizing would only make the test longer.
    checkout, venv = committed_copy(tmp_path / "checkout"), tmp_path / "venv"
    requirement = wheel_from_sdist(checkout, tmp_path / "dist") if source == "wheel" else f"git+{checkout.as_uri()}"
    must(*UV, "venv", "--python", sys.executable, venv, cwd=tmp_path)
    must(
        *UV, "pip", "install", "--python", venv, "-c", checkout / "requirements/runtime.txt", requirement, cwd=tmp_path
    )
    shutil.rmtree(checkout)

    demo = partial(run, "demo", command=[venv / "bin/inktable"], cwd=tmp_path)
    async with InstalledServer(tmp_path, venv / "bin/inktable") as server:
        await assert_serves_the_app(server)
        # One demo starts a server of its own, and the other uses this one.
        results = await asyncio.gather(demo("pictomania"), demo("no-limite", "--server", server.url))
    for result in results:
        assert (result.returncode, result.stderr) == (0, "")
        assert "1 of 1 played to a winner" in result.stdout


@pytest.mark.parametrize("platform", ["x86_64-apple-darwin", "aarch64-apple-darwin", "aarch64-manylinux_2_28"])
def test_every_locked_package_has_a_wheel_for_other_machines(tmp_path, platform):
    wheels_only = ["--dry-run", "--only-binary", ":all:", "--python-platform", platform]
    must(*UV, "pip", "install", *wheels_only, "--target", tmp_path, "-r", ROOT / "requirements/dev.txt")
