"""A broadcast shows what a spectator may see, or a round behind the secrets that no longer matter."""

from inktable.client import no_limite, pictomania, table
from inktable.formats.archives.bundle import verify_bundle
from inktable.protocol import limits
from inktable.v1.broadcast_pb2 import GetBroadcastRequest, GetBroadcastResponse
from inktable.v1.player_pb2 import CreateViewTokenRequest, CreateViewTokenResponse
from tests.support.broadcast import draw, playing
from tests.support.game import refused
from tests.support.no_limite import made_up_word
from tests.support.organizing import organize
from tests.support.platform import call
from tests.support.process import run
from tests.support.tables import everyone, in_step, no_limite_room, pictomania_room, roll_and_order
from tests.support.tokens import ask
from tests.support.waiting import eventually

EXACT = {"synonyms": False, "short_names": False, "typos": False}


class Viewer:
    def __init__(self, client, event, lives):
        self.client, self.tournament_id, self.game_id = client, event.desk.id, lives[0].view.game_id
        self.seen = []

    async def ask(self, resume_token=""):
        games = [{"game_id": self.game_id, "resume_token": resume_token}]
        request = GetBroadcastRequest(tournament_id=self.tournament_id, games=games)
        games = (await self.client.call(request, GetBroadcastResponse)).games
        self.seen += games
        return games[0] if games else None

    async def sees(self, condition, resume_token=""):
        async def check():
            game = await self.ask(resume_token)
            return game if game is not None and condition(game) else None

        return await eventually(check)


async def abandon(event, lives):
    await ask(event.desk.client, "Play", request_id="abandon", game_id=lives[0].view.game_id, move=table.abandon())


def canvases_in(game):
    return {chunk.canvas_id for chunk in game.ink}


async def test_live_it_shows_a_spectators_view_and_only_what_is_new(server, held, guest, key):
    event, (lives,) = await playing(held, server.url, "ABC", pictomania_room())
    await everyone(lives, pictomania.ready())
    viewer, first = Viewer(await guest(), event, lives), await draw(lives[0])
    game = await viewer.sees(lambda game: game.ink)
    assert (canvases_in(game), game.ink_restarts, game.view.public) == ({first}, True, lives[0].view.public)
    assert not game.secrets
    assert not game.view.HasField("private")
    assert sorted(player.name for player in game.players) == list("ABC")
    assert len(lives[0].room.members) == len(lives)

    second = await draw(lives[1])
    more = await viewer.sees(lambda game: game.ink, game.resume_token)
    assert (canvases_in(more), more.ink_restarts, more.HasField("view")) == ({second}, False, False)
    assert canvases_in(await viewer.sees(lambda game: game.ink_restarts, "no-such-²")) == {first, second}

    await call(key, "TakeDown", content={"drawing": {"game_id": viewer.game_id, "canvas_id": first}})
    after = await viewer.sees(lambda game: game.withheld.canvas_ids, more.resume_token)
    assert (canvases_in(after), after.ink_restarts) == ({second}, True)


async def test_no_word_or_hidden_canvas_is_on_air_until_its_round_is_over(server, held, guest, key):
    room = no_limite_room(precision=EXACT)
    event, (lives,) = await playing(held, server.url, "ABCD", room, team_size=2)
    await roll_and_order(lives)
    drawer = lives[lives[0].view.public.no_limite.lead_seat]
    side = lives[0].view.public.table.seats[drawer.view.seat].side
    guesser = next(lives[seat] for seat in lives[0].view.public.table.sides[side].seats if lives[seat] is not drawer)
    words, canvas = list(drawer.view.private.no_limite.words), await draw(drawer)
    wrong = (await guesser.play(no_limite.guess("xqzzy"))).version
    viewer = Viewer(await guest(), event, lives)
    live = await viewer.sees(lambda game: game.view.version >= wrong)
    assert (list(live.ink), list(live.secrets)) == ([], [])
    assert [card.word for card in live.view.public.no_limite.cards] == [""] * 3

    await event.desk.manage(set_broadcast_behind=True)
    for word in words:
        await guesser.play(no_limite.guess(word))
    # An arbiter's browser may be on a stream, so it is shown no more.
    for each in (viewer, Viewer(event.desk.client, event, lives)):
        assert (await each.sees(lambda game: True)).off_air
    await call(key, "TakeDown", content={"guess": {"game_id": viewer.game_id, "guess_id": wrong}})
    await in_step(lives)
    await everyone(lives, no_limite.ready())
    await roll_and_order(lives)
    next_drawer = lives[lives[0].view.public.no_limite.lead_seat]
    await draw(next_drawer)

    game = await viewer.sees(lambda game: game.view.public.no_limite.phase == no_limite.REVIEW)
    assert list(game.secrets[drawer.view.seat].no_limite.words) == words
    assert (game.view.public.table.round, canvases_in(game)) == (1, {canvas})
    assert [guess.withheld for guess in game.view.public.no_limite.guesses if guess.id == wrong] == [True]
    assert "xqzzy" not in str(viewer.seen)
    for word in next_drawer.view.private.no_limite.words:
        assert f'words: "{word}"' not in str(viewer.seen)


