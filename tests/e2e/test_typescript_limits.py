"""The TypeScript SDK waits out a limit."""

import json

import pytest

from inktable.protocol import limits
from inktable_launcher.programs.children import exited, spawn, stop
from tests.e2e.test_typescript_sdk import project  # noqa: F401
from tests.support.tables import pictomania_room, start_drawing
from tests.support.waiting import eventually

pytestmark = pytest.mark.xdist_group("node")

HASTY = """
import { Client } from "@inktable/sdk";
const [url, token, roomId, burst] = process.argv.slice(2);
const live = new Client(url, { token }).live(roomId);
const lost = [];
live.on("inkRefused", (refusal) => lost.push(refusal.reason));
await Promise.all(Array.from({ length: Number(burst) + 2 }, (_, number) => live.say(`message ${number}`)));
const canvasId = await live.waitFor(() => live.myCanvas);

// Spends the seat's ink on a game that does not exist.
const points = Array(500).fill(1);
const chunks = Array(10).fill({ kind: { case: "stroke", value: { x: points, y: points, tMs: points, width: 1 } } });
for (let sent = 0; sent < 100; sent++) live.connection.send({ case: "ink", value: { gameId: "none", chunks } });
const stroke = live.beginStroke(canvasId, { colour: 0, width: 8 });
for (let point = 0; point < 8000; point++) stroke.add(point % 4000, 5);
stroke.end();
await live.inkSettled();
console.log(JSON.stringify(lost));
live.close();
"""


async def test_chat_and_ink_that_are_put_off_arrive_whole(project, server, party_of):  # noqa: F811
    (project / "hasty.mjs").write_text(HASTY)
    party, log = await party_of(3, pictomania_room()), project / "hasty.log"
    watcher = party.lives[1]
    arguments = [server.url, party.clients[0].token, watcher.room.id, str(limits.CHAT_BURST)]
    node = spawn(["node", str(project / "hasty.mjs"), *arguments], log=log)
    try:
        await eventually(lambda: len(watcher.chat) == limits.CHAT_BURST + 2 or node.poll() is not None)
        await start_drawing(party)
        assert await exited(node) == 0, log.read_text()
    finally:
        await stop(node)
    assert json.loads(log.read_text().splitlines()[-1]) == []
    await watcher.wait_for(lambda: sum(len(chunk.stroke.x) for chunk in watcher.ink) == 8000)
