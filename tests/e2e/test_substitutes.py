"""A watcher takes a seat: what each viewer gets, and whose the drawings are afterwards."""

from inktable.client import pictomania, table
from inktable.formats.archives.verify import verify_archive
from inktable.formats.quickdraw.writing import write_quickdraw
from inktable.v1.game_pb2 import ListGalleryRequest, ListGalleryResponse
from inktable.v1.table_pb2 import GAME_STATUS_PLAYING, PAUSE_CAUSE_TOO_FEW
from tests.support.game import refused
from tests.support.platform import call, mint, seated_party
from tests.support.reports import read_report, report
from tests.support.tables import QUICK_AWAY, everyone, in_step, pictomania_room, start_drawing


async def draw(live, x):
    canvas_id = live.my_canvas
    await live.draw(canvas_id, [(x, 7, 0), (x + 50, 70, 10)])
    await live.ink_stored()
    return canvas_id


async def test_a_watcher_plays_on_for_someone_who_is_gone_and_each_keeps_their_own_drawings(party_of, guest, held, key):
    party, eva = await party_of(3, pictomania_room(QUICK_AWAY)), await guest("Eva")
    (ana, bia, gone), first = party.lives, party.clients[2]
    game_id, room_id = await start_drawing(party), ana.room.id
    await eva.join_room(ana.room.code, spectator=True)
    watching = await held(eva.live(room_id))
    with refused("SEAT_NOT_OPEN"):
        await eva.take_seat(room_id, game_id, 2)
    await draw(ana, 100)
    hand, old_canvas = gone.view.private.pictomania.hand, await draw(gone, 200)
    await gone.__aexit__(None, None, None)
    await ana.wait_for(lambda: ana.view.public.table.pause_cause == PAUSE_CAUSE_TOO_FEW)

    for _ in range(2):
        await eva.take_seat(room_id, game_id, 2)
    for live in (ana, watching):
        await live.wait_for(lambda live=live: len(live.players) == 4 and live.ink)
        assert [player.name for player in live.players] == ["Player 1", "Player 2", "Eva", "Player 3"]
        assert [chunk.stroke.x[0] for chunk in live.ink] == [100]
    assert (watching.view.private.pictomania.hand, watching.view.public.table.status) == (hand, GAME_STATUS_PLAYING)
    new_canvas = await draw(watching, 300)
    await bia.wait_for(lambda: any(chunk.canvas_id == new_canvas for chunk in bia.ink))

    back = await held(first.live(room_id))
    await back.wait_for(lambda: back.view.version)
    assert not back.view.HasField("private")
    with refused("MUTED"):
        await back.say(hand.word)
    await everyone([ana, bia], pictomania.finish())
    await first.take_seat(room_id, game_id, 2)
    await watching.wait_for(lambda: not watching.view.HasField("seat"))
    assert watching.view.public.table.rated
    await ana.play(table.finish())
    await in_step([ana, back])
    assert (back.view.seat, back.view.public.table.rated) == (2, False)

    for canvas_id, author in ((old_canvas, back), (new_canvas, watching)):
        report_id = await report(party.clients[1], drawing={"game_id": game_id, "canvas_id": canvas_id})
        assert (await read_report(key, report_id)).report.author.id == author.player_id
    gallery = await eva.call(ListGalleryRequest(game_id=game_id), ListGalleryResponse)
    assert {d.canvas_id: d.drawer_player_id for d in gallery.drawings if d.seat == 2} == {
        old_canvas: "",
        new_canvas: watching.player_id,
    }
    archive, _ = verify_archive(await key.export(game_id), None)
    assert [player.name for player in archive.players] == ["Player 1", "Player 2", "Player 3", "Eva"]
    assert len(write_quickdraw(archive).splitlines()) == 3

    await call(key, "ErasePlayer", player_id=watching.player_id)
    archive, _ = verify_archive(await key.export(game_id), None)
    assert [player.name for player in archive.players] == ["Player 1", "Player 2", "Player 3", ""]
    assert {chunk.stroke.x[0] for batch in archive.ink for chunk in batch.chunks} == {100, 200}


async def test_nobody_takes_a_seat_that_a_platform_gave(server, key, guest, held):
    minted = [await mint(key, name) for name in ("Ana", "Bia", "Caio", "Duda")]
    party, _ = await seated_party(held, key, [server.url] * 4, minted, pictomania_room())
    ana, eva = party.lives[0], await guest("Eva")
    await party.clients[3].leave_room(ana.room.id)
    await eva.join_room(ana.room.code)
    with refused("SEAT_NOT_OPEN"):
        await eva.take_seat(ana.room.id, ana.view.game_id, 3)
