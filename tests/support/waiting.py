"""Waiting for a condition that no message announces."""

import asyncio
import inspect


async def eventually(condition, limit_s=30):
    """Returns the condition's first true value."""
    pause_s = 0.01
    async with asyncio.timeout(limit_s):
        while True:
            value = condition()
            if value := await value if inspect.isawaitable(value) else value:
                return value
            await asyncio.sleep(pause_s)
            # Many conditions cost a request, and asking often would slow down what is being waited for.
            pause_s = min(pause_s * 1.5, 0.15)
