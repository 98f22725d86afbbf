"""A room's stored chat: its times, its two audiences and its tombstones."""

import asyncio
import secrets

import pytest

from inktable.infra.nats.stream import Stream
from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.store import open_store
from inktable.infra.store.wiping import WipeBudget
from inktable.protocol import limits
from inktable.v1.chat_pb2 import ChatMessage
from inktable_launcher.embedded import embedded_nats
from inktable_launcher.programs.binaries import NATS_SERVER
from tests.support.servers import chosen_binary, nats_server

pytestmark = pytest.mark.both_nats


@pytest.fixture(scope="module")
async def store(tmp_path_factory):
    async with nats_server(tmp_path_factory.mktemp("chat")) as url, open_store(Settings(nats_url=url)) as store:
        yield store


class Room:
    def __init__(self, store):
        self.id = "".join(secrets.choice("abcdefgh") for _ in range(16))
        self.chat, self.stream = store.chat, Stream(store.bus, "INKTABLE_CHAT")

    async def say(self, text, author="ana", **fields):
        message = ChatMessage(author={"id": author, "name": author.title()}, text=text, **fields)
        return await self.chat.append(self.id, text, message)

    async def texts(self, after_id=0):
        return [message.text for message in await self.chat.read(self.id, after_id)]


@pytest.fixture
def room(store):
    return Room(store)


async def test_a_message_stored_without_a_time_has_the_same_one_however_it_is_read(room):
    before_ms = now_ms()
    for number in range(20):  # The first few are fetched singly, and the rest by a consumer.
        await room.say(str(number))
    messages = await room.chat.read(room.id)
    assert messages == [await room.chat.get(room.id, message.id) for message in messages]
    assert all(before_ms - 1000 < message.at_ms < now_ms() + 1000 for message in messages)


async def test_spectators_cannot_push_out_the_players_chat_and_an_old_gateway_reads_none_of_theirs(room):
    await room.say("for all")
    await room.chat.withhold(room.id, await room.say("rude", spectators_only=True))
    flood = [str(number) for number in range(limits.CHAT_KEPT_PER_ROOM + 1)]
    await asyncio.gather(*(room.say(text, spectators_only=True) for text in flood))
    assert await room.texts() == ["for all", *flood[1:]]
    assert len([stored async for stored in room.stream.read(f"chat.{room.id}")]) == 1


async def test_a_read_skips_no_message_that_is_stored_while_it_reads(room, monkeypatch):
    read = room.chat._read

    async def read_then_say(subject, after):
        monkeypatch.undo()
        messages = await read(subject, after)
        await room.say("first")
        await room.say("second", spectators_only=True)
        return messages

    monkeypatch.setattr(room.chat, "_read", read_then_say)
    assert await room.texts() == ["first", "second"]


async def test_a_tombstone_keeps_its_messages_place_and_no_words(room):
    rude, _ = await room.say("rude"), await room.say("kind")
    said = await room.chat.get(room.id, rude)
    tombstone = await room.chat.withhold(room.id, rude)
    assert tombstone == ChatMessage(id=rude, author={"id": "ana"}, at_ms=said.at_ms, withheld=True)
    assert await room.chat.withhold(room.id, rude) == await room.chat.get(room.id, rude) == tombstone
    assert (await room.texts(), await room.texts(after_id=rude)) == (["", "kind"], ["kind"])
    assert await room.stream.at(rude) is None


async def test_a_takedown_that_died_halfway_holds_and_the_next_read_finishes_it(room, monkeypatch):
    async def die(self, position):
        monkeypatch.undo()
        raise ConnectionError

    rude = await room.say("rude")
    monkeypatch.setattr(Stream, "wipe", die)
    with pytest.raises(ConnectionError):
        await room.chat.withhold(room.id, rude)
    assert (await room.chat.get(room.id, rude)).withheld
    assert await room.texts() == [""]
    assert await room.stream.at(rude) is None


async def test_erasure_and_expiry_reach_spectators_chat_and_expiry_the_tombstones(room):
    await room.chat.withhold(room.id, await room.say("rude"))
    await room.say("goes", spectators_only=True)
    await room.say("stays", author="bia", spectators_only=True)
    await room.chat.erase(room.id, "ana", WipeBudget())
    assert await room.texts() == ["", "stays"]
    await room.chat.delete(room.id)
    assert await room.stream.subjects(f"chat.{room.id}.>") == []


async def test_a_retry_does_not_bring_a_message_back_after_nats_has_forgotten_its_request(tmp_path):
    binary = chosen_binary(NATS_SERVER)
    async with embedded_nats(tmp_path, binary) as url, open_store(Settings(nats_url=url)) as store:
        room = Room(store)
        await room.chat.withhold(room.id, rude := await room.say("rude"))
    async with embedded_nats(tmp_path, binary) as url, open_store(Settings(nats_url=url)) as store:
        room.chat = store.chat
        assert await room.say("rude") == rude
        assert await room.texts() == [""]