async def test_a_tournaments_own_list_waits_for_every_table(server, held, guest):
    owner, room = await guest(), pictomania_room()
    lists = "\n".join(",".join(made_up_word((row, n)) for n in range(7)) for row in range(30))
    room.deck = (await owner.import_deck((await owner.create_room(room)).id, lists.encode())).deck.name
    event, (first, second) = await playing(held, server.url, "ABCDEF", room, table_size=3, broadcast_behind=True)
    await everyone(first, pictomania.ready())
    hands = [live.view.private for live in first]
    await abandon(event, first)
    await event.desk.wait_for(lambda now: now.rounds[0].tables[0].games[0].outcome, 0.05)
    viewer = Viewer(owner, event, first)
    assert (await viewer.ask()).off_air

    await abandon(event, second)
    assert list((await viewer.sees(lambda game: game.view.public.table.canvases)).secrets) == hands


async def test_it_is_for_those_who_may_watch(server, held, guest, holding):
    room = pictomania_room()
    room.private = True
    event, (lives,) = await playing(held, server.url, "ABC", room)
    other = await organize(held, server.url, "ABC", pictomania_room())

    async def view_of(desk):
        request = CreateViewTokenRequest(view={"tournament_id": desk.id})
        return await holding((await desk.client.call(request, CreateViewTokenResponse)).token)

    await Viewer(await view_of(event.desk), event, lives).sees(lambda game: game.view.version)
    for client, reason in [(await guest(), "PRIVATE"), (await view_of(other.desk), "NOT_PERMITTED")]:
        with refused(reason):
            await Viewer(client, event, lives).ask()
    assert await Viewer(other.desk.client, other, lives).ask() is None

    room.no_spectators = True
    closed = await organize(held, server.url, "ABC", room, broadcast_behind=True)
    with refused("NO_SPECTATORS"):
        await Viewer(closed.desk.client, closed, lives).ask()
    with refused("INVALID_FIELD"):
        games = [{}] * (limits.BROADCAST_GAMES_PER_CALL + 1)
        await event.desk.client.call(
            GetBroadcastRequest(tournament_id=event.desk.id, games=games), GetBroadcastResponse
        )


async def test_the_command_sets_the_delay_and_prints_links_that_open(server, held, holding):
    room = pictomania_room()
    room.private = True
    desk = (await organize(held, server.url, "ABC", room)).desk
    done = await run("tournament", "broadcast", desk.id, "--mode", "behind", server=server.url, token=desk.client.token)
    mode, page, source = done.stdout.splitlines()
    link, token = page.split("?view=")
    assert (mode, link) == (
        "The broadcast is a round behind, with secrets.",
        f"Page: {server.url}/#/broadcast/{desk.id}",
    )
    assert f"/{desk.id}/bare/transparent?view=" in source
    assert (await (await holding(token)).tournament(desk.id).get()).settings.broadcast_behind
    assert verify_bundle(await desk.export(), None)[0].settings.broadcast_behind


async def test_an_erased_players_drawing_goes_off_a_game_that_stays_on_air(server, held, guest, key):
    event, (lives,) = await playing(held, server.url, "ABC", pictomania_room())
    await everyone(lives, pictomania.ready())
    viewer, erased, other = Viewer(await guest(), event, lives), await draw(lives[0]), await draw(lives[1])
    player_id = lives[0].view.public.table.seats[0].player_id
    await abandon(event, lives)
    before = await viewer.sees(lambda game: game.view.public.table.ending.outcome and len(canvases_in(game)) == 2)
    assert canvases_in(before) == {erased, other}

    await call(key, "ErasePlayer", player_id=player_id)
    for resume_token in ("", before.resume_token):
        after = await viewer.sees(lambda game: not game.players[0].name, resume_token)
        assert (canvases_in(after), after.ink_restarts) == ({other}, True)
