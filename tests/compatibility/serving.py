"""Serves a release's data folder or backup, and signs its users in."""

from inktable.client import Client
from tests.compatibility import backdated
from tests.compatibility.stored import MINUTES_LATER_MS, facts_of, unpack
from tests.support.platform import mint
from tests.support.process import Process, run

SOURCES = ["data folder", "backup"]
# NATS stamps messages with the real day on which a set was made. What expires by those stamps would depend on the date.
_KEEP_FOR_GOOD = {"keep_events_days": 36_500, "keep_reports_days": 36_500}


async def serve(held, release, folder, source="data folder", *, minutes_later=False, **settings):
    """The server's clock is the real one, years after the set was made, unless it is to be `minutes_later`."""
    if source == "backup":
        restored = await run("restore", release / "server.backup", "--data-dir", folder / "data")
        assert restored.returncode == 0, restored.stderr
    else:
        unpack(release, folder / "data")
    server = Process(folder, "serve", **_KEEP_FOR_GOOD, **settings)
    if minutes_later:
        server.command = backdated.command(facts_of(release)["played_until_ms"] + MINUTES_LATER_MS)
    return await held(server)


async def sign_in(held, server, facts):
    """The platform, and its users with new tokens. Minting with no name keeps the stored one."""
    key = await held(Client(server.url, facts["api_key"]))
    minted = [await mint(key, "", user_id) for user_id in facts["users"]]
    assert [each.player.name for each in minted] == list(facts["users"].values())
    return key, [await held(Client(server.url, each.token)) for each in minted]


def assert_no_errors(server):
    assert [line for line in server.log_lines() if line["level"] == "error"] == []
