"""The set's games. The archive named after a game is of its latest ruleset."""

from inktable.client import no_limite, pictomania, table
from inktable.formats.archives.archive import read_archive
from inktable.games.registry import GAMES
from inktable.v1.room_pb2 import ROOM_STATUS_OPEN, UpdateMemberRequest, UpdateMemberResponse
from tests.compatibility.making.decks import FORMS, MULTILINGUAL
from tests.compatibility.making.scene import PATIENT, STROKE
from tests.support.platform import mint
from tests.support.practice import play_out
from tests.support.tables import (
    end_pictomania_round,
    everyone,
    in_step,
    no_limite_room,
    pictomania_room,
    roll_and_order,
    start_drawing,
)


async def carry_over(scene):
    """Finishes the game that the previous release left running, and keeps one game of each earlier ruleset."""
    running = scene.inherited["running"]
    await (await scene.party_in(running["room"], scene.users[:3])).play(running["id"])
    await scene.keep_game("begun-before-upgrade", running["id"])
    for name, played in scene.inherited["games"].items():
        header = read_archive(scene.previous / f"{name}.ndjson").header
        kept_as = f"{header.game}-ruleset-{header.ruleset_version}"
        if name in (header.game, kept_as) and header.ruleset_version < GAMES[header.game].latest.version:
            await scene.keep_game(kept_as, played["id"])


async def play_no_limite(scene):
    """A game and its rematch with the imported deck. The host then locks the room and changes its code."""
    settings = no_limite_room(PATIENT, last_space=8, guess_burst=5)
    scene.party = party = await scene.gather(scene.users, settings)
    host, room = party.clients[0], party.lives[0].room
    settings.deck = (await host.import_deck(room.id, (scene.out / "imported.deck").read_bytes())).deck.name
    await host.update_settings(room.id, settings)

    game_id, won = await _win_by_forms(party)
    await scene.keep_game("no-limite", game_id)
    scene.facts["won_by_forms"] = won
    scene.facts["deck_sha256"] = party.lives[0].view.public.table.deck_sha256
    await _win_by_forms(party)

    code = (await host.update_access(room.id, locked=True, new_code=True)).code
    scene.facts["room"] = {"id": room.id, "code": code, "old_code": room.code, "deck": settings.deck}
    scene.ask_at_end(host, "GetRoom", room_id=room.id)
    scene.ask_at_end(host, "ListGallery", game_id=game_id)


async def _win_by_forms(party):
    """Plays a game in which every card is won, after one wrong guess a round. Returns its id and the forms that won."""
    game_id, lives, won = await party.start(), party.lives, {}
    while not lives[0].view.public.table.HasField("ending"):
        await roll_and_order(lives)
        public = lives[0].view.public
        lead = public.no_limite.lead_seat
        drawer, team = lives[lead], public.table.sides[public.table.seats[lead].side].seats
        guesser = lives[next(seat for seat in team if seat != lead)]
        await drawer.draw(drawer.my_canvas, STROKE)
        await drawer.ink_stored()
        await guesser.play(no_limite.guess("um rabisco"))
        for slot, word in enumerate(list(drawer.view.private.no_limite.words)):
            await guesser.play(no_limite.guess(FORMS.get(word, word)))
            await in_step(lives)
            assert guesser.view.public.no_limite.cards[slot].HasField("won_by"), word
            won |= {word: FORMS[word]} if word in FORMS else {}
        for move in (no_limite.hold(), no_limite.release()):
            await lives[0].play(move)
        await everyone(lives, no_limite.ready())
    await lives[0].wait_for(lambda: lives[0].room.status == ROOM_STATUS_OPEN)
    return game_id, won


async def play_with_a_substitute(scene):
    """A player leaves in the second round, a watcher takes the seat, and the host then finishes the game early."""
    settings = pictomania_room(PATIENT)
    settings.deck = "pictomania-sketchbook-en"
    party = await scene.gather(scene.users, settings)
    host, room = party.lives[0], party.lives[0].room
    game_id = await start_drawing(party)
    await host.draw(host.my_canvas, STROKE)
    await host.ink_stored()
    await end_pictomania_round(party.lives)
    watcher = await scene.client((await mint(scene.key, "Eva", "user-substitute")).token)
    await watcher.join_room(room.code, spectator=True)
    await scene.users[3].leave_room(room.id)
    await host.wait_for(lambda: host.view.public.table.seats[3].removed)
    await watcher.take_seat(room.id, game_id, 3)
    await host.wait_for(lambda: not host.view.public.table.seats[3].removed)
    await host.play(table.finish())
    await scene.keep_game("substitute", game_id)


async def play_practice(scene):
    room = await scene.users[3].practice(pictomania_room().game, seed=7, table=PATIENT)
    view = await play_out(await scene.held(scene.users[3].live(room.id)))
    await scene.keep_game("practice", view.game_id)


async def play_pictomania(scene):
    """Each player reads the deck in a language of their own."""
    settings = pictomania_room(PATIENT)
    settings.deck = MULTILINGUAL
    scene.party = party = await scene.gather(scene.users[:3], settings)
    room_id = party.lives[0].room.id
    for client, language in zip(party.clients, ("es", "pt-BR", "it"), strict=True):
        await client.call(UpdateMemberRequest(room_id=room_id, change={"language": language}), UpdateMemberResponse)
    await party.play(game_id := await party.start())
    await scene.keep_game("pictomania", game_id)
    scene.ask_at_end(party.clients[0], "GetRoom", room_id=room_id)


async def leave_one_running(scene):
    """The Pictomania room's rematch stops in its first round, with a stroke drawn and a guess made."""
    live, chat = scene.party.lives[0], "Olá, até já"
    await live.wait_for(lambda: live.room.status == ROOM_STATUS_OPEN)
    await live.say(chat)
    game_id = await start_drawing(scene.party)
    await live.draw(live.my_canvas, STROKE)
    await live.ink_stored()
    await live.play(pictomania.guess(pile=1, number=4))
    running = {"id": game_id, "room": live.room.id, "stroke": STROKE, "chat": chat, "canvas": live.my_canvas}
    scene.facts["running"] = running | {"private": live.view.private.SerializeToString().hex()}
