"""A game pins what the dictionaries said, and so needs none of them afterwards."""

import asyncio
import pwd
import sys

from inktable.client import no_limite, table
from inktable.domain.decks.deck import Deck
from inktable.formats.decks.catalog import shipped_deck
from inktable.formats.decks.lexicon import cache
from inktable.formats.decks.lexicon.process import lexicon_of
from inktable.v1 import deck_pb2
from tests.support.tables import in_step, no_limite_room, roll_and_order

VERBS = """climb jump walk cook paint crawl whisper yawn kick laugh listen melt pull push roll scream shout spell talk
wash wink float knock lift march point pour rest sail whirl hatch"""

WITHOUT_DICTIONARIES = """
import sys
sys.modules.update(dict.fromkeys(["simplemma", "wordfreq", "unicode_rbnf"]))
from inktable_cli.main import main
main()
"""


async def test_an_imported_list_is_judged_by_its_forms_and_its_archive_verifies_without_dictionaries(
    party_of, tmp_path
):
    party, settings = await party_of(4, no_limite_room()), no_limite_room()
    host, room_id = party.clients[0], party.lives[0].room.id
    settings.deck = (await host.import_deck(room_id, "\n".join(VERBS.split()).encode(), language="en")).deck.name
    await host.update_settings(room_id, settings)
    game_id = await party.start()
    await roll_and_order(party.lives)
    public = party.lives[0].view.public
    drawer = party.lives[public.no_limite.lead_seat].view
    team = public.table.sides[public.table.seats[drawer.seat].side].seats
    guesser = party.lives[next(seat for seat in team if seat != drawer.seat)]
    await guesser.play(no_limite.guess(f"{drawer.private.no_limite.words[0]}ing"))
    await in_step(party.lives)
    assert guesser.view.public.no_limite.cards[0].HasField("won_by")
    assert f"sha256:{public.table.deck_sha256}" == settings.deck

    await party.lives[0].play(table.abandon())
    (file := tmp_path / "game.ndjson").write_text(await host.export(game_id), encoding="utf-8")
    verifying = await asyncio.create_subprocess_exec(
        sys.executable, "-c", WITHOUT_DICTIONARIES, "replay", "verify", file
    )
    assert await verifying.wait() == 0


async def test_another_process_builds_the_same_lexicon_and_a_spoiled_cache_is_built_again(monkeypatch, tmp_path):
    monkeypatch.setattr(cache, "user_cache_path", lambda name: tmp_path)
    deck = shipped_deck("no-limite-sketchbook-en")
    first = await lexicon_of(deck)
    assert first.paradigms
    assert cache.read(deck) == first
    (file,) = (tmp_path / "lexicons").iterdir()
    file.write_bytes(file.read_bytes()[:-20])
    assert cache.read(deck) is None
    assert await lexicon_of(deck) == first

    cache.write(Deck(deck_pb2.Deck(language="en", words=[{"text": "imported"}])), first)
    assert list(file.parent.iterdir()) == [file]


def test_a_user_without_a_home_folder_has_no_cache(monkeypatch):
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(pwd, "getpwuid", {}.__getitem__)
    cache.write(deck := shipped_deck("no-limite-sketchbook-en"), deck_pb2.Lexicon(real_words=["sweet"]))
    assert cache.read(deck) is None
