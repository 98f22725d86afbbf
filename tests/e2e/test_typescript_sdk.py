"""The TypeScript SDK in Node, from the file that `npm pack` makes."""

import json
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from inktable.client import pictomania
from inktable.formats.archives.archive import Archive, write_archive
from inktable.games.machine import GAME_MACHINE
from inktable.v1.archive_pb2 import ArchiveLine
from inktable.v1.ink_pb2 import InkBatch
from inktable_launcher.programs.children import exited, spawn, stop
from tests.support.examples import GUIDE, assert_three_bots_play_a_whole_game, examples, output_of, shell
from tests.support.feed import abandoned_game, cursor_now
from tests.support.game import START_MS
from tests.support.no_limite import no_limite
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
    (sdk := folder / "node_modules/@inktable/sdk").mkdir(parents=True)
    subprocess.run(["tar", "-xzf", next(folder.glob("*.tgz")), "--strip-components=1", "-C", sdk], check=True)
    assert (sdk / "dist/index.d.ts").exists()
    for name in json.loads((sdk / "package.json").read_text())["dependencies"]:
        shutil.copytree(CLIENTS / "node_modules" / name, folder / "node_modules" / name)
    return folder


async def test_three_of_the_guides_client_compile_and_play_a_whole_game(project, server, guest):
    bot, build, command = examples(GUIDE, "A TypeScript client")
    (project / "bot.mts").write_text(bot)
    for name in ("@types", ".bin"):
        (project / "node_modules" / name).symlink_to(CLIENTS / "node_modules" / name)
    output_of(await shell(build, server, project, npm_config_offline="true"))
    await assert_three_bots_play_a_whole_game(command, server, await guest(), cwd=project)


def test_what_wait_for_gives_is_typed_without_the_false_that_it_waits_through(project):
    (project / "typed.mts").write_text(
        'import type { Live } from "@inktable/sdk";\n'
        "export const id = async (live: Live): Promise<string> =>\n"
        '  (await live.waitFor(() => live.status === "open" && live.view)).gameId;\n'
    )
    options = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2022"]
    subprocess.run([CLIENTS / "node_modules/.bin/tsc", *options, "typed.mts"], cwd=project, check=True)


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


NEW_TOKEN = """
import { Client } from "@inktable/sdk";
const [url, roomId, token, other] = process.argv.slice(2);
const client = new Client(url, { token });
const live = client.live(roomId);
const first = await live.waitFor(() => live.playerId);
client.token = other;
console.log("waiting");
await live.waitFor(() => live.playerId !== first);
console.log((await client.refreshToken()).name, (await client.leaderboard("pictomania")).yours);
live.close();
"""


async def test_a_key_imports_a_deck_in_parts(project, server, platform):
    (project / "deck.mjs").write_text(
        'import { Client } from "@inktable/sdk";\n'
        "const words = Array.from({ length: 9000 }, (_, number) => `a rather long word ${number}`);\n"
        "const client = new Client(process.argv[2], { token: process.argv[3] });\n"
        'const { deck } = await client.importDeck({ game: "no-limite" }, Buffer.from(words.join("\\n")), "it");\n'
        "console.log(deck.game, deck.language, deck.wordCount);\n"
    )
    done = await shell("node deck.mjs $SERVER $KEY", server, project, KEY=(await platform("games")).token)
    assert output_of(done).strip() == "no-limite it 9000"


async def test_a_channel_reconnects_with_the_token_that_the_client_has_by_then(project, server, guest, held):
    (project / "new-token.mjs").write_text(NEW_TOKEN)
    ana, bia, proxy = await guest("Ana"), await guest("Bia"), await held(Proxy(server.port))
    room, log = await bia.join_room((await ana.create_room("pictomania")).code), project / "new-token.log"
    node = spawn(["node", str(project / "new-token.mjs"), proxy.url, room.id, ana.token, bia.token], log=log)
    try:
        await eventually(lambda: "waiting" in log.read_text())
        proxy.cut()
        assert await exited(node) == 0, log.read_text()
    finally:
        await stop(node)
    assert log.read_text().splitlines()[-1] == "Bia undefined"


