"""Children's lives are tied to their parent's. A child's end is seen as the close of the stdout that it inherited."""

import asyncio
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

import pytest

from inktable.infra.runtime.ports import free_port
from inktable_launcher.programs.children import exited, spawn, stop

PARENT = """
import sys, threading
from inktable_launcher.programs.children import spawn
start = lambda: spawn(["sh", "-c", sys.argv[2]], orphan_grace_s=float(sys.argv[1]))
thread = threading.Thread(target=start)
thread.start()
thread.join()
sys.stdin.read()
"""
IDLE = "echo ready; exec sleep 600"
DEAF = f"trap '' TERM; {IDLE}"


@asynccontextmanager
async def parent_of(script: str, grace_s: float = 0):
    pipe = asyncio.subprocess.PIPE
    parent = await asyncio.create_subprocess_exec(
        sys.executable, "-c", PARENT, str(grace_s), script, stdin=pipe, stdout=pipe
    )
    try:
        assert await parent.stdout.readline() == b"ready\n"
        yield parent
    finally:
        parent.stdin.close()
        await parent.wait()


async def started(script: str, log):
    child = spawn(["sh", "-c", script], log=log)
    while "ready" not in log.read_text():  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    return child


@pytest.mark.parametrize(
    ("script", "grace_s"),
    [(IDLE, 0), (DEAF, 0.1), (f"sleep 600 & {IDLE}", 0)],
    ids=["plain", "ignoring SIGTERM", "with a child of its own"],
)
async def test_a_child_dies_with_a_killed_parent(script, grace_s):
    async with parent_of(script, grace_s) as parent:
        parent.kill()
        assert await parent.stdout.read() == b""


async def test_an_orphan_with_grace_is_asked_to_stop_first():
    async with parent_of("trap 'echo closed; exit' TERM; sleep 600 & echo ready; wait", grace_s=600) as parent:
        parent.kill()
        assert await parent.stdout.read() == b"closed\n"


async def test_a_child_outlives_the_thread_that_started_it(tmp_path):
    with ThreadPoolExecutor() as thread:
        child = await asyncio.wrap_future(thread.submit(asyncio.run, started(IDLE, tmp_path / "log")))
    await stop(child)
    assert child.returncode == -signal.SIGTERM


async def test_the_pid_exit_status_and_environment_are_the_commands_own(tmp_path):
    child = spawn(["/bin/sh", "-c", "echo $$ $WORD >&2; exit 7"], env={"WORD": "ink"}, log=tmp_path / "log")
    assert await exited(child) == 7
    assert (tmp_path / "log").read_text() == f"{child.pid} ink\n"


async def test_a_child_is_out_of_reach_of_the_terminal(tmp_path):
    child = await started(IDLE, tmp_path / "log")
    session = os.getsid(child.pid)
    await stop(child)
    assert session == child.pid


async def test_a_command_that_cannot_be_run_says_so(tmp_path):
    assert await exited(spawn([str(tmp_path / "absent")], log=tmp_path / "log")) == 127
    assert (tmp_path / "log").read_text() == f"cannot run {tmp_path / 'absent'}: No such file or directory\n"


async def test_stop_kills_a_child_that_ignores_it(tmp_path):
    child = await started(DEAF, tmp_path / "log")
    await stop(child, grace_s=0.05)
    assert child.returncode == -signal.SIGKILL


async def test_a_cancelled_stop_leaves_no_child(tmp_path):
    child = await started(DEAF, tmp_path / "log")
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(stop(child, grace_s=600), 0.05)
    assert child.returncode == -signal.SIGKILL


async def test_stopping_a_child_that_has_exited_keeps_its_status():
    child = spawn(["sh", "-c", "exit 3"])
    await exited(child)
    await stop(child)
    assert child.returncode == 3


def test_ports_that_are_not_bound_yet_are_not_handed_out_twice():
    assert len({free_port() for _ in range(60)}) == 60
