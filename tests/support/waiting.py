"""Waiting for a condition that no message announces."""

import asyncio
import inspect


async def eventually(condition, limit_s=30):
    """Returns the condition's first true value."""
    async with asyncio.timeout(limit_s):
        while True:
            value = condition()
            if value := await value if inspect.isawaitable(value) else value:
                return value
            await asyncio.sleep(0.02)
