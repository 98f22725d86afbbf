"""A tournament's bundle verifies only as it was exported, and only if it adds up."""

import gzip
import json
from contextlib import AsyncExitStack

import pytest

from inktable.bots.entrants import play_round
from inktable.formats.archives.archive import (
    ArchiveError,
    messages_in,
    parse_archive,
    read_archive,
    read_text,
    write_signed,
)
from inktable.formats.archives.bundle import verify_bundle
from inktable.infra.runtime.keys import archive_key
from inktable.infra.runtime.settings import Settings
from inktable.v1.tournament_log_pb2 import BundleLine
from tests.support.organizing import organize
from tests.support.process import SIGNING_KEY, run
from tests.support.tables import pictomania_room

pytestmark = pytest.mark.xdist_group("bundle")


@pytest.fixture(scope="module")
async def bundle(server):
    async with AsyncExitStack() as stack:
        event = await organize(stack.enter_async_context, server.url, "ABCDEF", pictomania_room(), table_size=3)
        await event.desk.manage(start_round=1)
        await play_round(event.entrants.values())
        await event.round_done()
        await event.desk.manage(rule={"disqualify_competitor": 1, "reason": "Peeked"})
        return await event.desk.export()


def parts(bundle):
    opening, *archives = bundle.split('{"header"')
    return opening, *('{"header"' + archive for archive in archives)


def test_other_line_ends_and_gzip_make_no_difference(bundle, tmp_path):
    path = tmp_path / "cup.gz"
    path.write_bytes(gzip.compress(bundle.replace("\n", "\r\n").encode()))
    tournament, _ = verify_bundle(read_text(path), None)
    assert (tournament.standings[-1].name, tournament.standings[-1].rank) == ("A", 0)


async def test_one_game_can_be_read_out_of_it(bundle, tmp_path):
    (path := tmp_path / "cup.ndjson").write_text(bundle)
    wanted = parse_archive(parts(bundle)[2])
    sheet = json.loads((await run("replay", "sheet", path, "--game", wanted.header.game_id, "--json")).stdout)
    assert sheet["players"] == [player.name for player in wanted.players]
    for game_id, named in [(None, "--game"), ("nope", "no game 'nope'")]:
        with pytest.raises(ArchiveError, match=named):
            read_archive(path, game_id)


def test_any_changed_dropped_added_or_reordered_content_fails(bundle):
    opening, first, second = parts(bundle)
    lines = opening.splitlines(keepends=True)
    forgeries = [
        *(opening + first, opening + second + first, opening + first + first, bundle + second, bundle + "{}\n"),
        *(bundle[:-20], opening, opening.replace("Peeked", "Pecked") + first + second),
        *(opening + first.replace('"name":"', '"name":"x', 1) + second, bundle.replace("\n", " \n", 1)),
        *("".join(lines[:n] + lines[n + 1 :]) + first + second for n in (1, 2, len(lines) - 3, len(lines) - 1)),
    ]
    for forgery in forgeries:
        with pytest.raises(ArchiveError):
            verify_bundle(forgery, None)
    with pytest.raises(ArchiveError, match="another key"):
        verify_bundle(bundle, "00" * 32)


def flatter(lines):
    lines[-1].standings.standings[1].points += 1


def misreport(lines):
    ended = next(e.game_ended for line in lines for e in line.commit.events if e.HasField("game_ended"))
    ended.scores[0] += 1


def miscredit(lines):
    begun = [e.round_set for line in lines for e in line.commit.events if e.HasField("round_set")][-1]
    begun.tables[0].competitors.reverse()


@pytest.mark.parametrize(
    ("cheat", "named"), [(flatter, "standings are not"), (misreport, "its result"), (miscredit, "counts for others")]
)
def test_even_the_server_cannot_sign_standings_that_the_games_do_not_give(bundle, cheat, named):
    opening, *archives = parts(bundle)
    *lines, closing = (line for _, line in messages_in(opening, BundleLine))
    cheat(lines)
    signed = write_signed(lines, closing, archive_key(Settings(signing_key=SIGNING_KEY)))
    with pytest.raises(ArchiveError, match=named):
        verify_bundle(signed + "".join(archives), None)
