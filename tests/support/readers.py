"""A live connection whose far end is the test."""

from contextlib import asynccontextmanager, closing

from inktable.v1.live_pb2 import FollowResponse
from inktable_gateway.connections.connection import Connection
from inktable_gateway.connections.scheduler import Scheduler


@asynccontextmanager
async def new_scheduler():
    with closing(Scheduler()) as scheduler:
        yield scheduler


class Reader(Connection):
    def __init__(self, scheduler, *, reading=True):
        super().__init__(scheduler)
        self.receiver, self._is_full = self, not reading
        self.messages, self.is_finished, self.is_aborted = [], False, False

    def all(self, kind):
        return [getattr(message, kind) for message in self.messages if message.HasField(kind)]

    def start_reading(self):
        self._is_full = False
        self._write_on()

    def silent_s(self):
        return 0

    def on_closed(self):
        pass

    def read(self):
        pass

    def _send(self, messages):
        self.messages += [FollowResponse.FromString(message.binary) for message in messages]

    def _finish(self):
        self.is_finished = True

    def abort(self):
        self.is_aborted = True
