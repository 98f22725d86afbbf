"""Ink, games and rooms expire. Results do not."""

import pytest

from inktable.bots.entrants import play_round
from inktable.bots.party import gather_party
from inktable.client import Client, Refusal
from inktable.formats.archives.bundle import verify_bundle
from inktable.formats.archives.verify import verify_archive
from inktable.infra.nats.stream import Stream
from inktable.infra.runtime.ports import free_port
from inktable.infra.store.store import open_store
from inktable.internal.v1.hosts_pb2 import LogEntry
from inktable.organizing.tournaments.machine import TOURNAMENTS
from inktable.v1.moderation_pb2 import TakeDownRequest, TakeDownResponse
from inktable.v1.platform_pb2 import CreateGameRequest, CreateGameResponse, EndGameRequest, EndGameResponse
from inktable.v1.player_pb2 import AUTHORITY_SERVER, Actor
from tests.support.game import refused
from tests.support.keys import make_key
from tests.support.organizing import organize
from tests.support.process import Process
from tests.support.servers import nats_server
from tests.support.tables import pictomania_room, start_drawing
from tests.support.waiting import eventually

pytestmark = [pytest.mark.both_nats, pytest.mark.xdist_group("retention")]

AT_ONCE = 1e-8


@pytest.fixture(scope="module")
async def forgetful(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forgetful")
    async with (
        nats_server(folder) as nats_url,
        Process(folder, "serve", nats_url=nats_url, keep_games_days=AT_ONCE) as server,
    ):
        yield server
    assert [line for line in server.log_lines() if line["level"] == "error"] == []


async def play_with_ink(party):
    game_id = await start_drawing(party)
    await party.lives[0].draw(party.lives[0].my_canvas, [(1, 1, 0)])
    await party.lives[0].ink_stored()
    await party.play(game_id)
    return game_id


async def until_expired(client, game_id):
    async def has_expired():
        try:
            await client.view(game_id)
        except Refusal as refusal:
            return refusal.reason == "GAME_EXPIRED"

    await eventually(has_expired)


async def let_another_game_expire(server, held):
    """Games expire in order, so any that was due before it has gone too."""
    party = await held(gather_party(server.urls(3), pictomania_room()))
    game_id = await party.start()
    for client in party.clients:
        await client.leave_room(party.lives[0].room.id)
    await until_expired(party.clients[0], game_id)


async def until_nothing_names(store, *ids):
    """But for results."""
    beside = [Stream(store.bus, f"INKTABLE_{name}") for name in ("RECORD", "INK", "CHAT")]
    streams = [*store.games.streams, *store.rooms.streams, *beside]

    async def is_gone():
        subjects = [subject for stream in streams for subject in await stream.subjects(">")]
        return not any(each in subject for subject in subjects for each in ids)

    await eventually(is_gone)


async def test_of_a_game_and_its_closed_room_only_the_result_is_left_and_it_stays_private(forgetful, held):
    settings = pictomania_room()
    settings.private = True
    party, running = [await held(gather_party(forgetful.urls(3), settings)) for _ in range(2)]
    running_id = await start_drawing(running)
    await party.lives[0].say("Hello")
    game_id, room_id, player = await play_with_ink(party), party.lives[0].room.id, party.clients[0]
    ending = party.lives[0].view.public.table.ending
    key = await held(Client(forgetful.url, await make_key(forgetful.settings["nats_url"])))
    take_down = TakeDownRequest(content={"drawing": {"game_id": game_id, "canvas_id": 1}})
    await key.call(take_down, TakeDownResponse)

    await let_another_game_expire(forgetful, held)
    assert (await player.view(game_id)).public.table.ending == ending  # Its room still shows it.
    await party.start()
    await until_expired(player, game_id)
    with refused("GAME_EXPIRED"):
        await player.export(game_id)
    with refused("GAME_EXPIRED"):
        await key.call(take_down, TakeDownResponse)
    for client in party.clients:
        await client.leave_room(room_id)
    await until_nothing_names(await held(open_store(forgetful.store_settings)), game_id, room_id)

    assert (await player.scoreboard(game_id)).ending == ending
    assert game_id in [entry.game_id for entry in await player.history()]
    with refused("PRIVATE"):
        await running.clients[0].scoreboard(game_id)
    assert (await running.clients[0].view(running_id)).public.table.round == 1


async def test_a_late_repeat_does_not_create_an_expired_game_again(forgetful, held):
    key = await held(Client(forgetful.url, await make_key(forgetful.settings["nats_url"])))
    players = [await held(Client(forgetful.url)) for _ in range(3)]
    sides = [{"player_ids": [(await player.sign_in("Guest")).id]} for player in players]
    request = CreateGameRequest(request_id="once", settings=pictomania_room(), sides=sides)
    created = await key.call(request, CreateGameResponse)
    await key.call(EndGameRequest(game_id=created.game_id), EndGameResponse)
    for player in players:
        await player.leave_room(created.room.id)
    await until_nothing_names(await held(open_store(forgetful.store_settings)), created.game_id, created.room.id)
    with refused("GAME_EXPIRED"):
        await key.call(request, CreateGameResponse)


async def test_a_tournament_keeps_its_games_until_it_closes_and_its_standings_for_good(forgetful, held):
    event = await organize(held, forgetful.url, "ABC", pictomania_room(), table_size=3, rounds=1)
    await event.desk.manage(start_round=1)
    await play_round(event.entrants.values())
    (game,) = (await event.round_done()).rounds[0].tables[0].games
    for entrant in event.entrants.values():
        await entrant.client.leave_room(game.room_id)
    await let_another_game_expire(forgetful, held)
    verify_bundle(await event.desk.export(), None)
    standings = await event.desk.standings("csv")

    store = await held(open_store(forgetful.store_settings))
    stored = [entry async for entry in store.tournaments.read(event.desk.id)]
    state = TOURNAMENTS.fold(TOURNAMENTS.commit_type.FromString(data) for _, data in stored)
    state, closing = TOURNAMENTS.commit(state, Actor(authority=AUTHORITY_SERVER), "", TOURNAMENTS.expire, 0, None)
    entry = LogEntry(version=state.version, commits=[closing.SerializeToString()], watch={"ended": True})
    await store.tournaments.append(event.desk.id, entry, stored[-1][0])

    await until_nothing_names(store, game.game_id, game.room_id)
    assert await event.desk.standings("csv") == standings
    with refused("GAME_EXPIRED"):
        await event.desk.export()


async def test_an_archive_verifies_without_its_expired_ink_and_younger_ink_stays(tmp_path, held):
    server = await held(Process(tmp_path, "serve", keep_ink_days=1, keep_games_days=1, metrics_port=free_port()))
    party = await held(gather_party(server.urls(3), pictomania_room()))
    game_id = await play_with_ink(party)
    before, _ = verify_archive(await party.clients[0].export(game_id), None)
    assert before.ink

    async def only_the_room_is_watched():
        return [await server.metric(f'inktable_live{{kind="{kind}"}}') for kind in ("game", "room")] == [0, 1]

    await eventually(only_the_room_is_watched)

    await server.kill()
    server.settings["keep_ink_days"] = AT_ONCE
    await server.start()

    async def without_ink():
        archive, _ = verify_archive(await party.clients[0].export(game_id), None)
        return not archive.ink and archive

    assert (await eventually(without_ink)).commits == before.commits
