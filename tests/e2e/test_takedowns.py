"""A drawing or a guess that is taken down goes from screens, reads, replays and exports, on every gateway."""

import asyncio
import uuid

import pytest
from google.protobuf.json_format import ParseDict

from inktable.bots.entrants import play_round
from inktable.bots.party import gather_party
from inktable.client import Client, no_limite, table
from inktable.formats.archives.verify import verify_archive
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.store import open_store
from inktable.infra.store.wiping import WipeBudget
from inktable.protocol import limits
from inktable.protocol.ink.drawing import strokes_on
from inktable.v1 import game_pb2, ink_pb2, replay_pb2
from inktable.v1.content_pb2 import Content, Withheld
from inktable.v1.moderation_pb2 import TakeDownRequest, TakeDownResponse
from tests.support.game import refused
from tests.support.gateways import another_gateway
from tests.support.keys import make_key
from tests.support.organizing import organize
from tests.support.process import Process, run
from tests.support.servers import nats_server, redis_server
from tests.support.tables import in_step, logged_commits, no_limite_room, pictomania_room, start_drawing
from tests.support.waiting import eventually
from tests.support.wire import open_socket

pytestmark = pytest.mark.xdist_group("takedowns")

LINE = [(100, 100, 0), (900, 900, 20)]


@pytest.fixture(scope="module")
async def second(server, tmp_path_factory):
    async with another_gateway(server, tmp_path_factory.mktemp("second")) as gateway:
        yield gateway


async def take_down(key, **content):
    return (await key.call(TakeDownRequest(content=content), TakeDownResponse)).player_id


async def ask(client, module, method, **fields):
    return await client.call(getattr(module, f"{method}Request")(**fields), getattr(module, f"{method}Response"))


def guesser_of(party):
    """The seat that guesses for the lead drawer."""
    public = party.lives[0].view.public
    (seat,) = set(public.table.sides[public.no_limite.turn].seats) - {public.no_limite.lead_seat}
    return seat


async def all_reads(key, party, game_id):
    """All that the calls give of a game's guesses, as text."""
    reads = [await ask(key, replay_pb2, method, game_id=game_id) for method in ("GetFrame", "ListFrames")]
    for client in party.clients:
        reads += [await client.view(game_id), *await client.events(game_id)]
    return "".join(map(str, reads))


async def test_a_drawing_goes_in_mid_stroke_and_takes_no_more_ink(server, second, platform, held):
    party = await held(gather_party([second.url, server.grpc_url, second.grpc_url], pictomania_room()))
    game_id, key, (drawer, other, _) = await start_drawing(party), await platform(), party.lives
    canvas, kept = drawer.my_canvas, other.my_canvas
    old_client = await held(open_socket(second.url, party.clients[2].token, drawer.room.id))
    await other.draw(kept, LINE)
    await drawer.draw(canvas, LINE)
    await drawer.ink_stored()
    for _ in range(2):  # These are not stored yet, and the second is drawn with a lent pen.
        await drawer.draw(canvas, LINE)
    await other.wait_for(lambda: len(other.strokes(canvas)) == 3)

    for _ in range(2):
        assert await take_down(key, drawing={"game_id": game_id, "canvas_id": canvas}) == drawer.player_id

    withheld = Withheld(game_id=game_id, canvas_ids=[canvas])
    for live in party.lives:
        await live.wait_for(lambda live=live: live.withheld == withheld and live.strokes(kept))
        assert not live.strokes(canvas)
    assert drawer.my_canvas is None

    def seen_by(socket):
        chunks = (chunk for frame in socket.all("ink") for chunk in frame["chunks"])
        return [ParseDict(chunk, ink_pb2.InkChunk()) for chunk in chunks]

    await eventually(lambda: any(chunk.HasField("clear") for chunk in seen_by(old_client)))
    assert not strokes_on(canvas, seen_by(old_client))
    await drawer.draw(canvas, LINE)
    with refused("CANVAS_CLOSED") as caught:
        await drawer.ink_stored()
    assert "moderator" in caught.value.message
    chunk = {"canvas_id": canvas, "pen_epoch": 1, "undo": {}}
    with refused("CANVAS_CLOSED"):
        await ask(
            await held(Client(server.url, party.clients[0].token)), ink_pb2, "SendInk", game_id=game_id, chunks=[chunk]
        )

    await other.ink_stored()
    latecomer = await held(open_socket(server.url, party.clients[2].token, drawer.room.id))
    await latecomer.first("withheld")
    await eventually(lambda: {chunk.canvas_id for chunk in seen_by(latecomer)} == {kept, canvas})
    assert strokes_on(kept, seen_by(latecomer))
    assert [chunk.WhichOneof("kind") for chunk in seen_by(latecomer) if chunk.canvas_id == canvas] == ["clear"]
    await drawer.play(table.abandon())
    archive, _ = verify_archive(await key.export(game_id), None)
    frame, listed = [await ask(key, replay_pb2, method, game_id=game_id) for method in ("GetFrame", "ListInkBatches")]
    assert frame.withheld == listed.withheld == archive.header.withheld == withheld
    for chunks in (
        frame.ink,
        (await ask(party.clients[1], ink_pb2, "ListInk", game_id=game_id)).chunks,
        *([chunk for batch in batches for chunk in batch.chunks] for batches in (listed.batches, archive.ink)),
    ):
        assert [chunk.canvas_id for chunk in chunks] == [kept]
    store = await held(open_store(server.store_settings))
    assert await store.ink.erase(game_id, {canvas}, WipeBudget()), "erasure still finds the hidden ink"


