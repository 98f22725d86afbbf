import pytest

from inktable.client import no_limite, table
from inktable.formats.archives.archive import parse_archive
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.v1.game_pb2 import View
from inktable.v1.ink_pb2 import ListInkRequest, ListInkResponse
from inktable.v1.replay_pb2 import (
    GetFrameRequest,
    GetFrameResponse,
    ListFramesRequest,
    ListFramesResponse,
    ListInkBatchesRequest,
    ListInkBatchesResponse,
    PlayBackRequest,
    PlayBackResponse,
)
from tests.support.game import refused
from tests.support.tables import in_step, no_limite_room, pictomania_room, quick_no_limite_room, start_drawing
from tests.support.waiting import eventually


async def frames_of(client, game_id, **fields):
    pages = client.pages(ListFramesRequest(game_id=game_id, **fields), ListFramesResponse)
    return [frame async for page in pages for frame in page.frames]


async def ink_at(client, game_id, **fields):
    pages = client.pages(GetFrameRequest(game_id=game_id, **fields), GetFrameResponse)
    return [chunk async for page in pages for chunk in page.ink]


def replay_calls(client, game_id):
    return [
        lambda: client.call(GetFrameRequest(game_id=game_id, seat=0), GetFrameResponse),
        lambda: client.call(ListFramesRequest(game_id=game_id, seat=0), ListFramesResponse),
        lambda: client.call(ListInkBatchesRequest(game_id=game_id), ListInkBatchesResponse),
    ]


def but_for_the_clock(view):
    """Live, the clock is read when the view is sent."""
    return View(game_id=view.game_id, version=view.version, seat=view.seat, public=view.public, private=view.private)


@pytest.mark.parametrize(
    "settings", [pictomania_room(), quick_no_limite_room(last_space=6)], ids=["pictomania", "no-limite"]
)
async def test_each_seats_frames_are_what_it_was_sent_live(party_of, guest, held, settings):
    party, stranger = await party_of(4, settings), await guest()
    game_id = await party.start()
    sent = [([], {}) for _ in party.lives]
    for live, (events, views) in zip(party.lives, sent, strict=True):

        async def note(update, receive=live._update, events=events, views=views):
            events.extend(update.events)
            views[update.view.version] = update.view
            await receive(update)

        live._update = note
    first = party.lives[0].view.version
    last = await party.play(game_id)

    everything = await frames_of(stranger, game_id)
    assert [frame.view.version for frame in everything] == list(range(1, last.version + 1))
    for seat, (events, views) in enumerate(sent):
        frames = await frames_of(stranger, game_id, seat=seat)
        assert len(views) > 5
        for version, view in views.items():
            assert but_for_the_clock(frames[version - 1].view) == but_for_the_clock(view)
            assert everything[version - 1].secrets[seat] == view.private
        assert [event for frame in frames[first:] for event in frame.events] == events
        assert not any(frame.secrets for frame in frames)

    commits = parse_archive(await stranger.export(game_id)).commits
    untold = [logged.event for commit in commits for logged in commit.events if not (logged.everyone or logged.seats)]
    assert untold
    assert not any(event in untold for frame in everything for event in frame.events)
    played_back = await stranger.call(PlayBackRequest(commits=commits), PlayBackResponse)
    for frame in played_back.frames:
        frame.view.game_id = game_id
    assert list(played_back.frames) == everything[: max(1, len(played_back.frames))]


