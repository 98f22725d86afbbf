"""A host brings their own words."""

import asyncio
import hashlib
import json

import pytest

from inktable.formats.archives.archive import parse_archive
from inktable.protocol import limits
from inktable.v1.room_pb2 import ImportDeckRequest, ImportDeckResponse, ListDecksRequest, ListDecksResponse
from inktable.v1.tournament_state_pb2 import TournamentSettings
from tests.support.game import refused
from tests.support.platform import alone, call, mint
from tests.support.process import run
from tests.support.tables import no_limite_room, pictomania_room, quick_no_limite_room


def made_up_words(count):
    letters = str.maketrans("0123456789", "ghijklmnop")
    return [hashlib.sha256(b"%d" % number).hexdigest()[:20].translate(letters) for number in range(count)]


def with_deck(settings, name):
    settings.deck = name
    return settings


@pytest.fixture
async def host(guest):
    return await guest()


async def test_a_list_that_needs_many_parts_is_imported_whole_and_played(party_of):
    party, words = await party_of(4, no_limite_room()), made_up_words(8_000)
    host, room_id = party.clients[0], party.lives[0].room.id
    data = "\r\n".join([*words, words[0]]).encode("utf-16")
    assert len(data) > limits.REQUEST_BYTES

    imported = await host.import_deck(room_id, data, language="it")
    assert (imported.deck.word_count, imported.deck.game, imported.deck.language) == (8_000, "no-limite", "it")
    assert any(words[0] in warning for warning in imported.warnings)
    await host.update_settings(room_id, with_deck(quick_no_limite_room(last_space=6), imported.deck.name))
    view = await party.play(await party.start())

    assert view.public.table.ending.winner_seats
    assert {card.word for card in view.public.no_limite.cards} <= set(words)
    assert [word.text for word in parse_archive(await host.export(view.game_id)).header.deck.words] == words


async def test_seven_words_a_row_make_a_pictomania_deck(party_of):
    party, words = await party_of(3, pictomania_room()), made_up_words(210)
    host, room_id = party.clients[0], party.lives[0].room.id
    imported = await host.import_deck(
        room_id, "\n".join(";".join(words[at : at + 7]) for at in range(0, 210, 7)).encode()
    )
    await host.update_settings(room_id, with_deck(pictomania_room(), imported.deck.name))
    await party.start()
    assert set(party.lives[1].view.public.pictomania.lists[0].words) < set(words)


async def test_a_list_of_one_word_is_refused_when_it_is_picked_with_how_many_are_needed(host):
    room = await host.create_room("no-limite")
    imported = await host.import_deck(room.id, b"kite")
    with refused("DECK_UNSUITABLE") as caught:
        await host.update_settings(room.id, with_deck(no_limite_room(), imported.deck.name))
    assert caught.value.metadata["needed"] == "30"
    assert "30" in caught.value.message
    assert await host.my_rooms() == [room]


async def test_only_the_host_imports(host, guest):
    room, other = await host.create_room("no-limite"), await guest()
    with refused("NOT_IN_ROOM"):
        await other.import_deck(room.id, b"kite")
    await other.join_room(room.code)
    with refused("NOT_HOST"):
        await other.import_deck(room.id, b"kite")


async def test_what_cannot_be_read_or_is_too_large_is_refused_with_its_cause(host):
    room = await host.create_room("no-limite")
    with refused("WORD_LIST_UNREADABLE") as caught:
        await host.import_deck(room.id, b'["kite",\n"drum" "lamp"]')
    assert caught.value.metadata == {"line": "2", "code": "FILE_DAMAGED"}
    with refused("TOO_LARGE"):
        await host.import_deck(room.id, b"kite\n" * 1_100_000)
    with refused("DECK_NOT_FOUND"):
        await host.update_settings(room.id, with_deck(no_limite_room(), f"sha256:{'0' * 64}"))


async def test_parts_of_two_files_are_never_joined(host):
    room = await host.create_room("no-limite")
    await host.call(
        ImportDeckRequest(request_id="first", room_id=room.id, data=b"kite\n", more=True), ImportDeckResponse
    )
    with refused("INVALID_FIELD") as caught:
        await host.call(
            ImportDeckRequest(request_id="second", room_id=room.id, data=b"drum\n", part=1), ImportDeckResponse
        )
    assert "part 0 is missing" in caught.value.message


async def test_a_key_imports_two_large_lists_at_once_and_plays_one(platform):
    key, words = await platform(), made_up_words(14_000)
    rows = [";".join(words[start : start + 7]) for start in range(0, len(words), 7)]
    files = ["\n".join(half).encode() for half in (rows[:1_000], rows[1_000:])]
    assert len(files[0]) > limits.UPLOAD_PART_BYTES
    _, imported = await asyncio.gather(*(key.import_deck(None, data, game="pictomania") for data in files))
    settings = with_deck(pictomania_room(), imported.deck.name)
    sides = alone([await mint(key, "User") for _ in range(3)])
    game_id = (await call(key, "CreateGame", settings=settings, sides=sides)).game_id
    await call(key, "EndGame", game_id=game_id)
    deck = parse_archive(await key.export(game_id)).header.deck
    assert [word for each in deck.lists for word in each.words] == words[7_000:]
    desk = await key.create_tournament(TournamentSettings(title="Cup", room=settings))
    assert (await desk.get()).settings.room.deck == imported.deck.name


async def test_a_key_names_a_game_and_a_host_a_room(platform, host):
    key, room_id = await platform("games"), (await host.create_room("no-limite")).id
    for client, room, game, field in [
        (key, None, "", "game"),
        (key, None, "chess", "game"),
        (key, room_id, "no-limite", "room_id"),
        (host, room_id, "pictomania", "game"),
    ]:
        with refused("INVALID_FIELD") as caught:
            await client.import_deck(room, b"kite", game=game)
        assert caught.value.metadata["field"] == field
    with refused("ROOM_NOT_FOUND"):
        await host.import_deck(None, b"kite")


async def test_the_command_sends_a_list_only_when_a_flag_says_so(server, platform, host, tmp_path):
    (file := tmp_path / "words.txt").write_text("\n".join(made_up_words(40)))
    variables = {"server": server.url, "token": (await platform("games")).token}
    sent, as_json, kept, keyless = await asyncio.gather(
        run("deck", "import", file, "--server", server.url, **variables),
        run("deck", "import", file, "--token", variables["token"], "--json", **variables),
        run("deck", "import", file, **variables),
        run("deck", "import", file, "--server", server.url),
    )
    name = sent.stdout.strip()
    assert (await host.create_room(with_deck(no_limite_room(), name))).settings.deck == name
    assert (json.loads(as_json.stdout)["deck"], made_up_words(1)[0] in kept.stdout) == (name, True)
    assert (keyless.returncode, keyless.stderr.count("\n"), "--token" in keyless.stderr) == (1, 1, True)


async def test_every_listed_deck_can_be_picked(host):
    decks = [deck async for page in host.pages(ListDecksRequest(page_size=2), ListDecksResponse) for deck in page.decks]
    assert {"no-limite-en", "no-limite-pt-BR", "pictomania-en", "pictomania-it", "pictomania-pt-BR"} <= {
        deck.name for deck in decks
    }
    for deck in decks:
        settings = pictomania_room() if deck.game == "pictomania" else no_limite_room()
        assert (await host.create_room(with_deck(settings, deck.name))).settings.deck == deck.name