async def test_a_guess_goes_from_everywhere_but_the_log(server, second, platform, held, tmp_path):
    party = await held(
        gather_party([server.url, second.url, second.grpc_url, server.grpc_url], no_limite_room(guess_burst=20))
    )
    game_id, key = await start_drawing(party), await platform()
    guesser, client = party.lives[guesser_of(party)], party.clients[guesser_of(party)]
    move = no_limite.guess("something rude")
    move.round = 1
    rude = {"request_id": "rude", "game_id": game_id, "move": move}
    guess_id = (await ask(client, game_pb2, "Play", **rude)).version
    await guesser.play(no_limite.guess("something kind"))
    assert "rude" in str(guesser.view)

    assert await take_down(key, guess={"game_id": game_id, "guess_id": guess_id}) == guesser.player_id

    for live in party.lives:
        await live.wait_for(lambda live=live: live.withheld.guess_ids == [guess_id])
    shown = [(guess.text, guess.withheld) for guess in guesser.view.private.no_limite.team_guesses]
    assert shown == [("***", True), ("something kind", False)]
    sockets = [await held(open_socket(each.url, client.token, guesser.room.id)) for each in (server, second)]
    for socket in sockets:
        await socket.first("withheld")
    for word in party.lives[guesser.view.public.no_limite.lead_seat].view.private.no_limite.words[:]:
        await guesser.play(no_limite.guess(word))
    await in_step(party.lives)
    assert guesser.view.public.no_limite.phase == no_limite.REVIEW
    for socket in sockets:
        await socket.first("game", lambda update: update["view"]["version"] >= guesser.view.version)
        assert ("rude" in str(socket.messages), "something kind" in str(socket.messages)) == (False, True)
    reads = await all_reads(key, party, game_id)
    assert ("rude" in reads, "something kind" in reads) == (False, True)
    assert "***" in str(await ask(client, game_pb2, "Play", **rude))

    await party.lives[0].play(table.abandon())
    (path := tmp_path / "game.ndjson").write_text(await client.export(game_id))
    assert "something rude" not in path.read_text()
    checked = await run("replay", "verify", path)
    assert (checked.returncode, checked.stderr) == (0, "")
    assert f"Withheld by a moderator: the text of the guess at version {guess_id}." in checked.stdout
    assert "something rude" in str(await logged_commits(server.store_settings, game_id))


async def test_what_is_not_there_cannot_be_taken_down(party_of, platform):
    game_id, key = await start_drawing(await party_of(3, pictomania_room())), await platform("moderation")
    for number in (0, 4, 2**32 - 1):
        for kind, field in (("drawing", "canvas_id"), ("guess", "guess_id")):
            with refused("CONTENT_NOT_FOUND"):
                await take_down(key, **{kind: {"game_id": game_id, field: number}})
    for unknown in ("", "a.>", "0" * len(game_id)):
        with refused("GAME_NOT_FOUND"):
            await take_down(key, drawing={"game_id": unknown, "canvas_id": 1})


