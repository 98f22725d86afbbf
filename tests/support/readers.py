"""The far end of an outbox."""

import asyncio

from inktable.v1.live_pb2 import FollowResponse


class Reader:
    def __init__(self, *, reading=True):
        self.read, self.reading = [], asyncio.Event()
        if reading:
            self.reading.set()

    def send_now(self, message, now):
        if self.reading.is_set():
            self.read.append(FollowResponse.FromString(message.binary))
        return self.reading.is_set()

    async def send(self, message):
        await self.reading.wait()
        self.send_now(message, 0)
