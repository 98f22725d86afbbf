"""The `inktable` command on a clock that starts at another time. Its first argument is that time, in Unix ms."""

import sys
import time
from datetime import datetime
from types import SimpleNamespace

import jwt.api_jwt

from inktable.infra.nats import reference_clock
from inktable.infra.rpc import tokens
from inktable_cli.main import main


class Shifted(datetime):
    @classmethod
    def now(cls, tz=None):
        return cls.fromtimestamp(time.time_ns() / 1e9, tz)


def command(at_ms):
    return [sys.executable, "-m", __name__, str(at_ms)]


def set_clock(at_ms):
    """`time.time` stays as it is, because gRPC's core compares its deadlines with the real clock."""
    real_ns = time.time_ns
    shift_ns = at_ms * 1_000_000 - real_ns()
    time.time_ns = lambda: real_ns() + shift_ns
    real_reference_ns = reference_clock.reference_ns
    reference_clock.reference_ns = lambda timestamp: real_reference_ns(timestamp) + shift_ns
    tokens.time = SimpleNamespace(time=lambda: time.time_ns() / 1e9)
    jwt.api_jwt.datetime = Shifted


if __name__ == "__main__":
    set_clock(int(sys.argv.pop(1)))
    main()
