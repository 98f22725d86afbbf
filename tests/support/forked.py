"""Runs `python -m MODULE` in a fork of a process that has already imported Inktable.

Importing takes over a second of CPU, which is most of a command's cost, and the tests run hundreds of commands.
A fork is still a process of its own, with its own pid, session, variables, output, signals and exit status.
"""

import atexit
import gc
import multiprocessing
import os
import runpy
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path

from inktable_launcher.programs.children import spawn

_SERVICES = ("bots", "gateway", "lobby", "rules", "scoring", "timer", "tournament")
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        "inktable_cli.main",
        "inktable_launcher.serve",
        "inktable.client",
        "inktable.bots.party",
        "inktable.formats.archives.verify",
        "inktable.formats.wordlists.checking",
        "inktable_cli.demo.games",
        "inktable_cli.tournament.organizing",
        *(f"inktable_{name}.service" for name in _SERVICES),
    ]
)


class Forked:
    """Has the part of `subprocess.Popen` that the tests use. Its output is appended to two files, which may be one."""

    def __init__(self, module, arguments, env, stdout, stderr, cwd=None):
        for path in (stdout, stderr):
            Path(path).touch()
        self._process = _CONTEXT.Process(
            target=_run,
            args=(module, arguments, env, stdout, stderr, cwd),
        )
        self._process.start()
        atexit.register(self.kill)  # `multiprocessing` would otherwise wait for one that a failed test left running.
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self):
        self._process.join()
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def start(command, *, env, log):
    """Like the launcher's `spawn`, but forks a `python -m` command."""
    if can_run(command, env):
        return Forked(command[2], command[3:], env, log, log)
    return spawn(command, env=env, log=log)


def can_run(command, env):
    """A fork has already picked its kernel, so a command that asks for another needs an interpreter of its own."""
    return command[:2] == [sys.executable, "-m"] and env.get("INKTABLE_KERNEL") == os.environ.get("INKTABLE_KERNEL")


def _run(module, arguments, env, stdout, stderr, cwd):
    gc.freeze()  # A collection would otherwise copy every page that the fork shares.
    os.setsid()
    threading.Thread(target=_die_with_the_tests, daemon=True).start()
    for number, path in ((1, stdout), (2, stderr)):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND), number)
    os.chdir(cwd or ".")
    os.environ.clear()
    os.environ.update(env)
    sys.argv[1:] = arguments
    runpy.run_module(module, run_name="__main__", alter_sys=True)


def _die_with_the_tests():
    multiprocessing.parent_process().join()
    os.killpg(0, signal.SIGKILL)
