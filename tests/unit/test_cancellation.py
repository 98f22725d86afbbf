import asyncio
from contextlib import suppress

import pytest

from inktable.store.bus import reaching_nats
from inktable.store.live import reaching_redis
from tests.support.game import refused


@pytest.mark.parametrize("reaching", [reaching_nats, reaching_redis])
async def test_a_stop_is_not_lost_when_a_client_library_swallows_it(reaching):
    async def start_up():
        with reaching(), suppress(asyncio.CancelledError):
            asyncio.current_task().cancel()
            await asyncio.Event().wait()

    task = asyncio.create_task(start_up())
    await asyncio.wait([task])
    assert task.cancelled()


async def test_cleaning_up_after_a_stop_and_timing_out_are_not_stops():
    done = []

    async def serve():
        try:
            asyncio.current_task().cancel()
            await asyncio.Event().wait()
        finally:
            with refused("UNAVAILABLE"), reaching_nats():
                async with asyncio.timeout(0):
                    await asyncio.Event().wait()
            done.append("cleaned up")

    await asyncio.wait([asyncio.create_task(serve())])
    assert done == ["cleaned up"]
