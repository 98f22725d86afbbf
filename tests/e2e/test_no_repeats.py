"""A room's rematches deal what it has not seen, and each still verifies and plays back from its archive alone."""

from inktable.client import table
from inktable.formats.archives.verify import verify_archive
from inktable.v1.replay_pb2 import PlayBackRequest, PlayBackResponse
from inktable.v1.room_pb2 import ROOM_STATUS_OPEN
from tests.support.no_limite import made_up_word
from tests.support.tables import no_limite_room, pictomania_room, start_drawing


async def end_early(party):
    host = party.lives[0]
    await host.play(table.abandon())
    await host.wait_for(lambda: host.room.status == ROOM_STATUS_OPEN)


async def check_archive(client, game_id):
    archive, _ = verify_archive(await client.export(game_id), None)
    assert archive.commits[0].command.create.seen_before.bitmap
    assert (await client.call(PlayBackRequest(commits=archive.commits), PlayBackResponse)).frames
    return archive


async def test_games_that_end_early_use_up_a_level_of_a_deck_of_several_languages(party_of):
    settings = pictomania_room()
    settings.deck = "pictomania-multilingual"
    party, shown = await party_of(3, settings), set()
    host = party.lives[0]
    assert host.room.deck_languages == ["en", "pt-BR", "it", "es"]
    for _ in range(5):
        game_id = await start_drawing(party)
        shown |= {tuple(each.translations[2].words) for each in host.view.public.pictomania.lists}
        await end_early(party)
    assert len(shown) == 30
    assert (await check_archive(party.clients[0], game_id)).header.deck.other_languages == ["pt-BR", "it", "es"]


async def test_an_imported_list_of_thirty_words_is_dealt_without_a_repeat(party_of):
    party = await party_of(4, settings := no_limite_room())
    client, host, shown = party.clients[0], party.lives[0], []
    words = "\n".join(made_up_word(number) for number in range(30))
    settings.deck = (await client.import_deck(host.room.id, words.encode(), language="de")).deck.name
    assert (await client.update_settings(host.room.id, settings)).deck_languages == ["de"]
    while len(shown) < 18:  # A wildcard shows five words of each pile, so no pile of ten runs out.
        game_id = await start_drawing(party)
        await end_early(party)
        archive, _ = verify_archive(await client.export(game_id), None)
        events = (logged.event.no_limite for commit in archive.commits for logged in commit.events)
        shown += {word for event in events for line in event.lines_dealt.lines for word in line.words}
    assert len(set(shown)) == len(shown)
    await check_archive(client, game_id)
