import json

import pytest

from inktable.client import table
from inktable.protocol.codecs import encode_json
from tests.support.process import run
from tests.support.tables import pictomania_room, quick_no_limite_room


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
