import json
from html import escape

import pytest
from PIL import Image

from inktable.client import table
from inktable.protocol.codecs import encode_json
from inktable.v1.moderation_pb2 import RenamePlayerRequest, RenamePlayerResponse, TakeDownRequest, TakeDownResponse
from tests.support.gifs import BLUE, RED, amount, frames_of
from tests.support.process import run
from tests.support.tables import pictomania_room, quick_no_limite_room, start_drawing
from tests.support.waiting import eventually


@pytest.mark.parametrize(
    "settings", [pictomania_room(), quick_no_limite_room(last_space=6)], ids=["pictomania", "no-limite"]
)
async def test_a_played_game_is_exported_verified_shown_and_rendered(server, party_of, tmp_path, settings):
    party, archive = await party_of(4, settings), tmp_path / "game.ndjson"
    last = await party.play(await party.start())
    archive.write_text((await run("replay", "export", last.game_id, "--server", server.url)).stdout)
    key = (await run("replay", "key", "--server", server.grpc_url)).stdout

    checked = await run("replay", "verify", archive, "--key", key)
    assert (checked.returncode, checked.stderr) == (0, "")
    assert f"{last.version} commands" in checked.stdout
    shown = json.loads((await run("replay", "show", archive, "--as", 0)).stdout)
    assert shown["view"] == json.loads(encode_json(last))
    await run("replay", "render", archive, "--out", tmp_path / "gallery")
    assert "round-001-seat-0.svg" in (tmp_path / "gallery/index.html").read_text()

    await run("replay", "render", archive, "--out", tmp_path / "gif", "--format", "gif", "--round", 1)
    assert sorted(path.name for path in (tmp_path / "gif").iterdir()) == ["index.html", "round-001.gif"]
    assert frames_of((tmp_path / "gif/round-001.gif").read_bytes())[-1].info["duration"] >= 4000
    played = json.loads((await run("replay", "sheet", archive, "--json")).stdout)["rounds"][0]
    word = played["words"][0] if "words" in played else played["cards"][0]["word"]
    assert f": {escape(word)}" in (tmp_path / "gif/index.html").read_text()


async def test_a_running_game_is_not_exported_and_a_changed_archive_does_not_verify(server, party_of, tmp_path):
    party, archive = await party_of(3, pictomania_room()), tmp_path / "game.ndjson"
    export = ["replay", "export", await party.start(), "--server", server.url, "--out", archive]
    early = await run(*export)
    assert (early.returncode, archive.exists()) == (1, False)
    assert "has not ended" in early.stderr

    await party.lives[0].play(table.abandon())
    await run(*export)
    assert "The signer is unchecked: SHA256:" in (await run("replay", "verify", archive)).stdout
    archive.write_text(archive.read_text().replace("Player 2", "Player 9"))
    forged = await run("replay", "verify", archive)
    assert (forged.returncode, forged.stdout, len(forged.stderr.splitlines())) == (1, "", 1)
    assert "signature" in forged.stderr


async def test_a_game_is_rendered_as_png_with_captions_and_without_its_withheld_drawing(party_of, platform, tmp_path):
    party, key, archive = await party_of(3, pictomania_room()), await platform(), tmp_path / "game.ndjson"
    game_id, (first, second, _) = await start_drawing(party), sorted(party.lives, key=lambda live: live.view.seat)
    for live, colour in ((first, 0xE03131), (second, 0x1C7ED6)):
        await live.draw(live.my_canvas, [(500, 500, 0), (3500, 2500, 400)], colour=colour, width=96)
        await live.ink_stored()
    await first.wait_for(lambda: first.strokes(first.my_canvas))
    picture = await first.picture(first.my_canvas, 640)
    drawing = {"game_id": game_id, "canvas_id": second.my_canvas}
    await key.call(TakeDownRequest(content={"drawing": drawing}), TakeDownResponse)
    await party.lives[0].play(table.abandon())

    async def render(name):
        await key.call(RenamePlayerRequest(player_id=first.player_id, name=name), RenamePlayerResponse)

        async def export():
            archive.write_text(text := await key.export(game_id))
            return json.dumps(name) in text

        await eventually(export)
        result = await run("replay", "render", archive, "--out", tmp_path / name, "--format", "png", "--width", 640)
        assert (result.returncode, result.stderr, result.stdout[:17]) == (0, "", "Wrote 1 drawings.")
        return tmp_path / name

    out, other = await render("João"), await render("Joào")
    assert sorted(path.name for path in out.iterdir()) == ["index.html", "round-001-seat-0.png", "round-001.png"]
    assert 'src="round-001-seat-0.png"' in (out / "index.html").read_text()
    assert Image.open(out / "round-001-seat-0.png").tobytes() == picture.tobytes()
    sheet = Image.open(out / "round-001.png")
    colours = {colour for _, colour in sheet.getcolors(1 << 16)}
    assert ((0xE0, 0x31, 0x31) in colours, (0x1C, 0x7E, 0xD6) in colours) == (True, False)
    assert sheet.width > 2 * 480, "the withheld drawing has a panel"
    assert sheet.tobytes() != Image.open(other / "round-001.png").tobytes(), "the accents differ"

    as_gif = ["replay", "render", archive, "--out", tmp_path / "gif", "--format", "gif"]
    assert (await run(*as_gif)).stdout.startswith("Wrote 1 animations.")
    frames = frames_of((tmp_path / "gif/round-001.gif").read_bytes())
    assert (amount(frames[-1], RED) > 0, max(amount(frame, BLUE) for frame in frames)) == (True, 0)
    missing = await run(*as_gif, "--round", 2)
    assert (missing.returncode, "no drawing in round 2" in missing.stderr) == (1, True)
