"""How the lobby gets a deck's lexicon when things go wrong, against a real NATS."""

import asyncio
import sys
import weakref
from contextlib import suppress
from types import SimpleNamespace

import pytest

from inktable.domain.decks.deck import Deck
from inktable.formats.decks.lexicon.recipe import recipe
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store import decks
from inktable.infra.store.decks import Decks
from inktable.infra.store.store import open_store
from inktable.protocol.refusal import Refusal
from inktable.v1 import deck_pb2
from inktable_lobby import lexicons
from tests.support.servers import nats_server
from tests.support.waiting import eventually

pytestmark = pytest.mark.both_nats

LEXICON = deck_pb2.Lexicon(real_words=["sweet"])


def deck_of(words):
    return Deck(deck_pb2.Deck(language="en", words=[{"text": f"word {number}"} for number in range(words)]))


@pytest.fixture
async def store(tmp_path, held):
    return await held(open_store(Settings(nats_url=await held(nats_server(tmp_path)))))


@pytest.fixture
async def lobby(store, held):
    return lexicons.Lexicons(store.decks, await held(Tasks()))


async def started(lobby, deck):
    """Returns what a game pins, for a caller who retries as the SDKs do."""

    async def start():
        with suppress(Refusal):
            return await lobby.added_to(deck)

    return await eventually(start)


async def test_a_game_starts_without_a_lexicon_if_the_building_process_fails(lobby, monkeypatch):
    monkeypatch.setattr(sys, "executable", "false")
    assert (await started(lobby, deck_of(30))).lexicon_sha256 == ""


async def test_a_lost_lexicon_is_built_again(lobby, store, monkeypatch):
    async def build(deck):
        return LEXICON

    monkeypatch.setattr(lexicons, "lexicon_of", build)
    deck = deck_of(30)
    lost = deck.with_lexicon(LEXICON).lexicon_sha256
    await store.decks._objects.add(f"recipe.{recipe()}.{deck.sha256}", lost.encode())
    assert (await started(lobby, deck)).lexicon_sha256 == lost
    assert (await Decks(store.bus).pinned(deck.sha256, lost)).lexicon == LEXICON


async def test_a_short_list_waits_behind_one_long_list_at_most(lobby, monkeypatch):
    built, may_end = [], asyncio.Event()

    async def build(deck):
        built.append(len(deck.message.words))
        await may_end.wait()
        return LEXICON

    monkeypatch.setattr(lexicons, "lexicon_of", build)
    starts = []
    for count, words in enumerate((500, 400, 300, 30), 1):
        starts.append(asyncio.create_task(started(lobby, deck_of(words))))
        await eventually(lambda count=count: len(lobby._turns[False]) == count)
    assert built == [500]
    may_end.set()
    await asyncio.gather(*starts)
    assert built == [500, 30, 300, 400]


async def test_a_replica_keeps_only_the_lexicons_that_games_still_use(store, monkeypatch):
    now_s = 0
    monkeypatch.setattr(decks, "time", SimpleNamespace(monotonic=lambda: now_s))
    replica, pins = Decks(store.bus), []
    for words in (30, 31):
        await store.decks.put(deck := deck_of(words).with_lexicon(LEXICON))
        await store.decks.put_lexicon(deck, "recipe")
        pins.append((deck.sha256, deck.lexicon_sha256))
    played, left = [weakref.ref(await replica.pinned(*each)) for each in pins]
    for _ in range(10):
        now_s += 60
        assert await replica.pinned(*pins[0]) is played()
    assert left() is None
