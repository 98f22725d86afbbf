"""A data folder moves between the two tested versions of NATS, in both directions."""

import pytest

from inktable.infra.nats.versions import FALLBACK_NATS, PREFERRED_NATS
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.store import open_store
from inktable.internal.v1.hosts_pb2 import LogEntry
from inktable.v1.player_pb2 import Player
from inktable_launcher.embedded import embedded_nats
from inktable_launcher.programs.binaries import NATS_SERVER, find_in_range
from inktable_launcher.programs.downloads import DownloadError


async def test_a_data_folder_opens_whole_on_the_other_version(tmp_path):
    try:
        binaries = [await find_in_range(NATS_SERVER, versions) for versions in (FALLBACK_NATS, PREFERRED_NATS)]
    except DownloadError as error:
        pytest.skip(f"this machine cannot get both versions: {error}")
    position, commits, names = 0, [], {}
    for turn, binary in enumerate(binaries * 2):
        async with embedded_nats(tmp_path, binary) as url, open_store(Settings(nats_url=url)) as store:
            assert [commit async for _, commit in store.games.read("game")] == commits
            assert {key: (await store.players.find(key)).name for key in await store.records("player").keys()} == names
            assert await store.records("flag").keys() == ([f"{turn - 1}"] if turn else [])

            commits.append(b"%d" % turn)
            position = await store.games.append("game", LogEntry(version=len(commits), commits=commits[-1:]), position)
            for player_id in (f"new{turn}", "renamed"):
                names[player_id] = f"Name {turn}"
                await store.players.replace(Player(id=player_id, name=names[player_id]))
            await store.records("flag").put(f"{turn}")
            await store.records("flag").delete(f"{turn - 1}")
