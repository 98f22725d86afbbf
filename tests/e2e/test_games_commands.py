"""`inktable games list` and `inktable games export`."""

import asyncio
import json
import os
import pty
from contextlib import suppress
from datetime import datetime

import pytest

from inktable.bots.sketches.quickdraw import read_folder
from inktable.client import Client, pictomania
from inktable.formats.archives.verify import verify_archive
from inktable.infra.runtime.clock import now_ms
from inktable.infra.store.store import open_store
from inktable.protocol import limits
from inktable.v1.game_pb2 import ExportGameRequest
from inktable.v1.platform_pb2 import ListFinishedGamesRequest
from inktable_cli.games.exporting import Export
from inktable_cli.games.folder import ExportFolder
from tests.support import forked
from tests.support.disks import fill, small_disk
from tests.support.keys import make_key
from tests.support.platform import call, mint, new_user_id, seated_party
from tests.support.process import INKTABLE, Process, environment, run
from tests.support.servers import nats_server, redis_server
from tests.support.stored_games import abandoned_while_drawing, scribbles, store_game, store_result
from tests.support.tables import everyone, pictomania_room
from tests.support.waiting import eventually


class Platform:
    """A key, and three users whose games no other test has."""

    async def open(self, server, held):
        self.key = await held(Client(server.url, await make_key(server.settings["nats_url"])))
        self.store, self.user_id = await held(open_store(server.store_settings)), new_user_id()
        self.minted = [await mint(self.key, "Zoë", self.user_id, reference="crm-1")]
        self.minted += [await mint(self.key, name) for name in ("Bia", "Caio")]
        self.game = abandoned_while_drawing([each.player.id for each in self.minted])
        self.flags = ["--server", server.url, "--token", self.key.token, "--user", self.user_id]
        return self

    async def add(self, day, ink=None):
        return await store_game(self.store, self.game, noon_ms(day), ink or [scribbles(1, 2)])

    async def run(self, command, *arguments):
        return await run("games", command, *self.flags, *arguments)


@pytest.fixture
async def own(server, held):
    return await Platform().open(server, held)


def noon_ms(day):
    return round(datetime(2026, 3, day, 12).timestamp() * 1000)


def names_in(folder):
    return sorted(path.name.removesuffix(".ndjson") for path in folder.iterdir())


async def test_games_are_listed_by_day_also_those_of_a_banned_and_an_erased_player(own):
    expired, second, third = await store_result(own.store, own.game, noon_ms(1)), await own.add(2), await own.add(3)
    await own.store.game_metadata.claim(second, {"match": "7"})
    await call(own.key, "BanPlayer", user_id=own.user_id)
    await call(own.key, "ErasePlayer", player_id=(erased := own.minted[1].player.id))
    table, by_day, one = await asyncio.gather(
        own.run("list"),
        own.run("list", "--since", "2 March 2026", "--until", "2026-03-02", "--game", "pictomania", "--json"),
        own.run("list", "--limit", 1),
    )
    players = f"pictomania  abandoned  Zoë 0, ({erased}) 0, Caio 0"
    assert table.stdout.splitlines()[1:] == [
        f"2026-03-03 12:00  {third}  {players}",
        f"2026-03-02 12:00  {second}  {players}",
        f"2026-03-01 12:00  {expired}  {players}  [expired]",
    ]
    assert (table.stderr, one.stderr, one.stdout.count("\n")) == ("3 games\n", "1 of 3 games\n", 2)
    game = json.loads(by_day.stdout)
    assert (game["scoreboard"]["gameId"], game["metadata"], game["expired"]) == (second, {"match": "7"}, False)
    assert game["references"] == {own.minted[0].player.id: "crm-1"}


async def test_a_killed_export_leaves_whole_files_and_the_next_fetches_only_what_is_missing(own, tmp_path):
    out, log = tmp_path / "new" / "games", tmp_path / "log"
    game_ids = await asyncio.gather(*(own.add(2) for _ in range(limits.GAME_PAGE_SIZE + 10)))
    await store_result(own.store, own.game, noon_ms(1))
    killed = forked.start([*INKTABLE, "games", "export", *own.flags, "--out", str(out)], env=environment(), log=log)
    await eventually(lambda: len(list(out.glob("*.ndjson"))) > 1)
    killed.kill()
    await eventually(lambda: killed.poll() is not None)
    cut, *kept = out.glob("*.ndjson")
    for path in (cut, *kept):
        verify_archive(path.read_text(), None)
    cut.write_text("".join(cut.read_text().splitlines(keepends=True)[:-1]))
    (out / ".inktable-export.partial").write_text("{")
    before = [path.stat().st_ino for path in kept]

    done = await own.run("export", "--out", out)
    counts = f"{len(game_ids) - len(kept)} game", f"exported, {len(kept)} already there, 1 expired\n"
    assert (done.returncode, done.stderr, all(each in done.stdout for each in counts)) == (0, "", True), done.stdout
    assert (names_in(out), [path.stat().st_ino for path in kept]) == (sorted(game_ids), before)
    assert (await run("replay", "verify", cut)).returncode == 0


