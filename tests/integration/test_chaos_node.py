"""The chaos run's hold on a server process."""

import sys

from chaos.node import Node


async def test_a_server_that_does_not_get_ready_is_started_again_and_counted(tmp_path):
    seen = set()

    async def is_ready():
        seen.add(node._process)
        return len(seen) == 2

    command = [sys.executable, "-c", "import signal; signal.pause()"]
    node = Node(tmp_path / "server.log", command, is_ready, {}, stuck_after_s=0.01)
    try:
        await node.start()
        assert node.times_stuck == 1
        assert sorted(process.poll() is None for process in seen) == [False, True]
    finally:
        await node.kill()
