import pytest

from tests.support.readers import new_scheduler


@pytest.fixture
async def scheduler(held):
    return await held(new_scheduler())