async def test_a_terminal_gets_a_progress_bar(own, tmp_path):
    await own.add(1)
    reading, writing = pty.openpty()
    arguments = [*INKTABLE, "games", "export", *own.flags, "--out", tmp_path]
    process = await asyncio.create_subprocess_exec(*arguments, stderr=writing, env=environment() | {"TERM": "xterm"})
    os.close(writing)
    shown = b""
    with suppress(OSError), os.fdopen(reading, "rb", buffering=0) as terminal:
        while more := await asyncio.to_thread(terminal.read, 4096):
            shown += more
    assert (await process.wait(), b"Exporting" in shown, b"1/1" in shown) == (0, True, True)


async def test_a_played_games_drawings_are_read_by_the_sketchbooks_reader(server, own, held, tmp_path):
    party, created = await seated_party(held, own.key, server.urls(3), own.minted, pictomania_room())
    await everyone(party.lives, pictomania.ready())
    for live in party.lives[:2]:
        await live.draw(live.my_canvas, [(10, 20, 0), (30, 40, 16)])
        await live.ink_stored()
    word = party.lives[0].view.private.pictomania.hand.word
    await call(own.key, "TakeDown", content={"drawing": {"game_id": created.game_id, "canvas_id": 2}})
    await call(own.key, "EndGame", game_id=created.game_id)
    await eventually(lambda: own.store.results.get(created.game_id))

    done = await own.run("export", "--out", tmp_path, "--format", "quickdraw")
    assert done.stdout == f"{tmp_path}: 1 game with 1 drawing exported\n"
    (sketch,) = read_folder(tmp_path, 10, 10)
    assert (sketch.word, [line.tolist() for line in sketch.drawing]) == (word, [[10 + 20j, 30 + 40j]])
    await store_game(own.store, own.game, now_ms())
    mixed = await own.run("export", "--out", tmp_path)
    assert (mixed.returncode, "other format" in mixed.stderr, names_in(tmp_path)) == (1, True, [created.game_id])


async def test_a_mistake_is_one_clear_line(own, platform, tmp_path):
    await own.add(1)
    (file := tmp_path / "file").touch()
    (busy := tmp_path / "busy").mkdir()
    mistakes = [
        (["--out", tmp_path / "unmade", "--token", (await platform("players")).token], "scope `games`"),
        (["--out", file], "is not a folder"),
        (["--out", file / "below"], "Not a directory"),
        (["--out", busy], "another export"),
        (["--out", tmp_path, "--since", "01/02/2026"], "--since takes a time such as"),
        (["--out", tmp_path, "--since", "today", "--until", "2020"], "--until is before --since"),
    ]
    with ExportFolder(busy, of_drawings=False).opened():
        for arguments, said in mistakes:
            done = await own.run("export", *arguments)
            assert (done.returncode, done.stderr.count("\n"), said in done.stderr) == (1, 1, True), done.stderr
    assert names_in(tmp_path) == ["busy", "file"]


async def test_a_full_disk_is_one_clear_line_and_leaves_no_part_of_a_file(own, held, tmp_path):
    await own.add(1)
    disk = await held(small_disk(tmp_path / "disk", 1))
    fill(disk)
    done = await own.run("export", "--out", disk / "games")
    assert (done.returncode, done.stderr.count("\n"), "No space left" in done.stderr) == (1, 1, True), done.stderr
    assert names_in(disk / "games") == []


async def test_a_restart_a_takedown_and_a_new_name_between_pages_are_ridden_out(tmp_path, held):
    urls = {"nats_url": await held(nats_server(tmp_path)), "redis_url": await held(redis_server(tmp_path))}
    server = await held(Process(tmp_path, "serve", **urls))
    own = await Platform().open(server, held)
    game_id = await own.add(1, [scribbles(1, 100, 500), scribbles(2, 1)])

    async def rename_and_restart():
        await mint(own.key, "Zoë Longer", own.user_id)
        await server.kill()
        return asyncio.create_task(server.start())

    async def take_down():
        await call(own.key, "TakeDown", content={"drawing": {"game_id": game_id, "canvas_id": 2}})

    class Interrupted(Client):
        async def call(self, request, response_type):
            if isinstance(request, ExportGameRequest) and request.page_token and interruptions:
                started.append(await interruptions.pop(0)())
            return await super().call(request, response_type)

    interruptions, started, out = [rename_and_restart, take_down], [], tmp_path / "games"
    client = await held(Interrupted(server.url, own.key.token))
    assert await Export(ListFinishedGamesRequest(), ExportFolder(out, of_drawings=False)).run(client)
    await started[0]
    archive, _ = verify_archive((out / f"{game_id}.ndjson").read_text(), None)
    assert (archive.players[0].name, archive.header.withheld.canvas_ids) == ("Zoë Longer", [2])
