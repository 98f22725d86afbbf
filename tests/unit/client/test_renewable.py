import asyncio

from inktable.client.renewable import Renewable
from tests.support.game import refused


async def test_renewing_fails_the_calls_under_way_and_closes_the_old_pool_after_its_last_user():
    closed, waiting = [], asyncio.Event()

    async def close(pool):
        closed.append(pool)

    async def call():
        async with pools.use_until_renewed():
            waiting.set()
            await asyncio.Event().wait()

    pools = Renewable(object, close)
    async with pools.use() as old:
        calling = asyncio.create_task(call())
        await waiting.wait()
        pools.renew()
        with refused("UNAVAILABLE"):
            await calling
        async with pools.use() as new:
            assert (new is old, closed) == (False, [])
    assert closed == [old]
