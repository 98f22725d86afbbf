"""Installed outside the checkout, as a user would."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.process import run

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


@pytest.mark.timeout(600)
@pytest.mark.parametrize("source", ["wheel", "git"])
async def test_the_installed_demo_plays_both_games(tmp_path, source):
    checkout, venv = committed_copy(tmp_path / "checkout"), tmp_path / "venv"
    if source == "wheel":
        must(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path / "dist", cwd=checkout)
        (requirement,) = (tmp_path / "dist").glob("*.whl")
    else:
        requirement = f"git+{checkout.as_uri()}"
    must(*UV, "venv", "--python", sys.executable, venv, cwd=tmp_path)
    must(
        *UV, "pip", "install", "--python", venv, "-c", checkout / "requirements/runtime.txt", requirement, cwd=tmp_path
    )
    shutil.rmtree(checkout)

    for game in ("pictomania", "no-limite"):
        result = await run("demo", game, command=[venv / "bin/inktable"], cwd=tmp_path)
        assert (result.returncode, result.stderr) == (0, "")
        assert "1 of 1 played to a winner" in result.stdout
