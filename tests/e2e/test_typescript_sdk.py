"""The TypeScript SDK in Node, from the file that `npm pack` makes."""

import json
import shutil
import signal
import subprocess
import tarfile
from pathlib import Path

import pytest

from inktable.client import pictomania
from inktable.runtime.children import exited, spawn, stop
from tests.support.examples import assert_three_bots_play_a_whole_game, example
from tests.support.proxy import Proxy
from tests.support.tables import everyone, logged_commits, pictomania_room
from tests.support.waiting import eventually

CLIENTS = Path(__file__).parents[2] / "clients"
pytestmark = pytest.mark.xdist_group("node")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A project outside the checkout, with the packed SDK and only the dependencies that it declares."""
    folder = tmp_path_factory.mktemp("project")
    pack = ["npm", "pack", "--workspace", "sdk", "--ignore-scripts", "--pack-destination", folder]
    subprocess.run(pack, cwd=CLIENTS, check=True, capture_output=True)
    with tarfile.open(next(folder.glob("*.tgz"))) as packed:
        packed.extractall(folder / "node_modules/@inktable", filter="data")
    sdk = (folder / "node_modules/@inktable/package").rename(folder / "node_modules/@inktable/sdk")
    assert (sdk / "dist/index.d.ts").exists()
    for name in json.loads((sdk / "package.json").read_text())["dependencies"]:
        shutil.copytree(CLIENTS / "node_modules" / name, folder / "node_modules" / name)
    return folder


async def test_three_of_the_readmes_bot_play_a_whole_game(project, server, guest):
    (project / "bot.mjs").write_text(example("clients/sdk/README.md", "js"))
    await assert_three_bots_play_a_whole_game(["node", project / "bot.mjs"], server.url, await guest())


CUT_OFF = """
import { Client, moves } from "@inktable/sdk";
const [url, code] = process.argv.slice(2);
const client = new Client(url);
await client.signIn("Node");
const refusal = await client.rooms.joinRoom({ code: "AAAAAA" }).catch((error) => error);
const live = client.live((await client.rooms.joinRoom({ code })).room.id);
const events = [];
live.on("event", (event) => events.push(event.version));
const first = await live.waitFor(() => live.view);
await live.play(moves.pictomania.ready());
const canvas = await live.waitFor(() => live.myCanvas);
const tooLarge = await live.say("x".repeat(300_000)).catch((error) => error);
await new Promise((resolve) => { process.once("SIGUSR2", resolve); console.log("waiting"); });
const stroke = live.beginStroke(canvas, { colour: 0, width: 8 });
stroke.add(-5, 1e9);
stroke.end();
const answer = await live.play(moves.pictomania.guess(0, 3));
await live.inkSettled();
const all = (await client.events(first.gameId, first.version)).map((event) => event.version);
await live.waitFor(() => events.length >= all.length);
console.log(JSON.stringify({ reasons: [refusal.reason, tooLarge.reason], version: answer.version, events, all }));
live.close();
"""


async def test_a_move_and_ink_whose_answers_are_lost_land_once_and_missed_events_are_fetched(
    project, server, party_of, held
):
    (project / "cut-off.mjs").write_text(CUT_OFF)
    party, proxy, log = await party_of(2, pictomania_room()), await held(Proxy(server.port)), project / "cut-off.log"
    host = party.lives[0]
    node = spawn(["node", str(project / "cut-off.mjs"), proxy.url, host.room.code], log=log)
    try:
        await host.wait_for(lambda: len(host.room.members) == 3)
        game_id = await party.start()
        await everyone(party.lives, pictomania.ready())
        await eventually(lambda: "waiting" in log.read_text())
        proxy.loses_answers = True
        await host.play(pictomania.guess(1, 1))
        node.send_signal(signal.SIGUSR2)
        await host.wait_for(lambda: len(host.view.public.pictomania.placed) == 2 and host.ink)
        proxy.cut()
        assert await exited(node) == 0, log.read_text()
    finally:
        await stop(node)

    report = json.loads(log.read_text().splitlines()[-1])
    commits = await logged_commits(server.store_settings, game_id)
    assert [c.version for c in commits if c.command.move.pictomania.guess.number == 3] == [report["version"]]
    assert (report["reasons"], report["events"]) == (["ROOM_NOT_FOUND", "TOO_LARGE"], report["all"])
    assert [(list(chunk.stroke.x), list(chunk.stroke.y)) for chunk in host.ink] == [([0], [3071])]
