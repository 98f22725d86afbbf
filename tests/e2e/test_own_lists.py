"""What rooms and tournaments do with an imported list."""

import asyncio
import json
from contextlib import suppress

import pytest

from inktable.bots.entrants import play_round
from inktable.domain.engine.machine import SERVER
from inktable.formats.archives.archive import parse_archive
from inktable.formats.archives.bundle import verify_bundle
from inktable.infra.nats.stream import Conflict
from inktable.infra.store.store import open_store
from inktable.internal.v1.hosts_pb2 import LogEntry
from inktable.organizing.tournaments.draft import Context
from inktable.organizing.tournaments.machine import TOURNAMENTS
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.v1.player_pb2 import CreateViewTokenRequest, CreateViewTokenResponse
from inktable.v1.tournament_log_pb2 import TournamentCommand, TournamentCommit
from tests.support.game import refused
from tests.support.no_limite import made_up_word
from tests.support.organizing import organize
from tests.support.process import run
from tests.support.tables import no_limite_room, pictomania_room
from tests.support.waiting import eventually


def lists_of_seven(label):
    return "\n".join(",".join(made_up_word((label, row, n)) for n in range(7)) for row in range(30)).encode()


def playing(settings, deck):
    settings.deck = deck
    return settings


async def test_a_room_keeps_its_latest_lists_for_whoever_hosts_it(guest):
    ana, bia = await guest("Ana"), await guest("Bia")
    room, decks = await ana.create_room(no_limite_room()), []
    for number in range(limits.IMPORTED_DECKS_PER_ROOM + 1):
        words = "\n".join(made_up_word((number, n)) for n in range(30 + number))
        decks.insert(0, (await ana.import_deck(room.id, words.encode())).deck)
        await ana.update_settings(room.id, playing(no_limite_room(), decks[0].name))
    await ana.update_settings(room.id, pictomania_room())
    await bia.join_room(room.code)
    await ana.leave_room(room.id)

    room = await bia.update_settings(room.id, playing(no_limite_room(), decks[1].name))
    assert list(room.imported_decks) == [decks[1], decks[0], *decks[2:-1]]


@pytest.mark.both_nats
async def test_a_tournament_plays_its_own_list_which_entrants_cannot_read_before_the_end(server, held, guest):
    olga, spy = await guest("Olga"), await guest("Spy")
    room = await olga.create_room(pictomania_room())
    first, second = [(await olga.import_deck(room.id, lists_of_seven(label))).deck for label in (1, 2)]
    names = ["Ana", "Bia", "Caio"]
    cup = await organize(
        held, server.url, names, playing(pictomania_room(), first.name), table_size=3, rounds=2, secret_deck=True
    )
    ana, entrants = cup.entrants["Ana"], list(cup.entrants.values())

    async def play(number):
        await asyncio.gather(*(entrant.attend() for entrant in entrants))
        await cup.desk.manage(start_round=number)
        with refused("WRONG_STAGE"):
            await cup.desk.manage(set_deck="pictomania-en")
        await play_round(entrants)
        return (await cup.round_done()).rounds[-1].tables[0].games[0].game_id

    seen = await ana.get()
    assert first.name not in str(seen)
    assert (seen.settings.own_deck.name, seen.settings.own_deck.list_count) == (seen.settings.room.deck, 30)
    with refused("DECK_NOT_FOUND"):
        await spy.create_room(seen.settings.room)
    with refused("DECK_NOT_FOUND"):
        await spy.create_tournament(seen.settings)

    game_id = await play(1)
    for export in (lambda: ana.client.export(game_id), lambda: spy.export(game_id), ana.export):
        with refused("PRIVATE"):
            await export()
    assert made_up_word((1, 0, 0)) in await cup.desk.client.export(game_id)
    assert made_up_word((1, 0, 0)) in await cup.desk.export()

    assert not (await cup.desk.manage(set_deck="pictomania-it")).settings.HasField("own_deck")
    with refused("DECK_UNSUITABLE"):
        await cup.desk.manage(set_deck="no-limite-en")
    with refused("NOT_ARBITER"):
        await ana.manage(set_deck=second.name)
    assert (await cup.desk.manage(set_deck=second.name)).settings.room.deck == second.name
    token = (
        await cup.desk.client.call(CreateViewTokenRequest(view={"tournament_id": cup.desk.id}), CreateViewTokenResponse)
    ).token
    assert second.name not in str([await ana.get(), await (await cup.enter(token)).get()])
    game_id = await play(2)

    async def archive():
        with suppress(Refusal):
            return parse_archive(await ana.client.export(game_id))

    assert (await eventually(archive)).header.deck.lists[0].words[0] == made_up_word((2, 0, 0))
    bundle = await ana.export()
    assert len(verify_bundle(bundle, None)[0].rounds) == 2