async def test_an_export_is_not_joined_from_before_and_after_a_takedown(party_of, platform):
    party, key = await party_of(3, pictomania_room()), await platform()
    game_id = await start_drawing(party)
    await party.lives[0].play(table.abandon())
    before = await key.export(game_id)
    assert (await ask(key, game_pb2, "ExportGame", game_id=game_id, page_token="10")).text == before[10:]
    await take_down(key, drawing={"game_id": game_id, "canvas_id": 1})
    with refused("INVALID_FIELD") as caught:
        await ask(key, game_pb2, "ExportGame", game_id=game_id, page_token="10")
    assert "taken down" in caught.value.message


async def test_a_bundle_verifies_and_names_the_game_that_withholds_something(server, platform, held, tmp_path):
    event = await organize(held, server.url, "ABC", pictomania_room(), table_size=3, rounds=1)
    await event.desk.manage(start_round=1)
    await play_round(event.entrants.values())
    (game,) = (await event.round_done()).rounds[0].tables[0].games
    await take_down(await platform(), drawing={"game_id": game.game_id, "canvas_id": 2})
    (path := tmp_path / "cup.ndjson").write_text(await event.desk.export())
    checked = await run("replay", "verify", path)
    assert (checked.returncode, checked.stderr) == (0, "")
    assert f"Game {game.game_id}. Withheld by a moderator: the ink of canvas 2." in checked.stdout


@pytest.mark.both_nats
async def test_a_games_record_takes_concurrent_repeats_up_to_its_limit_and_a_new_replica_reads_it(
    server, held, monkeypatch
):
    monkeypatch.setattr(limits, "TAKEDOWNS_PER_GAME", 4)
    takedowns, game_id = (await held(open_store(server.store_settings))).takedowns, uuid.uuid4().hex
    contents = [Content(guess={"game_id": game_id, "guess_id": number}) for number in range(1, 6)]
    await asyncio.gather(*map(takedowns.add, contents[:4] * 2))
    with refused("TOO_LARGE"):
        await takedowns.add(contents[4])
    assert [await takedowns.has(each) for each in contents] == [True] * 4 + [False]

    started_later = (await held(open_store(server.store_settings))).takedowns
    await started_later.follow(await held(Tasks()))
    assert started_later.known(game_id).guess_ids == [1, 2, 3, 4]


async def test_the_blocklist_masks_what_is_shown_and_changes_neither_verdict_nor_export(tmp_path, held):
    (blocklist := tmp_path / "blocklist.txt").write_text("darn\n")
    urls = {"nats_url": await held(nats_server(tmp_path)), "redis_url": await held(redis_server(tmp_path))}
    server = await held(Process(tmp_path, "serve", blocklist=blocklist, **urls))
    party = await held(gather_party(server.urls(4), no_limite_room(guess_burst=20)))
    game_id, key = await start_drawing(party), await held(Client(server.url, await make_key(urls["nats_url"])))
    guesser = party.lives[guesser_of(party)]
    words = party.lives[guesser.view.public.no_limite.lead_seat].view.private.no_limite.words[:]
    answer = await guesser.play(no_limite.guess("DÁRN darning"))
    assert "**** darning" in str(answer)
    assert guesser.view.private.no_limite.team_guesses[0].text == "**** darning"

    blocklist.write_text(f"darn\n{words[0]}\n")
    await eventually(lambda: server.log.read_text().count("the blocklist was read again"))
    for word in words:
        await guesser.play(no_limite.guess(word))
    assert all(card.HasField("won_by") for card in guesser.view.public.no_limite.cards)

    async def is_right_guess_masked():
        return "*" in (await key.view(game_id)).public.no_limite.guesses[1].text

    await eventually(is_right_guess_masked)
    await party.lives[0].play(no_limite.void_card(0, "darn letters"))
    await party.lives[0].play(table.abandon())
    archive, _ = verify_archive(await key.export(game_id), None)
    assert archive.header.format_version == 1
    assert [drawing.wrong_guesses for drawing in await key.gallery(game_id)] == [[], []]
    assert "darn letters" in str(archive.commits)
    played_back = await ask(key, replay_pb2, "PlayBack", commits=archive.commits)
    for shown in (await all_reads(key, party, game_id), str(played_back), str(party.lives[0].view)):
        assert ("RN darning" in shown, "darn letters" in shown) == (False, False)
        assert ("**** darning" in shown, "**** letters" in shown) == (True, True)
