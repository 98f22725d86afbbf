"""Release 0.1.0 put NATS's own snapshots into a backup, and NATS 2.15 makes a kind that 2.10 cannot read."""

from pathlib import Path

import pytest

from inktable.infra.nats.bus import connect_bus
from inktable.infra.store.backup.file import open_backup
from inktable.infra.store.backup.nats_formats.archive import is_archive
from tests.support.backups import contents, restore_into
from tests.support.servers import nats_server

pytestmark = pytest.mark.both_nats

MADE_ON_2_10 = Path(__file__).parent / "releases" / "0.1.0" / "server.backup"
# Release 0.1.0 restored the file above onto NATS 2.15.1, and then wrote this one.
MADE_ON_2_15 = Path(__file__).parent / "0.1.0-on-nats-2.15.backup"


async def test_the_first_releases_backups_restore_alike_whichever_nats_made_them(tmp_path):
    restored = {}
    for file in (MADE_ON_2_10, MADE_ON_2_15):
        with open_backup(file) as (manifest, archive), archive.open(manifest.member_for("INKTABLE_INK")) as snapshot:
            assert is_archive(snapshot) == (file == MADE_ON_2_15)
        async with nats_server(tmp_path / file.stem) as url, connect_bus(url) as bus:
            assert await restore_into(bus, file) == 0
            restored[file] = await contents(bus)

    assert restored[MADE_ON_2_15] == restored[MADE_ON_2_10]
    assert restored[MADE_ON_2_15]["INKTABLE_INK"]
    assert restored[MADE_ON_2_15]["OBJ_inktable_decks"]