WINDING = """
import { readFileSync } from "node:fs";
import { Client, Replay, readArchive } from "@inktable/sdk";
const [url, file, ...times] = process.argv.slice(2);
const client = new Client(url);
await client.signIn("Node");
const replay = await Replay.ofArchive(client, await readArchive(new Blob([readFileSync(file)])));
const guesses = replay.frames.map((frame) => frame.view.public.game.value.guesses.map((guess) => guess.id));
const strokes = times.map((ms) => replay.drawingAt(1, Number(ms)).strokes.map((stroke) => [...stroke.x]));
console.log(JSON.stringify({ guesses, strokes, leftMs: replay.clockAt(1500).timeLeftMs }));
"""


async def test_a_replay_of_an_archive_has_each_version_and_winds_ink_both_ways_at_its_own_pace(project, server):
    game, guesses = no_limite(guess_interval_ms=10).start_timer(), []
    game.wait(10_000)
    for number in range(520):
        game.guess("rui", f"guess {number}")
        game.wait(10)
    game.run_out_timer().abandon("rita")
    state = GAME_MACHINE.state_type()
    for commit in game.commits:
        GAME_MACHINE.apply(state, commit)
        guesses.append([guess.id for guess in state.public.no_limite.guesses])

    def part(sequence, x, t_ms, continues=False):
        return {"canvas_id": 1, "sequence": sequence, "stroke": {"x": x, "y": x, "t_ms": t_ms, "continues": continues}}

    stored = {
        3_000: [part(0, [1, 2], [0, 900])],
        4_000: [part(1, [3], [1_500], continues=True), part(2, [7, 8], [0, 200])],
        6_000: [part(2, [7, 8], [0, 200]), {"canvas_id": 1, "sequence": 3, "undo": {}}],
    }
    ink = [InkBatch(round=1, at_ms=START_MS + ms, chunks=chunks) for ms, chunks in stored.items()]
    archive = Archive(ArchiveLine.Header(format_version=1), [], game.commits, ink)
    (project / "game.ndjson").write_text(write_archive(archive, Ed25519PrivateKey.generate()), encoding="utf-16")
    (project / "winding.mjs").write_text(WINDING)
    shown = {6_000: [[1, 2, 3]], 2_099: [], 2_100: [[1]], 3_599: [[1, 2]], 3_800: [[1, 2, 3], [7]]}
    shown |= {5_999: [[1, 2, 3], [7, 8]]}

    command, log = (
        ["node", project / "winding.mjs", server.url, project / "game.ndjson", *shown],
        project / "winding.log",
    )
    node = spawn([str(word) for word in command], log=log)
    try:
        assert await exited(node) == 0, log.read_text()
    finally:
        await stop(node)
    assert json.loads(log.read_text()) == {"guesses": guesses, "strokes": list(shown.values()), "leftMs": 18_500}


async def test_the_feeds_example_prints_a_result(project, server, platform):
    key = await platform()
    room = await abandoned_game(key, await cursor_now(key))
    (project / "follow.mjs").write_text(examples("docs/integrate/events.md", "From a program")[1])
    printed = output_of(await shell('node follow.mjs "$SERVER" "$KEY"', server, project, KEY=key.token))
    assert f"game.ended {room.game_id} Ana, Bia, Caio" in printed.splitlines()


PRACTISING = """
import { Client } from "@inktable/sdk";
const client = new Client(process.argv[2]);
await client.signIn("Node");
for (const game of ["no-limite", { game: { case: "pictomania", value: { drawMs: 500 } } }]) {
  const room = await client.practice(game, 42, { seat: 2, language: "it" });
  const { view } = await client.games.getGame({ gameId: room.gameId });
  console.log(room.settings.deck, view.seat, view.public.table.practice);
  await client.rooms.leaveRoom({ roomId: room.id });
}
"""


async def test_one_line_opens_a_practice_room(project, server):
    (project / "practising.mjs").write_text(PRACTISING)
    printed = output_of(await shell("node practising.mjs $SERVER", server, project))
    assert printed.splitlines() == ["no-limite-sketchbook-it 2 true", "pictomania-sketchbook-it 2 true"]