async def after_one_round_of_two(held, server, guest, **options):
    """Returns a tournament that plays an imported list, the list's name, and the id of its first game."""
    olga = await guest("Olga")
    name = (await olga.import_deck((await olga.create_room(pictomania_room())).id, lists_of_seven(3))).deck.name
    cup = await organize(held, server.url, "ABC", playing(pictomania_room(), name), table_size=3, rounds=2, **options)
    await asyncio.gather(*(entrant.attend() for entrant in cup.entrants.values()))
    await cup.desk.manage(start_round=1)
    await play_round(list(cup.entrants.values()))
    return cup, name, (await cup.round_done()).rounds[0].tables[0].games[0].game_id


async def test_a_tournament_that_names_an_imported_deck_as_the_first_release_did_hides_nothing(server, held, guest):
    cup, name, game_id = await after_one_round_of_two(held, server, guest)
    entrant = cup.entrants["A"]
    settings = (await entrant.get()).settings
    assert (settings.room.deck, settings.HasField("own_deck")) == (name, False)
    assert made_up_word((3, 0, 0)) in await entrant.client.export(game_id)
    assert made_up_word((3, 0, 0)) in await entrant.export()


async def test_an_abandoned_tournaments_games_can_be_exported_once_it_has_closed(server, held, guest):
    cup, _, game_id = await after_one_round_of_two(held, server, guest, secret_deck=True)
    entrant = cup.entrants["A"]
    with refused("PRIVATE"):
        await entrant.client.export(game_id)

    # Ninety days cannot pass here, so the test writes what the service would write then.
    logs = (await held(open_store(server.store_settings))).tournaments

    async def close():
        logged = [each async for each in logs.read(cup.desk.id)]
        state = TOURNAMENTS.fold([TournamentCommit.FromString(commit) for _, commit in logged])
        _, commit = TOURNAMENTS.commit(state, SERVER, "", TournamentCommand(expire={}), state.at_ms, Context())
        with suppress(Conflict):
            entry = LogEntry(version=commit.version, commits=[commit.SerializeToString()])
            return await logs.append(cup.desk.id, entry, logged[-1][0])

    await eventually(close)
    await logs.active_index.delete(cup.desk.id)
    with refused("TOURNAMENT_CLOSED"):
        await cup.desk.manage(set_deck="pictomania-en")
    assert made_up_word((3, 0, 0)) in await entrant.client.export(game_id)
    assert made_up_word((3, 0, 0)) in await entrant.export()


async def test_the_command_gives_a_tournament_a_list_and_changes_it(server, tmp_path):
    file = tmp_path / "words.csv"
    file.write_text("\n".join(f"{made_up_word(n)};{made_up_word(-n - 1)}" for n in range(31)))
    options = ["--words", file, "--column", "2", "--separator", ";", "--language", "it"]
    made = await run("tournament", "create", "Cup", "--game", "no-limite", *options, "--json", server=server.url)
    made = json.loads(made.stdout)

    async def command(name, *arguments):
        done = await run("tournament", name, made["id"], *arguments, server=server.url, token=made["token"])
        return done.stderr if done.returncode else done.stdout

    assert "Words: its own 31, in it" in await command("show")
    assert await command("set-words", "--deck", "no-limite-en") == "Words: no-limite-en\n"
    assert await command("set-words", *options[:-1], "es") == "Words: its own 31, in es\n"
    assert "not both" in await command("set-words", "--deck", "no-limite-en", "--words", file)
