"""Rewriting a game's ink, cut off at every step."""

import itertools

import pytest

from inktable.infra.nats.bus import connect_bus
from inktable.infra.nats.records import Records
from inktable.infra.nats.stream import Stream
from inktable.infra.store.ink import Ink
from inktable.infra.store.logs import Logs
from inktable.infra.store.moderation.takedowns import Takedowns
from inktable.infra.store.people.erasures import Erasures
from inktable.infra.store.side_streams import Chat
from inktable.infra.store.wiping import CHAT_BLOCK_MB, WipeBudget
from inktable.protocol.refusal import Refusal, unavailable
from inktable.v1.chat_pb2 import ChatMessage
from inktable.v1.ink_pb2 import InkBatch
from tests.support.servers import nats_server

# Each batch's round and canvases. Canvases 1 and 4 are erased.
BATCHES = [(1, [2]), (1, [1, 2, 3]), (1, [3]), (1, [1]), (2, [5]), (2, [4, 5])]


class Dying(Stream):
    """Fails after so many writes."""

    writes_left = 0

    async def append(self, *arguments):
        self._count()
        return await super().append(*arguments)

    async def delete(self, position, **options):
        self._count()
        await super().delete(position, **options)

    def _count(self):
        self.writes_left -= 1
        if self.writes_left < 0:
            raise unavailable("The log")


@pytest.fixture
async def bus(tmp_path, held):
    bus = await held(connect_bus(await held(nats_server(tmp_path))))
    await Stream(bus, "INK").ensure(["ink.>"])
    return bus


async def test_a_second_try_leaves_the_others_ink_whole_and_in_order_wherever_the_first_stopped(bus):
    games, dying = Logs("game", [Stream(bus, "GAMES")], Records(Stream(bus, "RECORD"), "live")), Dying(bus, "INK")
    await games.ensure()
    await Stream(bus, "RECORD").ensure(["record.>"])
    takedowns = Takedowns(Records(Stream(bus, "RECORD"), "withheld"))
    ink = Ink(games, lambda _: Stream(bus, "INK"), takedowns)
    for writes in itertools.count():
        game_id, dying.writes_left = f"game{writes}", writes
        for at_ms, (number, canvases) in enumerate(BATCHES):
            chunks = [{"canvas_id": canvas, "sequence": at_ms} for canvas in canvases]
            await ink.append(game_id, InkBatch(round=number, at_ms=at_ms, chunks=chunks))
        try:
            finished = await Ink(games, lambda _: dying, takedowns).erase(game_id, {1, 4}, WipeBudget())
        except Refusal:
            finished = False

        assert await ink.erase(game_id, {1, 4}, WipeBudget()) is not finished

        left = [(b.round, b.at_ms, [c.canvas_id for c in b.chunks]) async for _, b in ink.read(game_id, None)]
        assert left == [(1, 0, [2]), (1, 1, [2, 3]), (1, 2, [3]), (2, 4, [5]), (2, 5, [5])]
        if finished:
            break
    assert writes == 9


async def test_wiping_twice_is_no_error(bus):
    stream = Stream(bus, "INK")
    position = await stream.append("ink.game.1", b"drawn")
    for _ in range(2):
        await stream.wipe(position)
    assert await stream.last("ink.game.1") is None


async def test_chat_past_the_budget_is_deleted_but_not_wiped(bus):
    stream, budget = Stream(bus, "CHAT"), WipeBudget(2 * CHAT_BLOCK_MB)
    await stream.ensure(["chat.>"])
    chat = Chat(stream)
    for author, text in [("stays", "zero"), ("goes", "first"), ("goes", "second"), ("goes", "third")]:
        await chat.append("room", text, ChatMessage(author={"id": author}, text=text))

    await chat.erase("room", "goes", budget)

    assert [message.text for message in await chat.read("room")] == ["zero"]
    assert budget.unwiped == 1


async def test_a_games_lock_is_released_when_its_block_raises(bus):
    turns = Records(Stream(bus, "RECORD"), "turn")
    await Stream(bus, "RECORD").ensure(["record.>"])
    with pytest.raises(Refusal):
        async with Erasures(turns, turns, turns).lock("game"):
            raise unavailable("The log")
    assert (await turns.get("game")).data == b"0"
