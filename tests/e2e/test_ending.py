"""What follows a game: its gallery, the evening's score, and a rematch that waits for those who are still watching."""

from inktable.client import no_limite, pictomania, table
from inktable.protocol import limits
from inktable.v1 import game_pb2, room_pb2
from inktable.v1.moderation_pb2 import TakeDownRequest, TakeDownResponse
from inktable.v1.table_pb2 import GAME_STATUS_PAUSED, GAME_STATUS_PLAYING
from tests.support.game import refused
from tests.support.tables import everyone, in_step, no_limite_room, pictomania_room, roll_and_order, start_drawing


def guesses_of(drawing):
    return [(guess.text, guess.seats) for guess in drawing.wrong_guesses]


async def watch(party, seat, watching):
    request = room_pb2.UpdateMemberRequest(room_id=party.lives[0].room.id, change={"watching_ending": watching})
    await party.clients[seat].call(request, room_pb2.UpdateMemberResponse)


async def test_a_private_game_ends_in_a_gallery_and_a_score_and_its_rematch_waits(party_of, guest):
    settings = pictomania_room()
    settings.private, settings.deck = True, "pictomania-multilingual"
    party = await party_of(4, settings)
    game_id, lives, host = await start_drawing(party), party.lives, party.clients[0]
    hand = lives[0].view.private.pictomania.hand
    words = lives[0].view.public.pictomania.lists[hand.symbol].words
    rare, common = [number for number in range(1, 8) if number != hand.number][:2]
    for live, number in zip(lives[1:], (rare, common, common), strict=True):
        await live.play(pictomania.guess(0, number))
    with refused("GAME_IN_PROGRESS"):
        await host.gallery(game_id)
    for number in range(1, 6):
        for live in lives[:-1]:
            await live.play(pictomania.finish())
        await in_step(lives)
        for _ in range(2 * (number < 5)):
            await everyone(lives, pictomania.ready())

    gallery = await party.clients[1].gallery(game_id)
    assert [(each.round, each.seat) for each in gallery] == [
        (number, seat) for number in range(1, 6) for seat in range(4)
    ]
    assert gallery[0].words == [hand.word]
    assert guesses_of(gallery[0]) == [(words[common - 1], [2, 3]), (words[rare - 1], [1])]
    with refused("PRIVATE"):
        await (await guest()).gallery(game_id)

    await lives[0].wait_for(lambda: lives[0].room.evening.games)
    evening, ended = lives[0].room.evening, lives[0].view.public.table
    assert evening.last_game_id == game_id
    assert {score.player_id for score in evening.scores if score.points == 3} == {
        ended.seats[seat].player_id for seat in ended.ending.winner_seats
    }

    await watch(party, 1, True)
    await party.start()
    assert (lives[0].room.waits_for_watchers, lives[0].view.public.table.status) == (True, GAME_STATUS_PAUSED)
    await watch(party, 1, False)
    await lives[0].wait_for(lambda: lives[0].view.public.table.status == GAME_STATUS_PLAYING)
    assert lives[0].view.public.table.rated == ended.rated

    reset = await host.call(room_pb2.ResetEveningRequest(room_id=lives[0].room.id), room_pb2.ResetEveningResponse)
    assert not reset.room.HasField("evening")


async def test_typed_guesses_are_ranked_and_paged_and_what_is_taken_down_is_left_out(party_of, platform):
    party, key = await party_of(6, no_limite_room(guess_burst=20, guess_interval_ms=10)), await platform()
    game_id, lives = await start_drawing(party), party.lives

    def guessers():
        public = lives[0].view.public
        seats = public.table.sides[public.no_limite.turn].seats
        return [seat for seat in seats if seat != public.no_limite.lead_seat]

    async def win_round():
        for word in lives[lives[0].view.public.no_limite.lead_seat].view.private.no_limite.words[:]:
            await lives[guessers()[0]].play(no_limite.guess(word))
        await everyone(lives, no_limite.ready())

    (one, other), lead = guessers(), lives[0].view.public.no_limite.lead_seat
    words = lives[lead].view.private.no_limite.words[:]
    for seat, text in [(one, "zq"), (one, "xq xq xq"), (one, "Zzq"), (other, "zzq"), (other, "zzq"), (one, "rude qq")]:
        rude_id = (await lives[seat].play(no_limite.guess(text))).version
    for _ in range(limits.GALLERY_PAGE_VERSIONS // 2):
        await lives[0].play(table.pause())
        await lives[0].play(table.resume())
    await win_round()
    await roll_and_order(lives)
    await win_round()
    await lives[0].play(table.abandon())

    page = await key.call(game_pb2.ListGalleryRequest(game_id=game_id), game_pb2.ListGalleryResponse)
    assert ([drawing.round for drawing in page.drawings], bool(page.next_page_token)) == ([1, 1], True)
    rival = next(drawing for drawing in page.drawings if drawing.seat != lead)
    assert guesses_of(rival) == []
    for content in (
        {"guess": {"game_id": game_id, "guess_id": rude_id}},
        {"drawing": {"game_id": game_id, "canvas_id": rival.canvas_id}},
    ):
        await key.call(TakeDownRequest(content=content), TakeDownResponse)

    first, *later = await party.clients[0].gallery(game_id)
    assert (first.seat, first.words, {drawing.round for drawing in later}) == (lead, words, {2})
    assert guesses_of(first) == [("Zzq", [one, other]), ("xq xq xq", [one]), ("zq", [one])]
