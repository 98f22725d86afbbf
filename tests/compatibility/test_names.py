"""Names may be added, and never removed."""

import shutil
import subprocess
import sys
from pathlib import Path

import aiohttp
import pytest

from tests.compatibility.names import present, promised
from tests.support.examples import ROOT


def test_no_promised_name_is_gone():
    assert promised()
    assert sorted(promised() - present()) == []


def test_names_of_every_kind_are_found():
    assert present() >= {
        "command inktable season export --format xlsx",
        "setting INKTABLE_INK_STREAMS",
        "metric counter inktable_oidc_key_fetches outcome",
        "python SeasonCalls.standings(teams)",
        "typescript LiveTournament.attend",
        "typescript embed/EmbedOptions.getToken",
        "message gameEnded standings",
        "event game.round_scored",
        "scope audit",
        "route POST /inktable.v1.SeasonService/GetSeason",
    }


async def test_a_server_has_every_promised_route(server):
    never = ["GET /nowhere", "POST /inktable.v1.RoomService/Nothing"]
    routes = sorted(name.removeprefix("route ") for name in promised() | present() if name.startswith("route "))
    missing = []
    async with aiohttp.ClientSession(server.url) as session:
        for route in [*routes, *never]:
            async with session.request(*route.split(), json={} if route.startswith("POST") else None) as response:
                if response.status in (404, 405, 501):
                    missing.append(route)
    assert missing == never


@pytest.mark.parametrize(
    ("proto", "old", "new", "complaint"),
    [
        ("v1/room.proto", "rpc AddBot(AddBotRequest) returns (AddBotResponse);", "", '"AddBot"'),
        ("v1/game_log.proto", "int64 origin_ms =", "int64 zero_ms =", '"origin_ms"'),
        ("internal/v1/erasures.proto", "bool done =", "string done =", '"done"'),
    ],
)
def test_the_image_of_the_api_catches_a_planted_break(tmp_path, proto, old, new, complaint):
    shutil.copy(ROOT / "buf.yaml", tmp_path)
    file = shutil.copytree(ROOT / "protos", tmp_path / "protos") / "inktable" / proto
    file.write_text(file.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    check = [Path(sys.executable).with_name("buf"), "breaking", "--against", Path(__file__).with_name("api.binpb")]
    done = subprocess.run(check, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.returncode, complaint in done.stdout) == (100, True), done.stdout + done.stderr
