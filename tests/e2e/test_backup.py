"""A backup of a server in mid-play, and what is restored from it."""

import asyncio
import json
import zipfile
from types import SimpleNamespace

import pytest

from chaos.cluster.nats import nats_cluster
from inktable.bots.entrants import find_table, play_round
from inktable.bots.party import Party, gather_party
from inktable.client import Client
from inktable.formats.archives.bundle import verify_bundle
from inktable.formats.archives.verify import verify_archive
from inktable.infra.nats.bus import connect_bus
from inktable.infra.nats.stream import Stream
from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.keys import read_key_file
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.backup import saving
from inktable.infra.store.backup.api import stream_names
from inktable.infra.store.backup.file import MANIFEST, open_backup
from inktable.infra.store.store import RESTORING, open_store
from inktable.v1 import webhook_pb2
from inktable.v1.chat_pb2 import ListChatRequest, ListChatResponse
from inktable.v1.ink_pb2 import SendInkRequest, SendInkResponse
from inktable.v1.moderation_pb2 import TakeDownRequest, TakeDownResponse
from inktable.v1.season_pb2 import SeasonSettings
from inktable.v1.table_pb2 import OUTCOME_COMPLETED
from inktable_launcher.data_folder import nats_for
from inktable_launcher.programs.children import stop
from tests.support.keys import make_key
from tests.support.organizing import organize
from tests.support.process import SIGNING_KEY, Process, run
from tests.support.receiver import Receiver
from tests.support.servers import nats_server, redis_server
from tests.support.tables import pictomania_room, start_drawing
from tests.support.waiting import eventually

pytestmark = [pytest.mark.xdist_group("backup"), pytest.mark.both_nats]


@pytest.fixture(scope="module")
async def saved(tmp_path_factory):
    """The backup of a running server, with a game that has ended and one that is being drawn, less one canvas."""
    folder = tmp_path_factory.mktemp("saved")
    async with (
        Process(folder, "serve", game_streams=2) as server,
        gather_party(server.urls(3), pictomania_room()) as party,
    ):
        said = await party.lives[0].say("Hello")
        ended_id = (await party.play(await party.start())).game_id
        running_id, archive = await start_drawing(party), await party.clients[0].export(ended_id)
        await party.lives[0].draw(party.lives[0].my_canvas, [(1, 1, 0)])
        await party.lives[0].ink_stored()
        hidden = party.lives[1].my_canvas
        chunk = {"canvas_id": hidden, "pen_epoch": 1, "stroke": {"x": [2], "y": [2], "t_ms": [0], "width": 8}}
        await party.clients[1].call(SendInkRequest(game_id=running_id, chunks=[chunk]), SendInkResponse)
        async with nats_for(Settings(data_dir=folder / "data")) as url, Client(server.url, await make_key(url)) as key:
            drawing = {"game_id": running_id, "canvas_id": hidden}
            await key.call(TakeDownRequest(content={"drawing": drawing}), TakeDownResponse)
        done = await run("backup", folder / "backup", "--data-dir", folder / "data")
        assert done.returncode == 0, done.stderr
        busy = await run("restore", folder / "backup", "--data-dir", folder / "data")
        assert "another server is using" in busy.stderr
        tokens, room = [client.token for client in party.clients], party.lives[0].room
    return SimpleNamespace(**locals(), file=folder / "backup")


async def rejoin(held, url, tokens, room_id):
    clients = [await held(Client(url, token)) for token in tokens]
    return Party(clients, [await held(client.live(room_id)) for client in clients], 0)


async def test_a_backup_goes_onto_a_cluster_and_from_there_to_a_folder_where_play_goes_on(saved, tmp_path, held):
    assert saved.file.stat().st_mode & 0o777 == 0o600
    async with nats_cluster(tmp_path) as nats:
        cluster = {"nats_url": nats.url(), "stream_replicas": 3, "data_dir": tmp_path / "keys"}
        restored = await run("restore", saved.file, **cluster)
        assert "INKTABLE_GAME_STREAMS=2" in restored.stdout, restored.stderr
        assert "data here already" in (await run("restore", saved.file, **cluster)).stderr
        async with Process(tmp_path, "serve", game_streams=2, **cluster) as server:
            assert len(await (await held(Client(server.url, saved.tokens[0]))).history()) == 1
            await nats.nodes[0].kill()
            await eventually(lambda: has_backed_up(tmp_path / "again", cluster), limit_s=90)
    assert (await run("restore", tmp_path / "again", "--data-dir", tmp_path / "data")).returncode == 0

    server = await held(Process(tmp_path, "serve", game_streams=2))
    party = await rejoin(held, server.url, saved.tokens, saved.room.id)
    client, live = party.clients[0], party.lives[0]
    assert await client.export(saved.ended_id) == saved.archive
    assert list((await client.call(ListChatRequest(room_id=saved.room.id), ListChatResponse)).messages) == [saved.said]
    await live.wait_for(lambda: live.strokes(live.view.public.table.canvases[0].id))
    assert (list(live.withheld.canvas_ids), bool(live.strokes(saved.hidden))) == ([saved.hidden], False)
    assert (await party.play(saved.running_id)).public.table.ending.outcome == OUTCOME_COMPLETED
    archive, _ = verify_archive(await client.export(saved.running_id), None)
    assert archive.header.withheld.canvas_ids == [saved.hidden]


async def has_backed_up(file, settings):
    return (await run("backup", file, **settings)).returncode == 0


