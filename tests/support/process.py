"""The `inktable` command as a process, the way an operator runs it."""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import NamedTemporaryFile

import aiohttp
import psutil

from inktable.infra.runtime.ports import free_port
from inktable.infra.runtime.settings import Settings
from inktable_launcher.programs.children import exited, spawn, stop
from tests.support import forked
from tests.support.waiting import eventually

INKTABLE = [sys.executable, "-m", "inktable_cli"]
SIGNING_KEY = "a key that is only ever used in tests"
_BINARY_SETTINGS = ("INKTABLE_NATS_SERVER", "INKTABLE_REDIS_SERVER", "INKTABLE_KERNEL")


def environment(**settings):
    """The developer's own INKTABLE_* variables stay out, but for the servers' binaries and the kernel."""
    kept = {name: value for name, value in os.environ.items() if "INKTABLE_" not in name or name in _BINARY_SETTINGS}
    return kept | {f"INKTABLE_{name.upper()}": str(value) for name, value in settings.items()}


async def run(*arguments, command=INKTABLE, cwd=None, limit_s=150, fork=True, **settings):
    """Runs a command to its end. `python -m` is forked, unless the test is about how an interpreter starts or exits."""
    words, env = [*command, *map(str, arguments)], environment(**settings)
    if not (fork and forked.can_run(words, env)):
        options = {"env": env, "cwd": cwd, "capture_output": True, "text": True, "timeout": limit_s}
        return await asyncio.to_thread(subprocess.run, words, **options)
    with NamedTemporaryFile("r") as stdout, NamedTemporaryFile("r") as stderr:
        process = forked.Forked(words[2], words[3:], env, stdout.name, stderr.name, cwd)
        try:
            status = await asyncio.wait_for(exited(process), limit_s)
        finally:
            process.kill()
        return subprocess.CompletedProcess(words, status, stdout.read(), stderr.read())


async def http_get(url):
    """The status and text, or (None, "") if nothing listens."""
    try:
        async with aiohttp.ClientSession() as session, session.get(url) as response:
            return response.status, await response.text()
    except aiohttp.ClientError:
        return None, ""


def command_line(process):
    """Empty once the process has exited."""
    try:
        return " ".join(process.cmdline())
    except psutil.NoSuchProcess:
        return ""


class Process:
    """`inktable serve` or `inktable service NAME`, on ports that stay the same when it is started again."""

    def __init__(self, folder: Path, *arguments, fork=True, **settings):
        self.command, self.arguments, self._fork = INKTABLE, arguments, fork
        self.settings = {"port": free_port(), "grpc_port": free_port(), "data_dir": folder / "data", **settings}
        self.log = folder / f"{'-'.join(arguments)}-{self.port}.log"
        self.popen = None

    @property
    def port(self):
        return self.settings["port"]

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def grpc_address(self):
        return f"127.0.0.1:{self.settings['grpc_port']}"

    @property
    def grpc_url(self):
        return f"grpc://{self.grpc_address}"

    @property
    def store_settings(self):
        return Settings(nats_url=self.settings["nats_url"])

    def urls(self, count):
        """Half by HTTP and half by gRPC."""
        return [self.grpc_url if number % 2 else self.url for number in range(count)]

    def log_lines(self):
        return [json.loads(line) for line in self.log.read_text().splitlines() if not line.startswith("Inktable is")]

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await stop(self.popen)

    async def start(self):
        start = forked.start if self._fork else spawn
        self.popen = start([*self.command, *self.arguments], env=environment(**self.settings), log=self.log)
        await eventually(self.is_ready, limit_s=120)

    async def is_ready(self):
        assert self.popen.poll() is None, self.log.read_text()
        return (await http_get(f"{self.url}/readyz"))[0] == 200

    async def kill(self):
        self.popen.kill()
        await exited(self.popen)

    def signal_child(self, word, number):
        """Signals the one child of this process that has the word in its command line."""
        (child,) = [child for child in psutil.Process(self.popen.pid).children() if word in command_line(child)]
        child.send_signal(number)

    async def metric(self, sample, offset=0):
        """The value of one sample, such as 'inktable_commits_total{kind="game"}'."""
        _, text = await http_get(f"http://127.0.0.1:{self.settings['metrics_port'] + offset}/metrics")
        return next((float(line.split()[-1]) for line in text.splitlines() if line.startswith(f"{sample} ")), 0.0)
