"""Choosing and caching server binaries. Shell scripts that print a version stand in for the servers."""

import asyncio
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from inktable.infra.runtime.errors import StartupError
from inktable_launcher.programs import binaries, cache
from inktable_launcher.programs.binaries import NATS_SERVER, REDIS_SERVER, find
from inktable_launcher.programs.downloads import DownloadError


def program(path: Path, says: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\necho '{says}'\n")
    path.chmod(0o755)
    return path


def nats(folder: Path, version: str) -> Path:
    return program(folder / "nats-server", f"nats-server: v{version}")


@dataclass
class Sources:
    """The nats-server version that each source has, and the order in which they were asked."""

    versions: dict[str, str] = field(default_factory=dict)
    asked: list[str] = field(default_factory=list)
    interrupt: bool = False

    async def download(self, source: str, prefix: Path) -> None:
        self.asked.append(source)
        await asyncio.sleep(0)
        if source not in self.versions:
            raise DownloadError("no such package")
        nats(prefix / "bin", self.versions[source])
        if self.interrupt:
            (prefix / "half-written").touch()
            raise asyncio.CancelledError


@pytest.fixture(autouse=True)
def sources(tmp_path, monkeypatch) -> Sources:
    sources = Sources()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", f"{tmp_path / 'first'}:{tmp_path / 'second'}")
    monkeypatch.setattr(cache, "from_conda_forge", lambda _, prefix: sources.download("conda-forge", prefix))
    monkeypatch.setattr(cache, "from_debian", lambda packages, prefix: sources.download(packages.suite, prefix))
    return sources


@pytest.mark.parametrize("version", ["2.10.27", "2.11.0-RC.1", "2.100.0", "3.0.0"])
async def test_a_chosen_binary_comes_before_the_one_on_path(tmp_path, version):
    nats(tmp_path / "first", "2.15.1")
    chosen = nats(tmp_path / "chosen", version)
    assert await find(NATS_SERVER, chosen) == chosen


@pytest.mark.parametrize("version", ["2.9.10", "2.10.9", "2.10.26"])
async def test_a_chosen_nats_that_is_too_old_is_refused_by_name(tmp_path, version):
    with pytest.raises(
        StartupError, match=rf"nats-server {version} at .* too old; set INKTABLE_NATS_SERVER .*2\.10\.27"
    ):
        await find(NATS_SERVER, nats(tmp_path, version))


async def test_a_chosen_redis_that_is_too_old_is_refused_by_name(tmp_path):
    old = program(tmp_path / "redis-server", "Redis server v=6.0.16 sha=00000000:0 malloc=jemalloc-5.2.1 bits=64")
    with pytest.raises(StartupError, match=r"redis-server 6\.0\.16 at .* too old; set INKTABLE_REDIS_SERVER"):
        await find(REDIS_SERVER, old)


async def test_a_chosen_binary_that_is_missing_is_refused(tmp_path):
    with pytest.raises(StartupError, match=r"cannot run .*absent: No such file"):
        await find(NATS_SERVER, tmp_path / "absent")


async def test_a_chosen_binary_that_is_another_program_is_refused(tmp_path):
    with pytest.raises(StartupError, match="gave no nats-server version"):
        await find(NATS_SERVER, program(tmp_path / "other", "Redis server v=8.0.2"))


async def test_a_chosen_bare_name_is_looked_up_on_path(tmp_path):
    renamed = program(tmp_path / "second" / "my-nats", "nats-server: v2.15.0")
    assert await find(NATS_SERVER, Path("my-nats")) == renamed


async def test_an_old_binary_on_path_is_passed_over_for_a_newer_one(tmp_path, sources):
    nats(tmp_path / "first", "2.9.10")
    newer = nats(tmp_path / "second", "2.15.1")
    assert await find(NATS_SERVER) == newer
    assert sources.asked == []


async def test_a_download_is_announced_and_happens_once(tmp_path, sources, capsys):
    nats(tmp_path / "first", "2.9.10")
    sources.versions = {"conda-forge": "2.15.1", "forky": "2.15.1"}
    binary = await find(NATS_SERVER)
    assert binary.is_relative_to(tmp_path / "cache")
    assert "nats-server >=2.15.1,<2.16 in conda-forge" in capsys.readouterr().err

    assert await find(NATS_SERVER) == binary
    assert sources.asked == ["conda-forge"]
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("conda_forge", [{}, {"conda-forge": "2.9.10"}, {"conda-forge": "2.16.0"}])
async def test_debian_supplies_what_conda_forge_cannot(sources, conda_forge):
    sources.versions = {**conda_forge, "forky": "2.15.1", "trixie": "2.10.27"}
    assert "2.15.1" in (await find(NATS_SERVER)).read_text()


def cached_by_release_0_1(tmp_path, version):
    binary = nats(tmp_path / "cache/inktable/nats-server/bin", version)
    (binary.parent.parent / ".complete").touch()
    return binary


@pytest.mark.parametrize("version", ["2.10.27", "2.12.3", "2.15.0", "2.16.0"])
async def test_the_preferred_version_is_downloaded_though_the_machine_has_another(tmp_path, sources, version):
    cached_by_release_0_1(tmp_path, version)
    nats(tmp_path / "first", version)
    sources.versions = {"conda-forge": "2.15.4"}
    assert "2.15.4" in (await find(NATS_SERVER)).read_text()


async def test_a_preferred_version_that_an_earlier_release_cached_is_used(tmp_path, sources):
    binary = cached_by_release_0_1(tmp_path, "2.15.1")
    assert await find(NATS_SERVER) == binary
    assert sources.asked == []


@pytest.mark.parametrize("forky", [{}, {"forky": "2.16.0"}])
async def test_the_fallback_is_downloaded_where_the_preferred_version_cannot_be_had(sources, capsys, forky):
    sources.versions = {**forky, "trixie": "2.10.27"}
    assert "2.10.27" in (await find(NATS_SERVER)).read_text()
    assert "Using nats-server 2.10.27, because >=2.15.1,<2.16 could not be downloaded" in capsys.readouterr().err


async def test_a_machine_on_the_fallback_looks_for_the_preferred_version_once_a_day(tmp_path, sources, monkeypatch):
    older = cached_by_release_0_1(tmp_path, "2.10.27")
    assert [await find(NATS_SERVER), await find(NATS_SERVER)] == [older, older]
    assert sources.asked == ["conda-forge", "forky"]

    monkeypatch.setattr(binaries, "_RETRY_DOWNLOAD_AFTER_S", 0)
    sources.versions = {"forky": "2.15.1"}
    assert "2.15.1" in (await find(NATS_SERVER)).read_text()


async def test_with_no_source_one_line_says_what_to_install():
    with pytest.raises(StartupError) as failure:
        await find(NATS_SERVER)
    assert str(failure.value) == (
        "install nats-server 2.10.27 or later and put it on PATH, or set INKTABLE_NATS_SERVER to it; "
        "it could not be downloaded (conda-forge: no such package; Debian: no such package)"
    )


async def test_simultaneous_first_starts_share_one_download(sources):
    sources.versions = {"conda-forge": "2.15.1"}
    found = await asyncio.gather(*(find(NATS_SERVER) for _ in range(4)))
    assert len(set(found)) == 1
    assert sources.asked == ["conda-forge"]


async def test_an_interrupted_download_is_thrown_away(tmp_path, sources):
    sources.versions, sources.interrupt = {"conda-forge": "2.15.1"}, True
    with pytest.raises(asyncio.CancelledError):
        await find(NATS_SERVER)
    sources.interrupt = False
    await find(NATS_SERVER)
    assert sources.asked == ["conda-forge", "conda-forge"]
    assert list(tmp_path.rglob("half-written")) == []


async def test_a_cached_binary_that_no_longer_runs_is_replaced(sources):
    sources.versions = {"conda-forge": "2.15.1"}
    (await find(NATS_SERVER)).write_bytes(b"")
    assert "2.15.1" in (await find(NATS_SERVER)).read_text()


async def test_a_cache_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "cache").write_text("a file where the folder should be")
    with pytest.raises(StartupError, match=r"cannot install nats-server into .*set XDG_CACHE_HOME"):
        await find(NATS_SERVER)
