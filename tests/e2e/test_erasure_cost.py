"""What NATS writes in order to erase a player from a long game."""

import psutil
import pytest

from inktable.client import Client, pictomania
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.store import open_store
from inktable.v1.chat_pb2 import ChatMessage
from inktable.v1.ink_pb2 import InkBatch
from tests.support.keys import make_key
from tests.support.platform import call, mint, seated_party
from tests.support.process import Process, command_line
from tests.support.tables import everyone, pictomania_room

MB = 1024 * 1024
BATCHES = 300


@pytest.mark.both_nats
@pytest.mark.skipif(not psutil.LINUX, reason="only Linux counts the bytes that a process writes")
async def test_a_long_games_ink_is_erased_without_rewriting_a_block_for_each_batch(tmp_path, held):
    server = await held(Process(tmp_path, "serve"))
    nats_url = (tmp_path / "data" / "nats.url").read_text()
    (nats,) = [child for child in psutil.Process(server.popen.pid).children() if "--store_dir" in command_line(child)]
    store, key = (
        await held(open_store(Settings(nats_url=nats_url))),
        await held(Client(server.url, await make_key(nats_url))),
    )
    minted = [await mint(key, name) for name in ("Zuleica", "Bia", "Caio")]
    party, created = await seated_party(held, key, server.urls(3), minted, pictomania_room())
    await everyone(party.lives, pictomania.ready())
    chat = ChatMessage(author={"id": minted[0].player.id}, text="my street is Rua Secreta")
    await store.chat.append(created.room.id, "said", chat)
    canvases = [live.my_canvas for live in party.lives]
    for _ in range(14):  # Other games' ink takes most of the block.
        await store.ink.append("other", InkBatch(round=1, chunks=[{"stroke": {"x": [1] * (MB // 2)}}]))
    for number in range(BATCHES):
        chunks = [{"canvas_id": canvas, "sequence": number, "stroke": {"x": [1] * 100}} for canvas in canvases]
        await store.ink.append(created.game_id, InkBatch(round=1, at_ms=number, chunks=chunks))
    before = nats.io_counters().write_chars

    await call(key, "ErasePlayer", request_id="forget", player_id=minted[0].player.id)

    assert nats.io_counters().write_chars - before < 8 * MB
    left = [[chunk.canvas_id for chunk in batch.chunks] async for _, batch in store.ink.read(created.game_id, None)]
    assert left == BATCHES * [canvases[1:]]
    on_disk = b"".join(path.read_bytes() for path in (tmp_path / "data" / "nats").rglob("*.blk"))
    assert b"Bia" in on_disk
    assert b"Zuleica" not in on_disk
    assert b"Rua Secreta" not in on_disk
