import asyncio
import sys
from contextlib import suppress

import pytest

from inktable.infra.redis.connection import reaching_redis
from inktable.infra.runtime.tasks import retrying
from inktable.protocol.refusal import Refusal, unavailable
from tests.support.game import refused


async def test_a_cancellation_is_not_lost_when_a_client_library_swallows_it():
    async def start_up():
        with reaching_redis(), suppress(asyncio.CancelledError):
            asyncio.current_task().cancel()
            await asyncio.Event().wait()

    task = asyncio.create_task(start_up())
    await asyncio.wait([task])
    assert task.cancelled()


@pytest.mark.skipif(
    sys.version_info < (3, 11, 3), reason="`asyncio.timeout` takes an earlier cancellation for a new one"
)
async def test_cleaning_up_after_a_cancellation_and_timing_out_are_not_cancellations():
    done = []

    async def serve():
        try:
            asyncio.current_task().cancel()
            await asyncio.Event().wait()
        finally:
            with refused("UNAVAILABLE"), reaching_redis():
                async with asyncio.timeout(0):
                    await asyncio.Event().wait()
            done.append("cleaned up")

    await asyncio.wait([asyncio.create_task(serve())])
    assert done == ["cleaned up"]


async def test_work_is_tried_again_only_while_its_outcome_is_unknown():
    failures = [Refusal("GAME_OVER", "Final."), unavailable("The log")]

    async def work():
        raise failures.pop()

    with pytest.raises(Refusal, match="GAME_OVER"):
        await retrying(work)