async def test_what_happens_after_the_moment_is_left_out_and_all_goes_on_from_there(tmp_path, held, monkeypatch):
    """Redis stays, and holds states from after the backup."""
    settings = {"redis_url": await held(redis_server(tmp_path)), "webhooks_allow_private": True}
    server = await held(Process(tmp_path, "serve", **settings))
    nats_url, receiver = await held(nats_for(Settings(data_dir=tmp_path / "data"))), await held(Receiver())
    key = await held(Client(server.url, await make_key(nats_url)))
    hook = await key.call(webhook_pb2.CreateWebhookRequest(url=receiver.url), webhook_pb2.CreateWebhookResponse)
    receiver.secret = hook.secret
    playing, waiting = [await held(gather_party(server.urls(3), pictomania_room())) for _ in range(2)]
    game_id, rooms = await start_drawing(playing), [playing.lives[0].room, waiting.lives[0].room]
    event = await organize(held, server.url, "ABCDEF", pictomania_room(), table_size=3, rounds=2)
    season = await event.desk.client.create_season(SeasonSettings(title="League"), event.desk.id)
    await season.manage(match={"player_id": (apart := (await season.standings())[0].player_id), "apart": True})
    await event.desk.manage(start_round=1)
    await asyncio.gather(*map(find_table, event.entrants.values()))

    async def end_a_game_and_close_its_room():
        await playing.play(game_id)
        await receiver.first(lambda request: True)
        for client in playing.clients:
            await client.leave_room(rooms[0].id)

    async def end_a_round_and_start_more():
        await play_round(event.entrants.values())
        await event.round_done()
        await event.desk.manage(start_round=2)
        await asyncio.gather(*map(find_table, event.entrants.values()))
        await waiting.start()
        await season.manage(remove_tournament_id=event.desk.id)

    async def play_on_after_the_moment(bus, copies, find_moment=saving.find_moment):
        await find_moment(bus, copies)
        await end_a_game_and_close_its_room()
        await end_a_round_and_start_more()

    monkeypatch.setattr(saving, "find_moment", play_on_after_the_moment)
    async with connect_bus(nats_url) as bus:
        with (tmp_path / "backup").open("wb") as out:
            await saving.back_up(bus, read_key_file(tmp_path / "data" / "signing.key"), out, tmp_path)
    assert receiver.ids
    await stop(server.popen)
    assert (await run("restore", tmp_path / "backup", "--data-dir", tmp_path / "new")).returncode == 0
    restored = await held(Process(tmp_path, "serve", data_dir=tmp_path / "new", **settings))

    playing, waiting = [
        await rejoin(held, restored.url, [client.token for client in party.clients], room.id)
        for party, room in zip((playing, waiting), rooms, strict=True)
    ]
    assert playing.lives[0].view.public.table.round == 1
    assert (await waiting.clients[0].join_room(rooms[0].code, spectator=True)).id == rooms[0].id
    for party, played_id in ((playing, game_id), (waiting, await waiting.start())):
        ending = (await party.play(played_id)).public.table.ending
        verify_archive(await party.clients[0].export(played_id), None)
        assert [entry.game_id for entry in await eventually(party.clients[0].history)] == [played_id]
        assert (await party.clients[0].scoreboard(played_id)).ending == ending
    await eventually(lambda: f"game_{played_id}_0" in receiver.ids)
    desk, *entrants = [
        (await held(Client(restored.url, each.client.token))).tournament(event.desk.id)
        for each in (event.desk, *event.entrants.values())
    ]
    await play_round(entrants)
    await desk.wait_for(lambda now: now.next_round == 2 and all(t.games[0].outcome for t in now.rounds[0].tables))
    await desk.manage(start_round=2)
    await play_round(entrants)
    await desk.wait_for(lambda now: all(table.games[0].outcome for table in now.rounds[1].tables))
    verify_bundle(await desk.export(), None)
    lines = await desk.client.season(season.id).standings()
    assert [line.games for line in lines] == [2] * 6
    assert [line.player_id for line in lines if line.entries[0].set_by_organizer] == [apart]
    assert [line for line in restored.log_lines() if line["level"] == "error"] == []


def rewritten(source, target, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return target


def test_a_file_that_is_cut_damaged_or_of_another_kind_or_version_is_refused(saved, tmp_path):
    whole, file = saved.file.read_bytes(), tmp_path / "bad"
    flipped = whole[:200] + bytes([whole[200] ^ 1]) + whole[201:]
    for data in (b"", b"name\nAna\n", whole[: len(whole) // 2], whole[:-1], flipped):
        file.write_bytes(data)
        with pytest.raises(StartupError, match="cut short or damaged"), open_backup(file):
            pass
    newer = json.dumps({"format": "inktable-backup", "version": 3})
    rewritten(saved.file, file, lambda name, data: newer if name == MANIFEST else data)
    with pytest.raises(StartupError, match="format 3"), open_backup(file):
        pass


async def test_a_restore_that_fails_leaves_nothing_and_one_that_was_killed_is_never_served(saved, tmp_path, held):
    url = await held(nats_server(tmp_path))
    target, bus = {"nats_url": url, "data_dir": tmp_path / "keys"}, await held(connect_bus(url))
    bad = rewritten(saved.file, tmp_path / "bad", lambda name, data: data[:-99] if "ROOM" in name else data)
    assert (await run("restore", bad, **target)).returncode == 1
    assert "not the backup's key" in (await run("restore", saved.file, signing_key=SIGNING_KEY, **target)).stderr
    assert await stream_names(bus) == []
    assert not (tmp_path / "keys" / "signing.key").exists()

    await Stream(bus, RESTORING).ensure(["restore.unfinished"])
    await Stream(bus, "INKTABLE_INK").ensure(["ink.>"])
    with pytest.raises(StartupError, match="restore"):
        await held(open_store(Settings(nats_url=url)))
    assert (await run("restore", saved.file, **target)).returncode == 0
    store = await held(open_store(Settings(nats_url=url, game_streams=2)))
    assert await store.results.get(saved.ended_id)
