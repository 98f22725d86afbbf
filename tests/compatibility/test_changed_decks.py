"""An upgrade changes the words of a shipped deck, which rooms know only by its name."""

import pytest

from inktable.bots.party import gather_party
from inktable.formats.archives.verify import verify_archive
from inktable.formats.decks.catalog import shipped_deck, shipped_file
from inktable.v1.room_pb2 import ROOM_STATUS_OPEN
from inktable.v1.table_pb2 import OUTCOME_COMPLETED
from inktable_launcher.programs.children import stop
from tests.compatibility import other_decks
from tests.support.process import INKTABLE, Process
from tests.support.tables import quick_no_limite_room

pytestmark = pytest.mark.both_nats

NAME = "no-limite-en"


async def test_a_running_game_keeps_its_words_and_the_rooms_next_game_gets_the_new_ones(tmp_path, held):
    (tmp_path / f"{NAME}.deck").write_bytes(shipped_file("no-limite-sketchbook-en").read_bytes())
    server = Process(tmp_path, "serve")
    server.command = other_decks.command(tmp_path)
    await held(server)
    settings = quick_no_limite_room(last_space=6)
    settings.deck = NAME
    party = await held(gather_party([server.url] * 4, settings))
    host, live = party.clients[0], party.lives[0]
    game_id = await party.start()
    pinned = live.view.public.table.deck_sha256
    assert pinned != shipped_deck(NAME).sha256

    await stop(server.popen)
    server.command = INKTABLE
    await server.start()

    table = (await party.play(game_id)).public.table
    assert (table.ending.outcome, table.deck_sha256) == (OUTCOME_COMPLETED, pinned)
    archive, _ = verify_archive(await host.export(game_id), None)
    assert archive.header.deck.words == shipped_deck("no-limite-sketchbook-en").message.words

    await live.wait_for(lambda: live.room.status == ROOM_STATUS_OPEN)
    await party.start()
    assert live.view.public.table.deck_sha256 == shipped_deck(NAME).sha256
