"""A release that adds a ruleset, rolled out while a game is being played."""

import asyncio

from inktable.bots.party import gather_party
from inktable.client import no_limite
from inktable.games.no_limite.definition import NO_LIMITE
from inktable.v1.table_pb2 import OUTCOME_COMPLETED
from tests.support import next_release
from tests.support.process import INKTABLE, SIGNING_KEY, Process, run
from tests.support.servers import nats_server, redis_server
from tests.support.tables import everyone, in_step, no_limite_room, pictomania_room, roll_and_order, start_drawing

LATEST = NO_LIMITE.latest.version


async def wins_with_a_synonym(party):
    """Guesses the first card by a synonym, which this release accepts and the next release's judge does not."""
    view = party.lives[0].view
    drawer = party.lives[view.public.no_limite.lead_seat]
    team = view.public.table.sides[view.public.table.seats[drawer.view.seat].side].seats
    guesser = party.lives[next(seat for seat in team if seat != drawer.view.seat)]
    await guesser.play(no_limite.guess(drawer.view.private.no_limite.words[0][::-1]))
    await in_step(party.lives)
    return guesser.view.public.no_limite.cards[0].HasField("won_by")


async def party_with_synonyms(server, held):
    """Each word's synonym is the word backwards."""
    party = await held(gather_party(server.urls(4), no_limite_room()))
    words = [f"{first}{second}{first}{second}oz" for first in "bcdfgh" for second in "klmnpq"]
    rows = "".join(f"{word},{word[::-1]}\n" for word in words)
    host, room_id = party.clients[0], party.lives[0].room.id
    imported = await host.import_deck(room_id, f"word,synonyms\n{rows}".encode(), language="en")
    settings = no_limite_room(last_space=1)
    settings.deck = imported.deck.name
    await host.update_settings(room_id, settings)
    return party


async def finish(party):
    """Wins every card by its own word, round after round, so that no clock has to run out."""
    while not party.lives[0].view.public.table.HasField("ending"):
        public, table = party.lives[0].view.public.no_limite, party.lives[0].view.public.table
        team = table.sides[table.seats[public.lead_seat].side].seats
        guesser = party.lives[next(seat for seat in team if seat != public.lead_seat)]
        for card, word in zip(
            public.cards, list(party.lives[public.lead_seat].view.private.no_limite.words), strict=True
        ):
            if not card.HasField("won_by"):
                await guesser.play(no_limite.guess(word))
        await in_step(party.lives)
        await everyone(party.lives, no_limite.ready())
        if not party.lives[0].view.public.table.HasField("ending"):
            await roll_and_order(party.lives)
    return party.lives[0].view


async def test_a_game_carried_over_an_upgrade_keeps_its_ruleset_beside_a_game_of_the_next(tmp_path, held):
    shared = {
        "nats_url": await held(nats_server(tmp_path)),
        "redis_url": await held(redis_server(tmp_path)),
        "signing_key": SIGNING_KEY,
    }
    server = await held(Process(tmp_path, "serve", **shared))
    old, new = [await party_with_synonyms(server, held) for _ in range(2)]
    await start_drawing(old)

    await server.kill()
    server.command = next_release.COMMAND
    # As in a rolling upgrade, one rules replica is still of the old release.
    await asyncio.gather(server.start(), held(Process(tmp_path, "service", "rules", **shared)))
    await start_drawing(new)
    assert [await wins_with_a_synonym(party) for party in (old, new)] == [True, False]

    files = []
    for version, party in enumerate((old, new), LATEST):
        view = await finish(party)
        assert (view.public.table.ruleset_version, view.public.table.ending.outcome) == (version, OUTCOME_COMPLETED)
        files.append(tmp_path / f"{version}.ndjson")
        files[-1].write_text(await party.clients[0].export(view.game_id))
    checks = [
        run("replay", "verify", file, command=each) for each in (next_release.COMMAND, INKTABLE) for file in files
    ]
    *verified, too_new = await asyncio.gather(*checks)
    assert [(result.returncode, result.stderr) for result in verified] == [(0, "")] * 3
    assert too_new.returncode == 1
    assert f"played by ruleset {LATEST + 1}, which this Inktable does not have" in too_new.stderr

    # About half of these games hash to the old replica, which must pass them on.
    for _ in range(8):
        async with asyncio.timeout(30), gather_party(server.urls(3), pictomania_room()) as party:
            await start_drawing(party)
            assert list(party.lives[0].view.public.pictomania.tokens) == [4, 2]
