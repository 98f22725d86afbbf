"""The launcher behind `children.spawn`: `python watchdog.py LIFELINE_FD GRACE_S COMMAND...`.

It forks a watchdog and then becomes the command, so the pid and exit status that the parent sees are the command's own.
The lifeline is a pipe whose only writer is the parent, so it reads as closed once the parent is gone, however it went.

This file runs without site-packages, and imports only the standard library.
"""

import os
import select
import signal
import sys
import time

IDLE_POLL_S = 1.0
GRACE_POLL_S = 0.01
CANNOT_RUN_STATUS = 127


def keep_only_as_stdin(fd: int) -> None:
    """Makes `fd` standard input, and closes every other descriptor.

    The command's output and locks would otherwise stay open after its exit.
    """
    os.dup2(fd, 0)
    for name in os.listdir("/dev/fd"):  # noqa: PTH208 (importing pathlib would slow every start)
        if name != "0":
            os.closerange(int(name), int(name) + 1)


def watch(command_pid: int, grace_s: float) -> None:
    """Returns once the command has exited, or `grace_s` after the parent has.

    With a grace period, the command gets SIGTERM when the parent exits.
    """
    while not select.select([0], [], [], IDLE_POLL_S)[0]:
        if os.getppid() != command_pid:
            return
    if grace_s > 0:
        os.killpg(0, signal.SIGTERM)
    deadline_s = time.monotonic() + grace_s
    while os.getppid() == command_pid and time.monotonic() < deadline_s:
        time.sleep(GRACE_POLL_S)


def become(command: list[str]) -> None:
    # Python ignores these two, and an ignored signal stays ignored across exec.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    try:
        os.execvp(command[0], command)
    except OSError as error:
        print(f"cannot run {command[0]}: {error.strerror}", file=sys.stderr)
        sys.exit(CANNOT_RUN_STATUS)


def main() -> None:
    lifeline_fd, grace_s, command_pid = int(sys.argv[1]), float(sys.argv[2]), os.getpid()
    if os.fork() == 0:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        keep_only_as_stdin(lifeline_fd)
        watch(command_pid, grace_s)
        # The group is the command, whatever it started, and this process. Unlike a pid, it cannot have been reused.
        os.killpg(0, signal.SIGKILL)
    os.close(lifeline_fd)
    become(sys.argv[3:])


if __name__ == "__main__":
    main()