async def test_a_moment_shows_a_seat_only_the_canvases_that_it_could_see_and_the_ink_so_far(party_of):
    party = await party_of(4, no_limite_room())
    game_id, (red, blue, guesser, _), client = await start_drawing(party), party.lives, party.clients[0]
    blank, canvases = red.view.version, [red.my_canvas, blue.my_canvas]
    for live in (red, blue):
        await live.draw(live.my_canvas, [(1, 1, 0)])
    for live in (red, blue):
        await live.ink_stored()
    drawn = (await guesser.play(no_limite.guess("xq"))).version
    await red.play(table.abandon())

    async def inked(**fields):
        return [chunk.canvas_id for chunk in await ink_at(client, game_id, **fields)]

    assert [await inked(version=drawn, seat=seat) for seat in range(4)] == [[canvas] for canvas in canvases] * 2
    assert await inked(version=drawn) == await inked(seat=2) == canvases
    assert await inked(version=blank) == []
    frames = await frames_of(client, game_id, seat=2)
    elapsed_ms = frames[drawn - 1].at_ms - frames[0].at_ms
    for at, version in [({"elapsed_ms": elapsed_ms - 100}, blank), ({"elapsed_ms": 2**32 - 1}, len(frames))]:
        answer = await client.call(GetFrameRequest(game_id=game_id, seat=2, **at), GetFrameResponse)
        assert answer.frame == frames[version - 1]
    assert [player.name for player in answer.players] == [player.name for player in red.players]
    for field, value in [("version", 0), ("version", len(frames) + 1), ("seat", 4), ("page_token", "1-x")]:
        with refused("INVALID_FIELD") as caught:
            await inked(**{field: value})
        assert caught.value.metadata["field"] == field
    assert await frames_of(client, game_id, after_version=2**32 - 1) == []
    with refused("GAME_NOT_FOUND"):
        await frames_of(client, "*")


async def test_frames_and_ink_come_whole_in_pages(party_of):
    party = await party_of(4, no_limite_room(guess_interval_ms=10, guess_burst=20))
    game_id, (red, blue, *guessers), client = await start_drawing(party), party.lives, party.clients[0]
    for live in (red, blue, red):
        await live.draw(live.my_canvas, [(4000, 3000, 800_000)] * 25_000)
        await live.ink_stored()

    async def guess(number):
        try:
            return await guessers[number % 2].play(no_limite.guess(f"{number} {'字' * 70}"))
        except Refusal as refusal:  # The server can answer faster than the game lets anyone guess.
            if refusal.reason != "TOO_FAST":
                raise

    for number in range(140):
        await eventually(lambda number=number: guess(number))
    last = (await red.play(table.abandon())).version

    pages = [page async for page in client.pages(ListFramesRequest(game_id=game_id), ListFramesResponse)]
    assert len(pages) > 1
    assert all(page.ByteSize() < 1.1 * limits.FRAME_PAGE_BYTES for page in pages)
    assert [frame.view.version for page in pages for frame in page.frames] == list(range(1, last + 1))
    pages = [page async for page in client.pages(ListInkBatchesRequest(game_id=game_id), ListInkBatchesResponse)]
    assert len(pages) > 1
    assert sum(len(chunk.stroke.x) for page in pages for batch in page.batches for chunk in batch.chunks) == 75_000
    assert sum(len(chunk.stroke.x) for chunk in await ink_at(client, game_id)) == 75_000
    request = ListInkBatchesRequest(game_id=game_id, page_token=pages[-1].resume_token)
    assert not (await client.call(request, ListInkBatchesResponse)).batches


async def test_a_running_game_is_not_replayed_to_its_host_its_players_or_its_spectators(party_of, guest):
    party, spectator = await party_of(3, pictomania_room()), await guest()
    await spectator.join_room(party.lives[0].room.code, spectator=True)
    game_id = await start_drawing(party)
    for client in (*party.clients[:2], spectator, await guest()):
        for call in replay_calls(client, game_id):
            with refused("GAME_IN_PROGRESS"):
                await call()


async def test_a_private_game_is_for_its_players_and_the_rooms_members(party_of, guest):
    settings = pictomania_room()
    settings.private = True
    party, member, stranger = await party_of(3, settings), await guest(), await guest()
    game_id, room, gone = await start_drawing(party), party.lives[0].room, party.clients[2]
    await party.lives[0].play(table.abandon())
    await in_step(party.lives)
    await member.join_room(room.code, spectator=True)
    await gone.leave_room(room.id)

    def calls(client):
        return [
            *replay_calls(client, game_id),
            *(lambda read=read: read(game_id) for read in (client.export, client.view, client.events)),
            lambda: client.scoreboard(game_id),
            lambda: client.call(ListInkRequest(game_id=game_id), ListInkResponse),
        ]

    for call in calls(stranger):
        with refused("PRIVATE"):
            await call()
    for client in (party.clients[1], gone, member):
        for call in calls(client):
            assert await call()
