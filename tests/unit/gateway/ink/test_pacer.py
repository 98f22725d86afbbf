import asyncio
import itertools

from inktable_gateway.ink import pacer as pacing
from inktable_gateway.ink.pacer import CHUNKS_PER_TURN, InkPacer


async def draw(pacer, game, chunks, taken):
    """Takes chunks as a connection does that has them all in its buffer."""
    for _ in range(chunks):
        if not pacer.try_take(1):
            await pacer.take(1, game)
        taken.append(game)


async def test_a_flood_is_all_taken_a_little_in_each_turn_and_the_oldest_game_first(monkeypatch):
    monkeypatch.setattr(pacing, "LONGEST_WAIT_S", 600)
    pacer, taken, totals, behind = InkPacer(), [], [0], []
    flood = asyncio.gather(*(draw(pacer, game, 20, taken) for game in range(400, 0, -1)))
    while not flood.done():
        await asyncio.sleep(0)
        if len(taken) > totals[-1]:
            totals.append(len(taken))
            behind.append(pacer.stayed_behind())
    assert len(taken) == 400 * 20
    assert max(after - before for before, after in itertools.pairwise(totals)) <= 2 * CHUNKS_PER_TURN
    assert taken[: 2 * CHUNKS_PER_TURN].count(1) == 20
    assert all(behind[1:-1])


async def test_the_newest_game_is_not_left_waiting_for_ever(monkeypatch):
    monkeypatch.setattr(pacing, "LONGEST_WAIT_S", 0.02)
    pacer, taken = InkPacer(), []
    flood = [asyncio.create_task(draw(pacer, 1, 10**9, taken)) for _ in range(CHUNKS_PER_TURN)]
    await asyncio.wait_for(asyncio.create_task(draw(pacer, 2, 3, taken)), 10)
    for task in flood:
        task.cancel()
    await asyncio.wait(flood)
    await asyncio.wait_for(draw(pacer, 2, 2 * CHUNKS_PER_TURN, taken), 10)
    assert taken.count(2) == 3 + 2 * CHUNKS_PER_TURN
